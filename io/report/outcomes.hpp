// Totals of each outcome, for many delays in one pass.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "mulbul/escape.hpp"

namespace mulbul::report {

/// Sorts latest departures into bins, within each of which no delay tells them apart.
class DepartureBins {
 public:
  /// For each delay, a total for each `Outcome`.
  using Totals = std::vector<std::array<double, 4>>;

  /// `delays` are rising.
  explicit DepartureBins(std::span<const double> delays);

  [[nodiscard]] std::size_t size() const { return tops_.size(); }
  /// 0 if cut off, the last if always safe, and otherwise one more than the delays it is after.
  [[nodiscard]] std::size_t bin_of(double latest) const;

  /// `weights` has one for each bin.
  [[nodiscard]] Totals totals(std::span<const double> weights) const;
  /// In square metres, of the open ground but for `left_out`, which may be empty.
  [[nodiscard]] Totals areas(const Ground& ground, const Grid<double>& latest,
                             const BitGrid& left_out = {}) const;

 private:
  std::vector<double> tops_;  // the latest departure that each bin holds
};

}  // namespace mulbul::report
