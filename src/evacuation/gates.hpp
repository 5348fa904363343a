#pragma once

#include <unordered_map>

#include "mulbul/escape.hpp"
#include "src/crowd/ways.hpp"

namespace mulbul::detail {

/// Each connected line of exit cells that borders one stretch of floor is a gate. Any other cell's
/// is the shortest run through it from wall to wall, along a row, a column or a diagonal, of those
/// that hold no exit.
class Gates {
 public:
  /// Unless it has `all`, it has only those of the exits.
  Gates(const Scene& scene, bool all, double most_width = INFINITY);

  [[nodiscard]] std::span<const Gate> list() const { return gates_; }
  /// `kNone` where the ground is open on some side in every direction.
  [[nodiscard]] Index at(Cell cell) const;

 private:
  void add_exit_lines(const Ground& ground);
  void add_exit_line(const Ground& ground, std::span<const Cell> line);
  void add_runs(const Ground& ground, int down, int right);
  Index add(double width, std::size_t cells, Cell middle);

  double most_width_;
  BitGrid exits_;
  std::vector<Gate> gates_;
  std::unordered_map<std::size_t, Index> of_exits_;
  Grid<Index> of_cells_;
};

}  // namespace mulbul::detail
