#include "src/evacuation/route_search.hpp"

#include <bit>

#include "mulbul/error.hpp"
#include "src/travel/descent.hpp"

namespace mulbul::detail {
namespace {

constexpr double kTie = 1e-9;

/// Drops the last bits, in which sums of the same steps in another order differ.
double rounded(double seconds) {
  constexpr std::uint64_t kDropped = std::uint64_t{1} << 18U;  // 6e-11 of the time
  return std::bit_cast<double>((std::bit_cast<std::uint64_t>(seconds) + kDropped / 2) / kDropped *
                               kDropped);
}

}  // namespace

RouteSearch::RouteSearch(const Scene& scene, const Walker& walker, GridView<const double> latest)
    : scene_(scene),
      walker_(walker),
      latest_(latest),
      page_columns_(latest.columns() / kPageSide + 1) {}

std::optional<Route> RouteSearch::find(Cell start, double delay, GridView<const double> guide,
                                       std::size_t budget) {
  delay_ = delay;
  std::vector<Cell> cells = descend(walker_, guide, Heading::homeward, start,
                                    [&](Cell cell) { return exit_time(scene_, walker_, cell); });
  aim_ = cells.back();
  if (std::optional<Route> route = if_safe(std::move(cells))) return route;
  if (budget == 0) return std::nullopt;
  for (const double slack : {0.0, kTie}) {
    std::optional<Route> route = search(start, guide, budget, slack);
    if (route || over_budget_) return route;
  }
  throw InputError("the fields were not worked out for this scene");
}

std::optional<Route> RouteSearch::if_safe(std::vector<Cell> cells) const {
  double seconds = 0;
  for (std::size_t i = 1; i < cells.size(); ++i) {
    const Direction way = way_between(cells[i - 1], cells[i]);
    seconds += walker_.step_or_stride(cells[i - 1], way, Heading::outward);
    if (scene_.hazard.size() > 0 &&
        delay_ + seconds >= walker_.deadline(cells[i - 1], way, scene_.hazard))
      return std::nullopt;
  }
  seconds += exit_time(scene_, walker_, cells.back());
  return Route{std::move(cells), seconds};
}

std::pair<RouteSearch::Page*, std::size_t> RouteSearch::slot_of(Cell cell) {
  const std::size_t place = cell.row / kPageSide * page_columns_ + cell.column / kPageSide;
  Page*& page = page_table_[place];
  if (page == nullptr) {
    if (used_.size() == pages_.size()) pages_.push_back(std::make_unique<Page>());
    page = pages_[used_.size()].get();
    page->seconds.fill(kNever);
    used_.push_back(place);
  }
  return {page, cell.row % kPageSide * kPageSide + cell.column % kPageSide};
}

/// A*, entering a cell only before its latest departure, so that every cell tried has a safe way
/// on.
std::optional<Route> RouteSearch::search(Cell start, GridView<const double> guide,
                                         std::size_t budget, double slack) {
  page_table_.resize(page_columns_ * (latest_.rows() / kPageSide + 1));
  for (const std::size_t place : used_) page_table_[place] = nullptr;
  used_.clear();
  heap_.clear();
  const auto reach = [&](Cell cell, double seconds, Direction came_by) {
    const auto [page, slot] = slot_of(cell);
    // A gain that is only rounding would set off a second wave over the same cells.
    if (!(seconds * (1 + kTie / 1000) < page->seconds[slot])) return;
    page->seconds[slot] = seconds;
    page->came_by[slot] = {static_cast<std::int8_t>(came_by.down),
                           static_cast<std::int8_t>(came_by.right)};
    heap_.push_back({rounded(seconds + guide[cell]), seconds, static_cast<std::uint32_t>(cell.row),
                     static_cast<std::uint32_t>(cell.column)});
    std::push_heap(heap_.begin(), heap_.end());
  };

  // Stepping off a slow cell can take longer than walking on, so the first exit met may not be the
  // best.
  Cell exit;
  double soonest = kNever;
  over_budget_ = false;
  for (reach(start, 0, {});
       !heap_.empty() && heap_.front().estimate < rounded(soonest) && !over_budget_;) {
    std::pop_heap(heap_.begin(), heap_.end());
    const Entry entry = heap_.back();
    heap_.pop_back();
    const Cell cell{entry.row, entry.column};
    if (const auto [page, slot] = slot_of(cell); page->seconds[slot] != entry.seconds) continue;
    if (const double out = entry.seconds + exit_time(scene_, walker_, cell); out < soonest) {
      exit = cell;
      soonest = out;
    }
    over_budget_ = --budget == 0;
    walker_.for_each_step(cell, Heading::outward, [&](Cell next, std::size_t index, double step) {
      const double seconds = entry.seconds + step;
      const double time = delay_ + seconds - slack * std::abs(delay_ + seconds);
      if (!(time < latest_[index]) || guide[index] == kNever) return;
      const Direction way = way_between(cell, next);
      if (way.span() == 1 || scene_.hazard.size() == 0 ||
          time < walker_.deadline(cell, way, scene_.hazard))
        reach(next, seconds, way);
    });
  }
  if (over_budget_ || soonest == kNever) return std::nullopt;
  return trace_back(start, exit);
}

Route RouteSearch::trace_back(Cell start, Cell exit) {
  const auto [last_page, last_slot] = slot_of(exit);
  Route route{{exit}, last_page->seconds[last_slot] + exit_time(scene_, walker_, exit)};
  for (Cell cell = exit; cell != start; route.cells.push_back(cell)) {
    const auto [page, slot] = slot_of(cell);
    const auto [down, right] = page->came_by[slot];
    cell = Direction{-down, -right}.from(cell);
  }
  std::ranges::reverse(route.cells);
  return route;
}

}  // namespace mulbul::detail
