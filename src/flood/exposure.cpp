// The worst of the water against each building.
#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>

#include "mulbul/flood_study.hpp"
#include "src/flood/columns.hpp"
#include "src/flood/flow.hpp"
#include "src/flood/onsets.hpp"
#include "src/grid/numbers.hpp"
#include "src/places/describe.hpp"
#include "src/places/surroundings.hpp"

namespace mulbul {
namespace {

using detail::Index;

}  // namespace

/// The cells beside some buildings, one list after another.
struct FloodStudy::Beside {
  std::vector<Cell> cells;
  std::vector<std::size_t> starts{0};
  std::vector<std::size_t> list_of;  // each building

  /// Sets each building's greatest of the cells' `values`, if that is more than it has.
  template <class T>
  void greatest(std::span<const T> values, std::span<T> each) const {
    std::vector<T> most(starts.size() - 1, NAN);
    for (std::size_t list = 0; list < most.size(); ++list) {
      for (std::size_t at = starts[list]; at < starts[list + 1]; ++at)
        most[list] = std::fmax(most[list], values[at]);
    }
    for (std::size_t i = 0; i < each.size(); ++i) each[i] = std::fmax(each[i], most[list_of[i]]);
  }
};

struct FloodStudy::Reach {
  double onset;
  std::int32_t pond = 0;
};

FloodStudy::Beside FloodStudy::beside(std::span<const std::size_t> which, bool only_counted) const {
  Beside all;
  std::map<std::size_t, std::size_t> taken;
  for (const std::size_t building : which) {
    if (building >= footprints_.size()) throw std::out_of_range("there is no such building");
    const auto [list, is_new] = taken.try_emplace(surroundings_->list_of(building), taken.size());
    all.list_of.push_back(list->second);
    if (!is_new) continue;
    std::ranges::copy_if(surroundings_->of(building), std::back_inserter(all.cells),
                         [&](Cell cell) { return !only_counted || counts_for_buildings(cell); });
    all.starts.push_back(all.cells.size());
  }
  return all;
}

bool FloodStudy::counts_for_buildings(Cell cell) const {
  const std::int32_t id = pond_at(cell);
  return id > 0 ? !is_puddle_[id] : core().is_submerged(cell);
}

void FloodStudy::check_buildings(const BitGrid& outlets) {
  check_on_map(footprints_, "buildings", findings_);
  // The floors that are at least so far up, or down.
  const auto check_floors = [&](Finding::Kind kind, double limit) {
    std::vector<std::string> odd;
    double furthest = 0;
    for (std::size_t i = 0; i < floors_.size(); ++i) {
      if (floors_[i] / limit < 1) continue;
      odd.push_back(detail::describe(footprints_[i], "buildings"));
      furthest = std::max(furthest, std::abs(floors_[i]));
    }
    if (!odd.empty()) findings_.push_back(detail::about(kind, "floor", std::move(odd), furthest));
  };
  check_floors(Finding::Kind::high_floors, 2);
  check_floors(Finding::Kind::low_floors, -9);
  std::size_t covered = 0;
  for_each_cell(outlets, [&](Cell cell) { covered += roofs_[cell] ? 1 : 0; });
  if (covered > 0) findings_.push_back({Finding::Kind::outlet_under_building, "outlets", covered});
}

/// A building with no ground beside it also has the sea on its own cells to go by.
void FloodStudy::check_surroundings(const Terrain& terrain) {
  const detail::FloodModel& model = core();
  surroundings_ = std::make_shared<const detail::Surroundings>(footprints_, roofs_, model.nodata,
                                                               neighbours_, findings_);
  for (std::size_t i = 0; i < footprints_.size(); ++i) {
    Alone& own = alone_.emplace_back();
    if (surroundings_->of(i).empty()) own.depth = NAN;
    if (!surroundings_->is_enclosed(i) || model.sunk_roofs.empty()) continue;
    footprints_[i].for_each_cell([&](Cell cell) {
      if (!model.sunk_roofs[cell]) return;
      const double depth = model.sea_level * terrain.unit + offset_ - terrain.height_at(cell);
      own.depth = std::fmax(own.depth, static_cast<float>(depth));
      own.is_in_sea = own.is_in_sea || std::isnan(depth);
    });
  }
}

double FloodStudy::depth_to_reach(std::size_t building, double deeper_than) const {
  return std::max(deeper_than + floors_[building], 0.0);
}

Findings FloodStudy::check_ranking(double deeper_than) const {
  constexpr std::size_t kLeaders = 10;
  constexpr double kSmall = 1;
  std::vector<Reach> reached = reaches(deeper_than);
  Findings findings = check_unlisted(reached, deeper_than);
  std::erase_if(reached, [](Reach reach) { return !(reach.onset < INFINITY); });
  if (reached.size() <= kLeaders) return findings;
  std::ranges::stable_sort(reached, {}, &Reach::onset);
  const auto small = static_cast<std::size_t>(
      std::ranges::count_if(std::span(reached).first(kLeaders), [&](Reach reach) {
        return reach.pond > 0 && core().ponds().pond(reach.pond).capacity < kSmall;
      }));
  if (small > 0)
    findings.push_back({Finding::Kind::small_ponds, "buildings", small, {}, {}, kSmall});
  return findings;
}

Findings FloodStudy::check_unlisted(std::span<const Reach> reached, double deeper_than) const {
  Finding finding{Finding::Kind::unlisted_ponds, "buildings"};
  if (listed_.size() == model_.pond_count()) return {};
  const detail::FloodModel& model = core();
  const auto deepest_in = [&](std::span<const Cell> cells) {
    double deepest = 0;
    for (const Cell at : cells) {
      const Index cell = model.number_of(at);
      const std::int32_t id = model.pond_at(cell);
      if (id == 0 || is_puddle_[id] || stand_ins_[id] == id) continue;
      const double brim = model.hollows.brim(model.basins.of_cell[cell]);
      deepest = std::max(deepest, (brim - model.bed.height(cell)) * model.bed.unit());
    }
    return deepest;
  };
  std::map<std::size_t, double> by_list;
  for (std::size_t i = 0; i < reached.size(); ++i) {
    if (reached[i].onset != INFINITY) continue;
    const auto [known, is_new] = by_list.try_emplace(surroundings_->list_of(i));
    if (is_new) known->second = deepest_in(surroundings_->of(i));
    const double deepest = known->second;
    if (deepest <= depth_to_reach(i, deeper_than)) continue;
    finding.places.push_back(detail::describe(footprints_[i], "buildings"));
    finding.size = std::max(finding.size, deepest);
  }
  finding.count = finding.places.size();
  return finding.count > 0 ? Findings{finding} : Findings();
}

std::vector<FloodStudy::Reach> FloodStudy::reaches(double deeper_than) const {
  detail::check_length(deeper_than, "depth");
  std::vector<Reach> reaches;
  std::vector<Index> cells;
  std::vector<std::size_t> owners;
  // Of the buildings with one list and one floor, the first stands for all.
  std::map<std::pair<std::size_t, double>, std::size_t> firsts;
  std::vector<std::size_t> first_of;
  for (std::size_t i = 0; i < footprints_.size(); ++i) {
    const std::pair key(surroundings_->list_of(i), floors_[i]);
    first_of.push_back(key.first == i ? i : firsts.try_emplace(key, i).first->second);
    for (const Cell cell : first_of[i] == i ? surroundings_->of(i) : std::span<const Cell>()) {
      if (counts_for_buildings(cell)) cells.push_back(core().number_of(cell));
    }
    owners.resize(cells.size(), i);
    const auto [depth, is_in_sea] = alone_[i];
    const bool is_sunk = is_in_sea || depth > depth_to_reach(i, deeper_than);
    reaches.push_back({is_sunk ? -INFINITY : std::isnan(depth) ? NAN : INFINITY});
  }
  if (cells.empty()) return reaches;
  std::vector<double> onsets(cells.size(), INFINITY);
  const detail::Gauges gauges{[&](const std::function<void(Index)>& visit) {
                                for (Index i = 0; i < cells.size(); ++i) visit(i);
                              },
                              [&](Index i) { return cells[i]; },
                              [&](Index i) { return depth_to_reach(owners[i], deeper_than); }};
  detail::find_onsets(core(), gauges, [&](Index i, double rain) { onsets[i] = rain; });
  std::vector<Reach> by_water(reaches.size(), {INFINITY});
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (onsets[i] < by_water[owners[i]].onset)
      by_water[owners[i]] = {onsets[i], core().pond_at(cells[i])};
  }
  for (std::size_t i = 0; i < reaches.size(); ++i) {
    if (by_water[first_of[i]].onset < reaches[i].onset) reaches[i] = by_water[first_of[i]];
  }
  return reaches;
}

