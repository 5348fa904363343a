// libFuzzer's entry point, and what the targets share. Each target defines `try_text`.
#pragma once

#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/characters.hpp"
#include "io/text/csv_reader.hpp"
#include "io/text/text_input.hpp"
#include "mulbul/error.hpp"

namespace mulbul::fuzz {

/// May throw `InputError`, and nothing else.
void try_text(std::string_view text);

inline void require(bool holds, std::string_view claim) {
  if (holds) return;
  std::cerr << "This does not hold: " << claim << '\n';
  std::abort();
}

/// Every note and every refusal goes through this.
inline void check_message(std::string_view message) {
  require(text::find_unprintable(message).empty(),
          "this is one line of printable UTF-8: " + std::string(message));
}

/// Runs a step that has no right to refuse its input.
template <class Step>
auto accepted(const Step& step) {
  try {
    return step();
  } catch (const InputError& error) {
    std::cerr << "This was wrongly refused: " << error.what() << '\n';
    std::abort();
  }
}

/// A file in the working folder that holds `text` until the next call.
inline std::filesystem::path saved(std::string_view text, const char* extension = ".csv") {
  std::filesystem::path path = std::to_string(::getpid()) + extension;
  std::filesystem::remove(path);  // some file systems flush a file that is cut short
  std::ofstream(path, std::ios::binary) << text;
  return path;
}

/// Reads `text` as a table, as often as it is asked to.
inline auto table_in(std::string_view text) {
  return [text](const text::IsHeader& is_header) {
    text::TextInput input("table", text);
    return text::read_csv(input, is_header);
  };
}

inline std::string_view without_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

inline std::vector<std::string> words_of(std::string_view text, std::string_view separators) {
  std::vector<std::string> words(1);
  for (const char c : without_mark(text)) {
    if (separators.find(c) == std::string_view::npos) {
      words.back() += c;
    } else {
      words.emplace_back();
    }
  }
  std::erase(words, "");
  return words;
}

/// The C library's reading of a whole word, whose decimal mark may be a comma.
inline double plain_number(std::string word) {
  std::ranges::replace(word, ',', '.');
  char* end = nullptr;
  const double number = std::strtod(word.c_str(), &end);
  require(end == word.c_str() + word.size(), "what was read as a number is one");
  return number;
}

}  // namespace mulbul::fuzz

// NOLINTBEGIN(misc-definitions-in-headers): a target is one source file

/// libFuzzer's own limits go by the wall clock. These go by processor time: `ulimit -S -t` ends the
/// run as SIGUSR1 does, with its figures, and an input that hangs is saved as a crash.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  static rlimit limit{};
  ::getrlimit(RLIMIT_CPU, &limit);
  // The kernel goes by a rough count, so it may signal early. It does so again each second.
  static_cast<void>(std::signal(SIGXCPU, [](int) {
    timespec spent{};
    ::clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &spent);
    if (static_cast<rlim_t>(spent.tv_sec) >= limit.rlim_cur) static_cast<void>(std::raise(SIGUSR1));
  }));
  static_cast<void>(std::signal(SIGPROF, [](int) { std::abort(); }));
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  constexpr itimerval kHang{.it_interval = {}, .it_value = {.tv_sec = 30, .tv_usec = 0}};
  ::setitimer(ITIMER_PROF, &kHang, nullptr);
  try {
    mulbul::fuzz::try_text({reinterpret_cast<const char*>(bytes), size});
  } catch (const mulbul::InputError& error) {
    mulbul::fuzz::check_message(error.what());
  }
  return 0;
}

// NOLINTEND(misc-definitions-in-headers)
