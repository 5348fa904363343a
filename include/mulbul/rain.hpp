#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mulbul/execution.hpp"
#include "mulbul/grid.hpp"

namespace mulbul {

/// The water held by a row of columns, each one unit wide. Above a column stands
/// `min(highest to its left, highest to its right) - its height`, if positive; both ends drain.
///
/// Heights may be negative. Time is linear in the columns. Throws `InputError` if the total does
/// not fit the result.
[[nodiscard]] std::int64_t rain(std::span<const std::int64_t> heights);

/// The water held by a terrain of unit cubes, which drains at its edges and flows between four
/// neighbours. Time is n log n in the cells. Throws `InputError` if the total does not fit.
[[nodiscard]] std::int64_t rain(GridView<const std::int64_t> heights,
                                const Execution& execution = {});

/// The water above each column, which sums to `rain`. Unsigned, it is exact for any heights.
[[nodiscard]] std::vector<std::uint64_t> rain_depths(std::span<const std::int64_t> heights);

/// The same for a terrain, row after row.
[[nodiscard]] std::vector<std::uint64_t> rain_depths(GridView<const std::int64_t> heights,
                                                     const Execution& execution = {});

}  // namespace mulbul