std::vector<double> FloodStudy::building_onsets(double deeper_than) const {
  std::vector<double> onsets;
  for (const Reach& reach : reaches(deeper_than)) onsets.push_back(reach.onset);
  return onsets;
}

Grid<float> FloodStudy::building_depths(std::span<const double> rains,
                                        std::span<const std::size_t> which) const {
  const Beside wet = beside(which, true);
  Grid<float> deepest(rains.size(), which.size());
  for (std::size_t rain = 0; rain < rains.size() && !which.empty(); ++rain) {
    for (std::size_t i = 0; i < which.size(); ++i) deepest[{rain, i}] = alone_[which[i]].depth;
    if (!wet.cells.empty())
      wet.greatest<float>(model_.depth(rains[rain], wet.cells), deepest.row(rain));
  }
  return deepest;
}

Grid<double> FloodStudy::building_flows(std::span<const double> rains,
                                        std::span<const std::size_t> which) const {
  const Beside all = beside(which, false);
  std::vector<Index> cells(all.cells.size());
  std::ranges::transform(all.cells, cells.begin(), [&](Cell at) { return core().number_of(at); });
  Grid<double> most(rains.size(), which.size());
  if (most.size() == 0) return most;
  const detail::Probes probes(core(), cells);
  for (std::size_t rain = 0; rain < rains.size(); ++rain) {
    for (std::size_t i = 0; i < which.size(); ++i)
      most[{rain, i}] = std::isnan(alone_[which[i]].depth) ? NAN : 0;
    all.greatest<double>(probes.flows(rains[rain], detail::find_spills(core(), rains[rain])),
                         most.row(rain));
  }
  return most;
}

