#pragma once

#include <cstddef>
#include <memory>
#include <set>
#include <span>
#include <vector>

#include "io/csv_text.hpp"
#include "io/csv_words.hpp"
#include "io/source.hpp"

namespace kentron::io {

/// How the cells of one column are read.
struct CellPlan {
  std::size_t column;
  /// Its place in a record.
  std::size_t cell;
  Wanted::As as;
  /// The most different words to list.
  std::size_t limit;
};

/// What a chunk holds, beside its numbers.
struct ChunkCells {
  /// Replaces what stands for each word in the chunk's rows, once the words are settled.
  void write_meanings(double* out, std::size_t width) const;

  std::size_t rows = 0;
  std::size_t most_cells = 0;
  /// For each column that has any.
  std::vector<std::unique_ptr<ChunkWords>> words;
  /// The columns in which a number has a currency or a percent sign.
  std::set<std::size_t> with_units;
};

/// Turns the planned cells of a chunk into numbers, or what stands for their words, in the rows
/// from `out` on. This is where reading spends its time.
ChunkCells read_chunk(const CsvText& csv, const Passage& chunk, std::span<const CellPlan> plans,
                      const data::Gaps& gaps, char decimal, double* out);

}  // namespace kentron::io
