#pragma once

#include <cstdint>
#include <vector>

#include "base/buffer.hpp"

namespace kentron::testing {

/// The values of `dense` that are not zero.
inline OwnedRows to_sparse(const MatrixView& dense) {
  std::vector<std::int64_t> starts{0};
  std::vector<std::int32_t> indices;
  return with_values(dense, [&]<class T>(const T* cell) {
    std::vector<T> values;
    for (std::size_t i = 0; i < dense.rows; ++i) {
      for (std::int32_t j = 0; std::cmp_less(j, dense.columns); ++j, ++cell) {
        if (*cell == 0) continue;
        indices.push_back(j);
        values.push_back(*cell);
      }
      starts.push_back(std::ssize(indices));
    }
    OwnedRows sparse(dense.type, dense.columns, starts, indices);
    std::ranges::copy(values, static_cast<T*>(sparse.row(0)));
    return sparse;
  });
}

}  // namespace kentron::testing
