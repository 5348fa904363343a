// Results go to stdout, and all else to stderr.
#pragma once

#include <filesystem>
#include <string_view>

namespace mulbul::cli {

/// Writes and flushes. Throws if the result could not be written.
void print_result(std::string_view text);

void print_message(std::string_view message);

/// Whether results may be coloured: stdout is a terminal that can, and `NO_COLOR` is unset or
/// empty.
bool wants_colour();

/// If `file` is standard input and that is a terminal, says what is being waited for.
void prompt_for(const std::filesystem::path& file, std::string_view what);

}  // namespace mulbul::cli
