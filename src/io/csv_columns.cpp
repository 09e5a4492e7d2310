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

class ColumnReader {
 public:
  ColumnReader(const CsvText& csv, std::span<const Wanted> wanted, const NaValues& na, char decimal)
      : csv_(csv), wanted_(wanted), gaps_(na), decimal_(decimal), first_rows_(chunk_count() + 1) {
    for (std::size_t j = 0; j < wanted.size(); ++j) {
      ways_.push_back(wanted[j].as);
      table_.columns.push_back({csv.layout().header.names[j], ways_[j] == As::unused
                                                                  ? Column::Type::many
                                                                  : Column::Type::number});
    }
    table_.named = csv.layout().header.in_file;
  }

  CsvColumns read() && {
    csv_.for_each_chunk(
        [&](std::size_t i) { first_rows_[i + 1] = csv_.most_rows(csv_.chunks()[i]); });
    std::partial_sum(first_rows_.begin(), first_rows_.end(), first_rows_.begin());
    rows_ = data::Rows::allocate(first_rows_.back(), ways_.size());
    const std::vector<std::size_t> mixed = read_pass(data::all_positions(ways_.size()));
    // Their numbers are labels after all, so their spelling is needed.
    for (const std::size_t j : mixed) ways_[j] = As::text;
    if (!mixed.empty()) read_pass(mixed);
    std::erase_if(with_units_, [&](std::size_t j) { return ways_[j] == As::text; });
    require_one_unit(csv_, std::vector(with_units_.begin(), with_units_.end()), decimal_);
    mark_given_gaps();
    table_.cells = rows_.view;
    table_.owner = rows_.owner;
    table_.expendable = true;
    return {std::move(table_), {std::move(first_rows_), most_cells_}};
  }

 private:
  [[nodiscard]] std::size_t chunk_count() const { return csv_.chunks().size(); }
  [[nodiscard]] double* row(std::size_t i) const { return rows_.writable + i * ways_.size(); }
  [[nodiscard]] std::size_t limit(std::size_t j) const {
    return wanted_[j].as == As::listed || wanted_[j].as == As::text ? SIZE_MAX : data::kMostListed;
  }

  /// Reads these columns, and returns those that have both numbers and labels.
  std::vector<std::size_t> read_pass(const std::vector<std::size_t>& columns) {
    std::vector<ChunkCells> chunks(chunk_count());
    std::vector<CellPlan> plans;
    plans.reserve(columns.size());
    for (const std::size_t j : columns) {
      plans.push_back({j, csv_.layout().cell_of_column[j], ways_[j], limit(j)});
    }
    csv_.for_each_chunk([&](std::size_t i) {
      chunks[i] = read_chunk(csv_, i, plans, gaps_, decimal_, row(first_rows_[i]));
    });
    close_up(chunks);

    std::vector<std::vector<ChunkWords*>> by_column(ways_.size());
    for (const ChunkCells& chunk : chunks) {
      for (const auto& some : chunk.words) by_column[some->column()].push_back(some.get());
      with_units_.insert(chunk.with_units.begin(), chunk.with_units.end());
      most_cells_ = std::max(most_cells_, chunk.most_cells);
    }
    std::vector<std::size_t> mixed;
    for (const std::size_t j : columns) {
      if (!settle_column(j, by_column[j])) mixed.push_back(j);
    }
    if (!strays_.empty()) refuse_first_stray();
    csv_.for_each_chunk([&](std::size_t chunk) {
      if (chunks[chunk].words.empty()) return;
      for (std::size_t i = first_rows_[chunk]; i < first_rows_[chunk + 1]; ++i) {
        for (const auto& some : chunks[chunk].words) {
          double& cell = row(i)[some->column()];
          if (std::isnan(cell)) cell = some->meaning_of(cell);
        }
      }
    });
    return mixed;
  }

  /// The library finds a missing value such as -99.9 itself, but not one given as -99,9 or -99%.
  void mark_given_gaps() {
    for (const std::string& given : gaps_.na.given) {
      const auto amount = parse_amount(given, decimal_);
      if (!amount || gaps_.includes(amount->value)) continue;
      for (std::size_t i = 0; i < rows_.view.rows; ++i) {
        for (std::size_t j = 0; j < ways_.size(); ++j) {
          const bool is_number = table_.columns[j].type == Column::Type::number;
          if (is_number && row(i)[j] == amount->value) row(i)[j] = data::kGap;
        }
      }
    }
  }

  /// Empty rows and quoted line breaks leave room unused between the chunks.
  void close_up(const std::vector<ChunkCells>& chunks) {
    std::size_t end = 0;
    for (std::size_t i = 0; i < chunk_count(); ++i) {
      if (end != first_rows_[i]) {
        std::memmove(row(end), row(first_rows_[i]), chunks[i].rows * rows_.view.row_bytes());
      }
      first_rows_[i] = end;
      end += chunks[i].rows;
    }
    rows_.view.rows = first_rows_.back() = end;
    if (end == 0) throw DataError("there are no rows below the header");
  }

