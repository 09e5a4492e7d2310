#include "data/profile.hpp"

#include <cmath>
#include <utility>

#include "base/median.hpp"
#include "data/statistics.hpp"

namespace kentron {
namespace data {
namespace {

double median_of(const Group& group, std::size_t column) {
  std::vector<double> values;
  std::vector<double> weights;
  for (std::size_t i = 0; i < group.size(); ++i) {
    const double value = value_at(group.cells(), group.row(i), column);
    if (std::isnan(value) || group.weight(i) == 0) continue;
    values.push_back(value);
    if (group.weighted()) weights.push_back(group.weight(i));
  }
  return median(values, weights);
}

void add_numbers(Context& context, const Group& group, std::span<const Field> fields,
                 std::span<const Extent> extents, bool medians, GroupProfile& profile) {
  std::vector<ColumnProfile*> targets;
  std::vector<std::size_t> positions;
  std::vector<Extent> own_extents;
  for (std::size_t j = 0; j < fields.size(); ++j) {
    if (fields[j].type != Column::Type::number && fields[j].type != Column::Type::date) continue;
    targets.push_back(&profile.columns[j]);
    positions.push_back(fields[j].position);
    own_extents.push_back(extents[j]);
  }
  const std::vector<Moments> moments = measure_moments(context, group, positions, own_extents);
  for (std::size_t j = 0; j < targets.size(); ++j) {
    const double weight = group.in_own_units(own_extents[j].present.high);
    targets[j]->mean = moments[j].mean;
    if (weight > 1) targets[j]->deviation = moments[j].deviation * std::sqrt(weight / (weight - 1));
  }
  constexpr std::size_t kCostOfCell = 64;
  context.parallel(medians ? targets.size() : 0, kCostOfCell * group.size(),
                   [&](const Share& share) {
                     for (std::size_t j = share.first; j < share.end(); ++j) {
                       targets[j]->median = median_of(group, positions[j]);
                     }
                   });
}

void add_texts(Context& context, const Group& group, std::span<const Field> fields,
               GroupProfile& profile) {
  std::vector<std::size_t> positions;
  std::vector<std::size_t> sizes;
  for (const Field& field : fields) {
    if (field.type != Column::Type::text) continue;
    positions.push_back(field.position);
    sizes.push_back(field.values);
  }
  auto counts = weigh_values(context, group, positions, sizes);
  for (std::size_t j = 0, next = 0; j < fields.size(); ++j) {
    if (fields[j].type == Column::Type::text) profile.columns[j].counts = std::move(counts[next++]);
  }
}

GroupProfile profile_group(Context& context, const Group& group, std::span<const Field> fields,
                           bool medians) {
  context.check_interrupt();
  GroupProfile profile{group.size(), group.total_weight()};
  std::vector<std::size_t> positions;
  for (const Field& field : fields) positions.push_back(field.position);
  const std::vector<Extent> extents = measure_extents(context, group, positions);
  for (const Extent& extent : extents) {
    profile.columns.push_back({.missing = group.in_own_units(extent.missing)});
  }
  add_numbers(context, group, fields, extents, medians, profile);
  add_texts(context, group, fields, profile);
  return profile;
}

std::vector<std::vector<std::size_t>> members_of(const ProfileOptions& options, std::size_t rows) {
  if (options.clusters == 0) return {};
  if (options.labels.size() != rows) throw DataError("there must be one label for each row");
  std::vector<std::vector<std::size_t>> members(options.clusters);
  for (std::size_t i = 0; i < rows; ++i) {
    const std::int32_t label = options.labels[i];
    if (label < -1 || std::cmp_greater_equal(label, options.clusters)) {
      throw RowError(i, "has a label that is not one of the clusters");
    }
    if (label >= 0) members[label].push_back(i);
  }
  return members;
}

}  // namespace

Profile profile_fields(Context& context, const MatrixView& cells, std::span<const double> weights,
                       std::span<const Field> fields, const ProfileOptions& options,
                       std::size_t most_pairs) {
  Profile profile{profile_group(context, Group(cells, weights), fields, options.medians), {}};
  if (options.clusters * fields.size() > most_pairs) fields = {};
  for (const std::vector<std::size_t>& members : members_of(options, cells.rows)) {
    profile.clusters.push_back(
        profile_group(context, Group(cells, weights, members), fields, options.medians));
  }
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
  return data::profile_fields(context, data::Rows::of(table).view, table.weights, fields, options);
}

}  // namespace kentron
