#include "src/evacuation/gates.hpp"

#include "mulbul/error.hpp"
#include "mulbul/places.hpp"
#include "src/grid/directions.hpp"
#include "src/grid/regions.hpp"

namespace mulbul::detail {

Gates::Gates(const Scene& scene, bool all) : exits_(scene.ground.rows(), scene.ground.columns()) {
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
  gates_.push_back({headway_on_foot(width), width, middle.row * exits_.columns() + middle.column,
                    cells < kFewestSure});
  return static_cast<Index>(gates_.size() - 1);
}

void Gates::add_exit_lines(const Ground& ground) {
  BitGrid rims(ground.rows(), ground.columns());
  for_each_cell(exits_, [&](Cell cell) {
    const auto is_floor = [&](Direction way) {
      const Cell next = way.from(cell);
      return way.among(ground.connectivity()) && contains(ground, next) && !exits_[next] &&
             ground.is_open(next);
    };
    if (std::ranges::any_of(kDirections, is_floor)) rims.set(cell);
  });
  for (const Place& line : patches_of(std::move(rims))) {
    // From end to end, since a count of its cells would make an oblique line too wide.
    const auto [top, bottom] = std::ranges::minmax(line.runs, {}, &Run::row);
    const std::size_t down = bottom.row - top.row;
    const std::size_t across = std::ranges::max(line.runs, {}, &Run::end).end - 1 -
                               std::ranges::min(line.runs, {}, &Run::begin).begin;
    const std::size_t steps = std::max(down, across);
    const double width = ground.sizes.width(top.row);
    const double height = ground.sizes.height(top.row);
    const double metres = steps == 0 ? std::min(width, height)
                                     : std::hypot(static_cast<double>(across) * width,
                                                  static_cast<double>(down) * height) *
                                           (1 + 1 / static_cast<double>(steps));
    const Run middle = line.runs[line.runs.size() / 2];
    const Index gate = add(metres, steps + 1, {middle.row, (middle.begin + middle.end - 1) / 2});
    line.for_each_cell([&](Cell cell) { of_exits_[ground.pace().index_of(cell)] = gate; });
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
        if (of_cells_[cell] != kNone && gates_[of_cells_[cell]].width <= width) continue;
        if (gate == kNone) gate = add(width, run.size(), middle);
        of_cells_[cell] = gate;
      }
    }
  }
}

}  // namespace mulbul::detail
