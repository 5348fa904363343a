#include "cli/console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

namespace mulbul::cli {

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the result");
  }
}

void print_message(std::string_view message) {
  // If stderr fails too, there is nobody left to tell.
  static_cast<void>(std::fputs(fmt::format("mulbul: {}\n", message).c_str(), stderr));
}

bool wants_colour() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets any
    return std::string_view(value == nullptr ? "" : value);
  };
  return ::isatty(STDOUT_FILENO) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

void prompt_for(const std::filesystem::path& file, std::string_view what) {
  if (file != "-" || ::isatty(STDIN_FILENO) == 0) return;
  print_message(
      fmt::format("waiting for {}: type or paste, then press Ctrl-D on a new line "
                  "(or name a FILE; see --help)",
                  what));
}

}  // namespace mulbul::cli
