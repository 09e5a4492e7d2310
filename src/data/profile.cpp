#include "data/profile.hpp"

#include <cmath>
#include <utility>

#include "data/local_table.hpp"
#include "data/statistics.hpp"

namespace kentron {
namespace data {
namespace {

using Groups = std::vector<GroupProfile>;

/// `extents` are those of all the fields.
void add_numbers(const Statistics& statistics, std::span<const Field> fields,
                 std::span<const Extent> extents, bool with_medians, Groups& groups) {
  std::vector<std::size_t> chosen;
  std::vector<std::size_t> positions;
  for (std::size_t j = 0; j < fields.size(); ++j) {
    if (fields[j].type != Column::Type::number && fields[j].type != Column::Type::date) continue;
    chosen.push_back(j);
    positions.push_back(fields[j].position);
  }
  std::vector<Extent> own;
  for (std::size_t g = 0; g < groups.size(); ++g) {
    for (const std::size_t j : chosen) own.push_back(extents[g * fields.size() + j]);
  }
  const std::vector<Moments> moments = statistics.moments(positions, own);
  const std::vector<double> medians = statistics.medians(with_medians ? positions : Positions());
  for (std::size_t i = 0; i < own.size(); ++i) {
    const std::size_t g = i / chosen.size();
    ColumnProfile& column = groups[g].columns[chosen[i % chosen.size()]];
    const double weight = own[i].present.high / statistics.groups()[g].lighten();
    column.mean = moments[i].mean;
    if (weight > 1) column.deviation = moments[i].deviation * std::sqrt(weight / (weight - 1));
    if (with_medians) column.median = medians[i];
  }
}

void add_texts(const Statistics& statistics, std::span<const Field> fields, Groups& groups) {
  std::vector<std::size_t> positions;
  std::vector<std::size_t> sizes;
  for (const Field& field : fields) {
    if (field.type != Column::Type::text) continue;
    positions.push_back(field.position);
    sizes.push_back(field.values);
  }
  auto counts = statistics.value_weights(positions, sizes);
  auto next = counts.begin();
  for (GroupProfile& group : groups) {
    for (std::size_t j = 0; j < fields.size(); ++j) {
      if (fields[j].type == Column::Type::text) group.columns[j].counts = std::move(*next++);
    }
  }
}

Groups profile_groups(const Statistics& statistics, std::span<const Field> fields, bool medians) {
  std::vector<std::size_t> positions;
  for (const Field& field : fields) positions.push_back(field.position);
  const std::vector<Extent> extents = statistics.extents(positions);
  const std::vector<double> weights = statistics.weights();
  Groups groups;
  auto extent = extents.begin();
  for (const GroupSize& size : statistics.groups()) {
    GroupProfile group{size.rows, weights[groups.size()],
                       std::vector<ColumnProfile>(fields.size())};
    for (ColumnProfile& column : group.columns)
      column.missing = (extent++)->missing / size.lighten();
    groups.push_back(std::move(group));
  }
  add_numbers(statistics, fields, extents, medians, groups);
  add_texts(statistics, fields, groups);
  return groups;
}

void check_labels(const ProfileOptions& options, std::size_t rows) {
  if (options.labels.size() != rows) throw DataError("there must be one label for each row");
  for (std::size_t i = 0; i < rows; ++i) {
    const std::int32_t label = options.labels[i];
    if (label < -1 || std::cmp_greater_equal(label, options.clusters)) {
      throw RowError(i, "has a label that is not one of the clusters");
    }
  }
}

}  // namespace

Profile profile_fields(TableShard& table, std::span<const Field> fields,
                       const ProfileOptions& options, std::size_t most_pairs) {
  Profile profile{profile_groups(Statistics(table), fields, options.medians).front(), {}};
  if (options.clusters == 0) return profile;
  if (options.clusters * fields.size() > most_pairs) fields = {};
  profile.clusters =
      profile_groups(Statistics(table, {.clusters = options.clusters}), fields, options.medians);
  return profile;
}

}  // namespace data

Profile profile(const Table& table, const ProfileOptions& options, const RunOptions& run) {
  validate(run);
  Context context(run);
  std::vector<data::Field> fields;
  for (const Column& column : table.columns) {
    fields.push_back({fields.size(), column.type, column.values.size()});
  }
  data::LocalTable local(context, data::PagedTable::of(table));
  if (options.clusters > 0) {
    data::check_labels(options, local.rows());
    local.part.labels = options.labels;
  }
  return data::profile_fields(local, fields, options);
}

}  // namespace kentron
