#include "src/evacuation/gates.hpp"

#include <set>

#include "mulbul/error.hpp"

#include "src/grid/directions.hpp"
#include "src/grid/regions.hpp"

namespace mulbul::detail {

Gates::Gates(const Scene& scene, bool all, double most_width)
    : most_width_(most_width), exits_(scene.ground.rows(), scene.ground.columns()) {
  const Ground& ground = scene.ground;
  const auto mark = [&](Cell cell) {
    if (ground.is_open(cell)) exits_.set(cell);
  };
  for_each_cell(scene.exits, mark);
  if (scene.edge_is_exit) for_each_cell(edge_cells(ground.rows(), ground.columns()), mark);
  add_exit_lines(ground);
  if (!all) return;
  of_cells_ = Grid<Index>(ground.rows(), ground.columns(), kNone);
  for (const auto& [cell, gate] : of_exits_) of_cells_[cell] = gate;
  for (const Direction way : {Direction{0, 1}, {1, 0}, {1, 1}, {1, -1}})
    add_runs(ground, way.down, way.right);
}

Index Gates::at(Cell cell) const {
  if (of_cells_.size() > 0) return of_cells_[cell];
  if (!exits_[cell]) return kNone;
  const auto found = of_exits_.find(cell.row * exits_.columns() + cell.column);
  return found == of_exits_.end() ? kNone : found->second;
}

Index Gates::add(double width, std::size_t cells, Cell middle) {
  constexpr std::size_t kFewestSure = 4;
  if (gates_.size() + 1 == kNone) throw InputError("the ground has too many gates to queue at");
  width = std::min(width, most_width_);
  gates_.push_back({headway_on_foot(width), width, middle.row * exits_.columns() + middle.column,
                    cells < kFewestSure});
  return static_cast<Index>(gates_.size() - 1);
}

void Gates::add_exit_lines(const Ground& ground) {
  BitGrid fronts = dilate(exits_, Neighbours::eight);
  remove(fronts, exits_);
  std::vector<std::set<std::size_t>> rims;  // the exit cells beside each front of floor
  BitGrid floor(ground.rows(), ground.columns());
  for_each_cell(fronts, [&](Cell cell) {
    if (ground.is_open(cell)) floor.set(cell);
  });
  // An exit that is drawn through a doorway also borders the yard, which makes the door no wider.
  for_each_region(std::move(floor), ground.connectivity(), [&](std::size_t front, Run run) {
    rims.resize(front + 1);
    for (Cell cell{run.row, run.begin}; cell.column < run.end; ++cell.column) {
      for (const Direction way : kDirections) {
        if (way.among(ground.connectivity()) && contains(ground, way.from(cell)) &&
            exits_[way.from(cell)])
          rims[front].insert(ground.pace().index_of(way.from(cell)));
      }
    }
  });
  for (std::set<std::size_t>& rim : rims) {
    while (!rim.empty()) {
      std::vector line{ground.pace().cell_at(rim.extract(rim.begin()).value())};
      for (std::size_t i = 0; i < line.size(); ++i) {
        for (const Direction way : kDirections) {
          const Cell next = way.from(line[i]);
          if (contains(ground, next) && rim.erase(ground.pace().index_of(next)) > 0)
            line.push_back(next);
        }
      }
      add_exit_line(ground, line);
    }
  }
}

void Gates::add_exit_line(const Ground& ground, std::span<const Cell> line) {
  // From end to end, since a count of its cells would make an oblique line too wide.
  const auto [top, bottom] = std::ranges::minmax(line, {}, &Cell::row);
  const auto [left, right] = std::ranges::minmax(line, {}, &Cell::column);
  const std::size_t down = bottom.row - top.row;
  const std::size_t across = right.column - left.column;
  const std::size_t steps = std::max(down, across);
  const double width = ground.sizes.width(top.row);
  const double height = ground.sizes.height(top.row);
  const double metres = steps == 0 ? std::min(width, height)
                                   : std::hypot(static_cast<double>(across) * width,
                                                static_cast<double>(down) * height) *
                                         (1 + 1 / static_cast<double>(steps));
  const Index gate = add(metres, steps + 1, line[(line.size() - 1) / 2]);
  for (const Cell cell : line) {
    Index& known = of_exits_.emplace(ground.pace().index_of(cell), gate).first->second;
    if (gates_[gate].width < gates_[known].width) known = gate;
  }
}

void Gates::add_runs(const Ground& ground, int down, int right) {
  const Direction way{down, right};
  // A wall that is thin and oblique ends a run, though it has none of its cells.
  const auto goes_on = [&](Cell cell, Direction to) {
    const Cell next = to.from(cell);
    return contains(ground, next) && ground.is_open(next) &&
           (!to.is_diagonal() || ground.is_open({cell.row, next.column}) ||
            ground.is_open({next.row, cell.column}));
  };
  std::vector<Cell> run;
  for (std::size_t row = 0; row < ground.rows(); ++row) {
    for (Cell first{row, 0}; first.column < ground.columns(); ++first.column) {
      if (!ground.is_open(first) || goes_on(first, -way)) continue;
      run = {first};
      while (!exits_[run.back()] && goes_on(run.back(), way)) run.push_back(way.from(run.back()));
      if (exits_[run.back()]) continue;
      const Cell middle = run[run.size() / 2];
      const double width = static_cast<double>(run.size()) * way.length(ground.sizes, middle.row);
      Index gate = kNone;
      for (const Cell cell : run) {
        if (of_cells_[cell] != kNone &&
            gates_[of_cells_[cell]].width <= std::min(width, most_width_))
          continue;
        if (gate == kNone) gate = add(width, run.size(), middle);
        of_cells_[cell] = gate;
      }
    }
  }
}

}  // namespace mulbul::detail
