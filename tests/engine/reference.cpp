#include "reference.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>

#include "mixed_reference.hpp"

namespace kentron::reference {

void Sum::add(double term) {
  std::size_t kept = 0;
  for (double part : parts_) {
    if (std::abs(term) < std::abs(part)) std::swap(term, part);
    const double sum = term + part;
    const double lost = part - (sum - term);
    if (lost != 0) parts_[kept++] = lost;
    term = sum;
  }
  parts_.resize(kept);
  if (term != 0) parts_.push_back(term);
}

void Sum::add_product(double a, double b) {
  add(a * b);
  add(std::fma(a, b, -(a * b)));
}

double Sum::over(const Sum& divisor) const {
  if (zero()) return 0;
  const auto rough = [](const Sum& sum) {
    return std::accumulate(sum.parts_.begin(), sum.parts_.end(), 0.0);
  };
  double guess = rough(*this) / rough(divisor);
  // Walk to a neighbor while the true quotient lies beyond the midpoint.
  for (const double way : {1.0, -1.0}) {
    for (;;) {
      const double next = std::nextafter(guess, way * std::numeric_limits<double>::infinity());
      Sum excess;
      for (const double part : parts_) excess.add(2 * part);
      for (const double part : divisor.parts_) {
        excess.add_product(-guess, part);
        excess.add_product(-next, part);
      }
      const bool odd = (std::bit_cast<std::uint64_t>(guess) & 1) != 0;
      if (excess.zero() ? !odd : excess.parts_.back() * way < 0) break;
      guess = next;
    }
  }
  return guess;
}

double Sum::value() const {
  Sum one;
  one.add(1);
  return over(one);
}

Matrix to_matrix(const MatrixView& rows) {
  Matrix matrix(rows.rows, rows.columns);
  if (rows.type == ElementType::float32) {
    std::copy_n(static_cast<const float*>(rows.data), matrix.values.size(), matrix.values.begin());
  } else {
    std::copy_n(static_cast<const double*>(rows.data), matrix.values.size(), matrix.values.begin());
  }
  return matrix;
}

double squared_distance(std::span<const double> a, std::span<const double> b) {
  std::array<double, 8> lanes{};
  const std::size_t whole = a.size() / 8 * 8;
  for (std::size_t j = 0; j < whole; j += 8) {
    for (std::size_t i = 0; i < 8; ++i) lanes[i] += (a[j + i] - b[j + i]) * (a[j + i] - b[j + i]);
  }
  for (std::size_t half = 4; half > 0; half /= 2) {
    for (std::size_t i = 0; i < half; ++i) lanes[i] += lanes[i + half];
  }
  for (std::size_t j = whole; j < a.size(); ++j) lanes[0] += (a[j] - b[j]) * (a[j] - b[j]);
  return lanes[0];
}

bool same(std::span<const double> a, std::span<const double> b) {
  return std::ranges::equal(
      a, b, [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); });
}

Labels nearest(const Matrix& rows, const Matrix& centers) {
  Labels labels(rows.rows);
  for (std::size_t i = 0; i < rows.rows; ++i) {
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t j = 0; j < centers.rows; ++j) {
      const double distance = squared_distance(rows.row(i), centers.row(j));
      if (distance < least) labels[i] = static_cast<std::int32_t>(j);
      least = std::min(least, distance);
    }
  }
  return labels;
}

namespace {

class Run {
 public:
  Run(const MatrixView& rows, const FitOptions& options)
      : rows_(to_matrix(rows)),
        single_(rows.type == ElementType::float32),
        cosine_(options.metric == Metric::cosine),
        weights_(options.weights.begin(), options.weights.end()) {
    weights_.resize(rows.rows, 1);
    if (!options.features.empty() || options.metric == Metric::manhattan) {
      mixed_ = Mixed{options.features, options.metric == Metric::manhattan};
      mixed_->features.resize(rows.columns);
    }
    for (std::size_t i = 0; i < rows_.rows; ++i) admit(rows_.row(i));
  }

  Fit fit(const FitOptions& options) {
    const double least_shift = options.tol > 0 ? options.tol * variance() : 0;
    centers_ = to_matrix(*options.start);
    for (std::size_t j = 0; j < centers_.rows; ++j) admit(centers_.row(j));
    Fit result;
    assign();
    while (result.iterations < options.max_iter && !result.converged) {
      ++result.iterations;
      result.converged = recenter() <= least_shift;
      assign();
    }
    result.model = {centers_, options.metric, options.features};
    result.labels = labels_;
    result.sizes.resize(centers_.rows);
    for (const std::int32_t label : labels_) ++result.sizes[label];
    result.error = cosine_ ? error() / 2 : error();
    return result;
  }

 private:
  void round(std::span<double> row) const {
    for (double& value : row) value = single_ ? static_cast<float>(value) : value;
  }

