#pragma once

#include <span>
#include <vector>

#include "mulbul/execution.hpp"
#include "mulbul/grid.hpp"

namespace mulbul::detail {

struct Allotment {
  std::size_t party = 0;
  std::size_t shelter = 0;  ///< The number of shelters, for those who get none.
  double heads = 0;
};

/// Shelters the most heads, and of such answers gives one with the least travel in all. `seconds`
/// has a row for each party and a column for each shelter, and is infinite where there is no way.
/// Each party has at least one allotment, and they come in the parties' order.
std::vector<Allotment> allot(std::span<const double> heads, std::vector<double> capacities,
                             GridView<const double> seconds, const Execution& execution);

}  // namespace mulbul::detail
