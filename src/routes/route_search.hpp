#pragma once

#include <optional>

#include "src/routes/closing.hpp"

namespace mulbul::detail {

/// Finds one person's fastest safe route, by A* over tiles. It enters a cell only before its latest
/// departure, so that every cell tried has a safe way on. It keeps its memory from one search to
/// the next.
class RouteSearch {
 public:
  explicit RouteSearch(const TiledScene& tiled);

  /// The bracket's closings must have been made for this person, among others.
  Route find(const Person& person, const Bracket& bracket);

  /// To tiles, in the last search.
  [[nodiscard]] std::size_t visits() const { return visited_.size(); }

 private:
  /// The best that has come to a tile since its last visit.
  struct Entry {
    double estimate = kNever;  // of the whole route, rounded so that equal routes tie
    double seconds = 0;
    std::size_t tile = 0;

    bool operator==(const Entry&) const = default;
    /// Among equals the one further along goes first, or all of a wide band of them would be tried.
    bool operator<(const Entry& other) const {
      return estimate != other.estimate ? estimate > other.estimate : seconds < other.seconds;
    }
  };
  /// A cell's seconds since setting off, and the visit that found them. Along a route these rise
  /// strictly from seam to seam, even where steps are free.
  using Mark = std::pair<double, std::uint32_t>;

  std::optional<Route> search(const Bracket& bracket, double slack);
  void wake(const Entry& entry);
  void visit(std::size_t tile, const Bracket& bracket);
  void pass_on(const Sheet& sheet, const sweep::Extent& extent, const Tiling::Side& side,
               const Bracket& bracket);
  void plant_start(std::size_t tile, Sheet& sheet) const;
  [[nodiscard]] Route trace_back();
  std::optional<Mark> trace_tile(Mark mark, std::vector<Cell>& cells);

  TileSolver solver_;
  const TiledScene& tiled_;
  Cell start_;
  Arriving rule_;
  Seams<double> seconds_;
  Seams<std::uint32_t> found_by_;     // the visit
  std::vector<std::size_t> visited_;  // the tile of each
  std::vector<Entry> waiting_;        // for each tile; an entry of the heap that differs is stale
  std::vector<Entry> heap_;
  Cell exit_;
  Mark at_exit_;
  double soonest_ = kNever;
};

}  // namespace mulbul::detail
