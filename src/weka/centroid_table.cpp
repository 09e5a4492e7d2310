#include "weka/centroid_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "weka/cells.hpp"
#include "weka/layout.hpp"

namespace kentron::weka {
namespace {

std::string size_text(const GroupProfile& group) {
  return fmt::format("({})", java_text(group.weight));
}

std::string count_text(double count, const GroupProfile& group) {
  const int percent = group.weight > 0 ? static_cast<int>(count / group.weight * 100) : 0;
  return fmt::format("{} ({:3}%)", java_text(count), percent);
}

/// Weka's estimate of a value's length, which need not be enough.
std::size_t room_for(double center, const Column& column) {
  if (is_nominal(column)) {
    const auto label = static_cast<std::size_t>(std::isnan(center) ? 0 : center);
    return length_of(column.values[label]);
  }
  if (!std::isfinite(center)) return 0;
  const double magnitude = std::log(std::abs(center)) / std::log(10);
  return static_cast<std::size_t>((magnitude < 0 ? 1 : magnitude) + 6);
}

class CentroidTable {
 public:
  CentroidTable(const std::vector<Column>& columns, const Profile& profile, Metric metric,
                bool show_deviations)
      : columns_(columns),
        profile_(profile),
        metric_(metric),
        show_deviations_(show_deviations),
        name_width_(find_name_width()),
        cell_width_(find_value_width() + 1) {}

  [[nodiscard]] std::string text() const {
    const std::size_t k = profile_.clusters.size();
    std::string out = align_right("Cluster#", name_width_ + 2 * cell_width_) + '\n';
    out += line("Attribute", name_width_, [&](const GroupProfile& group) {
      return &group == &profile_.all ? "Full Data"
                                     : std::to_string(&group - profile_.clusters.data());
    });
    out += line("", name_width_, size_text);
    out += std::string(name_width_ + cell_width_ * (k + 1), '=') + '\n';
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      out += line(columns_[j].name, name_width_,
                  [&](const GroupProfile& group) { return value_text(group, j); });
      if (show_deviations_) out += (is_nominal(columns_[j]) ? counts(j) : deviations(j)) + '\n';
    }
    return out;
  }

 private:
  [[nodiscard]] double value(const GroupProfile& group, std::size_t j) const {
    return center_of(group.columns[j], columns_[j], metric_);
  }

  [[nodiscard]] std::string value_text(const GroupProfile& group, std::size_t j) const {
    const double center = value(group, j);
    if (std::isnan(center)) return "missing";
    return is_nominal(columns_[j]) ? columns_[j].values[static_cast<std::size_t>(center)]
                                   : rounded(center, 4);
  }

  [[nodiscard]] std::size_t find_name_width() const {
    std::size_t width = length_of("Attribute");
    for (const Column& column : columns_) {
      width = std::max(width, length_of(column.name));
      for (const std::string& label : column.values) width = std::max(width, length_of(label) + 1);
    }
    return width + 2;
  }

  /// The order of these steps matters: the second can make the width smaller.
  [[nodiscard]] std::size_t find_value_width() const {
    std::size_t width = 0;
    for (const GroupProfile& cluster : profile_.clusters) {
      for (std::size_t j = 0; j < columns_.size(); ++j) {
        width = std::max(width, room_for(value(cluster, j), columns_[j]));
      }
    }
    for (const ColumnProfile& column : profile_.all.columns) {
      if (!show_deviations_ || column.counts.empty()) continue;
      const std::size_t length = java_text(std::ranges::max(column.counts)).size();
      if (length + 6 > width) width = length + 1;
    }
    for (const GroupProfile& cluster : profile_.clusters) {
      width = std::max(width, size_text(cluster).size());
    }
    if (show_deviations_ && !std::ranges::all_of(columns_, is_nominal)) width += 3;
    return width < 9 ? 10 : width;
  }

  /// A name, then a cell for the full data and for each cluster.
  template <class CellText>
  [[nodiscard]] std::string line(std::string_view name, std::size_t name_width,
                                 const CellText& cell_text) const {
    // Where there is no name, a long first cell takes its room.
    std::string out = name.empty() ? align_right(cell_text(profile_.all), name_width + cell_width_)
                                   : align_left(name, name_width) +
                                         align_right(cell_text(profile_.all), cell_width_);
    for (const GroupProfile& cluster : profile_.clusters) {
      out += align_right(cell_text(cluster), cell_width_);
    }
    return out + '\n';
  }

  [[nodiscard]] std::string deviations(std::size_t j) const {
    return line("", name_width_, [&](const GroupProfile& group) {
      const double deviation = group.columns[j].deviation;
      return std::isnan(value(group, j)) ? "--" : fmt::format("+/-{}", rounded(deviation, 4));
    });
  }

  [[nodiscard]] std::string counts(std::size_t j) const {
    std::string out;
    const std::vector<std::string>& labels = columns_[j].values;
    for (std::size_t label = 0; label < labels.size(); ++label) {
      out += line("  " + labels[label], name_width_ + 1, [&](const GroupProfile& group) {
        return count_text(group.columns[j].counts[label], group);
      });
    }
    if (profile_.all.columns[j].missing > 0) {
      out += line("  missing", name_width_ + 1, [&](const GroupProfile& group) {
        return count_text(group.columns[j].missing, group);
      });
    }
    return out;
  }

  const std::vector<Column>& columns_;
  const Profile& profile_;
  Metric metric_;
  bool show_deviations_;
  std::size_t name_width_;
  std::size_t cell_width_;
};

}  // namespace

std::string centroid_table(const std::vector<Column>& columns, const Profile& profile,
                           Metric metric, bool show_deviations) {
  return CentroidTable(columns, profile, metric, show_deviations).text();
}

}  // namespace kentron::weka
