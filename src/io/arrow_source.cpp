#include "io/arrow_source.hpp"

#include <fmt/format.h>

#include "data/arrow_table.hpp"

namespace kentron::io {

Table ArrowSource::read(std::span<const Wanted> wanted, const NaValues& na) {
  using As = Wanted::As;
  std::vector<data::Need> needs;
  for (const Wanted& column : wanted) {
    needs.push_back(column.as == As::unused  ? data::Need::gaps
                    : column.as == As::guess ? data::Need::role
                    : column.as == As::text  ? data::Need::categories
                                             : data::Need::values);
  }
  return data::arrow_table(*batches_, needs, na, run_);
}

std::string ArrowSource::place_of(std::size_t row, std::size_t column) const {
  return fmt::format("row {}, column '{:.40}'", row + 1, header().names[column]);
}

void ArrowSource::write(Output& output, const RowResults& /*results*/) const {
  throw OptionError(fmt::format("a data frame cannot be written to {}", output.path()));
}

}  // namespace kentron::io
