// The command, with Python's readers for the formats that kentron does not parse.

#include <algorithm>
#include <csignal>

#include "calls.hpp"
#include "cli/run.hpp"
#include "cli/size.hpp"
#include "io/csv_write.hpp"
#include "io/foreign.hpp"
#include "io/format.hpp"
#include "io/joined_columns.hpp"

namespace kentron::python {
namespace {

using Names = std::vector<std::string>;

template <class T>
nb::bytes bytes_of(std::span<T> values) {
  return nb::bytes(values.data(), values.size_bytes());
}

template <class Work>
auto in_python(const Work& work) {
  const nb::gil_scoped_acquire gil;
  try {
    return work();
  } catch (const nb::python_error& error) {
    if (error.matches(PyExc_MemoryError)) throw std::bad_alloc();
    throw DataError(nb::str(error.value()).c_str());
  }
}

/// As `File` in kentron._parquet.
nb::object file_of(const io::Part& part) {
  if (part.is_plain_file) return bytes_of(std::span(part.path));
  const auto read = [&part](std::size_t first, std::size_t count) {
    return bytes_of(std::span<const char>(io::Bytes::of(part.bytes, first, first + count).view));
  };
  return nb::make_tuple(part.bytes.size(), nb::cpp_function(read));
}

class PythonParquet final : public io::ParquetFiles {
 public:
  explicit PythonParquet(std::span<const io::Part> parts) {
    nb::list files;
    for (const io::Part& part : parts) {
      const auto name =
          nb::steal(PyUnicode_DecodeUTF8(part.name.data(), std::ssize(part.name), "replace"));
      files.append(nb::make_tuple(name, file_of(part)));
    }
    const auto require_same_names = [](const Names& names, const Names& earlier) {
      io::require_same_names(names, earlier);
    };
    nb::object opened = nb::module_::import_("kentron._parquet")
                            .attr("ParquetFiles")(files, nb::cpp_function(require_same_names));
    rows = nb::cast<std::vector<std::size_t>>(opened.attr("rows"));
    index_columns = nb::cast<Names>(opened.attr("index_columns"));
    files_ = opened.release();
  }

  ~PythonParquet() override {
    const nb::gil_scoped_acquire gil;
    files_.dec_ref();
  }

  void read_schema(const Take& take) const override {
    in_python([&] { take(stream_in(files_.attr("read_schema")())); });
  }

  void read(std::size_t window_bytes, const Take& take) const override {
    in_python([&] {
      for (const nb::handle stream : files_.attr("read")(window_bytes)) take(stream_in(stream));
    });
  }

  void copy(const io::RowResults& results, const Names& names, io::Output& output) const override {
    const auto of_rows = [&results](std::size_t first, std::size_t count) {
      const io::ResultWindow some = results.window(first, count);
      return nb::make_tuple(bytes_of(some.labels), bytes_of(some.distances));
    };
    in_python([&] {
      const nb::object pieces = files_.attr("copy")(
          nb::cpp_function(of_rows), names, Names(results.classes.begin(), results.classes.end()),
          io::is_parquet(output.path()));
      for (const nb::handle piece : pieces) {
        const nb::bytes bytes(piece);
        output.write({bytes.c_str(), bytes.size()});
      }
    });
  }

 private:
  nb::handle files_;
};

class PythonFormats final : public io::ForeignFormats {
 public:
  [[nodiscard]] std::unique_ptr<io::ParquetFiles> open_parquet(
      std::span<const io::Part> parts) const override {
    return in_python([&] { return std::make_unique<PythonParquet>(parts); });
  }

  [[nodiscard]] Sheet read_sheet(std::string_view file, const std::string& name,
                                 char decimal) const override {
    return in_python([&] {
      const nb::object sheet = nb::module_::import_("kentron._sheets")
                                   .attr("read_sheet")(bytes_of(std::span(file)), name, decimal);
      return Sheet{nb::cast<std::string>(sheet[0]), nb::cast<std::string>(sheet[1]),
                   nb::cast<bool>(sheet[2]), nb::cast<Notes>(sheet[3])};
    });
  }
};

int run_command(const std::vector<nb::bytes>& arguments) {
  std::vector<const char*> texts(arguments.size());
  std::ranges::transform(arguments, texts.begin(), &nb::bytes::c_str);
  // Python ignores it, but a command that loses its reader must end at once, and quietly.
  std::signal(SIGPIPE, SIG_DFL);
  static const PythonFormats formats;
  return without_gil(
      [&] { return cli::run(static_cast<int>(texts.size()), texts.data(), &formats); });
}

}  // namespace

void define_command(nb::module_& module) {
  module.def("parse_size", [](const std::string& text) { return cli::parse_size("memory", text); });
  module.def("run_command", run_command);
  module.def("inert", io::inert);
}

}  // namespace kentron::python
