#pragma once

#include <vector>

#include "io/draw/map_picture.hpp"
#include "mulbul/evacuation.hpp"
#include "mulbul/spread_study.hpp"

namespace mulbul::draw {

/// Walls, then each `Outcome` in order. Readers who are colour-blind can tell them apart.
const std::vector<Class>& outcome_classes();

/// Arrivals from light to dark, in bands. `latest` is the last that is finite.
MapPicture draw_arrival(const MapShape& shape, const Site& site, const SpreadStudy& study,
                        double latest);

MapPicture draw_outcome(const MapShape& shape, const Evacuation& study, bool with_routes);

/// For a study that is `drawn_on_frame`. A road is the wider for its load.
MapPicture draw_network(const MapShape& shape, const Evacuation& drawn,
                        std::span<const Cell> closed);

}  // namespace mulbul::draw
