#pragma once

#include "mulbul/network_evacuation.hpp"
#include "src/network/network_ways.hpp"

namespace mulbul::detail {

struct LinkFacts {
  const std::vector<bool>& closed;
  std::span<const double> exit_until;  ///< When the hazard comes, if it is an exit; else NaN.
  std::span<const double> load;        ///< For each arc.
};

/// Fills the study's `pieces`, `roads` and `metres_by_outcome`.
void cut_into_pieces(const Lines& lines, const Graph& graph, NetworkWays& ways,
                     const LinkFacts& facts, NetworkEvacuation& study);

}  // namespace mulbul::detail
