#pragma once

#include <numeric>
#include <optional>
#include <tuple>

#include "mulbul/flood.hpp"
#include "tests/twins/fill.hpp"

namespace mulbul::twin {

/// Fill, spill, merge by the definitions: every saddle is listed, and rain is poured hollow by
/// hollow.
class Flood {
 public:
  Flood(const Grid<double>& heights, const FloodOptions& options)
      : heights_(heights), options_(options) {
    find_basins();
    merge_hollows();
  }

  [[nodiscard]] Grid<double> depth(double rain) const {
    std::vector<double> water(hollows_.size());
    for (const Cell cell : all_cells(heights_)) {
      const double share = options_.runoff *
                           (options_.runoff_by_cell.size() > 0 ? options_.runoff_by_cell[cell] : 1);
      pour(basin_[cell], rain * options_.sizes.area(cell.row) * share, water);
    }
    Grid<double> depths(heights_.rows(), heights_.columns(), 0);
    for (std::size_t i = 0; i < hollows_.size(); ++i) {
      if (water[i] == 0) continue;
      const Hollow& hollow = hollows_[i];
      double low = -1e3;
      double high = hollow.spill;
      for (int step = 0; step < 60; ++step)
        (volume(hollow, (low + high) / 2) < hollow.below + water[i] ? low : high) =
            (low + high) / 2;
      for (const Cell cell : hollow.cells)
        depths[cell] = std::max(depths[cell], high - heights_[cell]);
    }
    return depths;
  }

 private:
  static constexpr int kOffMap = -1;
  static constexpr int kNodata = -2;

  struct Hollow {
    std::vector<Cell> cells;
    double below = 0;  // what its children hold
    double room = 0;
    double spill = 0;
    int spills_into = kOffMap;
    int parent = kOffMap;
    int sibling = kOffMap;
    bool drains = false;
  };

  [[nodiscard]] std::vector<Cell> around(Cell cell) const {
    std::vector<Cell> cells = neighbours_of(heights_, cell, options_.drainage.neighbours);
    std::erase_if(cells, [&](Cell next) { return is_nodata(heights_, options_.drainage, next); });
    return cells;
  }

  [[nodiscard]] std::optional<Cell> steepest(Cell cell) const {
    std::optional<Cell> best;
    double most = 0;
    for (const Cell next : around(cell)) {
      const double slope =
          (heights_[cell] - heights_[next]) /
          (options_.flow == Flow::lowest ? 1 : distance(options_.sizes, cell, next));
      if (slope > most) std::tie(best, most) = std::pair(next, slope);
    }
    return best;
  }

  void find_basins() {
    const Grid<bool> outlets = outlets_of(heights_, options_.drainage);
    constexpr int kFar = 1 << 30;
    Grid<int> steps(heights_.rows(), heights_.columns(), kFar);  // to a way down
    Grid<Cell> next(heights_.rows(), heights_.columns());
    basin_ = {heights_.rows(), heights_.columns(), kNodata};
    std::vector<Cell> cells = all_cells(heights_);
    std::erase_if(cells, [&](Cell cell) { return is_nodata(heights_, options_.drainage, cell); });
    for (const Cell cell : cells) {
      next[cell] = steepest(cell).value_or(cell);
      if (outlets[cell]) basin_[cell] = kOffMap;
      if (outlets[cell] || next[cell] != cell) steps[cell] = 0;
    }
    for (int step = 1, found = 1; std::exchange(found, 0) > 0; ++step) {
      for (const Cell cell : cells) {
        for (const Cell beside : around(cell)) {
          if (steps[cell] == kFar && heights_[beside] == heights_[cell] &&
              steps[beside] == step - 1) {
            std::tie(steps[cell], next[cell], found) = std::tuple(step, beside, 1);
          }
        }
      }
    }
    for (const Cell cell : cells) {
      if (steps[cell] != kFar || basin_[cell] != kNodata) continue;
      std::vector pit{cell};
      for (std::size_t i = 0; i < pit.size(); ++i) {
        if (steps[pit[i]] != kFar ||
            std::exchange(basin_[pit[i]], static_cast<int>(hollows_.size())) != kNodata)
          continue;
        for (const Cell beside : around(pit[i])) pit.push_back(beside);
      }
      hollows_.emplace_back();
    }
    for (const Cell cell : cells) {
      Cell end = cell;
      while (basin_[end] == kNodata) end = next[end];
      if ((basin_[cell] = basin_[end]) >= 0) hollows_[basin_[cell]].cells.push_back(cell);
    }
  }

