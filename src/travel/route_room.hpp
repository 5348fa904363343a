#pragma once

#include <functional>
#include <span>

#include "mulbul/execution.hpp"
#include "mulbul/ground.hpp"

namespace mulbul::detail {

/// Asks for the memory that many routes will take, before they are kept.
class RouteRoom {
 public:
  /// Goes by a sample of the routes' numbers, for which `count_cells` gives the total length.
  RouteRoom(const Execution& execution, std::size_t routes,
            const std::function<std::size_t(std::span<const std::size_t>)>& count_cells);

  /// Asks again if the routes prove longer than the sample's, as they do around a hazard.
  void keep(std::size_t cells);

 private:
  void ask(double bytes);

  const Execution& execution_;
  std::size_t count_;
  std::size_t kept_ = 0;
  double taken_ = 0;
  double granted_ = 0;
};

}  // namespace mulbul::detail
