#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "src/evacuation/scene.hpp"

namespace mulbul::detail {

/// Finds one person's fastest safe route. It keeps its memory from one search to the next.
class RouteSearch {
 public:
  RouteSearch(const Scene& scene, const Walker& walker, GridView<const double> latest);

  /// `guide` is a walking time to the exits over ground that holds all of this person's safe
  /// routes. Gives nothing if that takes more than `budget` cells to settle.
  std::optional<Route> find(Cell start, double delay, GridView<const double> guide,
                            std::size_t budget);

  /// The exit that the last `find` made for first.
  [[nodiscard]] Cell aim() const { return aim_; }

 private:
  static constexpr std::size_t kPageSide = 32;
  struct Page {
    std::array<double, kPageSide * kPageSide> seconds;                      // since setting off
    std::array<std::array<std::int8_t, 2>, kPageSide * kPageSide> came_by;  // down and right
  };
  struct Entry {
    double estimate;  // of the whole route, rounded so that equal routes tie
    double seconds;
    std::uint32_t row, column;

    /// Among equals the one further along goes first, or all of a wide band of them would be tried.
    bool operator<(const Entry& other) const {
      return estimate != other.estimate ? estimate > other.estimate : seconds < other.seconds;
    }
  };

  /// The route with its time, if it is safe.
  [[nodiscard]] std::optional<Route> if_safe(std::vector<Cell> cells) const;
  std::optional<Route> search(Cell start, GridView<const double> guide, std::size_t budget,
                              double slack);
  [[nodiscard]] Route trace_back(Cell start, Cell exit);
  std::pair<Page*, std::size_t> slot_of(Cell cell);

  const Scene& scene_;
  const Walker& walker_;
  GridView<const double> latest_;
  double delay_ = 0;
  Cell aim_;
  bool over_budget_ = false;
  std::size_t page_columns_;
  std::vector<Page*> page_table_;  // null where this search has not been
  std::vector<std::size_t> used_;  // the entries of the table that are set
  std::vector<std::unique_ptr<Page>> pages_;
  std::vector<Entry> heap_;
};

}  // namespace mulbul::detail
