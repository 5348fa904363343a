#include "src/evacuation/exits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "src/crowd/tally.hpp"
#include "src/grid/regions.hpp"

namespace mulbul::detail {

using Kind = Finding::Kind;

PlacedExits::PlacedExits(Exits exits, const Site& site, GridView<const double> hazard,
                         Findings& findings)
    : rows_(site.ground().rows()), columns_(site.ground().columns()), has_edge_(exits.edge) {
  if (exits.refuge && !exits.unreached)
    throw InputError("a least area of refuge is for exits on unreached ground");
  if (exits.edge && site.is_roads()) findings.push_back({Kind::edge_of_roads, "exits"});

  const std::size_t known = findings.size();
  Placed placed = site.place(std::move(exits.places), "exits", findings, Site::Role::exit);
  const bool any_closed =
      std::ranges::count(std::span(findings).subspan(known), Kind::closed, &Finding::kind) > 0;
  std::vector<double> arrivals;
  for (std::size_t i = 0; i < placed.places.size(); ++i) {
    const Place& place = placed.places[i];
    if (place.runs.empty()) continue;
    for (const Run run : place.runs) runs_.emplace_back(run, names_.size());
    names_.push_back(label_of(placed.places, i));
    points_.push_back(place.cell());
    placed_.push_back(i);
    if (hazard.size() == 0) continue;
    double& last = arrivals.emplace_back(0);
    place.for_each_cell([&](Cell cell) {
      last = std::isnan(hazard[cell]) ? INFINITY : std::max(last, hazard[cell]);
    });
  }
  note_exits_reached(names_, arrivals, findings);
  unplaced_ = std::move(placed.unplaced);
  if (exits.unreached) add_refuges(exits, site.ground(), hazard, findings);
  if (exits.edge) add_edge(site.ground());
  // To close the only exit is a fair question, whose answer is that everyone is cut off.
  if (names_.empty() && !any_closed && !exits.edge)
    throw Refusal(exits.unreached ? findings.back() : Finding{Kind::no_place, "exits"});
}

void PlacedExits::add_refuges(const Exits& exits, const Ground& ground,
                              GridView<const double> hazard, Findings& findings) {
  if (hazard.size() == 0) throw Refusal({Kind::refuge_without_hazard, "exits"});
  constexpr double kHectare = 1e4;
  const double least = exits.refuge.value_or(0);
  const std::size_t before = names_.size();
  std::vector<double> areas;
  refuges_ = for_each_region(mulbul::refuges(ground, hazard, least), ground.connectivity(),
                             [&](std::size_t patch, Run run) {
                               runs_.emplace_back(run, before + patch);
                               if (patch == areas.size()) points_.push_back({run.row, run.begin});
                               areas.resize(patch + 1);
                               areas[patch] += static_cast<double>(run.end - run.begin) *
                                               ground.sizes.area(run.row);
                             });
  for (std::size_t patch = 0; patch < refuges_; ++patch) {
    names_.push_back(fmt::format("refuge {}", patch + 1));
    if (areas[patch] < kHectare) small_refuges_.push_back(before + patch);
  }
  if (refuges_ == 0) findings.push_back({.kind = Kind::no_refuge, .input = "exits", .size = least});
}

void PlacedExits::add_edge(const Ground& ground) {
  BitGrid open(rows_, columns_);
  for_each_cell(edge_cells(rows_, columns_), [&](Cell cell) {
    if (ground.is_open(cell)) open.set(cell);
  });
  for (const Place& stretch : patches_of(std::move(open))) {
    for (const Run run : stretch.runs) runs_.emplace_back(run, names_.size());
    const Run middle = stretch.runs[stretch.runs.size() / 2];
    points_.push_back({middle.row, (middle.begin + middle.end - 1) / 2});
    names_.emplace_back("edge");
  }
}

BitGrid PlacedExits::cells(const OpenExits& open) const {
  BitGrid cells(rows_, columns_);
  for (const auto& [run, exit] : runs_) {
    if (exit < placed_.size() + refuges_ && (open.empty() || open[exit])) add(cells, run);
  }
  return cells;
}

std::vector<std::size_t> PlacedExits::identify(std::span<const std::size_t> ends,
                                               const OpenExits& open) const {
  std::map<std::size_t, std::size_t> exits;  // by cell; the first that claims it
  for (const std::size_t end : ends) exits[end] = kNowhere;
  for (const auto& [run, exit] : runs_) {
    if (!open.empty() && !open[exit]) continue;
    const auto last = exits.lower_bound(run.row * columns_ + run.end);
    for (auto at = exits.lower_bound(run.row * columns_ + run.begin); at != last; ++at)
      at->second = std::min(at->second, exit);
  }
  std::vector<std::size_t> found(ends.size());
  std::ranges::transform(ends, found.begin(), [&](std::size_t end) { return exits.at(end); });
  return found;
}

Table PlacedExits::table(bool by_stretch) const {
  const std::size_t inland = placed_.size() + refuges_;
  std::vector<std::string> names = names_;
  std::vector<Cell> points = points_;
  if (by_stretch) {
    for (std::size_t exit = inland; names.size() > inland + 1 && exit < names.size(); ++exit)
      names[exit] = fmt::format("edge {}", exit - inland + 1);
  } else {
    names.resize(inland + (has_edge_ ? 1 : 0), "edge");
    points.resize(placed_.size());
    points.resize(names.size(), kNoCell);
  }
  Table table;
  table.columns.emplace_back("name", "", std::move(names));
  table.columns.emplace_back("point", "", std::move(points));
  return table;
}

std::vector<std::size_t> PlacedExits::rows(bool by_stretch) const {
  std::vector<std::size_t> rows(names_.size());
  for (std::size_t exit = 0; exit < rows.size(); ++exit)
    rows[exit] = by_stretch ? exit : std::min(exit, placed_.size() + refuges_);
  return rows;
}

}  // namespace mulbul::detail
