#include "data/number_questions.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/integers.hpp"
#include "base/random.hpp"
#include "data/dates.hpp"
#include "data/rows.hpp"
#include "data/table_part.hpp"

namespace kentron::data {
namespace {

bool is_whole(double value) { return value == std::trunc(value); }

void screen(const ScreenNumbers& question, const ScreenNumbers::Column& column, const RowRun& run,
            NumberFacts& facts) {
  const auto at = [&](std::size_t i) { return value_at(run.rows, i, column.position); };
  for (std::size_t i = 0; facts.dates && i < run.size(); ++i) {
    facts.dates = std::isnan(at(i)) || at(i) >= column.least_date || is_packed_date(at(i));
  }
  const auto span = static_cast<double>(question.rows - 1);
  for (std::size_t i = 0; facts.compact && i < run.size(); ++i) {
    facts.least = std::min(facts.least, at(i));
    facts.most = std::max(facts.most, at(i));
    facts.compact = is_whole(at(i)) && facts.most - facts.least <= span &&
                    (at(i) != column.first || run.index + i == 0);
  }
  facts.counting &= column.first == 0 || column.first == 1;
  for (std::size_t i = 0; facts.counting && i < run.size(); ++i) {
    facts.counting = at(i) == column.first ? ++facts.starts <= question.most_starts
                                           : i == 0 || at(i) == at(i - 1) + 1;
  }
  if (facts.counting) facts.pieces.push_back({run.index, at(0), at(run.size() - 1)});
}

}  // namespace

ListNumbers::Answer ListNumbers::answer(const TablePart& part) const {
  Answer found;
  part.for_each_window([&](const RowRun& run) {
    for (std::size_t i = 0; i < run.size() && (enough == 0 || found.all_whole); ++i) {
      const double cell = value_at(run.rows, i, column);
      if (std::isnan(cell)) continue;
      if (enough == 0 && std::isinf(cell))
        throw CellError(part.head, run.index + i, column, "infinity cannot be a category");
      found.all_whole &= is_whole(cell);
      if (enough == 0 || found.numbers.size() < enough) found.numbers.insert(cell + 0.0);
    }
  });
  return found;
}

void NumberFacts::merge(const NumberFacts& other) {
  dates &= other.dates;
  compact &= other.compact;
  least = std::min(least, other.least);
  most = std::max(most, other.most);
  counting &= other.counting;
  starts += other.starts;
  pieces.insert(pieces.end(), other.pieces.begin(), other.pieces.end());
}

ScreenNumbers::Answer ScreenNumbers::answer(const TablePart& part) const {
  Answer facts(columns.size());
  part.for_each_window([&](const RowRun& run) {
    for (std::size_t j = 0; j < columns.size(); ++j) screen(*this, columns[j], run, facts[j]);
  });
  return facts;
}

SampleKeys::Answer SampleKeys::answer(const TablePart& part) const {
  const std::uint64_t highest_hash = UINT64_MAX / divide_up(rows, kMost);
  Answer found;
  part.for_each_window([&](const RowRun& run) {
    for (std::size_t i = 0; found.may_be_keys && i < run.size(); ++i) {
      const double cell = value_at(run.rows, i, column) + 0.0;
      if (random_bits(0, std::bit_cast<std::uint64_t>(cell)) <= highest_hash)
        found.values.push_back(cell);
      found.may_be_keys = is_whole(cell) && found.values.size() <= 2 * kMost;
    }
  });
  if (!found.may_be_keys) found.values = {};
  return found;
}

}  // namespace kentron::data
