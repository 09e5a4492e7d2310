#include "data_file.hpp"

#include "console.hpp"
#include "data/asides.hpp"

namespace kentron::cli {

DataFile::DataFile(std::span<const std::string> parts, const io::CsvOptions& csv,
                   const RunOptions& run)
    : path_(parts.size() == 1 ? parts[0] : ""),
      run_(run),
      source_(work_on(path_, run, [&] { return io::open_source(parts, csv, run); })) {
  tell_all("note", source_->notes());
}

void DataFile::read_to_fit(const TableOptions& options) {
  table_ = work_on(path_, run_,
                   [&] { return io::read_to_fit(*source_, data::with_asides_used(options)); });
}

void DataFile::read_to_predict(const TableModel& model, std::span<const std::size_t> further) {
  table_ = {};
  table_ = work_on(path_, run_, [&] { return io::read_to_predict(*source_, model, further); });
}

void DataFile::write_results(io::Output& output, const io::RowResults& results) const {
  work_on(path_, run_, [&] { io::write_results(output, *source_, results); });
}

}  // namespace kentron::cli
