#include "data/arrow_table.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "base/context.hpp"
#include "data/rows.hpp"
#include "data/text_roles.hpp"

namespace kentron::data {
namespace {

/// For each row of a column of texts, its index among them.
using Codes = std::vector<std::int32_t>;
constexpr std::int32_t kNull = -1;

/// Numbers different texts as they come.
class Listing {
 public:
  std::int32_t add(std::string_view text) {
    if (const auto found = codes_.find(text); found != codes_.end()) return found->second;
    const auto code = static_cast<std::int32_t>(texts_.size());
    codes_.emplace(texts_.emplace_back(text), code);
    return code;
  }

  [[nodiscard]] const std::deque<std::string>& texts() const { return texts_; }

 private:
  std::deque<std::string> texts_;
  std::unordered_map<std::string_view, std::int32_t> codes_;
};

/// Gives each cell the code `code_of(text)`, which is asked once for an entry of a dictionary.
/// Spaces around a text are dropped, as they are in a text file.
template <class CodeOf>
Codes code_cells(const ArrowBatches& batches, std::size_t column, const CodeOf& code_of) {
  constexpr std::int32_t kNotAsked = -2;
  Codes codes(batches.rows(), kNull);
  const auto code_batch = [&](const ArrowCells& cells, std::size_t, std::size_t count,
                              std::size_t done) {
    ArrowCells::Digits digits{};
    // Small batches may each repeat one large dictionary.
    Codes of_entries(cells.entries() <= count ? cells.entries() : 0, kNotAsked);
    for (std::size_t i = 0; i < count; ++i) {
      const std::optional<std::size_t> place = cells.place_of(i);
      if (!place) continue;
      std::int32_t& code = of_entries.empty() ? codes[done + i] = kNotAsked : of_entries[*place];
      if (code == kNotAsked) code = code_of(trimmed(cells.text_at(*place, digits)));
      codes[done + i] = code;
    }
  };
  batches.for_each_part(column, 0, batches.rows(), code_batch);
  return codes;
}

class TableMaker {
 public:
  TableMaker(const ArrowBatches& batches, std::span<const Need> needs, const NaValues& na)
      : batches_(batches), needs_(needs), gaps_(na), codes_(needs.size()) {}

  std::vector<Column> make(Context& context, double* cells) && {
    std::vector<std::size_t> coded;
    for (std::size_t j = 0; j < needs_.size(); ++j) {
      columns_.push_back(column_at(j));
      if (reads_texts(j) || !batches_.type(j).unreadable.empty()) coded.push_back(j);
    }
    constexpr std::size_t kCellCost = 64;
    context.parallel(coded.size(), kCellCost * batches_.rows(), [&](const Share& share) {
      for (std::size_t i = share.first; i < share.end(); ++i) code_column(coded[i]);
    });
    context.parallel(batches_.rows(), kCellCost * needs_.size(),
                     [&](const Share& share) { fill(share, cells); });
    return std::move(columns_);
  }

 private:
  [[nodiscard]] bool reads_texts(std::size_t j) const {
    const ArrowType& type = batches_.type(j);
    return type.is_text() || (type.is_whole() && (type.indices || needs_[j] == Need::categories));
  }

  [[nodiscard]] Column column_at(std::size_t j) const {
    const std::string& name = batches_.header().names[j];
    const ArrowType& type = batches_.type(j);
    if (needs_[j] == Need::gaps) return {name, Column::Type::many};
    if (!type.unreadable.empty()) {
      throw DataError(fmt::format(
          "column '{0}' holds {1}, which cannot be clustered; convert it, or use --ignore '{0}'",
          name, type.unreadable));
    }
    if (type.is_date) return {name, Column::Type::date};
    return {name,
            reads_texts(j) ? Column::Type::text : Column::Type::number,
            {},
            type.indices.has_value()};
  }

