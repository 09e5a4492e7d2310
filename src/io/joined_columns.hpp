#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "data/paged_table.hpp"
#include "data/texts.hpp"
#include "io/wanted.hpp"

// Parts of a table that were read apart, made into what one read of all their rows would give.

namespace kentron::io {

struct PartColumns {
  static PartColumns of(std::vector<Column> columns, const MatrixView& cells);
  static PartColumns of(const data::PagedTable& table, const Memory& memory);

  std::vector<Column> columns;
  /// False for a column of gaps alone, which goes along with any type.
  std::vector<bool> has_values;
};

/// What the cells of some text columns become.
class Restatement {
 public:
  /// `meanings` has a value for each index.
  void add(std::size_t column, std::vector<double> meanings);

  [[nodiscard]] bool empty() const { return columns_.empty(); }

  /// The cells are float64, and are overwritten.
  void apply(const Window& cells) const;
  void apply(const PagedRows& cells, const Memory& memory) const;

 private:
  std::vector<std::pair<std::size_t, std::vector<double>>> columns_;
};

/// Texts are listed in order of appearance. The ways to encode one text are one value, which is
/// spelled as `wanted` has it, or else as it first is.
class JoinedColumns {
 public:
  struct Changes {
    Restatement of_part;
    Restatement of_earlier_parts;
  };

  /// The parts were read with these arguments. `wanted` must outlive this.
  JoinedColumns(std::span<const Wanted> wanted, const NaValues& na);

  /// A DataError says which column differs from that of the earlier parts, and how.
  Changes add(const PartColumns& part);

  [[nodiscard]] const PartColumns& joined() const { return joined_; }

 private:
  struct Listing {
    /// By `spelling_key`.
    std::unordered_map<std::string, std::size_t> indices;
    std::unordered_map<std::string, const std::string*> known;
    bool has_numbers = false;
  };

  void add_column(std::size_t j, const Column& column, bool has_values, Changes& changes);
  std::vector<double> list(std::size_t j, const Column& column);
  [[nodiscard]] std::vector<double> unlisted(std::span<const std::string> values) const;
  [[nodiscard]] Column::Type type_if_unlisted(const Column& column) const;

  std::span<const Wanted> wanted_;
  data::Gaps gaps_;
  PartColumns joined_;
  std::vector<Listing> listings_;
};

/// A DataError that says how a part's names differ from those of the earlier parts, if they do.
void require_same_names(std::span<const std::string> names, std::span<const std::string> earlier);

/// Gives a part the columns that were joined from its own and others. Its cells are overwritten.
void restate(data::PagedTable& part, const PartColumns& joined, std::span<const Wanted> wanted,
             const NaValues& na, const Memory& memory);

}  // namespace kentron::io
