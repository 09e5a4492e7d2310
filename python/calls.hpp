#pragma once

// What all the parts of the extension module share.

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "kentron/arrow.hpp"
#include "kentron/kentron.hpp"

namespace kentron::python {

namespace nb = nanobind;

/// The threads, the device and the memory.
using Run = std::tuple<int, std::string_view, std::size_t>;

inline RunOptions options_of(const Run& run) {
  const auto [threads, device, memory] = run;
  return {
      .threads = threads, .device = parse_device(device), .memory = memory, .check_interrupt = [] {
        const nb::gil_scoped_acquire gil;
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
      }};
}

template <class Work>
auto without_gil(const Work& work) {
  const nb::gil_scoped_release released;
  return work();
}

/// A number, a list to choose from, or "auto".
inline void set_k(FitOptions& options, nb::handle k) {
  if (nb::isinstance<nb::int_>(k)) {
    options.k = nb::cast<std::int64_t>(k);
  } else {
    options.k_range = nb::isinstance<nb::str>(k) ? KRange::automatic()
                                                 : KRange{nb::cast<std::vector<std::int64_t>>(k)};
  }
}

/// The scores, the k that score alike, whether the groups are clear, and the verdict; or None.
inline nb::object tuple_of(const std::optional<KChoice>& choice) {
  if (!choice) return nb::none();
  nb::list scores;
  for (const KScore& score : choice->scores) {
    scores.append(nb::make_tuple(score.k, score.error, score.calinski_harabasz, score.silhouette));
  }
  return nb::make_tuple(scores, choice->alike, choice->clear, choice->verdict);
}

/// What a table's `__arrow_c_stream__` returned. The capsule owns the stream until it is taken.
inline ArrowArrayStream& stream_in(nb::handle capsule) {
  void* stream = PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream");
  if (stream == nullptr) throw nb::python_error();
  return *static_cast<ArrowArrayStream*>(stream);
}

void define_command(nb::module_& module);
void define_models(nb::module_& module);
void define_quantizer(nb::module_& module);
void define_tables(nb::module_& module);

}  // namespace kentron::python
