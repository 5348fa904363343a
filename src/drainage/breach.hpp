#pragma once

#include <vector>

#include "src/drainage/levels.hpp"
#include "src/grid/sets.hpp"

namespace mulbul::detail {

struct Lowering {
  Index cell;
  Index pit;  ///< A cell whose height it drops to.
};

/// The cells of every pit's cheapest channel, which has at most that many `steps` and is nowhere
/// more than `depth` above the pit, in the relief's unit. A cell may come more than once.
std::vector<Lowering> find_channels(const Relief& relief, Neighbours neighbours, double depth,
                                    std::size_t steps, const Execution& execution);

}  // namespace mulbul::detail
