#include "io/text/characters.hpp"

#include <fmt/core.h>
#include <utf8.h>

namespace mulbul::text {
namespace {

/// The first character of `text`, or nothing if that is not UTF-8.
std::string_view first_character(std::string_view text) {
  text = text.substr(0, 4);
  if (utf8::find_invalid(text.begin(), text.end()) == text.begin()) return {};
  const auto* end = text.begin();
  utf8::next(end, text.end());
  return {text.begin(), end};
}

char32_t code_of(std::string_view character) {
  return utf8::peek_next(character.begin(), character.end());
}

bool is_control(char32_t code) { return code < 0x20 || (code >= 0x7F && code < 0xA0); }

/// Spaces and marks that pasted text brings along unseen.
bool is_invisible(char32_t code) {
  return code == 0xA0 || (code >= 0x2000 && code <= 0x200F) || code == 0x202F || code == 0x3000 ||
         code == 0xFEFF;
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

std::string describe_text(std::string_view text) {
  constexpr std::size_t kMostShown = 30;
  std::size_t shown = 0;
  for (std::size_t count = 0; shown < text.size() && count < kMostShown; ++count) {
    const std::string_view character = first_character(text.substr(shown));
    if (character.empty() || (character != "\t" && is_control(code_of(character))) ||
        is_invisible(code_of(character))) {
      return describe_character(text.substr(shown));
    }
    shown += character.size();
  }
  return fmt::format("\"{}{}\"", text.substr(0, shown), shown < text.size() ? "…" : "");
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace mulbul::text
