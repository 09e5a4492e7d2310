#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace kentron::weka {

/// Takes what the user should know beside the report.
using Notify = std::function<void(std::string_view)>;

/// Runs `kentron weka` with the words that follow it, and writes to standard output.
void run_command(std::span<const std::string> words, const Notify& notify);

}  // namespace kentron::weka
