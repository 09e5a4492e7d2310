#include "fit/distinct_rows.hpp"

#include <algorithm>
#include <set>

namespace kentron {

Matrix distinct_rows(Shard& shard, Ranking ranking) {
  const std::size_t wanted = ranking.count;
  ranking.count = 2 * wanted + 64;
  const OwnedRows fetched = shard.fetch(shard.top_rows(ranking));
  const MatrixView& rows = fetched.view();
  Matrix distinct(0, rows.columns);
  with_values(rows, [&]<class T>(const T* values) {
    const auto before = [&](const T* a, const T* b) {
      return std::lexicographical_compare(a, a + rows.columns, b, b + rows.columns);
    };
    std::set<const T*, decltype(before)> seen(before);
    for (std::size_t i = 0; i < rows.rows && distinct.rows < wanted; ++i) {
      if (seen.insert(values + i * rows.columns).second) append_row(distinct, rows, i);
    }
  });
  return distinct;
}

}  // namespace kentron
