#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/context.hpp"
#include "data/rows.hpp"
#include "data/texts.hpp"

namespace kentron::data {

/// What a cell becomes if it holds no number, or none of the categories.
constexpr double kUnknown = std::numeric_limits<double>::infinity();

/// Turns the cells of one of a table's columns into what a model means by them.
class Recoding {
 public:
  /// Into numbers, or the indices of the model column's categories.
  Recoding(const Column& column, std::size_t position, const ModelColumn& target, const Gaps& gaps);
  /// Only marks the gaps.
  Recoding(const Column& column, std::size_t position, const Gaps& gaps);

  [[nodiscard]] std::size_t position() const { return position_; }
  [[nodiscard]] bool changes_nothing() const;
  [[nodiscard]] double operator()(double cell) const;

  /// The first row that becomes `kUnknown`.
  [[nodiscard]] std::optional<std::size_t> first_unknown(const Table& table) const;

 private:
  enum class Kind { numbers, by_index, by_number };

  void list_numbers(const Column& column, bool dates);
  void list_categories(const Column& column, const std::vector<std::string>& categories);

  std::size_t position_;
  const Gaps* gaps_;
  Kind kind_ = Kind::numbers;
  std::vector<double> by_index_;
  std::unordered_map<double, double> by_number_;
};

/// The rows with these columns recoded: as they are if nothing changes, and in place if they may
/// be.
Rows recode(Context& context, const Rows& rows, std::span<const Recoding> recodings);

/// Writes the rows to `out`, which may be where they are, with these columns recoded.
void recode_into(Context& context, const MatrixView& rows, std::span<const Recoding> recodings,
                 double* out);

/// Throws the CellError for the first cell that a recoding into numbers cannot read, if any.
void require_numbers(const Table& table, const Recoding& recoding, bool fitting);

/// The number by which a category matches. Long codes, which float64 would confuse, have none.
std::optional<double> category_number(std::string_view text);

/// A cell that is not a gap, for a message.
std::string cell_text(const Table& table, std::size_t row, std::size_t column);

}  // namespace kentron::data
