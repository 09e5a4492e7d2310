#pragma once

#include <string>

#include "kentron/classifier.hpp"
#include "kentron/table_model.hpp"

namespace kentron::report {

/// A page for people. It stays short however many columns and clusters there are.
std::string summary_text(const TableModel& model);

/// The accuracy and the confusion table.
std::string test_text(const ClassifierTest& test);

/// One JSON object with all that the model holds. docs/command.md lists its keys.
std::string summary_json(const TableModel& model);

/// The same, with the fit's notes, warnings and any profile, and a classifier's test.
std::string summary_json(const TableFit& fit, const ClassifierTest* test = nullptr);

}  // namespace kentron::report
