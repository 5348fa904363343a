#pragma once

#include <CLI/App.hpp>
#include <functional>

namespace mulbul::cli {

/// Runs the command that the arguments name, and returns the exit status: 0 if it answered, 2 for
/// bad usage or input, 3 for any other failure, or that of a `CLI::RuntimeError` which it throws.
int run_program(int argc, char** argv, const std::function<void(CLI::App&)>& add_commands);

}  // namespace mulbul::cli
