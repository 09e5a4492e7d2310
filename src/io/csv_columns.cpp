#include "io/csv_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <numeric>
#include <set>
#include <unordered_map>

#include "data/statistics.hpp"
#include "io/csv_chunk.hpp"
#include "io/csv_number.hpp"
#include "io/csv_units.hpp"
#include "io/text.hpp"

namespace kentron::io {
namespace {

using As = Wanted::As;

constexpr std::size_t kNoLimit = SIZE_MAX / 2;

/// What the windows so far have shown of a column that holds more than numbers.
struct Words {
  Words(std::size_t limit, std::span<const std::string> categories) : found(limit) {
    for (const std::string& category : categories) known.emplace(spelling_key(category), category);
  }

  ColumnWords found;
  /// The model's categories, by `spelling_key`.
  std::unordered_map<std::string, std::string_view> known;
  /// The leading rows that hold no number. Later words are written as gaps.
  std::size_t rows_without_numbers = 0;
  /// The leading rows in which words are written as their indices.
  std::size_t rows_with_indices = 0;
};

class ColumnReader {
 public:
  ColumnReader(const CsvText& csv, std::span<const Wanted> wanted, const NaValues& na, char decimal,
               const Memory& memory)
      : csv_(csv),
        wanted_(wanted),
        gaps_(na),
        decimal_(decimal),
        memory_(memory),
        cells_(ElementType::float64, wanted.size()),
        words_(wanted.size()) {
    for (std::size_t j = 0; j < wanted.size(); ++j) {
      ways_.push_back(wanted[j].as);
      table_.columns.push_back({csv.header().names[j], ways_[j] == As::unused
                                                           ? Column::Type::many
                                                           : Column::Type::number});
    }
    table_.named = csv.header().in_file;
    table_.expendable = true;
    shape_.first_rows.resize(csv.chunk_count() + 1);
  }

  CsvColumns read() && {
    const std::vector<std::size_t> mixed = read_pass(data::all_positions(ways_.size()));
    // Their numbers are labels after all, so their spelling is needed.
    for (const std::size_t j : mixed) ways_[j] = As::text;
    if (!mixed.empty()) read_pass(mixed);
    std::erase_if(with_units_, [&](std::size_t j) { return ways_[j] == As::text; });
    require_one_unit(csv_, std::vector(with_units_.begin(), with_units_.end()), decimal_);
    mark_given_gaps();
    return {{std::move(table_), std::move(cells_)}, std::move(shape_)};
  }

 private:
  [[nodiscard]] double* row(const Window& window, std::size_t i) const {
    return window.values() + (i - window.first) * ways_.size();
  }
  [[nodiscard]] std::size_t limit(std::size_t j) const {
    return wanted_[j].as == As::listed || wanted_[j].as == As::text ? kNoLimit : data::kMostListed;
  }

  /// Calls `visit` with the cells of each row from `first` up to `end`.
  template <class Visit>
  void for_each_row(std::size_t first, std::size_t end, const Visit& visit) const {
    if (first >= end) return;
    cells_.for_each_window(memory_, 0, [&](const Window& window) {
      const std::size_t stop = std::min(end, window.first + window.rows.rows);
      for (std::size_t i = std::max(first, window.first); i < stop; ++i) visit(row(window, i));
    });
  }

  /// Reads these columns, and returns those that have both numbers and labels.
  std::vector<std::size_t> read_pass(const std::vector<std::size_t>& columns) {
    std::vector<CellPlan> plans;
    plans.reserve(columns.size());
    // A chunk also lists gaps and other spellings, which must not crowd out the column's words.
    for (const std::size_t j : columns)
      plans.push_back({j, csv_.cell_of(j), ways_[j], 2 * limit(j)});
    const bool is_first = cells_.size() == 0;
    csv_.for_each_window([&](const CsvWindow& text) { read_window(text, plans, is_first); });
    if (cells_.size() == 0) throw DataError("there are no rows below the header");

    std::vector<std::size_t> mixed;
    for (const std::size_t j : columns) {
      const std::unique_ptr<Words> words = std::move(words_[j]);
      if (words && !settle_column(j, *words)) mixed.push_back(j);
    }
    if (!strays_.empty()) refuse_first_stray();
    return mixed;
  }

