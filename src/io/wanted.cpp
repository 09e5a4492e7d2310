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

void respell_booleans(std::span<Column> columns, std::span<const Wanted> wanted) {
  for (std::size_t j = 0; j < columns.size(); ++j) {
    std::vector<std::string>& values = columns[j].values;
    const std::span<const std::string> known = wanted[j].categories;
    for (const std::string& category : known) {
      const std::string word = data::lower_case(category);
      if ((word != "true" && word != "false") || std::ranges::count(values, category) > 0) continue;
      const auto same = std::ranges::find(values, word, data::lower_case);
      if (same != values.end() && std::ranges::count(known, *same) == 0) *same = category;
    }
  }
}

}  // namespace kentron::io