  void code_column(std::size_t j) {
    if (!batches_.type(j).unreadable.empty()) {
      codes_[j].resize(batches_.rows());
    } else if (needs_[j] == Need::gaps) {
      codes_[j] = code_cells(batches_, j, [&](std::string_view text) {
        return gaps_.among_numbers(text) ? kNull : 0;
      });
    } else if (needs_[j] != Need::role || columns_[j].declared || !list_few_texts(j)) {
      Listing listing;
      codes_[j] = code_cells(batches_, j, [&](std::string_view text) { return listing.add(text); });
      columns_[j].values.assign(listing.texts().begin(), listing.texts().end());
    }
  }

  /// Saves listing identifiers. False if the texts are many and some are numbers, which only the
  /// whole list can sort out.
  bool list_few_texts(std::size_t j) {
    Listing listing;
    bool has_numbers = false;
    const auto is_full = [&] { return listing.texts().size() > kMostListed; };
    codes_[j] = code_cells(batches_, j, [&](std::string_view text) {
      if (!is_full()) return listing.add(text);
      has_numbers = has_numbers || is_number_or_amount(text);
      return gaps_.among_words(text) ? kNull : static_cast<std::int32_t>(listing.texts().size());
    });
    Column& column = columns_[j];
    if (!is_full()) {
      column.values.assign(listing.texts().begin(), listing.texts().end());
      return true;
    }
    return !has_numbers && leave_unlisted(j, listing);
  }

  bool leave_unlisted(std::size_t j, const Listing& first_texts) {
    std::vector<Value> words;
    Codes recoded;
    for (const std::string& text : first_texts.texts()) {
      if (is_number_or_amount(text)) return false;
      recoded.push_back(gaps_.among_words(text) ? kNull : 0);
      if (recoded.back() != kNull) words.push_back({text, 1});
    }
    recoded.push_back(0);  // for the words past the list
    for (std::int32_t& code : codes_[j]) code = code == kNull ? kNull : recoded[code];
    columns_[j].type = are_dates(words) ? Column::Type::date : Column::Type::many;
    return true;
  }

  /// Columns become rows a few rows at a time, so that those stay in the cache.
  void fill(const Share& share, double* cells) const {
    constexpr std::size_t kBlock = 128;
    const std::size_t width = needs_.size();
    std::array<double, kBlock> numbers{};
    for (std::size_t first = share.first; first < share.end(); first += kBlock) {
      const std::span block(numbers.data(), std::min(kBlock, share.end() - first));
      for (std::size_t j = 0; j < width; ++j) {
        read_block(j, first, block);
        for (std::size_t i = 0; i < block.size(); ++i) cells[(first + i) * width + j] = block[i];
      }
    }
  }

  void read_block(std::size_t j, std::size_t first, std::span<double> block) const {
    if (!codes_[j].empty()) {
      std::ranges::transform(std::span(codes_[j]).subspan(first, block.size()), block.begin(),
                             [](std::int32_t code) { return code == kNull ? kGap : code; });
      return;
    }
    batches_.for_each_part(
        j, first, block.size(),
        [&](const ArrowCells& cells, std::size_t start, std::size_t count, std::size_t done) {
          cells.read_numbers(start, block.subspan(done, count));
        });
  }

  const ArrowBatches& batches_;
  std::span<const Need> needs_;
  Gaps gaps_;
  /// Empty for the columns that are read as numbers.
  std::vector<Codes> codes_;
  std::vector<Column> columns_;
};

}  // namespace

std::vector<Column> read_arrow_cells(const ArrowBatches& batches, std::span<const Need> needs,
                                     const NaValues& na, const RunOptions& run, double* cells) {
  validate(run);
  Context context(run);
  return TableMaker(batches, needs, na).make(context, cells);
}

}  // namespace kentron::data

kentron::Table kentron::read_arrow(ArrowArrayStream& stream, const RunOptions& run) {
  const data::ArrowBatches batches(stream);
  const std::vector needs(batches.header().names.size(), data::Need::values);
  if (batches.rows() == 0) throw DataError("there are no rows");
  const data::Rows rows = data::Rows::allocate(batches.rows(), needs.size());
  return {data::read_arrow_cells(batches, needs, {}, run, rows.writable), rows.view, rows.owner,
          batches.header().in_file};
}