Table FloodStudy::buildings(double deeper_than) const {
  const std::vector<std::size_t> all = detail::numbers_below(footprints_.size());
  const Grid<double> flows = building_flows(rains_, all);
  const Grid<float> depths = building_depths(rains_, all);
  const std::vector<Reach> reached = reaches(deeper_than);
  std::vector<double> onsets;
  std::vector<double> ponds;
  std::vector<double> rising;
  for (const auto [onset, pond] : reached) {
    onsets.push_back(std::max(onset, 0.0));
    ponds.push_back(pond > 0 ? static_cast<double>(pond) : NAN);
    if (onset < INFINITY) rising.push_back(onset);
  }
  std::ranges::sort(rising);
  std::vector<Cell> points;
  std::vector<double> ranks;
  for (const std::size_t i : all) {
    points.push_back(footprints_[i].runs.empty() ? kNoCell : footprints_[i].cell());
    const auto sooner = std::ranges::lower_bound(rising, reached[i].onset) - rising.begin();
    ranks.push_back(std::isfinite(onsets[i]) ? static_cast<double>(sooner + 1) : NAN);
  }

  Table table;
  table.columns.emplace_back("point", "", std::move(points));
  detail::add_for_rains(table, "depth", "m", rains_, depths);
  table.columns.emplace_back("onset", "mm", std::move(onsets));
  table.columns.emplace_back("rank", "", std::move(ranks));
  table.columns.emplace_back("pond", "", std::move(ponds));
  detail::add_for_rains(table, "flow", "m3", rains_, flows);
  return table;
}

}  // namespace mulbul
