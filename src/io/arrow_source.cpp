#include "io/arrow_source.hpp"

#include <fmt/format.h>

#include "io/arrow_parts.hpp"

namespace kentron::io {

data::PagedTable ArrowSource::read(std::span<const Wanted> wanted, const NaValues& na) {
  if (batches_->rows() == 0) throw DataError("there are no rows");
  ArrowParts parts(wanted, na, run_);
  parts.add(*batches_);
  return parts.table();
}

std::string ArrowSource::place_of(std::size_t row, std::size_t column) const {
  return fmt::format("row {}, column '{:.40}'", row + 1, header().names[column]);
}

void ArrowSource::write(Output& output, const RowResults& /*results*/) const {
  throw OptionError(fmt::format("a data frame cannot be written to {}", output.path()));
}

}  // namespace kentron::io
