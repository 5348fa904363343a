#include "io/draw/network_picture.hpp"

#include <algorithm>
#include <cmath>

namespace mulbul::draw {
namespace {

/// Calls `visit(cell, i, share)` along a line, with the share of the way from point `i - 1` to `i`.
template <class Visit>
void follow(std::span<const Point> line, const Frame& frame, const Visit& visit) {
  for (std::size_t i = 1; i < line.size(); ++i) {
    const Point from = frame.to_grid(line[i - 1]);
    const Point to = frame.to_grid(line[i]);
    const double cells = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
    const int steps = 1 + static_cast<int>(std::min(2 * cells, 1e4));
    for (int step = 0; step <= steps; ++step) {
      const double share = static_cast<double>(step) / steps;
      visit(frame.nearest_cell({std::lerp(line[i - 1].x, line[i].x, share),
                                std::lerp(line[i - 1].y, line[i].y, share)}),
            i, share);
    }
  }
}

double value_at(const std::vector<double>& values, std::size_t i, double share) {
  return std::isfinite(values[i - 1] + values[i]) ? std::lerp(values[i - 1], values[i], share)
                                                  : values[i];
}

}  // namespace

Evacuation drawn_on_frame(const Network& network, const NetworkEvacuation& study,
                          Grid<double> hazard) {
  const Frame& frame = network.frame();
  Grid<float> open(frame.rows, frame.columns, 0);
  Escape fields{Grid<double>(frame.rows, frame.columns, 0),
                Grid<double>(frame.rows, frame.columns, INFINITY)};
  Grid<double> load(frame.rows, frame.columns, 0);
  const auto heads = study.roads.values<double>("people");
  for (std::size_t row = 0; row < study.pieces.size(); ++row) {
    const RoadPiece& piece = study.pieces[row];
    follow(piece.line, frame, [&](Cell cell, std::size_t i, double share) {
      open[cell] = 1;
      load[cell] = std::max(load[cell], heads[row]);
      fields.walk_time[cell] =
          std::max(fields.walk_time[cell], value_at(piece.walk_time, i, share));
      fields.latest_departure[cell] =
          std::min(fields.latest_departure[cell], value_at(piece.latest_departure, i, share));
    });
  }
  Evacuation drawn{{.delay = study.delay,
                    .people = study.people,
                    .heads_by_outcome = study.heads_by_outcome,
                    .crowd = study.crowd,
                    .exits = study.exits},
                   {Ground::of_speeds(open.view()), hazard},
                   std::move(fields),
                   std::move(hazard)};
  drawn.exits_by_stretch = study.exits;
  drawn.load = std::move(load);
  drawn.scene.ground.sizes = network.sizes();
  // Both draw only a sample, and a route on cells is far larger than its line.
  constexpr std::size_t kMostRoutes = 500;
  drawn.routes.resize(study.routes.size());
  for (std::size_t row = 0; row < study.routes.size(); ++row) {
    if (study.routes[row].empty()) continue;
    std::vector<Cell>& cells = drawn.routes[row].emplace().cells;
    if (row % (study.routes.size() / kMostRoutes + 1) != 0) continue;
    follow(study.routes[row], frame, [&](Cell cell, std::size_t, double share) {
      if (cells.empty() || (share == 1 && cell != cells.back())) cells.push_back(cell);
    });
  }
  return drawn;
}

std::vector<Cell> closed_cells(const Network& network, const NetworkEvacuation& study) {
  const auto closed = study.roads.values<std::int64_t>("closed");
  std::vector<Cell> cells;
  for (std::size_t row = 0; row < closed.size(); ++row) {
    if (closed[row] == 0) continue;
    const std::vector<Point>& line = study.pieces[row].line;
    const Point one = line[(line.size() - 1) / 2];
    const Point other = line[line.size() / 2];
    cells.push_back(network.frame().nearest_cell({(one.x + other.x) / 2, (one.y + other.y) / 2}));
  }
  return cells;
}

}  // namespace mulbul::draw
