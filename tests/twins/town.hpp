#pragma once

#include <set>

#include "mulbul/flood.hpp"
#include "tests/twins/fill.hpp"

namespace mulbul::twin {

/// A terrain with its buildings, culverts and sea, by the definitions. Culverts must not end in or
/// cross nodata.
struct Town {
  Town(const Grid<double>& given, const FloodOptions& flood)
      : options(flood),
        ground(given.rows(), given.columns()),
        heights(given.rows(), given.columns()) {
    double highest = options.sea_level.value_or(-1e3);
    for (const Cell cell : all_cells(given)) {
      ground[cell] = is_nodata(given, options.drainage, cell) ? NAN : given[cell];
      highest = std::fmax(highest, ground[cell]);
    }
    for (const Cell cell : all_cells(given))
      heights[cell] = is_built(cell) ? highest + 1 : ground[cell];
    FillOptions drainage = options.drainage;
    drainage.nodata = {};
    outlets = outlets_of(heights, drainage);
    lay_culverts(ground, false);
    sea_links_ = std::exchange(links, {});
    diversions = {};
    lay_culverts(heights, true);
    sea_links_.insert(sea_links_.end(), links.begin(), links.end());
    if (!options.sea_level) return;
    const Grid<double> onset = sea_onset();
    for (const Cell cell : all_cells(given)) {
      if (!(onset[cell] < *options.sea_level) || is_built(cell)) continue;
      heights[cell] = *options.sea_level;
      outlets[cell] = true;
    }
  }

  [[nodiscard]] bool is_built(Cell cell) const {
    return !options.buildings.empty() && options.buildings[cell];
  }

  /// In metres.
  [[nodiscard]] double runoff(Cell cell, double rain) const {
    const auto own = [&](GridView<const double> by_cell, double otherwise) {
      return by_cell.size() > 0 ? by_cell[cell] : otherwise;
    };
    const double retention =
        (25400 / own(options.curve_number_by_cell, options.curve_number.value_or(100)) - 254) /
        1000;
    if (retention > 0)
      return std::pow(std::max(0.0, rain - 0.2 * retention), 2) / (rain + 0.8 * retention);
    return options.runoff * own(options.runoff_by_cell, 1) *
           std::max(0.0, rain - own(options.initial_loss_by_cell, options.initial_loss));
  }

  [[nodiscard]] Grid<double> sea_onset() const {
    Grid<double> onset(ground.rows(), ground.columns(), INFINITY);
    const auto offer = [&](Cell cell, double level, bool is_sea) {
      const bool is_wall = std::isnan(heights[cell]) && !is_sea;
      level = std::fmax(level, ground[cell]);
      return !is_wall && level < onset[cell] && (onset[cell] = level, true);
    };
    for_each_cell(options.sea, [&](Cell cell) { offer(cell, -INFINITY, true); });
    for (bool changed = true; std::exchange(changed, false);) {
      for (const Cell cell : all_cells(ground)) {
        const bool is_open_water = std::isnan(heights[cell]);
        for (const Cell next : neighbours_of(ground, cell, options.drainage.neighbours))
          changed = offer(next, onset[cell], is_open_water) || changed;
      }
      for (const auto& [a, b] : sea_links_) changed = offer(a, onset[b], false) || changed;
      for (const auto& [a, b] : sea_links_) changed = offer(b, onset[a], false) || changed;
    }
    for (const Cell cell : all_cells(ground))
      onset[cell] = std::isnan(ground[cell]) ? NAN : onset[cell];
    return onset;
  }

  const FloodOptions& options;
  Grid<double> ground, heights;
  Grid<bool> outlets;
  std::vector<std::pair<Cell, Cell>> links, diversions;  // each downhill

 private:
  using Line = std::vector<Cell>;

  [[nodiscard]] static Cell mouth_of(const Line& line, const Grid<double>& surface) {
    Cell mouth = line[0];
    for (const Cell cell : line) {
      if (surface[cell] > surface[mouth]) break;
      if (surface[cell] < surface[mouth]) mouth = cell;
    }
    return mouth;
  }

  static bool ends_on(const Line& line, const Line& other) {
    return std::ranges::any_of(other, [&](Cell cell) {
      return std::ranges::any_of(std::array{line.front(), line.back()}, [&](Cell end) {
        return cell.row + 1 - end.row <= 2 && cell.column + 1 - end.column <= 2;
      });
    });
  }

  void lay_culverts(const Grid<double>& surface, bool has_roofs) {
    std::vector<Line> lines;
    for (std::size_t i = 0; i < options.culverts.size(); ++i) {
      Line line = options.culverts[i];
      if (line.size() < 2) continue;
      Line open = line;
      std::erase_if(open, [&](Cell cell) { return has_roofs && is_built(cell); });
      if (open.empty()) open = line;
      if (surface[open.front()] < surface[open.back()]) {
        std::ranges::reverse(line);
        std::ranges::reverse(open);
      }
      if (!options.diverts.empty() && options.diverts[i] && surface[open[0]] > surface[open.back()])
        links.push_back(
            diversions.emplace_back(open[0], mouth_of({line.rbegin(), line.rend()}, surface)));
      else
        lines.push_back(line);
    }
    while (!lines.empty()) {
      std::vector<Line> system{lines.back()};
      lines.pop_back();
      std::set<std::pair<double, std::size_t>> mouths;
      for (std::size_t i = 0; i < system.size(); ++i) {
        const Line line = system[i];
        const auto joined = std::partition(lines.begin(), lines.end(), [&](const Line& other) {
          return !ends_on(line, other) && !ends_on(other, line);
        });
        system.insert(system.end(), joined, lines.end());
        lines.erase(joined, lines.end());
        for (const Cell mouth :
             {mouth_of(line, surface), mouth_of({line.rbegin(), line.rend()}, surface)})
          mouths.emplace(surface[mouth], surface.view().index_of(mouth));
      }
      for (const auto& [height, mouth] : mouths) {
        links.emplace_back(surface.view().cell_at(mouth),
                           surface.view().cell_at(mouths.begin()->second));
      }
    }
  }

  std::vector<std::pair<Cell, Cell>> sea_links_;  // with and without the buildings
};

}  // namespace mulbul::twin
