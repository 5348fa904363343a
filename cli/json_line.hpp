#pragma once

#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>

namespace mulbul::cli {

using Json = nlohmann::ordered_json;

/// On one line, with a space after each comma and colon, which `dump` gives only on many lines.
inline std::string json_line(const Json& json) {
  std::string text = json.dump(0);
  std::size_t size = 0;
  for (const char letter : text) {
    if (letter != '\n') {
      text[size++] = letter;
    } else if (text[size - 1] == ',') {
      text[size++] = ' ';
    }
  }
  text.resize(size);
  return text;
}

}  // namespace mulbul::cli
