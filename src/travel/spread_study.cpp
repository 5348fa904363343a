#include "mulbul/spread_study.hpp"

#include <algorithm>
#include <cmath>

#include "src/grid/directions.hpp"
#include "src/travel/route_room.hpp"
#include "src/travel/shortcuts.hpp"
#include "src/travel/sources.hpp"

namespace mulbul {
namespace {

Cell first_reached(const Place& target, const Grid<double>& arrival) {
  Cell first = target.cell();
  target.for_each_cell([&](Cell cell) { first = arrival[cell] < arrival[first] ? cell : first; });
  return first;
}

}  // namespace

SpreadStudy study_spread(const Site& site, Places sources, const SpreadStudyOptions& options) {
  SpreadStudy study{{}, {}, {}, {}, {}, site.findings()};
  study.sources = site.place(std::move(sources), "sources", study.findings, Site::Role::source);
  const std::vector<Source> seeds = detail::sources_of(study.sources.places);
  if (seeds.empty()) throw Refusal({Finding::Kind::no_place, "sources"});
  study.targets = site.place(options.to, "to", study.findings, Site::Role::target);
  study.arrival = spread(site.ground(), seeds, {options.until, options.execution});

  std::vector<Cell> points;
  std::vector<double> arrivals;
  for (const Place& target : study.targets.places) {
    points.push_back(target.runs.empty() ? kNoCell : first_reached(target, study.arrival));
    arrivals.push_back(target.runs.empty() ? INFINITY : study.arrival[points.back()]);
  }
  if (options.routes && !points.empty()) {
    std::vector<Cell> placed = points;
    std::erase(placed, kNoCell);
    const detail::RouteRoom room(options.execution, placed.size(), [&](auto numbers) {
      std::vector<Cell> sample;
      sample.reserve(numbers.size());
      for (const std::size_t i : numbers) sample.push_back(placed[i]);
      std::size_t cells = 0;
      for (const auto& route : routes_to(site.ground(), seeds, study.arrival, sample))
        cells += route ? route->cells.capacity() : 0;
      return cells;
    });
    std::vector<std::vector<Cell>> ends(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (std::isinf(arrivals[i])) continue;
      ends[i] = {points[i]};
      study.targets.places[i].for_each_cell([&](Cell cell) {
        if (study.arrival[cell] == arrivals[i]) ends[i].push_back(cell);
      });
    }
    study.routes = detail::routes_to_any(site.ground(), seeds, study.arrival, ends);
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (study.routes[i]) points[i] = study.routes[i]->cells.back();
    }
  }
  study.to.columns.emplace_back("point", "", std::move(points));
  study.to.columns.emplace_back(site.is_cost() ? "cost" : "arrival", site.is_cost() ? "" : "s",
                                std::move(arrivals));
  return study;
}

Reach reach_of(GridView<const double> arrival, const CellSizes& sizes) {
  detail::check_fit(sizes, arrival.rows());
  Reach reach;
  for (std::size_t row = 0; row < arrival.rows(); ++row) {
    std::size_t cells = 0;
    for (const double time : arrival.row(row)) {
      if (!std::isfinite(time)) continue;
      ++cells;
      reach.last = std::max(reach.last, time);
    }
    reach.cells += cells;
    reach.area += static_cast<double>(cells) * sizes.area(row);
  }
  return reach;
}

}  // namespace mulbul
