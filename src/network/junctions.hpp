#pragma once

#include "mulbul/network.hpp"
#include "src/network/graph.hpp"

namespace mulbul::detail {

/// In metres, of a road that has none.
inline constexpr double kUsualWidth = 3;

/// What a `Network` holds.
struct Junctions {
  Junctions(std::vector<Road> given, NetworkOptions how);
  Junctions(const Junctions&) = delete;
  Junctions& operator=(const Junctions&) = delete;
  ~Junctions() = default;

  /// Of those who walk, unless they have their own.
  [[nodiscard]] double walking_speed() const;

  std::vector<Road> roads;
  NetworkOptions options;
  Lines lines;      ///< The roads', in their order, and then those that close gaps.
  LineIndex index;  ///< Of the roads'.
  Cuts cuts;
};

}  // namespace mulbul::detail
