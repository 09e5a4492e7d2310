#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "base/buffer.hpp"
#include "base/file.hpp"
#include "base/memory.hpp"

namespace kentron {

/// Values that stay in memory for as long as this lives.
template <class T>
struct Pinned : std::span<T> {
  std::shared_ptr<const void> hold;
};

/// An array in memory or in a file. Copies share the values.
template <class T>
class Paged {
 public:
  Paged() = default;

  /// Borrowed values, which are only read unless their owner allows more.
  Paged(std::span<const T> values, std::shared_ptr<const void> owner = {})
      : values_(const_cast<T*>(values.data())), size_(values.size()), owner_(std::move(owner)) {}

  explicit Paged(std::vector<T>&& values, std::shared_ptr<void> claim = {})
      : vector_(std::make_shared<std::vector<T>>(std::move(values))),
        values_(vector_->data()),
        size_(vector_->size()),
        owner_(std::move(claim)) {}

  /// `offset` is in bytes.
  Paged(std::shared_ptr<const Backing> file, std::size_t offset, std::size_t size)
      : size_(size), file_(std::move(file)), offset_(offset) {}

  /// Unset values, in a temporary file if `memory` has no room. One vector's worth beyond any
  /// that are pinned may be read.
  static Paged allocate(const Memory& memory, std::size_t size) {
    std::shared_ptr<void> claim = memory.claim(size * sizeof(T));
    if (!claim) return in_temporary_file(size);
    const auto held = std::make_shared<std::pair<Buffer<T>, std::shared_ptr<void>>>(
        Buffer<T>(size), std::move(claim));
    return {{held->first.data(), size}, held};
  }

  /// Zeros, which `to_vector` need not copy if they are in memory.
  static Paged zeros(const Memory& memory, std::size_t size) {
    std::shared_ptr<void> claim = memory.claim(size * sizeof(T));
    return claim ? Paged(large_vector<T>(size), std::move(claim)) : in_temporary_file(size);
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  /// What pinning one value adds to the memory in use.
  [[nodiscard]] std::size_t paged_bytes() const { return file_ ? sizeof(T) : 0; }

  /// Nothing, if the array is empty. The array must outlive what is pinned of it.
  [[nodiscard]] Pinned<T> pin(std::size_t first, std::size_t count) const {
    if (empty()) return {};
    if (!file_) return {std::span(values_ + first, count), {}};
    const auto mapped = file_->map(offset_ + first * sizeof(T), count * sizeof(T));
    return {std::span(reinterpret_cast<T*>(mapped.get()), count), mapped};
  }

  void read(std::size_t first, std::size_t count, T* out) const {
    if (file_) return file_->read(offset_ + first * sizeof(T), count * sizeof(T), out);
    std::copy_n(values_ + first, count, out);
  }

  [[nodiscard]] Paged slice(std::size_t first, std::size_t count) const {
    if (file_) return {file_, offset_ + first * sizeof(T), count};
    return {{values_ + first, count}, std::make_shared<Paged>(*this)};
  }

  /// The same values, mapped for good. `claim` is kept as long.
  [[nodiscard]] Paged held(std::shared_ptr<void> claim = {}) const {
    if (!file_) return *this;
    const auto all = std::make_shared<std::pair<Pinned<T>, std::shared_ptr<void>>>(
        pin(0, size_), std::move(claim));
    return {all->first, all};
  }

  /// Of an array that `zeros` made in memory.
  [[nodiscard]] const std::vector<T>& vector() const { return *vector_; }

  [[nodiscard]] std::vector<T> to_vector() && {
    if (vector_.use_count() == 1) return std::move(*std::exchange(*this, {}).vector_);
    constexpr std::size_t kAtOnce = 1 << 18;
    std::vector<T> values = large_vector<T>(size_);
    for (std::size_t i = 0; i < size_; i += kAtOnce)
      read(i, std::min(kAtOnce, size_ - i), &values[i]);
    return values;
  }

 private:
  static Paged in_temporary_file(std::size_t size) {
    const auto file = std::make_shared<TemporaryFile>();
    return {file, file->grow(size * sizeof(T)), size};
  }

  std::shared_ptr<std::vector<T>> vector_;
  T* values_ = nullptr;
  std::size_t size_ = 0;
  std::shared_ptr<const void> owner_;
  std::shared_ptr<const Backing> file_;
  std::size_t offset_ = 0;
};

}  // namespace kentron
