#pragma once

#include <limits>
#include <optional>
#include <span>

#include "mulbul/execution.hpp"
#include "mulbul/ground.hpp"

namespace mulbul {

struct Source {
  Cell cell;
  double start = 0;  ///< In seconds.
};

struct SpreadOptions {
  double until = std::numeric_limits<double>::infinity();  ///< Later arrivals are not worked out.
  Execution execution{};
};

/// When each cell is first reached from any source, in seconds (or in cost, on a ground of costs).
/// It is infinite on walls, where there is no way, and after `until`. Time is at worst n log n in
/// the cells. Throws `InputError` for a source that is not on open ground.
[[nodiscard]] Grid<double> spread(const Ground& ground, std::span<const Source> sources,
                                  const SpreadOptions& options = {});

/// For each target, the quickest route to it from a source, or nothing if it is not reached.
/// `arrival` is what `spread` gave for the same ground and sources.
[[nodiscard]] std::vector<std::optional<Route>> routes_to(const Ground& ground,
                                                          std::span<const Source> sources,
                                                          GridView<const double> arrival,
                                                          std::span<const Cell> targets);

}  // namespace mulbul
