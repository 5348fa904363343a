#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "src/grid/rising_queue.hpp"

namespace mulbul::detail {

/// Dijkstra's search from one position, or A*. It costs only what it visits, after the first.
class ForwardSearch {
 public:
  /// `expand(position, seconds)` calls `offer` for the steps on, and returns false to end the
  /// search. `guide(position)` is no more than the seconds that are still to go.
  template <class Guide, class Expand>
  void run(std::size_t positions, std::size_t start, const Guide& guide, const Expand& expand) {
    seconds_.resize(positions, INFINITY);
    for (const std::size_t position : reached_) seconds_[position] = INFINITY;
    reached_.clear();
    queue_.clear();
    for (offer(start, 0, guide(start)); !queue_.empty();) {
      const auto [estimate, position] = queue_.pop();
      const double seconds = seconds_[position];
      if (estimate == seconds + guide(position) && !expand(position, seconds)) return;
    }
  }

  /// Returns whether that is the soonest yet. `to_go` is the guide's.
  bool offer(std::size_t position, double seconds, double to_go = 0) {
    if (!(seconds < seconds_[position])) return false;
    if (std::isinf(seconds_[position])) reached_.push_back(position);
    seconds_[position] = seconds;
    queue_.push(seconds + to_go, position);
    return true;
  }

  static double unguided(std::size_t /*position*/) { return 0; }

  [[nodiscard]] std::span<const std::size_t> reached() const { return reached_; }

 private:
  std::vector<double> seconds_;
  std::vector<std::size_t> reached_;
  RisingQueue queue_;
};

}  // namespace mulbul::detail
