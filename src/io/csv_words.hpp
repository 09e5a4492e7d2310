#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "data/rows.hpp"
#include "data/text_roles.hpp"
#include "io/csv_cells.hpp"

namespace kentron::io {

/// The cells of one column, in one chunk, that are not read as numbers.
///
/// Until the whole column is known, such a cell is a NaN whose last bits say which word it holds.
class ChunkWords {
 public:
  /// After `limit` different words, further ones are only counted.
  ChunkWords(std::size_t column, std::size_t limit) : column_(column), limit_(limit) {}

  /// Returns what stands for the cell.
  double add(const Cell& cell, const data::Gaps& gaps);
  /// Frees what only `add` needs.
  void finish() { decltype(codes_)().swap(codes_); }

  [[nodiscard]] std::size_t column() const { return column_; }

  /// What a NaN from `add` has come to mean, once `ColumnWords::settle` has been called.
  [[nodiscard]] double meaning_of(double stand_in) const {
    return meanings_[static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(stand_in))];
  }

 private:
  friend class ColumnWords;

  enum Code : std::uint32_t { kBlank, kUnlisted, kFirstListed };

  std::size_t column_;
  std::size_t limit_;
  std::unordered_map<std::string_view, std::uint32_t> codes_;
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
  /// nothing for a gap.
  void add(ChunkWords& chunk, const std::function<std::optional<std::string>(const Cell&)>& read);

  /// The first of the different values, in order of appearance.
  [[nodiscard]] const std::vector<data::Value>& listed() const { return listed_; }
  [[nodiscard]] std::size_t unlisted_cells() const { return unlisted_cells_; }
  /// With the gaps.
  [[nodiscard]] std::size_t cells() const { return cells_; }

  /// Gives each word the meaning `meaning(index in listed)`. One that is not listed means 0.
  void settle(const std::function<double(std::size_t)>& meaning);

 private:
  std::size_t limit_;
  std::vector<ChunkWords*> chunks_;
  std::unordered_map<std::string, std::size_t> indices_;
  std::vector<data::Value> listed_;
  std::size_t unlisted_cells_ = 0;
  std::size_t cells_ = 0;
};

}  // namespace kentron::io
