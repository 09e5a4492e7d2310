#include "mixed_reference.hpp"

#include <algorithm>
#include <cmath>

#include "reference.hpp"

namespace kentron::reference {
namespace {

using Kind = Feature::Kind;

double difference(const Feature& feature, double cell, double center) {
  const auto z = [&](double value) {
    return feature.scale == 0 ? 0 : (value - feature.offset) / feature.scale;
  };
  if (std::isnan(cell) && std::isnan(center)) return feature.high - feature.low;
  if (!std::isnan(cell) && !std::isnan(center)) return std::abs(z(cell) - z(center));
  const double known = z(std::isnan(cell) ? center : cell);
  return std::max(feature.high - known, known - feature.low);
}

double from_shares(std::span<const double> shares, std::size_t category) {
  double before = 0;
  double after = 0;
  for (std::size_t c = 0; c < category; ++c) before += shares[c] * shares[c];
  for (std::size_t c = shares.size() - 1; c > category; --c) after += shares[c] * shares[c];
  return before + (1 - shares[category]) * (1 - shares[category]) + after;
}

}  // namespace

double median(std::vector<std::pair<double, double>> values_and_weights) {
  auto& cells = values_and_weights;
  std::erase_if(cells, [](const auto& cell) { return std::isnan(cell.first) || cell.second == 0; });
  std::ranges::sort(cells);
  Sum lead;
  for (const auto& cell : cells) lead.add(-cell.second);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    lead.add(2 * cells[i].second);
    if (lead.zero()) return (cells[i].first + cells[i + 1].first) / 2;
    if (lead.value() > 0) return cells[i].first;
  }
  return NAN;
}

double Mixed::cost(std::span<const double> row, std::span<const double> center) const {
  double sum = 0;
  for (std::size_t j = 0; j < row.size(); center = center.subspan(features[j++].center_width())) {
    if (features[j].kind == Kind::number) {
      const double apart = difference(features[j], row[j], center[0]);
      sum += manhattan ? apart : apart * apart;
    } else if (features[j].kind == Kind::mode || std::isnan(row[j])) {
      sum += row[j] == center[0] ? 0 : 1;
    } else {
      sum += from_shares(center.first(features[j].categories), static_cast<std::size_t>(row[j]));
    }
  }
  return sum;
}

std::vector<double> Mixed::center(const Matrix& rows, std::span<const std::size_t> members,
                                  std::span<const double> weights) const {
  std::vector<double> center;
  for (std::size_t j = 0; j < features.size(); ++j) {
    Sum present;
    Sum missing;
    Sum total;
    std::vector<Sum> counts(features[j].categories);
    std::vector<std::pair<double, double>> cells;
    for (const std::size_t i : members) {
      const double cell = rows.row(i)[j];
      (std::isnan(cell) ? missing : present).add(weights[i]);
      if (std::isnan(cell)) continue;
      cells.emplace_back(cell, weights[i]);
      total.add_product(cell, weights[i]);
      if (!counts.empty()) counts[static_cast<std::size_t>(cell)].add(weights[i]);
    }
    if (features[j].kind == Kind::number) {
      center.push_back(present.zero() ? NAN : manhattan ? median(cells) : total.over(present));
    } else if (features[j].kind == Kind::mode) {
      const auto mode = std::ranges::max_element(counts, {}, &Sum::value);
      center.push_back(missing.value() > mode->value() ? NAN : double(mode - counts.begin()));
    } else {
      for (const Sum& count : counts) center.push_back(count.zero() ? 0 : count.over(present));
    }
  }
  return center;
}

std::vector<double> Mixed::standing_on(std::span<const double> row) const {
  std::vector<double> center;
  for (std::size_t j = 0; j < features.size(); ++j) {
    const Feature& feature = features[j];
    if (feature.kind == Kind::shares) {
      for (std::size_t c = 0; c < feature.categories; ++c)
        center.push_back(row[j] == double(c) ? 1 : 0);
    } else if (feature.kind == Kind::number && std::isnan(row[j])) {
      center.push_back(feature.offset + feature.scale * ((feature.low + feature.high) / 2));
    } else {
      center.push_back(row[j]);
    }
  }
  return center;
}

}  // namespace kentron::reference
