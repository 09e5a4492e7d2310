#include "io/wanted.hpp"

#include <algorithm>

#include "data/texts.hpp"

namespace kentron::io {

using As = Wanted::As;

std::vector<Wanted> wanted_to_fit(const data::Header& header, const TableOptions& options) {
  std::vector<Wanted> wanted;
  for (const data::Choice& choice : data::choices_for(header, options)) {
    wanted.push_back({choice.weights           ? As::number
                      : !choice.reason.empty() ? As::unused
                      : choice.categorical     ? As::text
                      : choice.asked_for       ? As::listed
                                               : As::guess});
  }
  return wanted;
}

std::vector<Wanted> wanted_to_predict(const data::Header& header, const TableModel& model) {
  std::vector<Wanted> wanted(header.names.size(), {As::unused});
  const std::vector<std::size_t> used = model.used();
  const std::vector<std::size_t> positions = data::match_columns(model, header);
  for (std::size_t j = 0; j < used.size(); ++j) {
    const ModelColumn& column = model.columns[used[j]];
    const As numbers = column.is_date ? As::listed : As::number;
    wanted[positions[j]] = {column.role() == Role::numeric ? numbers : As::text, column.categories};
  }
  return wanted;
}

}  // namespace kentron::io
