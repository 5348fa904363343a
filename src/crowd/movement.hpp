// What becomes of each traveller.
#pragma once

#include "mulbul/crowd.hpp"
#include "mulbul/escape.hpp"
#include "src/crowd/queues.hpp"
#include "src/grid/numbers.hpp"

namespace mulbul::detail {

struct Fate {
  Outcome outcome = Outcome::cut_off;  ///< Unless they are nowhere.
  bool is_turned_away = false;
  bool is_caught = false;  ///< For having queued.
  Index last_gate = kNone;
  double latest = NAN;  ///< With their waiting, as if that stayed the same.
  double travel = NAN;  ///< Of their route, at their free speed.
  double speed_needed = NAN;
  double waited = 0;
  std::size_t exit = kNowhere;

  [[nodiscard]] bool gets_out() const { return outcome <= Outcome::escapes; }
};

struct Movement {
  std::vector<Traveller> travellers;  ///< Some may have been split among exits.
  std::vector<Fate> fates;
  /// For each row: the traveller with the least time to spare, and the steps of their route.
  std::vector<std::size_t> tightest;
  std::vector<std::vector<std::size_t>> routes;
  std::vector<Waiting> waiting;  ///< At each gate; empty without queues.

  [[nodiscard]] double out_at(std::size_t i) const {
    return travellers[i].delay + fates[i].travel + fates[i].waited;
  }
};

struct MovementOptions {
  std::span<const double> capacities{};  ///< Empty, or for each exit; NaN is any number.
  bool queues = false;
  bool whole_routes = true;  ///< Otherwise each keeps only its last step.
  bool speeds_needed = false;
  std::span<double> load{};  ///< For each cell or arc; it gains the heads whose routes use it.
  Execution execution{};
};

Movement move(Ways& ways, std::vector<Traveller> travellers, std::size_t rows,
              const MovementOptions& options);

/// With no queues. It seeks no routes unless there are capacities.
double heads_out(Ways& ways, std::span<const Traveller> travellers,
                 std::span<const double> capacities, const Execution& execution);

/// Calls `visit(numbers)` for the travellers of each speed who are somewhere, once the ways are
/// chosen for that speed and those exits.
void for_each_speed(Ways& ways, std::span<const Traveller> travellers,
                    std::vector<std::size_t> numbers, const OpenExits& open,
                    const std::function<void(std::span<const std::size_t>)>& visit);

/// From 0.
}  // namespace mulbul::detail
