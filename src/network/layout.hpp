#pragma once

#include "src/network/hazard.hpp"
#include "src/network/placing.hpp"

namespace mulbul::detail {

/// Everything in its place, before the lines are cut.
struct RoadLayout {
  Placer placer;
  std::vector<Traveller> travellers{};  ///< Their positions are cuts.
  std::vector<Footing> exits{}, blocks{}, closures{}, candidates{};
  std::vector<std::string> closure_names{};
  std::vector<Reached> reached{};
};

RoadLayout lay_out(const Junctions& network, const NetworkEvacuationOptions& options,
                   Findings& findings);

}  // namespace mulbul::detail
