// Small pieces of text, and how messages show them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace mulbul::text {

/// The carriage return of a CRLF counts as a blank.
constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return text;
}

/// Names the character that `text` starts with: "'x'", "'＃' (U+FF03)", or a byte that is not
/// UTF-8.
std::string describe_character(std::string_view text);

/// The start of `text` in quotes or, if it has a character that would not show, that character.
std::string describe_text(std::string_view text);

/// "1 row", "2 rows".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace mulbul::text
