// Steps through time.
#pragma once

#include <cmath>

#include "src/inundation/bands.hpp"

namespace mulbul::detail {

class Solver {
 public:
  /// The domain and the forcing must outlive it.
  Solver(const Domain& domain, const Forcing& forcing, Plane depth,
         const InundationOptions& options);
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  ~Solver() = default;

  /// Throws `Refusal` if the step collapses, and `Cancelled`.
  void advance_to(double time);

  [[nodiscard]] const Execution& execution() const { return execution_; }
  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] std::size_t steps() const { return steps_; }
  [[nodiscard]] const Water& water() const { return water_; }
  [[nodiscard]] const Reach& reach() const { return reach_; }
  [[nodiscard]] Volumes tally() const { return bands_.tally(); }
  /// A finding if one cell has kept the steps very short.
  [[nodiscard]] Findings check_steps() const;

 private:
  void plan_step(double target);
  void end_step();
  void check_step(Bands::Fastest fastest);

  const Forcing& forcing_;
  Execution execution_;
  double until_;
  double wave_ = 0;  // times the root of a depth, the most cells that its waves cross in a second
  Water water_;
  TimeStep step_;
  Reach reach_;
  Bands bands_;
  double time_ = 0;
  double step_end_ = 0;
  std::size_t steps_ = 0;
  std::size_t torrents_ = 0;  // steps that water of no likely speed has set
  std::size_t short_steps_ = 0;
  Finding shortest_{.kind = Finding::Kind::short_steps, .input = "dem", .size = INFINITY};
};

}  // namespace mulbul::detail
