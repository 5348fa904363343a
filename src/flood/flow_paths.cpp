#include <algorithm>
#include <cmath>

#include "src/drainage/links.hpp"
#include "src/flood/columns.hpp"
#include "src/flood/model.hpp"
#include "src/grid/regions.hpp"

namespace mulbul {
namespace {

BitGrid cells_carrying(const Grid<float>& flow, double least, const Directions& steps) {
  BitGrid cells(flow.rows(), flow.columns());
  for (std::size_t row = 0; row < flow.rows(); ++row) {
    detail::mark_where(cells.row(row), flow.columns(),
                       [line = flow.row(row), bar = static_cast<float>(least)](std::size_t i) {
                         return line[i] >= bar && line[i] > 0;
                       });
  }
  // Rounding must not break a line where it gains nothing.
  for_each_cell(BitGrid(cells), [&](Cell cell) {
    for (auto next = steps.next(cell); next && !cells[*next]; next = steps.next(*next))
      cells.set(*next);
  });
  return cells;
}

}  // namespace

FlowPaths FloodStudy::flow_paths(std::optional<double> min_flow) const {
  constexpr double kUsualArea = 2000;
  constexpr double kUsualCells = 200;
  if (min_flow && !(*min_flow >= 0)) throw InputError("the least flow must be 0 or more");
  const double heaviest = rains_.empty() ? 0 : std::ranges::max(rains_);
  const CellSizes& sizes = core().bed.sizes();
  const Directions& steps = core().basins.ways.steps();
  const double least = min_flow.value_or(
      heaviest * std::max(kUsualArea, kUsualCells * sizes.area(steps.rows() / 2)));
  const BitGrid network = cells_carrying(model_.flow(heaviest), least, steps);

  FlowPaths paths;
  std::vector<std::int64_t> ids;
  std::vector<Cell> points;
  std::vector<double> lengths;
  for (detail::StreamLink& link : detail::trace_links(steps, network, sizes, core().execution)) {
    if (link.cells.size() < 2) continue;
    ids.push_back(std::ssize(ids) + 1);
    points.push_back(link.last);
    lengths.push_back(link.length);
    link.cells.shrink_to_fit();
    paths.lines.emplace_back(Route{std::move(link.cells)});
  }
  const Grid<double> flows = model_.flow(rains_, points);
  paths.table.columns.emplace_back("id", "", std::move(ids));
  paths.table.columns.emplace_back("point", "", std::move(points));
  paths.table.columns.emplace_back("length", "m", std::move(lengths));
  detail::add_for_rains(paths.table, "flow", "m3", rains_, flows);
  return paths;
}

}  // namespace mulbul