  void admit(std::span<double> row) const {
    const double squared = squared_distance(row, std::vector<double>(row.size()));
    const double near =
        (single_ ? 0x1p-22 : 0x1p-51) + 0x1p-55 * static_cast<double>(row.size() + 128);
    if (cosine_ && std::abs(squared - 1) > near) {
      for (double& value : row) value *= 1 / std::sqrt(squared);
    }
    round(row);
  }

  [[nodiscard]] double cost(std::size_t i, std::span<const double> center) const {
    return mixed_ ? mixed_->cost(rows_.row(i), center) : squared_distance(rows_.row(i), center);
  }

  [[nodiscard]] double distance(std::size_t i) const { return cost(i, centers_.row(labels_[i])); }

  [[nodiscard]] std::vector<double> standing_on(std::size_t i) const {
    if (!mixed_) return {rows_.row(i).begin(), rows_.row(i).end()};
    std::vector<double> center = mixed_->standing_on(rows_.row(i));
    round(center);
    return center;
  }

  [[nodiscard]] double error() const {
    Sum sum;
    for (std::size_t i = 0; i < rows_.rows; ++i) sum.add(weights_[i] * distance(i));
    return sum.value();
  }

  double variance() {
    centers_ = Matrix(1, rows_.columns);
    labels_.assign(rows_.rows, 0);
    recenter();
    Sum weight;
    for (const double one : weights_) weight.add(one);
    return error() / weight.value() / static_cast<double>(rows_.columns);
  }

  double recenter() {
    std::vector<std::vector<std::size_t>> members(centers_.rows);
    for (std::size_t i = 0; i < rows_.rows; ++i) members[labels_[i]].push_back(i);
    double shift = 0;
    for (std::size_t j = 0; j < centers_.rows; ++j) {
      Sum weight;
      for (const std::size_t i : members[j]) weight.add(weights_[i]);
      if (weight.zero()) continue;
      std::vector<double> mean(rows_.columns);
      if (mixed_) mean = mixed_->center(rows_, members[j], weights_);
      for (std::size_t c = 0; c < mean.size() && !mixed_; ++c) {
        Sum sum;
        for (const std::size_t i : members[j]) sum.add_product(rows_.row(i)[c], weights_[i]);
        mean[c] = sum.over(weight);
      }
      round(mean);
      if (cosine_ && std::ranges::count(mean, 0.0) == std::ssize(mean)) continue;
      admit(mean);
      // Mixed rows are only fitted to the end.
      shift += !mixed_                       ? squared_distance(centers_.row(j), mean)
               : same(centers_.row(j), mean) ? 0
                                             : 1;
      std::ranges::copy(mean, centers_.row(j).begin());
    }
    return shift;
  }

  void assign() {
    do {
      labels_.assign(rows_.rows, 0);
      for (std::size_t i = 0; i < rows_.rows; ++i) {
        double least = distance(i);
        for (std::int32_t j = 1; std::cmp_less(j, centers_.rows); ++j) {
          const double found = cost(i, centers_.row(j));
          if (found < least) labels_[i] = j;
          least = std::min(least, found);
        }
      }
    } while (refill());
  }

  /// The e empty clusters take the distinct rows among the 2e + 64 farthest.
  bool refill() {
    std::vector<double> weight(centers_.rows);
    for (std::size_t i = 0; i < rows_.rows; ++i) weight[labels_[i]] += weights_[i];
    const auto empty = static_cast<std::size_t>(std::ranges::count(weight, 0.0));
    if (empty == 0) return false;
    std::vector<std::pair<double, std::size_t>> far;
    for (std::size_t i = 0; i < rows_.rows; ++i) {
      const double excess = distance(i) - cost(i, standing_on(i));
      if (weights_[i] > 0 && excess > 0) far.emplace_back(-excess, i);
    }
    std::ranges::sort(far);
    far.resize(std::min(far.size(), 2 * empty + 64));
    std::vector<std::vector<double>> used;
    for (const auto& [unused, i] : far) {
      const std::vector<double> row = standing_on(i);
      const auto is_row = [&](const auto& other) { return same(other, row); };
      if (used.size() == empty || std::ranges::any_of(used, is_row)) continue;
      used.push_back(row);
      const auto j = std::ranges::find(weight, 0.0) - weight.begin();
      weight[j] = 1;
      std::ranges::copy(row, centers_.row(j).begin());
    }
    return !used.empty();
  }

  Matrix rows_;
  bool single_;
  bool cosine_;
  std::optional<Mixed> mixed_;
  std::vector<double> weights_;
  Matrix centers_;
  Labels labels_;
};

}  // namespace

Fit fit(const MatrixView& rows, const FitOptions& options) {
  return Run(rows, options).fit(options);
}

}  // namespace kentron::reference
