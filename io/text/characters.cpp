#include "io/text/characters.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <charconv>
#include <cstdint>

namespace mulbul::text {
namespace {

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

/// The first character of `text`, or nothing if that is not UTF-8.
std::string_view first_character(std::string_view text) {
  if (text.empty() || is_ascii(text[0])) return text.substr(0, 1);
  text = text.substr(0, 4);
  if (utf8::find_invalid(text.begin(), text.end()) == text.begin()) return {};
  const auto* end = text.begin();
  utf8::next(end, text.end());
  return {text.begin(), end};
}

char32_t code_of(std::string_view character) {
  if (character.size() == 1) return static_cast<unsigned char>(character[0]);
  return utf8::peek_next(character.begin(), character.end());
}

bool is_control(char32_t code) { return code < 0x20 || (code >= 0x7F && code < 0xA0); }

bool is_odd_space(char32_t code) {
  return code == 0xA0 || (code >= 0x2000 && code <= 0x200A) || code == 0x202F || code == 0x3000;
}

bool has_no_width(char32_t code) {
  return (code >= 0x200B && code <= 0x200F) || (code >= 0x202A && code <= 0x202E) ||
         code == 0x2060 || code == 0xFEFF;
}

/// Spaces and marks that pasted text brings along unseen.
bool is_invisible(char32_t code) { return is_odd_space(code) || has_no_width(code); }

/// Persian, the scripts of India and emoji are spelt with these.
bool is_joiner(char32_t code) { return code == 0x200C || code == 0x200D; }

bool is_unseen(std::string_view character) {
  return !character.empty() && (is_blank(character[0]) || is_invisible(code_of(character)));
}

}  // namespace

std::string describe_character(std::string_view text) {
  const std::string_view character = first_character(text);
  if (character.empty()) {
    return fmt::format("the byte 0x{:02X}, which is not UTF-8 (save the file as UTF-8)",
                       static_cast<unsigned char>(text.front()));
  }
  const auto code = static_cast<std::uint32_t>(code_of(character));
  if (code == '\r') return "a carriage return with no line feed (save with LF or CRLF line ends)";
  if (code == 0) return "a zero byte (save the file as UTF-8 text)";
  if (is_control(code)) return fmt::format("the control character U+{:04X}", code);
  if (is_invisible(code)) return fmt::format("the invisible character U+{:04X}", code);
  if (code < 0x80) return fmt::format("'{}'", character);
  return fmt::format("'{}' (U+{:04X})", character, code);
}

std::string_view find_unprintable(std::string_view text) {
  for (bool may_join = false; !text.empty();) {
    const std::string_view character = first_character(text);
    if (character.empty()) break;
    const char32_t code = code_of(character);
    if (code != '\t' && (is_control(code) || is_invisible(code)) && !(may_join && is_joiner(code)))
      break;
    may_join = character.size() > 1;
    text.remove_prefix(character.size());
  }
  return text;
}

std::string_view trim_unseen(std::string_view text) {
  text = trim(text);
  if (text.empty() || (is_ascii(text.front()) && is_ascii(text.back()))) return text;
  while (!text.empty() && is_unseen(first_character(text)))
    text.remove_prefix(first_character(text).size());
  std::size_t seen = 0;
  for (std::size_t end = 0; end < text.size();) {
    const std::string_view character = first_character(text.substr(end));
    end += std::max<std::size_t>(1, character.size());
    if (!is_unseen(character)) seen = end;
  }
  return text.substr(0, seen);
}

std::string printable(std::string_view text) {
  std::string seen;
  for (std::string_view odd; !(odd = find_unprintable(text)).empty();) {
    seen.append(text.begin(), odd.begin());
    const std::string_view character = first_character(odd);
    if (character.empty()) {
      seen += "\uFFFD";
    } else if (!has_no_width(code_of(character)) && !seen.ends_with(' ')) {
      seen += ' ';
    }
    text = odd.substr(std::max<std::size_t>(1, character.size()));
  }
  return seen.append(text);
}

std::string as_seen(std::string_view text) { return std::string(trim_unseen(printable(text))); }

std::string_view find_not_utf8(std::string_view text) {
  return {utf8::find_invalid(std::ranges::find_if_not(text, is_ascii), text.end()), text.end()};
}

std::string describe_text(std::string_view text) {
  constexpr std::size_t kMostShown = 30;
  std::size_t shown = 0;
  for (std::size_t count = 0; shown < text.size() && count < kMostShown; ++count) {
    shown += std::max<std::size_t>(1, first_character(text.substr(shown)).size());
  }
  const std::string_view odd = find_unprintable(text.substr(0, shown));
  if (!odd.empty()) return describe_character(odd);
  return fmt::format("\"{}{}\"", text.substr(0, shown), shown < text.size() ? "…" : "");
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t begin = 0, end = 0; begin <= text.size(); begin = end + 1) {
    end = std::min(text.find(separator, begin), text.size());
    pieces.push_back(text.substr(begin, end - begin));
  }
  return pieces;
}

std::optional<double> to_number(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return number;
}

bool could_be_grouped(std::string_view number) {
  if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
  if (number.size() < 5 || number.size() > 7 || number[0] == '0') return false;
  const std::size_t mark = number.size() - 4;
  return (number[mark] == '.' || number[mark] == ',') && number.find_first_of(".,") == mark &&
         std::ranges::all_of(number.substr(mark + 1), is_digit);
}

}  // namespace mulbul::text
