#include <exception>
#include <iostream>
#include <new>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "console.hpp"
#include "io/output.hpp"
#include "kentron/errors.hpp"
#include "weka/command.hpp"

namespace kentron::cli {

static void execute(const TextRequest& request) { std::cout << request.text; }

}  // namespace kentron::cli

int main(int argc, char** argv) {
  using namespace kentron;
  constexpr int kBadData = 1;
  constexpr int kBadUsage = 2;
  io::remove_temporaries_on_signals();
  try {
    if (argc > 1 && std::string_view(argv[1]) == "weka") {
      weka::run_command(std::vector<std::string>(argv + 2, argv + argc),
                        [](std::string_view note) { cli::tell("note", note); });
      return 0;
    }
    std::visit([](const auto& request) { cli::execute(request); },
               cli::parse_arguments(argc, argv));
    return 0;
  } catch (const OptionError& error) {
    cli::tell("error", error.what());
    return kBadUsage;
  } catch (const std::bad_alloc&) {
    cli::tell("error", "out of memory");
  } catch (const std::exception& error) {
    cli::tell("error", error.what());
  }
  return kBadData;
}
