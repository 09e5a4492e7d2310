#include "weka/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <iterator>

#include "kentron/profile.hpp"
#include "weka/centroid_table.hpp"
#include "weka/class_matching.hpp"
#include "weka/layout.hpp"

namespace kentron::weka {
namespace {

/// The order of the two operations shows in the report: 57 of 200 are 28.499... percent.
double percent(std::size_t part, std::size_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole) * 100;
}

std::string heading(std::string_view data_name) {
  return fmt::format("\n\n=== Clustering stats for {} data ===\n\n", data_name);
}

std::string cluster_counts(const Labels& labels, std::size_t k) {
  std::vector<std::size_t> counts(k);
  for (const std::int32_t label : labels) ++counts[label];
  std::string out;
  for (std::size_t cluster = 0; cluster < k; ++cluster) {
    if (counts[cluster] == 0) continue;
    out +=
        fmt::format("{:{}}      {:{}} ({:>3}%)\n", cluster, width_for(k), counts[cluster],
                    width_for(labels.size()), rounded(percent(counts[cluster], labels.size()), 0));
  }
  return out;
}

std::string class_matrix(const ClassCounts& counts, std::span<const std::size_t> clusters,
                         const std::vector<std::string>& classes) {
  std::size_t largest = counts.size();
  for (const std::size_t j : clusters) largest = std::max(largest, std::ranges::max(counts[j]));
  const std::size_t width = width_for(largest);
  std::string out;
  for (const std::size_t j : clusters) out += fmt::format(" {:{}}", j, width);
  out += "  <-- assigned to cluster\n";
  for (std::size_t c = 0; c < classes.size(); ++c) {
    for (const std::size_t j : clusters) out += fmt::format(" {:{}}", counts[j][c], width);
    out += fmt::format(" | {}\n", classes[c]);
  }
  return out;
}

/// With the point, or the place for one, in the fourth of eight columns.
std::string aligned_percent(double value) {
  const std::string text = rounded(value, 4);
  const std::size_t point = std::min(text.find('.'), text.size());
  return fmt::format("{:>3}{:<5}", text.substr(0, point), text.substr(point));
}

}  // namespace

std::string describe(const Dataset& data, const Clustering& clustering, const Flags& flags) {
  const Metric metric = flags.distance.metric;
  std::string out =
      fmt::format("\nkMeans\n======\n\nNumber of iterations: {}\n", clustering.iterations);
  if (!flags.omit_error) {
    out += fmt::format("{}: {}\n",
                       metric == Metric::manhattan ? "Sum of within cluster distances"
                                                   : "Within cluster sum of squared errors",
                       java_text(clustering.error));
  }
  constexpr std::array kStarts{"random", "k-means++", "canopy", "farthest first"};
  out += fmt::format("\nInitial starting points ({}):\n\n", kStarts[static_cast<int>(flags.start)]);
  const Starts& starts = clustering.starts;
  for (std::size_t j = 0; j < starts.size(); ++j) {
    out += fmt::format("Cluster {}: {}\n", j,
                       data.row_text(starts.centers().row(j), starts.row_behind(j)));
  }
  out += flags.keep_missing ? "\n" : "\nMissing values globally replaced with mean/mode\n";

  const Profile groups = profile(clustering.table, {.clusters = clustering.model.centers.rows,
                                                    .labels = clustering.members,
                                                    .medians = metric == Metric::manhattan});
  return fmt::format("{}\nFinal cluster centroids:\n{}\n\n", out,
                     centroid_table(data.table.columns, groups, metric, flags.show_deviations));
}

std::string statistics(std::string_view data_name, const Labels& labels, std::size_t k) {
  return heading(data_name) + (labels.empty() ? "" : "Clustered Instances\n") +
         cluster_counts(labels, k);
}

std::string class_report(std::string_view description, const Labels& labels, std::size_t k,
                         const Table& classes) {
  const Column& column = classes.columns[0];
  ClassCounts counts(k, std::vector<std::size_t>(column.values.size()));
  std::vector<std::size_t> counted(k);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const double cell = row_of(classes.cells, i)[0];
    if (std::isnan(cell)) continue;
    ++counts[labels[i]][static_cast<std::size_t>(cell)];
    ++counted[labels[i]];
  }

  const auto matches = match_classes(counts);
  std::vector<std::size_t> shown;
  std::string pairs;
  std::size_t wrong = 0;
  for (std::size_t j = 0; j < k; ++j) {
    if (counted[j] == 0) continue;
    shown.push_back(j);
    pairs += fmt::format("Cluster {:{}} <-- {}\n", j, width_for(k),
                         matches[j] ? column.values[*matches[j]] : "No class");
    wrong += counted[j] - (matches[j] ? counts[j][*matches[j]] : 0);
  }
  return fmt::format(
      "{}{}Clustered Instances\n\n{}\n\nClass attribute: {}\nClasses to Clusters:\n\n{}\n{}\n"
      "Incorrectly clustered instances :\t{}\t{} %\n\n",
      heading("training"), description, cluster_counts(labels, k), column.name,
      class_matrix(counts, shown, column.values), pairs, java_text(wrong),
      aligned_percent(percent(wrong, labels.size())));
}

std::string label_lines(const Labels& labels, const Dataset& data,
                        std::span<const std::size_t> columns) {
  fmt::memory_buffer out;
  std::vector<std::string> cells;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    fmt::format_to(std::back_inserter(out), "{} {} ", i, labels[i]);
    cells.clear();
    for (const std::size_t j : columns) {
      cells.push_back(data.cell_text(row_of(data.table.cells, i)[j], j));
    }
    if (!cells.empty()) fmt::format_to(std::back_inserter(out), "({})", fmt::join(cells, ","));
    out.push_back('\n');
  }
  out.push_back('\n');
  return fmt::to_string(out);
}

}  // namespace kentron::weka
