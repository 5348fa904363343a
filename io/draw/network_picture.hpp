#pragma once

#include "mulbul/evacuation.hpp"
#include "mulbul/network_evacuation.hpp"

namespace mulbul::draw {

/// A network's study on the cells of its frame, for the picture and the report. A cell shows the
/// worst of the roads in it. `hazard` is empty, or on that frame.
Evacuation drawn_on_frame(const Network& network, const NetworkEvacuation& study,
                          Grid<double> hazard);

/// A cell in the middle of each piece that is closed.
std::vector<Cell> closed_cells(const Network& network, const NetworkEvacuation& study);

}  // namespace mulbul::draw
