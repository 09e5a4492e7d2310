#pragma once

#include <memory>

#include "arrays.hpp"
#include "base/paged_rows.hpp"

namespace kentron::python {

/// Dense or sparse rows, with a hold on their arrays.
class Rows {
 public:
  explicit Rows(const Dense& array) : paged_(view_of(array), std::make_shared<Dense>(array)) {}
  Rows(const Vector<>& values, const Vector<std::int32_t>& indices,
       const Vector<std::int64_t>& starts, std::size_t columns);

  /// An array in a shared mapping of a file, whose pages are given back as the passes go by.
  static Rows mapped(const Dense& array);
  /// A copy of arrays that are alike but for their length, in a temporary file if need be.
  static Rows joined(const nb::iterable& blocks, std::size_t memory);

  [[nodiscard]] const PagedRows& paged() const { return paged_; }
  /// See `PagedRows::whole`.
  [[nodiscard]] const MatrixView& view() const;

 private:
  explicit Rows(PagedRows paged) : paged_(std::move(paged)) {}

  PagedRows paged_;
  mutable std::optional<Window> whole_;
};

void define_rows(nb::module_& module);

}  // namespace kentron::python
