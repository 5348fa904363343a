#pragma once

#include <functional>
#include <vector>

#include "src/grid/sets.hpp"
#include "src/places/locate.hpp"

namespace mulbul::detail {

/// Finds numbered boxes by where they lie, however unevenly that is.
class BoxTree {
 public:
  BoxTree() = default;
  explicit BoxTree(const std::vector<Bounds>& boxes);

  /// Those that touch `box`.
  void for_each_in(const Bounds& box, const std::function<void(Index)>& visit) const;
  /// Those within `reach` metres, roughly from the nearest on. `visit` may lower the reach. `scale`
  /// has the metres in a unit of x and of y.
  void for_each_near(Point point, Point scale, const double& reach,
                     const std::function<void(Index)>& visit) const;

 private:
  static constexpr std::size_t kFan = 8;

  std::vector<std::vector<Bounds>> levels_;  // from the boxes themselves, in a Z's order
  std::vector<Index> numbers_;
};

Bounds box_of(Point one, Point other);

}  // namespace mulbul::detail
