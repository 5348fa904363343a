#pragma once

#include "mulbul/network_evacuation.hpp"
#include "src/network/network_ways.hpp"

namespace mulbul::detail {

/// Fills the study's `pieces`, `roads` and `metres_by_outcome`. `load` is for each arc.
void cut_into_pieces(const Lines& lines, const Graph& graph, NetworkWays& ways,
                     const std::vector<bool>& closed, std::span<const double> load,
                     NetworkEvacuation& study);

}  // namespace mulbul::detail
