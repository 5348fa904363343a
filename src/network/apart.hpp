#pragma once

#include "mulbul/network_evacuation.hpp"
#include "src/network/network_ways.hpp"

namespace mulbul::detail {

/// Adds a finding if any people are on roads that lead to no exit. `walk_times` are those of the
/// nodes, with nothing closed.
void note_parts_apart(const Junctions& network, const Lines& lines, const Graph& graph,
                      std::span<const double> walk_times, const MapPlaces& people,
                      std::span<const Traveller> travellers, Findings& findings);

}  // namespace mulbul::detail
