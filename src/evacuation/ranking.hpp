#pragma once

#include "mulbul/evacuation.hpp"
#include "src/crowd/ways.hpp"

namespace mulbul::detail {

/// `Crowd::ranking`. Each closure is a study of its own, since it may move people or close an exit.
Table rank_closures(const Site& site, EvacuationOptions options, const Ways& ways,
                    Findings& findings);

}  // namespace mulbul::detail
