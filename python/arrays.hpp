#pragma once

// Between NumPy's arrays and the library's views and results.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "kentron/kentron.hpp"

namespace kentron::python {

namespace nb = nanobind;

using Dense = nb::ndarray<nb::ro, nb::ndim<2>, nb::c_contig>;
template <class... Element>
using Vector = nb::ndarray<Element..., nb::ro, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Weights = std::optional<Vector<double>>;

inline ElementType type_of(nb::dlpack::dtype type) {
  if (type == nb::dtype<float>()) return ElementType::float32;
  if (type == nb::dtype<double>()) return ElementType::float64;
  throw DataError("an array on the GPU must be float32 or float64; convert it first");
}

inline MatrixView view_of(const Dense& array) {
  MatrixView view(static_cast<const double*>(array.data()), array.shape(0), array.shape(1));
  view.type = type_of(array.dtype());
  if (array.device_type() != nb::device::cpu::value) view.location = array.device_id();
  return view;
}

inline std::span<const double> span_of(const Weights& weights) {
  return weights ? std::span(weights->data(), weights->size()) : std::span<const double>();
}

/// An array of `Element` that takes over the vector's memory.
template <class Element, class T>
nb::object array_of(std::vector<T> values, std::initializer_list<std::size_t> shape) {
  auto* held = new std::vector<T>(std::move(values));
  const nb::capsule owner(held, [](void* p) noexcept { delete static_cast<std::vector<T>*>(p); });
  return nb::ndarray<nb::numpy, Element>(held->data(), shape, owner).cast();
}

template <class T>
nb::object array_of(std::vector<T> values) {
  const std::size_t size = values.size();
  return array_of<T>(std::move(values), {size});
}

/// Float32 centers are narrowed in place, since fresh memory would take longer than the copy.
inline nb::object array_of(Matrix centers, ElementType type) {
  const std::initializer_list<std::size_t> shape{centers.rows, centers.columns};
  if (type == ElementType::float64) return array_of<double>(std::move(centers.values), shape);
  auto* bytes = reinterpret_cast<std::byte*>(centers.values.data());
  std::vector<float> row(centers.columns);
  for (std::size_t j = 0; j < centers.rows; ++j) {
    std::ranges::copy(centers.row(j), row.begin());
    std::memcpy(bytes + j * row.size() * sizeof(float), row.data(), row.size() * sizeof(float));
  }
  return array_of<float>(std::move(centers.values), shape);
}

}  // namespace kentron::python
