#pragma once

#include <string>
#include <vector>

#include "tests/support.hpp"

namespace mulbul::test {

/// A plan with sides around those of a block and a word. Most are walled in, so that the person
/// has far to go, and some are long corridors.
inline std::vector<std::string> random_plan(Dice& dice) {
  const auto side = [&] {
    return dice.one_of<std::size_t>({1, 2, 3, 7, 8, 9, 16, 17, 30, 63, 64, 65, 130});
  };
  const std::size_t rows = side();
  const std::size_t columns = side();
  const double walls = dice.one_of({0.0, 0.1, 0.3, 0.38});
  const double edge_walls = dice.one_of({0.0, 0.9, 0.97, 0.99});
  const bool corridors = dice.chance(0.4);
  std::vector<std::string> plan(rows, std::string(columns, '.'));
  for (std::size_t r = 0; r < rows; ++r) {
    for (std::size_t c = 0; c < columns; ++c) {
      const bool on_edge = r == 0 || c == 0 || r + 1 == rows || c + 1 == columns;
      const double inner_walls = !corridors ? walls : r % 2 == 0 ? 0.98 : 0.0;
      if (dice.chance(on_edge ? edge_walls : inner_walls)) plan[r][c] = '#';
    }
  }
  const auto anywhere = [&]() -> char& {
    std::string& row = plan[dice.between<std::size_t>(0, rows - 1)];
    return row[dice.between<std::size_t>(0, columns - 1)];
  };
  for (int fires = dice.one_of({0, 1, 2, 5, 40}); fires > 0; --fires) anywhere() = '*';
  anywhere() = '@';
  return plan;
}

inline std::string as_text(const std::vector<std::string>& plan) {
  std::string text;
  for (const std::string& row : plan) text += row + '\n';
  return text;
}

}  // namespace mulbul::test
