// libFuzzer's entry point, and what the targets share. Each target defines `try_text`.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/characters.hpp"
#include "mulbul/error.hpp"

namespace mulbul::fuzz {

/// May throw `InputError`, and nothing else.
void try_text(std::string_view text);

inline void require(bool holds, std::string_view claim) {
  if (holds) return;
  std::cerr << "This does not hold: " << claim << '\n';
  std::abort();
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
inline std::filesystem::path saved(std::string_view text) {
  std::filesystem::path path = std::to_string(::getpid()) + ".csv";
  std::filesystem::remove(path);  // some file systems flush a file that is cut short
  std::ofstream(path, std::ios::binary) << text;
  return path;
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

// NOLINTNEXTLINE(misc-definitions-in-headers): a target is one source file
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  try {
    mulbul::fuzz::try_text({reinterpret_cast<const char*>(bytes), size});
  } catch (const mulbul::InputError& error) {
    mulbul::fuzz::require(mulbul::text::find_unprintable(error.what()).empty(),
                          std::string("this is one line of printable UTF-8: ") + error.what());
  }
  return 0;
}
