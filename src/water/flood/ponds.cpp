#include "src/water/flood/ponds.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mulbul::detail {
namespace {

/// For each hollow, its pond's place among the roots.
std::vector<Index> roots_of(const Hollows& hollows) {
  std::vector<Index> roots(hollows.all.size());
  for (Index root = 0; root < hollows.roots.size(); ++root)
    roots[hollows.roots[root].hollow] = root;
  for (std::size_t hollow = roots.size(); hollow-- > 0;) {
    if (hollows.all[hollow].parent != kNone) roots[hollow] = roots[hollows.all[hollow].parent];
  }
  return roots;
}

}  // namespace

std::vector<double> spill_levels(const Basins& basins, const Hollows& hollows) {
  const std::vector<Index> roots = roots_of(hollows);
  std::vector<double> levels(basins.nodata() + 1, -INFINITY);
  for (Index pit = 0; pit < basins.pits; ++pit)
    levels[pit] = hollows.all[hollows.roots[roots[pit]].hollow].spill;
  return levels;
}

template <class T>
Ponds::Ponds(const Grid<T>& heights, const Basins& basins, const Hollows& hollows,
             const Storage& storage, const Replay& replay, double height_unit)
    : table_(hollows.roots.size()),
      ids_(basins.nodata() + 1),
      places_(table_.size()),
      runoff_area_(table_.size()) {
  const std::vector<Index> roots = roots_of(hollows);
  std::vector<std::uint64_t> firsts(table_.size(),
                                    UINT64_MAX);  // a root's first cell, and then the root
  for (Index hollow = 0; hollow < roots.size(); ++hollow) {
    firsts[roots[hollow]] = std::min(
        firsts[roots[hollow]], std::uint64_t{storage.first_cell(hollow)} << 32U | roots[hollow]);
  }
  std::ranges::sort(firsts);
  for (Index place = 0; place < firsts.size(); ++place)
    places_[static_cast<Index>(firsts[place])] = place;

  ids_.back() = -1;
  for (Index hollow = 0; hollow < roots.size(); ++hollow) {
    const Index place = places_[roots[hollow]];
    table_[place].capacity += storage.capacity(hollow) * height_unit;
    if (hollow >= basins.pits) continue;
    ids_[hollow] = static_cast<std::int32_t>(place + 1);
    const double spill = hollows.all[hollows.roots[roots[hollow]].hollow].spill;
    table_[place].deepest =
        std::max(table_[place].deepest, (spill - storage.empty(hollow).level) * height_unit);
    table_[place].catchment += basins.area[hollow];
    runoff_area_[place] += basins.runoff_area[hollow];
  }
  for (Index root = 0; root < table_.size(); ++root) {
    const auto [hollow, near, far] = hollows.roots[root];
    Pond& pond = table_[places_[root]];
    pond.area = storage.full_area(hollow);
    pond.spill_level = hollows.all[hollow].spill;
    pond.spill_point = heights.view().cell_at(heights[near] > heights[far] ? near : far);
    pond.spills_into = static_cast<std::uint32_t>(ids_[hollows.all[hollow].spills_into]);
    pond.full_at = replay.full_at(hollow) * height_unit;
  }
}

WaterBalance Ponds::balance(double rain, const Basins& basins, const Hollows& hollows) const {
  WaterBalance balance;
  balance.ponds.resize(table_.size());
  for (Index basin = 0; basin < basins.nodata(); ++basin) {
    balance.rain += rain * basins.area[basin];
    balance.loss += rain * (basins.area[basin] - basins.runoff_area[basin]);
    if (basin >= basins.pits) balance.outflows.push_back(rain * basins.runoff_area[basin]);
  }
  for (std::size_t root = table_.size(); root-- > 0;) {  // from upstream
    const Index place = places_[root];
    WaterBalance::InPond& water = balance.ponds[place];
    const double inflow = rain * runoff_area_[place] + water.spilled_in;
    water.volume = std::min(inflow, table_[place].capacity);
    balance.stored += water.volume;
    const Index below = hollows.all[hollows.roots[root].hollow].spills_into;
    (below < basins.pits ? balance.ponds[ids_[below] - 1].spilled_in
                         : balance.outflows[below - basins.pits]) += inflow - water.volume;
  }
  balance.outflow = std::accumulate(balance.outflows.begin(), balance.outflows.end(), 0.0);
  return balance;
}

template Ponds::Ponds(const Grid<float>&, const Basins&, const Hollows&, const Storage&,
                      const Replay&, double);
template Ponds::Ponds(const Grid<double>&, const Basins&, const Hollows&, const Storage&,
                      const Replay&, double);

}  // namespace mulbul::detail
