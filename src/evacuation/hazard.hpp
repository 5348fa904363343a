#pragma once

#include "mulbul/frame.hpp"
#include "mulbul/site.hpp"

namespace mulbul::detail {

/// Refuses an arrival before the start, and finds signs that 0 means never, within a window.
void check_arrivals(GridView<const double> hazard, const Window& window, Findings& findings);

/// The arrival of a front that crosses everything but walls.
Grid<double> burn(const Site& site, Places fire, double speed, Findings& findings,
                  const Execution& execution);

/// Adds a finding if any open cell is `outside` what the hazard is known for.
void check_coverage(const Ground& ground, const BitGrid& outside, Findings& findings);

}  // namespace mulbul::detail
