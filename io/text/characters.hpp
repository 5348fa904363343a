// Small pieces of text, and the characters in them that a message must name.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mulbul/wording.hpp"

namespace mulbul::text {

using mulbul::lower_case;

/// The carriage return of a CRLF counts as a blank.
constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return text;
}

/// Also without the spaces and marks that pasted text brings along unseen, such as U+00A0.
std::string_view trim_unseen(std::string_view text);

/// As it looks: a line end, an odd space or a control character becomes a space, and a mark of no
/// width goes. So a name from a user's file neither breaks a line nor commands the terminal.
std::string printable(std::string_view text);
/// The same, trimmed. Every heading passes through this, so messages may quote them whole.
std::string as_seen(std::string_view text);

/// Always at least one piece.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The number that all of `text` spells, with a decimal point. "nan" and "inf" are numbers here.
std::optional<double> to_number(std::string_view text);

/// Whether the mark in a number such as "1,234" or "-12.500" could as well part thousands.
bool could_be_grouped(std::string_view number);

/// The rest of `text` from its first byte that is not UTF-8; empty if there is none.
std::string_view find_not_utf8(std::string_view text);
/// The same, stopping also at control characters and invisible ones.
std::string_view find_unprintable(std::string_view text);

/// Names the character that `text` starts with: "'x'", "'＃' (U+FF03)", or a byte that is not
/// UTF-8.
std::string describe_character(std::string_view text);

/// The start of `text` in quotes or, if it has a character that would not show, that character.
std::string describe_text(std::string_view text);

}  // namespace mulbul::text
