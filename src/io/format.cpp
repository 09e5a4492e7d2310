#include "io/format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/arff_header.hpp"
#include "io/npy.hpp"
#include "io/output.hpp"

namespace kentron::io {
namespace {

std::string_view name_of(Format format) {
  constexpr std::array kNames{"CSV", "ARFF", ".npy", ".fvecs", "Parquet", "a workbook"};
  return kNames.at(static_cast<std::size_t>(format));
}

Format format_of(const Part& part) {
  const std::string& path = part.path;
  const Bytes start = Bytes::of(part.bytes, 0, kBlockBytes);
  const auto end = [&](std::size_t size) {
    return Bytes::of(part.bytes, part.bytes.size() - std::min(size, part.bytes.size()));
  };
  if (has_extension(path, ".fvecs")) return Format::fvecs;
  if (has_extension(path, ".npy") || is_npy(start.view)) return Format::npy;
  // A zip file ends with the list of its files.
  if (is_workbook(path) || (start.view.starts_with("PK\3\4") &&
                            end(kBlockBytes).view.find("xl/workbook.") != std::string_view::npos)) {
    return Format::workbook;
  }
  if (is_parquet(path) || (start.view.starts_with("PAR1") && end(4).view == "PAR1")) {
    return Format::parquet;
  }
  if (has_extension(path, ".npz") || has_extension(path, ".zip")) {
    throw DataError(part.says("this format cannot be read; save the data as CSV or .npy"));
  }
  return has_extension(path, ".arff") || is_arff(start.view) ? Format::arff : Format::csv;
}

}  // namespace

Format format_of(std::span<const Part> parts) {
  const Format first = format_of(parts[0]);
  for (const Part& part : parts.subspan(1)) {
    const Format format = format_of(part);
    if (format == first) continue;
    throw DataError(part.says(
        fmt::format("this is {}, but {} is {}", name_of(format), parts[0].name, name_of(first))));
  }
  return first;
}

void require_apt(const CsvOptions& options, Format format) {
  const auto require = [format](bool given, std::string_view option, bool apt) {
    if (!given || apt) return;
    throw OptionError(
        fmt::format("{} does not apply to {}; leave it out", option, name_of(format)));
  };
  const bool is_csv = format == Format::csv;
  const bool is_grid = is_csv || format == Format::workbook;
  require(options.delimiter.has_value(), "--delimiter", is_csv);
  require(!options.encoding.empty(), "--encoding", is_csv || format == Format::arff);
  require(options.decimal.has_value(), "--decimal", is_grid);
  require(options.header.has_value(), options.header == true ? "--header" : "--no-header", is_grid);
  require(options.skip.has_value(), "--skip", is_grid);
  require(!options.sheet.empty(), "--sheet", format == Format::workbook);
}

bool is_parquet(std::string_view path) {
  return has_extension(path, ".parquet") || has_extension(path, ".pq");
}

bool is_workbook(std::string_view path) {
  const auto is_named = [path](const char* extension) { return has_extension(path, extension); };
  return std::ranges::any_of(std::array{".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}, is_named);
}

}  // namespace kentron::io
