#include "cli/options.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>

#include "cli/console.hpp"

namespace mulbul::cli {

void CommonOptions::add_to(CLI::App& command) {
  constexpr unsigned kMostThreads = 1024;
  command.add_option("--threads", threads, "Threads to use (default: one for each core)")
      ->type_name("N")
      ->check(CLI::Range(1U, kMostThreads).description(""));
  command.add_flag("--json", json, "Print the result as JSON");
  command.add_flag("--quiet", quiet, "Print no notes and no progress");
}

void CommonOptions::note(std::string_view message) const {
  if (!quiet) print_message(fmt::format("note: {}", message));
}

}  // namespace mulbul::cli
