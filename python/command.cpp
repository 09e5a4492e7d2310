// The command, with Python's readers for the formats that kentron does not parse.

#include <algorithm>
#include <csignal>

#include "calls.hpp"
#include "cli/run.hpp"
#include "io/foreign.hpp"

namespace kentron::python {
namespace {

template <class T>
nb::object lent(std::span<const T> values) {
  auto* bytes = const_cast<char*>(reinterpret_cast<const char*>(values.data()));
  return nb::steal(PyMemoryView_FromMemory(bytes, std::ssize(std::as_bytes(values)), PyBUF_READ));
}

/// Calls `work` with the module kentron._files.
template <class Work>
auto with_files(const Work& work) {
  const nb::gil_scoped_acquire gil;
  try {
    return work(nb::module_::import_("kentron._files"));
  } catch (const nb::python_error& error) {
    if (error.matches(PyExc_MemoryError)) throw std::bad_alloc();
    throw DataError(nb::str(error.value()).c_str());
  }
}

std::string_view view_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

class PythonFormats final : public io::ForeignFormats {
 public:
  Notes read_parquet(std::string_view file, ArrowArrayStream& stream) const override {
    return with_files([&](nb::handle files) {
      const nb::tuple found(files.attr("read_parquet")(lent<char>(file)));
      ArrowArrayStream& given = stream_in(found[0]);
      stream = given;
      given.release = nullptr;
      return nb::cast<Notes>(found[1]);
    });
  }

  void copy_parquet(std::string_view file, const io::RowResults& results,
                    io::Output& output) const override {
    with_files([&](nb::handle files) {
      const nb::object copy = files.attr("copy_parquet")(
          lent<char>(file), lent(results.labels), lent(results.distances),
          std::vector(results.classes.begin(), results.classes.end()),
          io::is_parquet(output.path()));
      output.write(view_of(nb::bytes(copy)));
    });
  }

  [[nodiscard]] Sheet read_sheet(std::string_view file, const std::string& name,
                                 char decimal) const override {
    return with_files([&](nb::handle files) {
      const nb::object sheet = files.attr("read_sheet")(lent<char>(file), name, decimal);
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

void define_command(nb::module_& module) { module.def("run_command", run_command); }

}  // namespace kentron::python
