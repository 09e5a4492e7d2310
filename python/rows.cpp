#include "rows.hpp"

#include <algorithm>
#include <cstring>
#include <tuple>
#include <utility>

namespace kentron::python {

Rows::Rows(const Vector<>& values, const Vector<std::int32_t>& indices,
           const Vector<std::int64_t>& starts, std::size_t columns) {
  // The library checks the rest, but cannot know where the arrays end.
  if (starts.size() == 0 ||
      std::cmp_greater(starts(starts.size() - 1), std::min(values.size(), indices.size()))) {
    throw DataError("the row starts of the sparse data reach beyond its values");
  }
  MatrixView view(static_cast<const double*>(values.data()), starts.size() - 1, columns);
  view.type = type_of(values.dtype());
  view.row_starts = starts.data();
  view.indices = indices.data();
  const std::tuple arrays(values, indices, starts);
  paged_ = {view, std::make_shared<decltype(arrays)>(arrays)};
}

Rows Rows::mapped(const Dense& array) {
  const auto file = lent_mapping(array.data(), array.nbytes(), std::make_shared<Dense>(array));
  return Rows(PagedRows({file, 0, array.nbytes()}, type_of(array.dtype()), array.shape(1)));
}

Rows Rows::joined(const nb::iterable& blocks, std::size_t memory) {
  const Memory limit(memory);
  PagedRows all;
  for (const nb::handle block : blocks) {
    const MatrixView rows = view_of(nb::cast<Dense>(block));
    if (all.size() == 0) all = {rows.type, rows.columns};
    std::memcpy(all.grow(limit, rows.rows).values<void>(), rows.data, rows.rows * rows.row_bytes());
  }
  return Rows(std::move(all));
}

const MatrixView& Rows::view() const {
  if (!whole_) whole_ = paged_.whole(Memory());
  return whole_->rows;
}

void define_rows(nb::module_& module) {
  nb::class_<Rows>(module, "Rows")
      .def(nb::init<const Dense&>())
      .def(nb::init<const Vector<>&, const Vector<std::int32_t>&, const Vector<std::int64_t>&,
                    std::size_t>())
      .def_static("mapped", Rows::mapped)
      .def_static("joined", Rows::joined)
      .def_prop_ro("count", [](const Rows& rows) { return rows.paged().size(); })
      .def_prop_ro("columns", [](const Rows& rows) { return rows.paged().columns(); });
}

}  // namespace kentron::python
