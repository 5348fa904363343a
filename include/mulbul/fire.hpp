#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "mulbul/bit_grid.hpp"
#include "mulbul/grid.hpp"

namespace mulbul {

/// A burning building at second 0. `parse_plan` in "mulbul/plan_text.hpp" makes one from text.
struct Plan {
  static constexpr std::size_t kMaxSide = 10'000'000;
  static constexpr std::size_t kMaxCells = 1'000'000'000;

  BitGrid open;     ///< Every cell that is not a wall.
  BitGrid burning;  ///< Of the same size. A burning wall counts as a wall.
  Cell person;      ///< On an open cell that is not burning.

  friend bool operator==(const Plan&, const Plan&) = default;
};

/// The fewest seconds in which the person steps off the plan, or nothing if they cannot.
///
/// Each second the fire spreads to its four open neighbours and the person takes one step. A cell
/// may be entered only strictly before the fire gets there. Time and memory are linear in the
/// cells. Throws `InputError` if the plan breaks a rule stated on `Plan`.
[[nodiscard]] std::optional<std::int64_t> fire(const Plan& plan);

}  // namespace mulbul
