// Where a run may call ground safer than it is.
#include <algorithm>
#include <cmath>

#include "src/grid/regions.hpp"
#include "src/inundation/state.hpp"
#include "src/places/describe.hpp"

namespace mulbul {
namespace {

using Kind = Finding::Kind;

void add_cells(Findings& findings, Kind kind, const char* input, const BitGrid& cells) {
  Finding finding{kind, input, count_cells(cells)};
  for_each_cell(cells, [&](Cell cell) {
    if (finding.cells.empty()) finding.cells = {cell};
  });
  if (finding.count > 0) findings.push_back(std::move(finding));
}

/// Where a source's water may leave the map before it has had time to do any harm.
struct Source {
  float bed = INFINITY, level = -INFINITY;  // between which an edge is upstream of it, or under it
  Cell first{SIZE_MAX, SIZE_MAX}, last{};   // of the box around an inflow

  void add(Cell cell, float ground, float depth) {
    bed = std::min(bed, ground);
    level = std::max(level, ground + depth);
    first = {std::min(first.row, cell.row), std::min(first.column, cell.column)};
    last = {std::max(last.row, cell.row), std::max(last.column, cell.column)};
  }
  [[nodiscard]] bool covers(float ground) const { return ground >= bed && ground < level; }
  [[nodiscard]] bool is_within(std::size_t reach, Cell cell) const {
    return cell.row + reach >= first.row && cell.row <= last.row + reach &&
           cell.column + reach >= first.column && cell.column <= last.column + reach;
  }
};

std::vector<Source> sources_of(const detail::Domain& domain, const detail::Water& water,
                               float sea_level) {
  std::vector<Source> sources(domain.inflow_areas.size());
  for (std::size_t line = 1; line <= domain.layout.rows; ++line) {
    for (const detail::Feed feed : domain.lines[line].inflows) {
      const Cell cell{line - 1, feed.column};
      sources[feed.source].add(cell, domain.ground[cell], water.peak_depth[cell]);
    }
  }
  if (detail::any(domain.sea)) sources.push_back({-INFINITY, sea_level});
  return sources;
}

/// Whether a point or so is to feed a wide sea.
bool is_narrow(const detail::Domain& domain) {
  constexpr std::size_t kFewFaces = 8;
  constexpr std::size_t kWide = 100;
  std::size_t faces = 0;
  for (const detail::LineParts& line : domain.lines) faces += line.shores.size();
  return faces <= kFewFaces && faces < std::min(domain.layout.rows, domain.layout.columns) &&
         count_cells(domain.sunk) > count_cells(domain.sea) + kWide;
}

/// Whether some water stands well above a dry cell beside it.
bool has_cliff(const detail::Domain& domain, const detail::Plane& depth) {
  constexpr float kCliff = 0.5;
  const auto falls = [&](Cell from, Cell to) {
    const float over = depth[from] - std::max(domain.ground[to] - domain.ground[from], 0.0F);
    return depth[to] == 0 && over > kCliff;
  };
  for (std::size_t row = 0; row < domain.layout.rows; ++row) {
    for (Cell cell{row, 0}; cell.column < domain.layout.columns; ++cell.column) {
      for (const Cell next : {Cell{row + 1, cell.column}, Cell{row, cell.column + 1}}) {
        if (falls(cell, next) || falls(next, cell)) return true;
      }
    }
  }
  return false;
}

bool is_all_wet(const detail::Domain& domain, const detail::Plane& depth) {
  for (std::size_t row = 0; row < domain.layout.rows; ++row) {
    for (Cell cell{row, 0}; cell.column < domain.layout.columns; ++cell.column) {
      if (domain.is_land(cell) && depth[cell] == 0) return false;
    }
  }
  return true;
}

}  // namespace

Findings Inundation::State::check_start(const InundationOptions& options) const {
  const double until = options.until;
  Findings found = options.storm ? options.storm->check() : Findings();
  bool has_sea = false;
  std::size_t too_high = 0;
  for_each_cell(domain.sea, [&, level = forcing.highest_sea(until)](Cell cell) {
    has_sea = has_sea || domain.ground[cell] < level;
    too_high += is_shown(cell) && domain.ground[cell] >= level ? 1 : 0;
  });
  if (!has_sea && start == 0 && forcing.fallen(until) == 0 && forcing.inflow(until) == 0)
    throw Refusal({Kind::no_water, "water"});
  if (!has_sea && !options.sea.empty())
    found.push_back(
        {Kind::sea_too_low, "sea", 0, {}, {}, forcing.highest_sea(until) + domain.datum});
  if (has_sea && too_high > 0) found.push_back({Kind::sea_on_high_ground, "sea", too_high});
  if (is_narrow(domain)) found.push_back({Kind::narrow_sea, "sea", count_cells(domain.sea)});
  if (start > 0 && has_cliff(domain, solver.water().depth))
    found.push_back({Kind::sudden_release, "water"});
  if (start > 0 && is_all_wet(domain, solver.water().depth))
    found.push_back({Kind::all_under_water, "water"});
  detail::add_if_any(found, Kind::ends_early, "until", forcing.still_to_come(until));
  return found;
}

std::vector<float> Inundation::State::peak_sums() const {
  std::vector<float> sums;
  sums.reserve(domain.layout.rows * domain.layout.blocks());
  for (std::size_t line = 1; line <= domain.layout.rows; ++line) {
    const float* block = solver.water().peak_depth.line(line);
    for (std::size_t i = 0; i < domain.layout.blocks(); ++i, block += detail::kBlock)
      sums.push_back(static_cast<float>(std::accumulate(block, block + detail::kBlock, 0.0)));
  }
  return sums;
}

void Inundation::State::check_edges(Findings& found) const {
  constexpr double kSlight = 0.01;
  constexpr float kPond = 0.5;
  const detail::Water& water = solver.water();
  const std::vector sources = sources_of(domain, water, forcing.highest_sea(records.back()));
  const std::size_t reach = std::max(domain.layout.rows, domain.layout.columns) / 5;
  const std::vector<double> passed = solver.tally().by_edge;
  Finding leak{.kind = Kind::water_at_edge, .input = "open_edges"};
  double worst = 0;
  BitGrid held(domain.layout.rows, domain.layout.columns);
  for (std::size_t line = 0, i = 0; line < domain.lines.size(); ++line) {
    for (const detail::Crossing& edge : domain.lines[line].edges) {
      const Cell land = edge.land(line);
      const double volume = passed[i++];
      if (edge.rise >= 0 && water.arrival[land] > 0 && water.depth[land] > kPond) held.set(land);
      const auto drains = [&](const Source& source) {
        return source.covers(domain.ground[land]) || source.is_within(reach, land);
      };
      if (volume == 0 || (water.arrival[land] > 0 && std::ranges::none_of(sources, drains)))
        continue;
      leak.size += volume;
      if (volume > worst) leak.cells = {land};
      worst = std::max(worst, volume);
    }
  }
  if (leak.size > kSlight * (start + balances.back().inflow + balances.back().rain))
    found.push_back(leak);
  add_cells(found, Kind::edge_holds_water, "open_edges", held);
}

Findings Inundation::State::check_end(const Inundation& run) const {
  constexpr double kSteady = 1.01;
  constexpr float kRise = 0.05F;  // of a block's peaks together, as a wave or a rising lake adds
  const detail::Water& water = solver.water();
  const auto [rows, columns] = domain.layout;
  const BitGrid by_voids = detail::dilate(domain.voids(), Neighbours::four);
  BitGrid stopped(rows, columns);
  BitGrid racing(rows, columns);
  std::size_t newly = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    for (Cell cell{row, 0}; cell.column < columns; ++cell.column) {
      if (water.peak_depth[cell] == 0) continue;
      const float arrival = water.arrival[cell];
      if (arrival < INFINITY && by_voids[cell] && domain.is_land(cell)) stopped.set(cell);
      if (arrival == INFINITY && is_shown(cell) && run.hazard_at(cell) > 1) racing.set(cell);
      newly += arrival > kLate * records.back() && arrival < INFINITY ? 1 : 0;
    }
  }
  Findings found = solver.check_steps();
  check_edges(found);
  add_cells(found, Kind::water_at_nodata, "dem", stopped);
  add_cells(found, Kind::unsafe_but_shallow, "deeper_than", racing);
  const auto is_level = [](float now, float before) { return now - before <= kRise; };
  if (newly > 0 || balances.back().stored > kSteady * late.stored ||
      !std::ranges::equal(peak_sums(), late.peak_sums, is_level))
    found.push_back({Kind::still_rising, "until", newly});
  return found;
}

}  // namespace mulbul
