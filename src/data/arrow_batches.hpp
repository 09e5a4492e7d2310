#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <vector>

#include "data/arrow_cells.hpp"
#include "data/header.hpp"

namespace kentron::data {

/// One of Arrow's structures, which its producer releases.
template <class Structure>
struct Released : Structure {
  Released() : Structure{} {}
  /// Takes it over.
  explicit Released(Structure& other) : Structure(other) { other.release = nullptr; }
  Released(const Released&) = delete;
  Released& operator=(const Released&) = delete;
  ~Released() {
    if (this->release != nullptr) this->release(this);
  }
};

/// All the record batches of a stream, in their producer's memory.
class ArrowBatches {
 public:
  /// Releases the stream, also on failure.
  explicit ArrowBatches(ArrowArrayStream& stream);

  [[nodiscard]] const Header& header() const { return header_; }
  [[nodiscard]] const ArrowType& type(std::size_t column) const { return types_[column]; }
  [[nodiscard]] std::size_t rows() const { return first_rows_.back(); }

  /// Calls `visit(cells, first, count, done)` for each batch's part of these rows of a column.
  /// `first` counts within the batch, and `done` rows came before it.
  template <class Visit>
  void for_each_part(std::size_t column, std::size_t first, std::size_t count,
                     const Visit& visit) const {
    auto batch = std::ranges::upper_bound(first_rows_, first) - first_rows_.begin() - 1;
    for (std::size_t done = 0; done < count; ++batch) {
      const std::size_t size = std::min(count - done, first_rows_[batch + 1] - first - done);
      visit(ArrowCells(types_[column], batches_[batch], column), first + done - first_rows_[batch],
            size, done);
      done += size;
    }
  }

 private:
  void read_schema(const ArrowSchema& schema);
  void add_batch(ArrowArray& given);

  Header header_;
  std::vector<ArrowType> types_;
  std::deque<Released<ArrowArray>> batches_;
  /// For each batch, and then the end.
  std::vector<std::size_t> first_rows_{0};
};

}  // namespace kentron::data
