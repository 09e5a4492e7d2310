#include <exception>
#include <iostream>
#include <new>

#include "arguments.hpp"
#include "console.hpp"
#include "io/output.hpp"
#include "kentron/errors.hpp"

namespace kentron::cli {

static void execute(const TextRequest& request) { std::cout << request.text; }

}  // namespace kentron::cli

int main(int argc, char** argv) {
  using namespace kentron;
  constexpr int kBadData = 1;
  constexpr int kBadUsage = 2;
  io::remove_temporaries_on_signals();
  try {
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