  void read_window(const CsvWindow& text, std::span<const CellPlan> plans, bool is_first_pass) {
    std::vector<ChunkCells> chunks(text.chunks.size());
    const auto starts = std::span(shape_.first_rows).subspan(text.first_chunk, chunks.size() + 1);
    if (is_first_pass) {
      for_each_chunk(chunks.size(),
                     [&](std::size_t i) { starts[i + 1] = csv_.most_rows(text.chunks[i].text); });
      std::partial_sum(starts.begin(), starts.end(), starts.begin());
    }
    const std::size_t room = starts.back() - starts[0];
    const Window cells =
        is_first_pass ? cells_.grow(memory_, room) : cells_.window(starts[0], room);
    for_each_chunk(chunks.size(), [&](std::size_t i) {
      chunks[i] = read_chunk(csv_, text.chunks[i], plans, gaps_, decimal_, row(cells, starts[i]));
    });
    if (is_first_pass) close_up(cells, chunks, starts);

    for (const ChunkCells& chunk : chunks) {
      for (const auto& some : chunk.words) gather(*some);
      with_units_.insert(chunk.with_units.begin(), chunk.with_units.end());
      shape_.most_cells = std::max(shape_.most_cells, chunk.most_cells);
    }
    for (const CellPlan& plan : plans) {
      if (words_[plan.column]) give_meanings(*words_[plan.column], starts.back());
    }
    for_each_chunk(chunks.size(), [&](std::size_t i) {
      chunks[i].write_meanings(row(cells, starts[i]), cells.rows.columns);
    });
  }

  /// The library finds a missing value such as -99.9 itself, but not one given as -99,9 or -99%.
  void mark_given_gaps() {
    for (const std::string& given : gaps_.na.given) {
      const auto amount = parse_amount(given, decimal_);
      if (!amount || gaps_.includes(amount->value)) continue;
      for_each_row(0, cells_.size(), [&, gap = amount->value](double* cells) {
        for (std::size_t j = 0; j < ways_.size(); ++j) {
          const bool is_number = table_.columns[j].type == Column::Type::number;
          if (is_number && cells[j] == gap) cells[j] = data::kGap;
        }
      });
    }
  }

  /// Empty rows and quoted line breaks leave room unused between the chunks.
  void close_up(const Window& cells, std::span<const ChunkCells> chunks,
                std::span<std::size_t> starts) {
    std::size_t end = starts[0];
    for (std::size_t i = 0; i < chunks.size(); ++i) {
      if (end != starts[i]) {
        std::memmove(row(cells, end), row(cells, starts[i]),
                     chunks[i].rows * cells.rows.row_bytes());
      }
      starts[i] = end;
      end += chunks[i].rows;
    }
    starts.back() = end;
    cells_.shrink(end);
  }

  void gather(ChunkWords& chunk) {
    const std::size_t j = chunk.column();
    if (!words_[j]) words_[j] = std::make_unique<Words>(limit(j), wanted_[j].categories);
    const auto& known = words_[j]->known;
    words_[j]->found.add(chunk, [&](const Cell& cell) -> std::optional<std::string> {
      std::string value(data::trimmed(cell.value()));
      if (const auto same = known.find(spelling_key(value)); same != known.end()) {
        return std::string(same->second);
      }
      if (gaps_.among_words(value)) return std::nullopt;
      // One amount and blanks were fitted as a number, which then became a flag's category.
      if (const auto amount = known.empty() ? std::nullopt : parse_amount(value, decimal_)) {
        const auto same = known.find(data::text_of(amount->value));
        if (same != known.end()) return std::string(same->second);
      }
      // The library knows numbers only as they are written without the file's habits.
      double number = 0;
      if (parse_number(value, decimal_, number) && data::number_in(value) != number) {
        value = data::text_of(number);
      }
      return gaps_.among_words(value) ? std::nullopt : std::optional(std::move(value));
    });
  }

  /// The window's words mean what they would if the table ended with it, after so many rows.
  static void give_meanings(Words& words, std::size_t rows) {
    if (words.found.cells() < rows)
      return words.found.settle([](std::size_t) { return data::kGap; });
    words.rows_without_numbers = rows;
    if (words.found.unlisted_cells() > 0)
      return words.found.settle([](std::size_t) { return 0.0; });
    if (!words.found.listed().empty()) words.rows_with_indices = rows;
    words.found.settle([](std::size_t index) { return static_cast<double>(index); });
  }

