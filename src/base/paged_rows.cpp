#include "base/paged_rows.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace kentron {
namespace {

/// Rows with the sparse pattern of the chosen ones, and their values still to come.
OwnedRows copy_pattern(const MatrixView& rows, std::span<const std::size_t> chosen) {
  std::vector<std::int64_t> starts{0};
  std::vector<std::int32_t> indices;
  for (const std::size_t i : chosen) {
    indices.insert(indices.end(), rows.indices + rows.row_starts[i],
                   rows.indices + rows.row_starts[i + 1]);
    starts.push_back(std::ssize(indices));
  }
  return {rows.type, rows.columns, std::move(starts), std::move(indices)};
}

}  // namespace

PagedRows::PagedRows(const MatrixView& rows, std::shared_ptr<const void> owner) : shape_(rows) {
  const std::size_t size = rows.sparse() ? 0 : rows.rows * rows.row_bytes();
  stretches_.push_back(
      {{{static_cast<const std::byte*>(rows.data), size}, std::move(owner)}, 0, 0, rows.rows});
  if (!rows.sparse()) shape_.data = nullptr;
}

PagedRows::PagedRows(ElementType type, std::size_t columns) {
  shape_.type = type;
  shape_.columns = columns;
}

PagedRows::PagedRows(Paged<std::byte> bytes, ElementType type, std::size_t columns)
    : PagedRows(type, columns) {
  shape_.rows = bytes.size() / shape_.row_bytes();
  stretches_.push_back({std::move(bytes), 0, 0, shape_.rows});
}

PagedRows PagedRows::alike(const Memory& memory, ElementType type, std::size_t columns) const {
  PagedRows other(type, columns);
  const std::size_t row_bytes = other.shape_.row_bytes();
  const auto all = Paged<std::byte>::allocate(memory, size() * row_bytes);
  other.shape_.rows = size();
  for (const auto& [bytes, first, index, count] : stretches_) {
    // Stretches whose indices follow on become one.
    const bool follows = first > 0 && index == other.next_index();
    if (!follows) other.stretches_.push_back({{}, first, index, 0});
    Stretch& last = other.stretches_.back();
    last.count += count;
    last.bytes = all.slice(last.first * row_bytes, last.count * row_bytes);
  }
  return other;
}

PagedRows PagedRows::held(const Memory& memory) const {
  // The system allows a process only so many mappings.
  constexpr std::size_t kMostMappings = 10'000;
  std::size_t bytes = 0;
  for (const Stretch& stretch : stretches_)
    bytes += stretch.bytes.paged_bytes() * stretch.bytes.size();
  if (bytes == 0 || stretches_.size() > kMostMappings) return *this;
  const std::shared_ptr<void> claim = memory.claim(bytes);
  PagedRows mapped = *this;
  if (!claim) return mapped;
  for (Stretch& stretch : mapped.stretches_) stretch.bytes = stretch.bytes.held(claim);
  return mapped;
}

std::size_t PagedRows::next_index() const {
  return stretches_.empty() ? 0 : stretches_.back().index + stretches_.back().count;
}

void PagedRows::append(const PagedRows& more) { append(more, next_index()); }

void PagedRows::append(const PagedRows& more, std::size_t index) {
  for (const Stretch& stretch : more.stretches_) {
    if (stretch.count == 0) continue;
    stretches_.push_back({stretch.bytes, size(), index + stretch.first, stretch.count});
    shape_.rows += stretch.count;
  }
}

Window PagedRows::grow(const Memory& memory, std::size_t count, std::optional<std::size_t> index) {
  const std::size_t bytes = count * shape_.row_bytes();
  Paged<std::byte> room;
  if (memory.claim(bytes)) {
    room = Paged<std::byte>::allocate(memory, bytes);
  } else {
    if (!spool_) spool_ = std::make_shared<TemporaryFile>();
    room = {spool_, spool_->grow(bytes), bytes};
  }
  stretches_.push_back({std::move(room), size(), index.value_or(next_index()), count});
  shape_.rows += count;
  return window(size() - count, count);
}

void PagedRows::shrink(std::size_t count) {
  Stretch& last = stretches_.back();
  last.count = count - last.first;
  last.bytes = last.bytes.slice(0, last.count * shape_.row_bytes());
  shape_.rows = count;
}

std::size_t PagedRows::paged_bytes() const {
  const auto paged = [](const Stretch& stretch) { return stretch.bytes.paged_bytes() > 0; };
  return std::ranges::any_of(stretches_, paged) ? shape_.row_bytes() : 0;
}

const PagedRows::Stretch& PagedRows::stretch_at(std::size_t place) const {
  return *(std::ranges::upper_bound(stretches_, place, {}, &Stretch::first) - 1);
}

Window PagedRows::window(std::size_t first, std::size_t count) const {
  const Stretch& stretch = stretch_at(first);
  const std::size_t within = first - stretch.first;
  if (shape_.sparse()) return {shape_.slice(first, count), first, stretch.index + within};
  Pinned<std::byte> bytes =
      stretch.bytes.pin(within * shape_.row_bytes(), count * shape_.row_bytes());
  Window window{shape_, first, stretch.index + within, std::move(bytes.hold)};
  window.rows.data = bytes.data();
  window.rows.rows = count;
  return window;
}

Window PagedRows::whole(const Memory& memory) const {
  if (stretches_.empty()) return {shape_};
  const auto kept = std::make_shared<std::pair<PagedRows, Window>>(*this, Window());
  if (stretches_.size() > 1) {
    kept->first = {Paged<std::byte>::allocate(memory, size() * shape_.row_bytes()), shape_.type,
                   columns()};
    for_each_window(memory, kept->first.paged_bytes(), [&](const Window& part) {
      std::memcpy(kept->first.window(part.first, part.rows.rows).values<void>(), part.rows.data,
                  part.rows.rows * shape_.row_bytes());
    });
  }
  kept->second = kept->first.window(0, size());
  return {kept->second.rows, 0, kept->second.index, kept};
}

OwnedRows PagedRows::copy(Context& context, std::span<const std::size_t> places) const {
  OwnedRows copy = shape_.sparse() ? copy_pattern(shape_, places)
                                   : OwnedRows(shape_.type, places.size(), columns());
  const std::size_t row_bytes = shape_.row_bytes();
  const std::size_t cost = (paged_bytes() > 0 ? 1 << 15 : 64) + 8 * cells_per_row(shape_);
  context.parallel(places.size(), cost, [&](const Share& share) {
    for (std::size_t i = share.first; i < share.end(); ++i) {
      auto* out = static_cast<std::byte*>(copy.row(i));
      if (shape_.sparse()) {
        const MatrixView values = stored_values(shape_.slice(places[i], 1));
        std::copy_n(static_cast<const std::byte*>(values.data), values.row_bytes(), out);
      } else {
        const Stretch& stretch = stretch_at(places[i]);
        stretch.bytes.read((places[i] - stretch.first) * row_bytes, row_bytes, out);
      }
    }
  });
  return copy;
}

std::size_t PagedRows::place_of(std::size_t index) const {
  const auto after = std::ranges::upper_bound(stretches_, index, {}, &Stretch::index);
  if (after == stretches_.begin()) return size();
  const Stretch& stretch = *(after - 1);
  return index - stretch.index < stretch.count ? stretch.first + index - stretch.index : size();
}

}  // namespace kentron
