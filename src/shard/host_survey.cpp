#include "shard/host_survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "base/labelled_rows.hpp"
#include "kentron/errors.hpp"
#include "simd/exact.hpp"
#include "space/mixed_space.hpp"
#include "space/refusals.hpp"

namespace kentron {
namespace {

/// Runs `good_rows(share)`, which says how many of a share's rows come before a bad one, and
/// returns the first bad row of all, whichever thread met one first.
template <class GoodRows>
std::size_t first_bad_row(Context& context, const MatrixView& rows, const GoodRows& good_rows) {
  std::vector<std::size_t> bad(context.workers(), rows.rows);
  context.parallel(rows.rows, 8 * cells_per_row(rows), [&](const Share& share) {
    const std::size_t good = good_rows(share);
    if (good < share.count) bad[share.worker] = std::min(bad[share.worker], share.first + good);
  });
  return *std::ranges::min_element(bad);
}

template <class GoodRows>
void check_rows(Context& context, const MatrixView& rows, std::size_t index,
                const GoodRows& good_rows) {
  const std::size_t bad = first_bad_row(context, rows, good_rows);
  if (bad < rows.rows) refuse_row(rows.slice(bad, 1), index + bad);
}

void check_indices(Context& context, const MatrixView& rows) {
  const std::int64_t* starts = rows.row_starts;
  if (starts[0] < 0 || !std::is_sorted(starts, starts + rows.rows + 1)) {
    throw DataError("the row starts of the sparse data are negative or out of order");
  }
  const std::size_t bad = first_bad_row(context, rows, [&](const Share& share) {
    for (std::size_t i = share.first; i < share.end(); ++i) {
      const std::span indices(rows.indices + starts[i], rows.indices + starts[i + 1]);
      if (indices.empty()) continue;
      const bool rising =
          std::ranges::adjacent_find(indices, std::greater_equal()) == indices.end();
      if (!rising || indices.front() < 0 || std::cmp_greater_equal(indices.back(), rows.columns)) {
        return i - share.first;
      }
    }
    return share.count;
  });
  if (bad < rows.rows) throw RowError(bad, "has column indices that are out of range or order");
}

/// Copies a mixed row with zeros for its gaps. False if a cell is not what its column holds.
template <class T>
bool survey_row(const T* cells, std::span<const Feature> features, double* present,
                Survey& survey) {
  bool sound = true;
  bool gaps = false;
  double reach = survey.reach;
  for (std::size_t j = 0; j < features.size(); ++j) {
    const double cell = cells[j];
    present[j] = std::isnan(cell) ? 0 : cell;
    gaps |= std::isnan(cell);
    if (features[j].kind != Feature::Kind::number) {
      sound &= std::isnan(cell) || is_category(features[j], cell);
      continue;
    }
    sound &= !std::isinf(cell);
    reach = std::max(reach, std::abs(scaled(features[j], cell)));
  }
  survey.gaps |= gaps;
  survey.reach = reach;
  return sound;
}

void survey_mixed_rows(Context& context, const Window& window, std::span<const Feature> features,
                       Survey& survey) {
  const MatrixView& rows = window.rows;
  const std::size_t batch = std::max<std::size_t>(1024 / rows.columns, 1);
  std::vector<Survey> found(context.workers());
  const std::size_t bad = first_bad_row(context, rows, [&](const Share& share) {
    Survey own;
    Matrix present(batch, rows.columns);
    for (std::size_t i = 0; i < share.count; ++i) {
      const bool sound = with_values(rows.slice(share.first + i, 1), [&](const auto* cells) {
        return survey_row(cells, features, present.row(i % batch).data(), own);
      });
      if (!sound) return i;
      if (i % batch == batch - 1 || i == share.count - 1)
        own.values.merge(simd::magnitudes(present.view()));
    }
    found[share.worker].merge(own);
    return share.count;
  });
  if (bad < rows.rows)
    throw RowError(window.index + bad, "has infinity, or a category that its column lacks");
  for (const Survey& own : found) {
    survey.values.merge(own.values);
    survey.reach = std::max(survey.reach, own.reach);
    survey.gaps |= own.gaps;
  }
}

void survey_weights(Context& context, const RowRun& run, Survey& survey) {
  const std::span weights(run.weights, run.size());
  const auto bad = std::find_if(weights.begin(), weights.end(),
                                [](double weight) { return weight < 0 || !std::isfinite(weight); });
  if (bad != weights.end()) {
    throw DataError(
        fmt::format("the weight at row index {} is {}; weights must be finite and not negative",
                    run.index + (bad - weights.begin()), *bad));
  }
  survey.weights.merge(survey_values(context, {weights.data(), weights.size(), 1}, 0));
  survey.weightless += std::ranges::count(weights, 0.0);
}

/// `place_of(i)` is where the values of row i go.
template <class PlaceOf>
void normalize_rows(Context& context, const MatrixView& rows, std::size_t index,
                    const PlaceOf& place_of) {
  check_rows(context, rows, index, [&](const Share& share) {
    const std::size_t together = rows.sparse() ? 1 : share.count;
    for (std::size_t i = share.first; i < share.end(); i += together) {
      const MatrixView some = rows.slice(i, together);
      const std::size_t done =
          simd::normalize(rows.sparse() ? stored_values(some) : some, rows.type, place_of(i));
      if (done < together) return i - share.first + done;
    }
    return share.count;
  });
}

}  // namespace

Survey survey_shape(Context& context, const PagedRows& rows, const Paged<double>& weights) {
  const MatrixView& shape = rows.shape();
  if (shape.sparse()) check_indices(context, shape);
  Survey survey{.type = shape.type,
                .sparse = shape.sparse(),
                .rows = shape.rows,
                .columns = shape.columns,
                .cells = stored_values(shape).columns};
  if (weights.empty()) return survey;
  survey.weighted = true;
  survey.weights = {};
  LabelledRows{rows, weights}.for_each_window(
      context.memory(), 0, [&](const RowRun& run) { survey_weights(context, run, survey); });
  return survey;
}

Magnitudes survey_values(Context& context, const MatrixView& rows, std::size_t index) {
  const auto sizes_of = [&](std::size_t first, std::size_t count) {
    return simd::magnitudes(stored_values(rows.slice(first, count)));
  };
  std::vector<Magnitudes> found(context.workers());
  check_rows(context, rows, index, [&](const Share& share) {
    const Magnitudes sizes = sizes_of(share.first, share.count);
    found[share.worker].merge(sizes);
    if (sizes.finite()) return share.count;
    std::size_t good = 0;
    while (sizes_of(share.first + good, 1).finite()) ++good;
    return good;
  });
  for (const Magnitudes& sizes : found) found.front().merge(sizes);
  return found.front();
}

Magnitudes survey_values(Context& context, const PagedRows& rows) {
  Magnitudes sizes;
  rows.for_each_window(context.memory(), 0, [&](const Window& window) {
    sizes.merge(survey_values(context, window.rows, window.index));
  });
  return sizes;
}

Magnitudes survey_directions(Context& context, const PagedRows& rows) {
  const std::size_t row_bytes = rows.shape().row_bytes();
  const std::size_t step = 1 + (1 << 15) / row_bytes;
  std::vector<Magnitudes> found(context.workers());
  rows.for_each_window(context.memory(), 0, [&](const Window& window) {
    check_rows(context, window.rows, window.index, [&](const Share& share) {
      const OwnedRows units(window.rows.type, step, rows.columns());
      for (std::size_t i = 0; i < share.count; i += step) {
        const MatrixView some = window.rows.slice(share.first + i, std::min(step, share.count - i));
        const std::size_t done = simd::normalize(some, some.type, units.row(0));
        if (done < some.rows) return i + done;
        found[share.worker].merge(simd::magnitudes(units.view().slice(0, done)));
      }
      return share.count;
    });
  });
  for (const Magnitudes& sizes : found) found.front().merge(sizes);
  return found.front();
}

void survey_mixed(Context& context, const PagedRows& rows, std::span<const Feature> features,
                  Survey& survey) {
  survey.mixed = true;
  // The tallies count cells too.
  survey.values = {1, 1};
  for (const Feature& feature : features) {
    const bool number = feature.kind == Feature::Kind::number;
    survey.reach = std::max({survey.reach, number ? -feature.low : 1, number ? feature.high : 1});
  }
  rows.for_each_window(context.memory(), 0, [&](const Window& window) {
    survey_mixed_rows(context, window, features, survey);
  });
}

OwnedRows unit_rows(Context& context, const MatrixView& rows) {
  OwnedRows units = OwnedRows::shaped_like(rows);
  normalize_rows(context, rows, 0, [&](std::size_t i) { return units.row(i); });
  return units;
}

PagedRows unit_rows(Context& context, const PagedRows& rows, const Memory& memory) {
  const MatrixView& shape = rows.shape();
  if (shape.sparse()) {
    const auto units = std::make_shared<OwnedRows>(unit_rows(context, shape));
    return {units->view(), units};
  }
  PagedRows units = rows.alike(memory, shape.type, shape.columns);
  rows.for_each_window(memory, units.paged_bytes(), [&](const Window& window) {
    const Window out = units.window(window.first, window.rows.rows);
    normalize_rows(context, window.rows, window.index,
                   [&](std::size_t i) { return out.values<std::byte>() + i * shape.row_bytes(); });
  });
  return units;
}

}  // namespace kentron
