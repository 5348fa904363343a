#pragma once

#include "src/inundation/solver.hpp"
#include "src/places/surroundings.hpp"

namespace mulbul {

struct Inundation::State {
  /// What happens after this share of the run shows whether it was long enough.
  static constexpr double kLate = 0.9;

  /// Cubic metres since the start.
  struct Balance {
    double rain, inflow, loss, outflow, stored;
  };
  struct Reading {
    float depth, speed;
  };

  State(const Terrain& terrain, const InundationOptions& options);

  [[nodiscard]] double stored() const;
  [[nodiscard]] Balance balance() const;
  [[nodiscard]] Findings check_start(const InundationOptions& options) const;
  [[nodiscard]] Findings check_end(const Inundation& run) const;
  void check_edges(Findings& found) const;
  /// Of the peak depths in each block.
  [[nodiscard]] std::vector<float> peak_sums() const;
  /// Nodata may be sea, and so no wall, but it has no ground that is known.
  [[nodiscard]] bool is_shown(Cell cell) const {
    return !domain.nodata[cell] && !domain.roofs[cell];
  }

  Findings findings;
  std::vector<double> records;
  std::vector<double> moments;
  detail::Domain domain;
  detail::Surroundings surroundings;
  detail::Forcing forcing;
  detail::Solver solver;
  std::vector<std::string> gauge_names;
  std::vector<Cell> gauges;  ///< `kNoCell` for one with no readings.
  double start = 0;
  struct {
    double stored = 0;
    std::vector<float> peak_sums;
  } late;
  std::size_t moments_done = 0;
  std::vector<Balance> balances;  ///< For each record so far.
  std::vector<Reading> readings;  ///< For each of those and each gauge.
};

}  // namespace mulbul