  void replace_indices(std::size_t j, const Words& words, double meaning) const {
    for_each_row(0, words.rows_with_indices, [&](double* cells) {
      if (!std::isnan(cells[j])) cells[j] = meaning;
    });
  }

  /// Gives the column its type. False if it must be read again, as text.
  bool settle_column(std::size_t j, const Words& words) {
    const std::vector<data::Value>& listed = words.found.listed();
    if (ways_[j] != As::text) {
      const auto is_gap = [&](const data::Value& value) { return gaps_.among_numbers(value.text); };
      if (std::ranges::all_of(listed, is_gap)) {
        replace_indices(j, words, data::kGap);
        return true;
      }
      if (is_faulty(j, words)) strays_.push_back(j);
      if (words.rows_without_numbers < cells_.size()) return false;
    }
    Column& column = table_.columns[j];
    if (words.found.unlisted_cells() == 0) {
      column.type = Column::Type::text;
      for (const data::Value& value : listed) column.values.emplace_back(value.text);
      return true;
    }
    // Full chunks do not count their words, so counts would depend on where chunks are cut.
    std::vector<data::Value> once = listed;
    for (data::Value& value : once) value.cells = 1;
    column.type = data::are_dates(once) ? Column::Type::date : Column::Type::many;
    replace_indices(j, words, 0);
    return true;
  }

  /// Whether the words are faults in a column of numbers.
  [[nodiscard]] bool is_faulty(std::size_t j, const Words& words) const {
    data::Mixture mixture;
    bool all_look_numeric = true;
    for (const data::Value& value : words.found.listed()) {
      if (gaps_.among_numbers(value.text)) continue;
      mixture.add_word(value.text, value.cells);
      all_look_numeric = all_look_numeric && looks_numeric(value.text);
    }
    if (ways_[j] == As::number || all_look_numeric) return true;
    if (words.rows_without_numbers == cells_.size()) return false;
    if (words.found.unlisted_cells() > 0) mixture.add_word("", words.found.unlisted_cells());
    std::map<double, std::size_t> counts;
    for_each_row(words.rows_without_numbers, cells_.size(), [&](const double* cells) {
      if (std::isnan(cells[j])) return;
      if (counts.size() < data::Mixture::kEnough) {
        ++counts[cells[j]];
      } else {
        mixture.add_number(cells[j], 1);
      }
    });
    for (const auto& [number, cells] : counts) mixture.add_number(number, cells);
    return mixture.words_are_strays();
  }

  void refuse_first_stray() const {
    csv_.for_each_window([&](const CsvWindow& window) {
      for_each_chunk(window.chunks.size(), [&](std::size_t i) {
        const Passage& chunk = window.chunks[i];
        csv_.for_each_row(chunk, [&](const Record& record) {
          for (const std::size_t j : strays_) refuse_if_word(chunk, csv_.cell(record, j).text, j);
        });
      });
    });
  }

  void refuse_if_word(const Passage& chunk, std::string_view text, std::size_t j) const {
    if (parse_amount(text, decimal_) || gaps_.among_numbers(text)) return;
    std::string fault =
        data::stray_word_fault(text, table_.columns[j].name, ways_[j] != As::number);
    if (looks_numeric(text) && !is_infinity(text)) {
      fault = fmt::format(
          "'{}' is not a number when the decimal mark is '{}'; correct it, or use "
          "--decimal{}",
          excerpt(text), decimal_, ways_[j] == As::number ? "" : " or --categorical");
    }
    throw DataError(
        fmt::format("{}: {}", csv_.place_of(chunk.spot(text.data()), j), printable(fault)));
  }

  const CsvText& csv_;
  std::span<const Wanted> wanted_;
  data::Gaps gaps_;
  char decimal_;
  const Memory& memory_;
  /// How each column is read in this pass.
  std::vector<As> ways_;
  CsvShape shape_;
  PagedRows cells_;
  /// Null for a column of numbers alone.
  std::vector<std::unique_ptr<Words>> words_;
  /// The columns in which a number has a currency or a percent sign.
  std::set<std::size_t> with_units_;
  /// The columns of numbers that hold words.
  std::vector<std::size_t> strays_;
  Table table_;
};

}  // namespace

CsvColumns read_columns(const CsvText& csv, std::span<const Wanted> wanted, const NaValues& na,
                        char decimal, const Memory& memory) {
  return ColumnReader(csv, wanted, na, decimal, memory).read();
}

}  // namespace kentron::io
