#pragma once

#include <optional>
#include <string>

#include "data/schema.hpp"
#include "io/csv_layout.hpp"
#include "kentron/options.hpp"

namespace kentron::cli {

/// An empty path means that the file was not asked for.
struct FitRequest {
  std::string data;
  io::CsvOptions csv;
  data::Selection selection;
  std::optional<data::Scaling> scaling;
  FitOptions options;
  /// If false, starting centers decide k.
  bool k_given = false;
  std::string start;
  RunOptions run;
  std::string out;
  std::string centers;
  std::string model;
  bool json = false;
};

struct PredictRequest {
  std::string model;
  std::string data;
  io::CsvOptions csv;
  RunOptions run;
  std::string out = "-";
  bool distance = false;
};

void execute(const FitRequest& request);
void execute(const PredictRequest& request);

}  // namespace kentron::cli
