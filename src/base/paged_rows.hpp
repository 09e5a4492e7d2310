#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/context.hpp"
#include "base/paged.hpp"

namespace kentron {

/// Consecutive rows that stay in memory for as long as this lives.
struct Window {
  /// The values, where the rows may be written.
  template <class T = double>
  [[nodiscard]] T* values() const {
    return static_cast<T*>(const_cast<void*>(rows.data));
  }

  MatrixView rows;
  /// The place of the first among the rows that it was taken from,
  std::size_t first = 0;
  /// and its index in the whole data, of which those may be a share.
  std::size_t index = 0;
  std::shared_ptr<const void> hold{};
};

/// Rows that may be too many for memory. They lie in stretches, each in memory or in a file, and
/// are seen a window at a time. Sparse rows are one stretch in memory. Copies share the values.
class PagedRows {
 public:
  PagedRows() = default;
  /// Borrowed rows, which `owner` keeps alive if it is not null.
  PagedRows(const MatrixView& rows, std::shared_ptr<const void> owner = {});
  /// As many dense rows as `bytes` holds.
  PagedRows(Paged<std::byte> bytes, ElementType type, std::size_t columns);
  /// No rows yet.
  PagedRows(ElementType type, std::size_t columns);

  /// Room for other dense values in rows of the same indices.
  [[nodiscard]] PagedRows alike(const Memory& memory, ElementType type, std::size_t columns) const;

  /// The same rows, mapped for good if `memory` has room for them all.
  [[nodiscard]] PagedRows held(const Memory& memory) const;

  /// Adds dense rows of the same type and width. Their indices follow on,
  void append(const PagedRows& more);
  /// or start at a higher one.
  void append(const PagedRows& more, std::size_t index);

  /// Adds rows with unset values, in memory while there is room and then in a temporary file.
  /// Their indices follow on, or start at `index`.
  Window grow(const Memory& memory, std::size_t count, std::optional<std::size_t> index = {});
  /// Drops the last rows that `grow` added, so that `count` are left in all.
  void shrink(std::size_t count);

  /// The type and the size. Only for sparse rows does it point to values.
  [[nodiscard]] const MatrixView& shape() const { return shape_; }
  [[nodiscard]] std::size_t size() const { return shape_.rows; }
  [[nodiscard]] std::size_t columns() const { return shape_.columns; }
  /// The most that a row in a window adds to the memory in use.
  [[nodiscard]] std::size_t paged_bytes() const;
  [[nodiscard]] bool in_one_window() const { return stretches_.size() == 1 && paged_bytes() == 0; }

  /// These rows lie in one stretch. The result must not outlive this.
  [[nodiscard]] Window window(std::size_t first, std::size_t count) const;

  /// Calls `work` with each window in order. It may pin `further` bytes for each row.
  template <class Work>
  void for_each_window(const Memory& memory, std::size_t further, const Work& work) const {
    const std::size_t most = memory.window_rows(paged_bytes() + further);
    for (const Stretch& stretch : stretches_) {
      for (std::size_t done = 0, count = 0; done < stretch.count; done += count) {
        count = std::min(most, stretch.count - done);
        work(window(stretch.first + done, count));
      }
    }
  }

  /// All rows in one piece, which keeps itself alive. Several stretches are copied, and files are
  /// mapped whole, so the system pages them and `memory` does not hold.
  [[nodiscard]] Window whole(const Memory& memory) const;

  /// A copy of the rows at these places.
  [[nodiscard]] OwnedRows copy(Context& context, std::span<const std::size_t> places) const;

  /// The place of the row with this index, or `size()` if it is not among these.
  [[nodiscard]] std::size_t place_of(std::size_t index) const;

 private:
  struct Stretch {
    Paged<std::byte> bytes;
    std::size_t first;
    std::size_t index;
    std::size_t count;
  };

  [[nodiscard]] const Stretch& stretch_at(std::size_t place) const;
  [[nodiscard]] std::size_t next_index() const;

  MatrixView shape_;
  std::vector<Stretch> stretches_;
  /// Where `grow` puts rows.
  std::shared_ptr<TemporaryFile> spool_;
};

}  // namespace kentron