  [[nodiscard]] int top_of(int hollow) const {
    while (hollow >= 0 && hollows_[hollow].parent >= 0) hollow = hollows_[hollow].parent;
    return hollow < 0 || hollows_[hollow].drains ? kOffMap : hollow;
  }

  void merge_hollows() {
    std::vector<std::tuple<double, double, std::size_t, std::size_t>> saddles;
    for (const Cell a : all_cells(heights_)) {
      for (const Cell b : around(a)) {
        const std::size_t first = heights_.view().index_of(a);
        const std::size_t second = heights_.view().index_of(b);
        if (first > second || basin_[a] == kNodata || basin_[a] == basin_[b]) continue;
        saddles.emplace_back(std::max(heights_[a], heights_[b]), std::min(heights_[a], heights_[b]),
                             first, second);
      }
    }
    std::ranges::sort(saddles);
    const auto tops = [&](const auto& saddle) {
      return std::pair(top_of(basin_[std::get<2>(saddle)]), top_of(basin_[std::get<3>(saddle)]));
    };
    while (
        std::erase_if(
            saddles, [&](const auto& saddle) { return tops(saddle).first == tops(saddle).second; }),
        !saddles.empty()) {
      const auto draining = std::ranges::find_if(saddles, [&](const auto& saddle) {
        return std::get<0>(saddle) == std::get<0>(saddles[0]) &&
               std::min(tops(saddle).first, tops(saddle).second) == kOffMap;
      });
      const auto saddle = draining != saddles.end() ? *draining : saddles[0];
      const auto [a, b] = tops(saddle);
      Hollow merged;
      for (const auto& [own, other, far] :
           {std::tuple(a, b, std::get<3>(saddle)), std::tuple(b, a, std::get<2>(saddle))}) {
        if (own == kOffMap) continue;
        Hollow& hollow = hollows_[own];
        hollow.spill = std::get<0>(saddle);
        hollow.room = std::max(0.0, volume(hollow, hollow.spill) - hollow.below);
        hollow.spills_into = basin_[far];
        hollow.sibling = other;
        hollow.drains = other == kOffMap;
        hollow.parent = hollow.drains ? kOffMap : static_cast<int>(hollows_.size());
        merged.cells.insert(merged.cells.end(), hollow.cells.begin(), hollow.cells.end());
        merged.below += hollow.below + hollow.room;
      }
      if (a != kOffMap && b != kOffMap) hollows_.push_back(merged);
    }
  }

  [[nodiscard]] double volume(const Hollow& hollow, double level) const {
    double sum = 0;
    for (const Cell cell : hollow.cells)
      sum += std::max(0.0, level - heights_[cell]) * options_.sizes.area(cell.row);
    return sum;
  }

  void pour(int into, double volume, std::vector<double>& water) const {
    while (into >= 0 && water[into] + volume >= hollows_[into].room) {
      const Hollow& hollow = hollows_[into];
      volume -= hollow.room - std::exchange(water[into], hollow.room);
      into = hollow.sibling >= 0 && is_full(hollow.sibling, water) ? hollow.parent
                                                                   : hollow.spills_into;
    }
    if (into >= 0) water[into] += volume;
  }

  [[nodiscard]] bool is_full(int hollow, const std::vector<double>& water) const {
    bool full = water[hollow] == hollows_[hollow].room;
    for (int child = 0; full && child < hollow; ++child)
      full = hollows_[child].parent != hollow || is_full(child, water);
    return full;
  }

  const Grid<double>& heights_;
  const FloodOptions& options_;
  Grid<int> basin_;
  std::vector<Hollow> hollows_;
};

}  // namespace mulbul::twin
