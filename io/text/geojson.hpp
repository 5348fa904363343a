// GDAL passes over a GeoJSON feature whose type is misspelt, and says nothing.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "io/text/text_input.hpp"

namespace mulbul::text {

/// The objects in the list "features" of a JSON object. Its syntax is not checked.
inline std::size_t count_listed_features(TextInput& input) {
  constexpr std::string_view kKey = "features";
  std::size_t count = 0;
  std::ptrdiff_t depth = 0;
  std::string key;  // the start of the last string of the outermost object
  bool is_in_string = false;
  bool is_escaped = false;
  for (std::string_view text; !(text = input.peek(1)).empty(); input.skip(text.size())) {
    for (const char c : text) {
      if (is_in_string) {
        is_in_string = is_escaped || c != '"';
        is_escaped = !is_escaped && c == '\\';
        if (is_in_string && depth == 1 && key.size() <= kKey.size()) key += c;
      } else if (c == '"') {
        is_in_string = true;
        if (depth == 1) key.clear();
      } else if (c == '{' || c == '[') {
        count += ++depth == 3 && c == '{' && key == kKey ? 1 : 0;
      } else if (c == '}' || c == ']') {
        --depth;
      }
    }
  }
  return count;
}

}  // namespace mulbul::text
