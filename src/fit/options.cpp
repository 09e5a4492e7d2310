#include "kentron/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/choices.hpp"
#include "kentron/errors.hpp"

namespace kentron {
namespace {

// In the order of each enumeration.
constexpr std::array<std::string_view, 3> kMetrics{"euclidean", "cosine", "manhattan"};
constexpr std::array<std::string_view, 3> kInits{"k-means++", "random", "farthest"};
constexpr std::array<std::string_view, 3> kEfforts{"auto", "plain", "best"};
constexpr std::array<std::string_view, 2> kDevices{"cpu", "cuda"};

/// Labels are int32.
constexpr std::int64_t kMostClusters = 1 << 30;

/// Float32 cells hold their indices exactly.
constexpr std::size_t kMostCategories = 1 << 24;

void check_k(std::int64_t k) {
  check_at_least("the number of clusters", k, 1);
  if (k <= kMostClusters) return;
  throw OptionError(
      fmt::format("the number of clusters must be at most {}, not {}", kMostClusters, k));
}

void check_range(const KRange& range, const FitOptions& options) {
  if (range.values.empty()) throw OptionError("the range of k is empty");
  std::ranges::for_each(range.values, check_k);
  check_at_least("the greatest k of a range", *std::ranges::max_element(range.values), 2);
  if (options.start) throw OptionError("starting centers fix k, so they do not go with a range");
  if (options.restarts > 1)
    throw OptionError("a range of k takes no restarts; use the effort 'best'");
}

}  // namespace

Metric parse_metric(std::string_view name) {
  return parse_choice<Metric>("metric", kMetrics, name);
}
Init parse_init(std::string_view name) { return parse_choice<Init>("init", kInits, name); }
Effort parse_effort(std::string_view name) {
  return parse_choice<Effort>("effort", kEfforts, name);
}
Device parse_device(std::string_view name) {
  return parse_choice<Device>("device", kDevices, name);
}
std::string_view name_of(Metric metric) { return kMetrics.at(static_cast<std::size_t>(metric)); }

KRange KRange::automatic() {
  KRange range{std::vector<std::int64_t>(15), true};
  std::iota(range.values.begin(), range.values.end(), 2);
  return range;
}

void validate(const FitOptions& options) {
  options.k_range ? check_range(*options.k_range, options) : check_k(options.k);
  check_at_least("the number of restarts", options.restarts, 1);
  check_at_least("the iteration limit", options.max_iter, 1);
  check_at_least("the number of trials", options.trials, 0);
  if (!std::isfinite(options.tol) || options.tol < 0) {
    throw OptionError(fmt::format("tol must be a finite number, 0 or more, not {}", options.tol));
  }
  if (options.start && options.start->location != MatrixView::host) {
    throw OptionError("the starting centers must be in host memory");
  }
  if (options.start && std::cmp_not_equal(options.start->rows, options.k)) {
    throw OptionError(fmt::format("{} clusters were asked for, but {} starting centers were given",
                                  options.k, options.start->rows));
  }
}

void validate(std::span<const Feature> features) {
  for (std::size_t j = 0; j < features.size(); ++j) {
    const Feature& feature = features[j];
    const bool sound =
        feature.kind == Feature::Kind::number
            ? std::isfinite(feature.offset + feature.scale + (feature.high - feature.low)) &&
                  feature.scale >= 0 && feature.low <= feature.high
            : feature.categories >= 1 && feature.categories <= kMostCategories;
    if (sound) continue;
    throw OptionError(fmt::format("the feature at index {} needs {}", j,
                                  feature.kind == Feature::Kind::number
                                      ? "finite numbers, a scale of 0 or more, and low <= high"
                                      : fmt::format("1 to {} categories", kMostCategories)));
  }
}

void validate(const RunOptions& options) {
  check_at_least("the number of threads", options.threads, 0);
}

}  // namespace kentron
