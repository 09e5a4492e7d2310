#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "data/rows.hpp"
#include "data/text_roles.hpp"
#include "io/csv_cells.hpp"
#include "io/word_codes.hpp"

namespace kentron::io {

/// The cells of one column, in one chunk, that are not read as numbers.
///
/// Until the window's words are known, such a cell is a NaN whose last bits say which word it
/// holds.
class ChunkWords {
 public:
  /// After `limit` different words, further ones are only counted. The cells lie before `end`.
  ChunkWords(std::size_t column, std::size_t limit, const char* end)
      : column_(column), limit_(limit), codes_(std::in_place, end) {}

  /// If the cell is blank or holds a word that has been added, counts it, and sets what stands for
  /// it.
  bool add_known(const Cell& cell, double& out) {
    const std::uint32_t code = cell.text.empty() ? kBlank : codes_->find(cell.text);
    if (code == kBlank && !cell.text.empty()) return false;
    out = count(code);
    return true;
  }

  /// Returns what stands for a cell that `add_known` has declined.
  double add_new(const Cell& cell, const data::Gaps& gaps);
  /// Frees what only adding needs.
  void finish() { codes_.reset(); }

  [[nodiscard]] std::size_t column() const { return column_; }

  /// What a cell's NaN has come to mean, once `ColumnWords::settle` has been called.
  [[nodiscard]] double meaning_of(double stand_in) const {
    return meanings_[static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(stand_in))];
  }

 private:
  friend class ColumnWords;

  enum Code : std::uint32_t { kBlank, kUnlisted, kFirstListed };

  double count(std::uint32_t code) {
    ++counts_[code];
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(data::kGap) | code);
  }

  std::size_t column_;
  std::size_t limit_;
  std::optional<WordCodes> codes_;
  std::vector<Cell> words_;
  /// These two are indexed by code.
  std::vector<std::size_t> counts_ = std::vector<std::size_t>(kFirstListed);
  std::vector<double> meanings_;
};

/// The words of a whole column.
class ColumnWords {
 public:
  explicit ColumnWords(std::size_t limit) : limit_(limit) {}

  /// Chunks are added in the order of the file. `read` gives the value that a cell holds, or
  /// nothing for a gap. Values with one `spelling_key` are one, which is spelled as it first was.
  void add(ChunkWords& chunk, const std::function<std::optional<std::string>(const Cell&)>& read);

  /// The first of the different values, in order of appearance.
  [[nodiscard]] const std::vector<data::Value>& listed() const { return listed_; }
  [[nodiscard]] std::size_t unlisted_cells() const { return unlisted_cells_; }
  /// With the gaps.
  [[nodiscard]] std::size_t cells() const { return cells_; }

  /// Gives each word of the chunks added since the last call the meaning `meaning(index in
  /// listed)`. One that is not listed means 0.
  void settle(const std::function<double(std::size_t)>& meaning);

 private:
  std::size_t limit_;
  std::vector<ChunkWords*> chunks_;
  /// By `spelling_key`.
  std::unordered_map<std::string, std::size_t> indices_;
  /// What `listed_` points into.
  std::deque<std::string> texts_;
  std::vector<data::Value> listed_;
  std::size_t unlisted_cells_ = 0;
  std::size_t cells_ = 0;
};

}  // namespace kentron::io
