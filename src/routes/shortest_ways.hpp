#pragma once

#include <optional>

#include "src/routes/scene.hpp"

namespace mulbul::detail {

/// Reads routes off the walking time. Ways that meet go on together, so it keeps the last, and is
/// quickest for starts in turn that are close.
class ShortestWays {
 public:
  /// All three must outlive this.
  ShortestWays(const Scene& scene, const Walker& walker, GridView<const double> walk_time)
      : scene_(scene), walker_(walker), walk_time_(walk_time) {}

  /// Gives nothing if the way is not safe.
  std::optional<Route> if_safe(Cell start, double delay);

 private:
  /// A cell of a way, with the step to it.
  struct Leg {
    Cell cell;
    double walk_time = 0;
    double seconds = 0;
    double deadline = kNever;
  };

  void follow(Cell start);
  [[nodiscard]] Leg leg_between(Cell from, Cell to) const;

  const Scene& scene_;
  const Walker& walker_;
  GridView<const double> walk_time_;
  std::vector<Leg> way_;  // the last, from its exit back
  std::vector<Cell> cells_;
  std::vector<Leg> fresh_;
};

}  // namespace mulbul::detail
