#pragma once

#include "mulbul/escape.hpp"
#include "src/travel/travel.hpp"

namespace mulbul::detail {

/// Throws `InputError` unless the scene's grids are of one size.
void check_fit(const Scene& scene);

/// The seconds that it takes to be out from this very cell; infinite unless it is an exit.
inline double exit_time(const Scene& scene, const Walker& walker, Cell cell) {
  if (!scene.ground.is_open(cell)) return kNever;
  if (!scene.exits.empty() && scene.exits[cell]) return 0;
  return scene.edge_is_exit && is_on_edge(scene.ground, cell) ? walker.step_off(cell) : kNever;
}

/// That one field of `escape`.
Grid<double> walk_time(const Scene& scene, const Walker& walker, const Execution& execution);

}  // namespace mulbul::detail
