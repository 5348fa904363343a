#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace mulbul::twin {

/// Plays the rules second by second, with an `@` on every cell where the person could be.
inline std::optional<std::int64_t> fire(std::vector<std::string> now) {
  const std::size_t rows = now.size();
  const std::size_t columns = now[0].size();
  for (std::int64_t second = 1;; ++second) {
    std::vector<std::string> next = now;
    for (std::size_t r = 0; r < rows; ++r) {
      for (std::size_t c = 0; c < columns; ++c) {
        const auto beside = [&](char what) {
          return (r > 0 && now[r - 1][c] == what) || (r + 1 < rows && now[r + 1][c] == what) ||
                 (c > 0 && now[r][c - 1] == what) || (c + 1 < columns && now[r][c + 1] == what);
        };
        const bool on_edge = r == 0 || c == 0 || r + 1 == rows || c + 1 == columns;
        if (now[r][c] == '@' && on_edge) return second;
        if (now[r][c] == '.' && beside('@')) next[r][c] = '@';
        if (now[r][c] != '#' && beside('*')) next[r][c] = '*';
      }
    }
    if (next == now) return std::nullopt;
    now = next;
  }
}

}  // namespace mulbul::twin
