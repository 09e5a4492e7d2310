#include "io/centers_file.hpp"

#include "io/csv_write.hpp"
#include "io/npy.hpp"
#include "io/source.hpp"

namespace kentron::io {

void write_centers(Output& output, const TableModel& model) {
  if (has_extension(output.path(), ".npy")) return write_npy(output, own_centers(model));
  write_table_csv(output, data::PagedTable::of(centers_table(model)), {}, Memory::unlimited());
}

Table read_centers(const std::string& path) {
  const std::unique_ptr<Source> source = open_source({&path, 1});
  // Only the data can tell which of these texts are numbers, categories or gaps.
  const std::vector<Wanted> wanted(source->header().names.size(), {Wanted::As::text});
  Table table = source->read(wanted, {.usual = false}).whole(Memory::unlimited());
  for (Column& column : table.columns) {
    column.name = restore_formula(column.name);
    for (std::string& value : column.values) value = restore_formula(value);
  }
  return table;
}

}  // namespace kentron::io
