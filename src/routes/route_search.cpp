#include "src/routes/route_search.hpp"

#include <bit>

#include "mulbul/error.hpp"
#include "src/travel/descent.hpp"

namespace mulbul::detail {
namespace {

constexpr std::size_t kSpareBytesACell = 6;

/// Drops the last bits, in which sums of the same steps in another order differ.
double rounded(double seconds) {
  constexpr std::uint64_t kDropped = std::uint64_t{1} << 18U;  // 6e-11 of the time
  return std::bit_cast<double>((std::bit_cast<std::uint64_t>(seconds) + kDropped / 2) / kDropped *
                               kDropped);
}

/// One tile's arrivals, for `Descent`.
struct TileField {
  const TiledScene& tiled;
  const Arriving& rule;
  sweep::Extent extent;
  const Sheet& seeds;
  const Sheet& arrivals;

  [[nodiscard]] double value(Cell cell) const {
    const bool inside = cell.row - extent.origin.row < kWindowSide &&
                        cell.column - extent.origin.column < kWindowSide;
    return inside ? arrivals[slot_of(extent, cell)] : kNever;
  }
  [[nodiscard]] bool is_seed(Cell cell) const {
    return seeds[slot_of(extent, cell)] == value(cell);
  }
  [[nodiscard]] bool gave(Cell cell, Direction way, double seconds, double before) const {
    if (before + tiled.walker.step_or_stride(cell, way, Heading::homeward) != seconds) return false;
    return way.span() == 1 || tiled.scene.hazard.size() == 0 ||
           rule.time_at(seconds) < tiled.walker.deadline(cell, way, tiled.scene.hazard);
  }
};

}  // namespace

RouteSearch::RouteSearch(const TiledScene& tiled)
    : solver_(tiled, kSpareBytesACell * tiled.walker.pace().size()),
      tiled_(tiled),
      seconds_(tiled.tiling, kNever),
      found_by_(tiled.tiling, 0),
      waiting_(tiled.tiling.size()) {}

Route RouteSearch::find(const Person& person, const Bracket& bracket) {
  start_ = person.start;
  rule_.origin = person.delay;
  std::optional<Route> route = search(bracket, 0);
  // Rounding alone may have put them in the bracket, or given them a way out at all.
  if (!route && (bracket.missed || bracket.made)) route = search({}, 0);
  if (!route) route = search({}, kTie);
  if (!route) throw InputError("the fields were not worked out for this scene");
  return std::move(*route);
}

std::optional<Route> RouteSearch::search(const Bracket& bracket, double slack) {
  rule_.slack = slack;
  solver_.forget();
  seconds_.clear();
  found_by_.clear();
  visited_.clear();
  for (const Entry& entry : heap_) waiting_[entry.tile] = {};
  heap_.clear();

  // Stepping off a slow cell can take longer than walking on, so the first exit met may not be the
  // best.
  soonest_ = kNever;
  for (wake({0, 0, tiled_.tiling.tile_of(start_)});
       !heap_.empty() && heap_.front().estimate < soonest_ * (1 - kTie / 10);) {
    std::pop_heap(heap_.begin(), heap_.end());
    const Entry entry = heap_.back();
    heap_.pop_back();
    if (entry != waiting_[entry.tile]) continue;
    waiting_[entry.tile] = {};
    visit(entry.tile, bracket);
  }
  if (soonest_ == kNever) return std::nullopt;
  return trace_back();
}

void RouteSearch::wake(const Entry& entry) {
  if (!(waiting_[entry.tile] < entry)) return;
  waiting_[entry.tile] = entry;
  heap_.push_back(entry);
  std::push_heap(heap_.begin(), heap_.end());
}

void RouteSearch::plant_start(std::size_t tile, Sheet& sheet) const {
  if (tile == visited_.front()) sheet.seed(slot_of(tiled_.tiling.extent(tile), start_), 0);
}

void RouteSearch::visit(std::size_t tile, const Bracket& bracket) {
  const auto number = static_cast<std::uint32_t>(visited_.size());
  visited_.push_back(tile);
  const Sheet& arrivals = solver_.arrivals(tile, rule_, [this](Sheet& sheet) {
    plant_seams(tiled_.tiling, visited_.back(), seconds_, sheet);
    plant_start(visited_.back(), sheet);
  });
  const sweep::Extent extent = tiled_.tiling.extent(tile);
  tiled_.for_each_exit(tile, [&](std::size_t slot, double seconds) {
    if (!(arrivals[slot] + seconds < soonest_)) return;
    soonest_ = arrivals[slot] + seconds;
    exit_ = cell_at(extent, slot);
    at_exit_ = {arrivals[slot], number};
  });
  tiled_.tiling.for_each_side(
      tile, [&](const Tiling::Side& side) { pass_on(arrivals, extent, side, bracket); });
}

void RouteSearch::pass_on(const Sheet& sheet, const sweep::Extent& extent, const Tiling::Side& side,
                          const Bracket& bracket) {
  const double* const missed =
      bracket.missed ? bracket.missed->departures.find(side.seam) : nullptr;
  const double* const made = bracket.made ? bracket.made->departures.find(side.seam) : nullptr;
  if ((bracket.missed && missed == nullptr) || (bracket.made && made == nullptr)) return;
  double* const values = seconds_.make(side.seam);
  std::uint32_t* const found_by = found_by_.make(side.seam);
  Entry best{.tile = side.beyond};
  for (std::size_t i = 0; i < side.slots.size(); ++i) {
    const double seconds = sheet[side.slots[i]];
    if (!gains(seconds, values[i])) continue;
    if (made != nullptr && !may_make(made[i], rule_.origin + seconds)) continue;
    values[i] = seconds;
    found_by[i] = static_cast<std::uint32_t>(visited_.size() - 1);
    const double left = missed != nullptr ? bracket.missed->time + missed[i]
                                          : tiled_.fields.walk_time[cell_at(extent, side.slots[i])];
    best = std::max(best, {rounded(seconds + left), seconds, side.beyond});
  }
  if (best.estimate != kNever) wake(best);
}

Route RouteSearch::trace_back() {
  Route route{{exit_}};
  for (std::optional<Mark> mark = at_exit_; mark;) mark = trace_tile(*mark, route.cells);
  std::ranges::reverse(route.cells);
  for (std::size_t i = 1; i < route.cells.size(); ++i) {
    const Cell from = route.cells[i - 1];
    route.seconds +=
        tiled_.walker.step_or_stride(from, way_between(from, route.cells[i]), Heading::outward);
  }
  route.seconds += exit_time(tiled_.scene, tiled_.walker, exit_);
  return route;
}

/// Follows the last cell, which has that mark, back to where it came into its tile. Returns the
/// mark there, unless it is the start.
std::optional<RouteSearch::Mark> RouteSearch::trace_tile(Mark mark, std::vector<Cell>& cells) {
  const std::size_t tile = visited_[mark.second];
  const auto for_each_way_in = [&](const auto& take) {
    tiled_.tiling.for_each_side(tile, [&](const Tiling::Side& side) {
      const double* const values = seconds_.find(side.seam);
      const std::uint32_t* const found_by = found_by_.find(side.seam);
      for (std::size_t i = 0; values != nullptr && i < side.slots.size(); ++i) {
        const Mark earlier{values[i], found_by[i]};
        if (earlier < mark && visited_[earlier.second] != tile) take(side.slots[i], earlier);
      }
    });
  };
  Sheet seeds;
  seeds.clear();
  for_each_way_in([&](std::size_t slot, Mark earlier) { seeds.seed(slot, earlier.first); });
  plant_start(tile, seeds);
  // To the bit, so that no arrival is later than the search found it, and each has a neighbour's.
  Arriving exactly = rule_;
  exactly.least_gain = 0;
  const TileField field{tiled_, rule_, tiled_.tiling.extent(tile), seeds,
                        solver_.arrivals(tile, exactly, [&](Sheet& sheet) { sheet = seeds; })};
  for (const Descent descent(tiled_.walker, field); descent.extend(cells);) {
  }
  if (cells.back() == start_) return std::nullopt;
  const std::size_t entered = slot_of(field.extent, cells.back());
  Mark least = mark;
  for_each_way_in([&](std::size_t slot, Mark earlier) {
    if (slot == entered) least = std::min(least, earlier);
  });
  return least;
}

}  // namespace mulbul::detail
