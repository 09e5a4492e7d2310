#include "run.hpp"

#include <exception>
#include <iostream>
#include <new>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "console.hpp"
#include "io/foreign.hpp"
#include "io/output.hpp"
#include "kentron/errors.hpp"
#include "weka/command.hpp"

namespace kentron::cli {

static void execute(const TextRequest& request) { std::cout << request.text; }

int run(int argc, const char* const* argv, const io::ForeignFormats* formats) {
  constexpr int kBadData = 1;
  constexpr int kBadUsage = 2;
  io::remove_temporaries_on_signals();
  io::use_foreign_formats(formats);
  try {
    if (argc > 1 && std::string_view(argv[1]) == "weka") {
      weka::run_command(std::vector<std::string>(argv + 2, argv + argc),
                        [](std::string_view note) { tell("note", note); });
      return 0;
    }
    std::visit([](const auto& request) { execute(request); }, parse_arguments(argc, argv));
    return 0;
  } catch (const OptionError& error) {
    tell("error", error.what());
    return kBadUsage;
  } catch (const std::bad_alloc&) {
    tell("error", "out of memory");
  } catch (const std::exception& error) {
    tell("error", error.what());
  }
  return kBadData;
}

}  // namespace kentron::cli
