#pragma once

#include <string>
#include <vector>

#include "mulbul/evacuation.hpp"
#include "src/crowd/ways.hpp"

namespace mulbul::detail {

/// The ways out, on open ground and numbered: places, then refuges, then the stretches of the edge.
class PlacedExits {
 public:
  PlacedExits(Exits exits, const Site& site, GridView<const double> hazard, Findings& findings);

  [[nodiscard]] std::size_t count() const { return names_.size(); }
  /// But for the edge's.
  [[nodiscard]] BitGrid cells(const OpenExits& open = {}) const;
  /// Every stretch is "edge".
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] const std::vector<std::string>& unplaced() const { return unplaced_; }

  [[nodiscard]] const std::vector<std::size_t>& placed() const { return placed_; }
  [[nodiscard]] std::size_t refuges() const { return refuges_; }
  /// The numbers of the refuges under a hectare, rising.
  [[nodiscard]] const std::vector<std::size_t>& small_refuges() const { return small_refuges_; }

  /// For the index of each cell at which a route ends, the number of its exit.
  [[nodiscard]] std::vector<std::size_t> identify(std::span<const std::size_t> ends,
                                                  const OpenExits& open) const;
  /// Their `name` and `point`, with a row for each stretch of the edge, or one for all.
  [[nodiscard]] Table table(bool by_stretch) const;
  /// The row of each exit in that.
  [[nodiscard]] std::vector<std::size_t> rows(bool by_stretch) const;

 private:
  void add_refuges(const Exits& exits, const Ground& ground, GridView<const double> hazard,
                   Findings& findings);
  void add_edge(const Ground& ground);

  std::size_t rows_, columns_;
  std::vector<std::string> names_;
  std::vector<Cell> points_;
  std::vector<std::pair<Run, std::size_t>> runs_;
  std::vector<std::string> unplaced_;
  std::vector<std::size_t> placed_, small_refuges_;
  std::size_t refuges_ = 0;
  bool has_edge_;
};

}  // namespace mulbul::detail
