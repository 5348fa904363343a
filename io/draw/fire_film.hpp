#pragma once

#include <span>
#include <string>

#include "mulbul/fire.hpp"

namespace mulbul::draw {

/// A GIF that plays one or more plans in turn, until the person is out or cut off. Each takes at
/// most 61 frames, and 1000 pixels a side: longer races skip seconds, and larger plans cells.
std::string film_fire(std::span<const Plan> plans);

}  // namespace mulbul::draw
