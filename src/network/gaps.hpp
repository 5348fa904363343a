#pragma once

#include "src/network/junctions.hpp"

namespace mulbul::detail {

struct Vertex {
  Point at;
  Spot spot;
  bool is_end;
};

/// From the end of a line to another that passes near it.
struct Gap {
  Point from;
  Index cut;  ///< There.
  Nearby to;
};

/// Adds those from the lines at one point, which have that cut.
void find_gaps(const Junctions& network, std::span<const Vertex> here, Index cut,
               std::vector<Gap>& gaps);

/// Gives each a line, the narrowest first, unless there is a short way round already. Otherwise a
/// road that is shorter than the join would have a way past it, which nothing closes.
void close_gaps(std::vector<Gap> gaps, Junctions& network);

}  // namespace mulbul::detail
