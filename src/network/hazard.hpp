#pragma once

#include "mulbul/network_evacuation.hpp"
#include "src/network/lines.hpp"

namespace mulbul::detail {

struct Reached {
  Stretch stretch;
  double time = 0;
};

/// The stretches that the hazard gets to, which may overlap.
std::vector<Reached> hazard_along(const Lines& lines, const NetworkEvacuationOptions& options,
                                  Findings& findings);

}  // namespace mulbul::detail