  [[nodiscard]] ColumnWords gather(std::size_t j, const std::vector<ChunkWords*>& chunks) const {
    const std::span<const std::string> categories = wanted_[j].categories;
    std::unordered_map<std::string, std::string_view> known;
    for (const std::string& category : categories) known.emplace(spelling_key(category), category);
    const auto read = [&](const Cell& cell) -> std::optional<std::string> {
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
    };
    ColumnWords words(limit(j));
    for (ChunkWords* chunk : chunks) words.add(*chunk, read);
    return words;
  }

  /// Gives the column its type. False if it must be read again, as text.
  bool settle_column(std::size_t j, const std::vector<ChunkWords*>& chunks) {
    if (chunks.empty()) return true;
    ColumnWords words = gather(j, chunks);
    const std::vector<data::Value>& listed = words.listed();
    if (ways_[j] != As::text) {
      const bool has_numbers = words.cells() < rows_.view.rows;
      const auto is_word = [&](const data::Value& value) {
        return !gaps_.among_numbers(value.text);
      };
      const auto first = std::find_if(listed.begin(), listed.end(), is_word);
      if (first != listed.end() && is_faulty(j, words, has_numbers)) strays_.push_back(j);
      if (first == listed.end() || has_numbers) {
        words.settle([](std::size_t) { return data::kGap; });
        return first == listed.end();
      }
    }
    Column& column = table_.columns[j];
    const bool is_listed = words.unlisted_cells() == 0;
    column.type = is_listed                 ? Column::Type::text
                  : data::are_dates(listed) ? Column::Type::date
                                            : Column::Type::many;
    if (is_listed) {
      for (const data::Value& value : listed) column.values.emplace_back(value.text);
    }
    words.settle(
        [is_listed](std::size_t index) { return is_listed ? static_cast<double>(index) : 0; });
    return true;
  }

  /// Whether the words are faults in a column of numbers.
  [[nodiscard]] bool is_faulty(std::size_t j, const ColumnWords& words, bool has_numbers) const {
    data::Mixture mixture;
    bool all_look_numeric = true;
    for (const data::Value& value : words.listed()) {
      if (gaps_.among_numbers(value.text)) continue;
      mixture.add_word(value.text, value.cells);
      all_look_numeric = all_look_numeric && looks_numeric(value.text);
    }
    if (ways_[j] == As::number || all_look_numeric) return true;
    if (!has_numbers) return false;
    if (words.unlisted_cells() > 0) mixture.add_word("", words.unlisted_cells());
    std::map<double, std::size_t> counts;
    for (std::size_t i = 0; i < rows_.view.rows; ++i) {
      const double number = row(i)[j];
      if (std::isnan(number)) continue;
      if (counts.size() < data::Mixture::kEnough) {
        ++counts[number];
      } else {
        mixture.add_number(number, 1);
      }
    }
    for (const auto& [number, cells] : counts) mixture.add_number(number, cells);
    return mixture.words_are_strays();
  }

  void refuse_first_stray() const {
    csv_.for_each_chunk([&](std::size_t chunk) {
      csv_.for_each_row(csv_.chunks()[chunk], [&](const Record& record) {
        for (const std::size_t j : strays_) refuse_if_word(csv_.cell(record, j).text, j);
      });
    });
  }

  void refuse_if_word(std::string_view text, std::size_t j) const {
    if (parse_amount(text, decimal_) || gaps_.among_numbers(text)) return;
    std::string fault =
        data::stray_word_fault(text, table_.columns[j].name, ways_[j] != As::number);
    if (looks_numeric(text) && !is_infinity(text)) {
      fault = fmt::format(
          "'{}' is not a number when the decimal mark is '{}'; correct it, or use "
          "--decimal{}",
          excerpt(text), decimal_, ways_[j] == As::number ? "" : " or --categorical");
    }
    throw DataError(fmt::format("{}: {}", csv_.place_of(text, j), printable(fault)));
  }

  const CsvText& csv_;
  std::span<const Wanted> wanted_;
  data::Gaps gaps_;
  char decimal_;
  /// How each column is read in this pass.
  std::vector<As> ways_;
  /// For each chunk, and then the end.
  std::vector<std::size_t> first_rows_;
  data::Rows rows_;
  std::size_t most_cells_ = 0;
  /// The columns in which a number has a currency or a percent sign.
  std::set<std::size_t> with_units_;
  /// The columns of numbers that hold words.
  std::vector<std::size_t> strays_;
  Table table_;
};

}  // namespace

CsvColumns read_columns(const CsvText& csv, std::span<const Wanted> wanted, const NaValues& na,
                        char decimal) {
  return ColumnReader(csv, wanted, na, decimal).read();
}

}  // namespace kentron::io
