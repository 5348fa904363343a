// Onsets as a hazard.
#include <algorithm>
#include <cmath>
#include <map>

#include "mulbul/flood_study.hpp"
#include "src/flood/model.hpp"
#include "src/grid/regions.hpp"
#include "src/places/beside.hpp"
#include "src/places/surroundings.hpp"

namespace mulbul {
namespace {

/// A place that the model has no water in, and the onset that it is to have.
struct Lent {
  const Place* place;
  double onset;
};

SparseGrid<double> with_lent(SparseGrid<double> onsets, std::span<const Lent> loans) {
  if (loans.empty()) return onsets;
  BitGrid cells = onsets.cells();
  for (const Lent& lent : loans) {
    for (const Run run : lent.place->runs) detail::add(cells, run);
  }
  SparseGrid<double> all(std::move(cells), INFINITY);
  for_each_cell(onsets.cells(), [&](Cell cell) { all.at(cell) = onsets[cell]; });
  for (const Lent& lent : loans)
    lent.place->for_each_cell([&](Cell cell) { all.at(cell) = std::min(all[cell], lent.onset); });
  return all;
}

}  // namespace

SparseGrid<double> FloodStudy::arrival(double deeper_than, const Storm& storm,
                                       std::optional<SparseGrid<double>> onsets) const {
  SparseGrid<double> own = onsets ? *std::move(onsets) : model_.onsets(deeper_than);
  if (own.rows() != roofs_.rows() || own.columns() != roofs_.columns())
    throw InputError("the onsets must be of the terrain's size");
  const detail::FloodModel& model = core();
  const auto earliest = [&](std::span<const Cell> cells) {
    double first = INFINITY;
    for (const Cell cell : cells) {
      if (!(own[cell] < first)) continue;
      const bool is_stair_step = !is_puddle_.empty() && !model.is_submerged(cell) &&
                                 is_puddle_[model.pond_at(model.number_of(cell))];
      if (!is_stair_step) first = own[cell];
    }
    return first;
  };

  std::vector<Lent> loans;
  std::map<std::size_t, double> by_list;
  for (std::size_t i = 0; i < footprints_.size(); ++i) {
    const auto [known, is_new] = by_list.try_emplace(surroundings_->list_of(i));
    if (is_new) known->second = earliest(surroundings_->of(i));
    const double first = alone_[i].is_in_sea || alone_[i].depth > deeper_than ? 0 : known->second;
    if (first < INFINITY) loans.push_back({&footprints_[i], first});
  }
  BitGrid enclosed = model.nodata;
  detail::remove_regions(enclosed, detail::edge_cells(own.rows(), own.columns()), neighbours_);
  const Places holes = patches_of(enclosed);
  for (const Place& hole : holes) {
    const double first = earliest(detail::cells_beside(hole, enclosed, neighbours_));
    if (first < INFINITY) loans.push_back({&hole, first});
  }
  return arrival_of(with_lent(std::move(own), loans), storm);
}

Findings FloodStudy::check_arrival(double deeper_than, const Storm& storm) const {
  Findings findings = storm.check();
  if (storm.total() || rains_.empty()) return findings;
  const double heaviest = std::ranges::max(rains_);
  const auto later = static_cast<std::size_t>(std::ranges::count_if(
      model_.onsets(deeper_than).values(),
      [&](double first) { return first > heaviest && std::isfinite(first); }));
  if (later > 0)
    findings.push_back({Finding::Kind::endless_rain, "arrival", later, {rain_name(heaviest)}});
  return findings;
}

SparseGrid<double> arrival_of(SparseGrid<double> onsets, const Storm& storm) {
  for (double& value : onsets.values()) value = storm.time_of(value);
  return onsets;
}

}  // namespace mulbul
