#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "weka/clustering.hpp"
#include "weka/dataset.hpp"
#include "weka/flags.hpp"

namespace kentron::weka {

/// From "kMeans" to the centroids: the part of the report that a saved model keeps.
std::string describe(const Dataset& data, const Clustering& clustering, const Flags& flags);

/// The section "Clustering stats for ... data". With no labels, it is the heading alone.
std::string statistics(std::string_view data_name, const Labels& labels, std::size_t k);

/// The whole report under -c. `classes` has one nominal column.
std::string class_report(std::string_view description, const Labels& labels, std::size_t k,
                         const Table& classes);

/// The output of -p. `data` is used only if there are columns.
std::string label_lines(const Labels& labels, const Dataset& data,
                        std::span<const std::size_t> columns);

}  // namespace kentron::weka
