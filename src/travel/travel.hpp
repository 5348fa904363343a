// Travel as a rule of the sweep engine.
#pragma once

#include <functional>
#include <limits>

#include "mulbul/execution.hpp"
#include "src/travel/walker.hpp"

namespace mulbul::detail {

/// The floor where the hazard never comes. It stands for minus infinity, which a wall's infinite
/// step would turn into NaN; any finite step is too small to change it.
inline constexpr double kNoFloor = std::numeric_limits<double>::lowest();

/// A hazard's arrival, negated.
inline double floor_of(double hazard) { return hazard < -kNoFloor ? 0.0 - hazard : kNoFloor; }

struct Travel {
  Heading heading = Heading::outward;
  /// Each cell's floor is `floor_of` this; empty for none.
  GridView<const double> hazard{};
  /// Values above this may be left too high.
  double limit = kNever;
};

using Seed = std::function<void(Cell, double)>;

/// The field that grows from the cells which `seeds` passes to its argument.
Grid<double> travel(const Walker& walker, const Travel& how,
                    const std::function<void(const Seed&)>& seeds, const Execution& execution);

}  // namespace mulbul::detail
