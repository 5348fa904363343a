#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace mulbul::check {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

inline constexpr std::size_t kMostOutput = 1 << 20;
inline constexpr std::size_t kMostMemory = 1 << 30;  ///< Resident, in all of a run's processes.

/// Whether a byte of UTF-8 is not the first of its character.
constexpr bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

struct Run {
  enum class End { exited, signalled, overran, overflowed, outgrew };

  End end = End::exited;
  int code = 0;        ///< The exit status, or the signal.
  std::string output;  ///< Up to `kMostOutput` bytes; a program that prints more is stopped.
  std::string errors;  ///< The last of its standard error.
  Seconds time{};      ///< By the wall clock.
};

/// Runs `command`, without a shell, on `input` for at most `limit`. Every process that it starts is
/// gone when this returns, or just after the caller dies, which must have no other thread.
/// Throws `InputError` if the command cannot be started.
Run run(const std::vector<std::string>& command, std::string_view input, Seconds limit);

}  // namespace mulbul::check
