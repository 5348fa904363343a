#pragma once

#include "mulbul/crowd.hpp"
#include "mulbul/execution.hpp"
#include "src/crowd/ways.hpp"

namespace mulbul::detail {

/// Throws `InputError` unless it is finite, and 0 or more. `where` is called only then.
void check_heads(double heads, const std::function<std::string()>& where);

/// The fraction of `number` golden ratios, from a half. However many are taken, they lie evenly.
double golden_share(std::size_t number);

/// Turns places of people into travellers.
class Muster {
 public:
  struct Common {
    double speed = 1;
    double delay = 0;
    double seats = 1;  ///< The most heads of a traveller, where they go one by one.
  };

  /// Throws `InputError` for options that do not suit so many `places`, with so many `heads`.
  Muster(const CrowdOptions& options, Common common, std::size_t places, double heads,
         const Execution& execution);

  /// For a place, or a part of one. Rows must not fall.
  void add(std::size_t row, double heads, Start start);
  /// `start_of(i, count)` is for the `i`th of its people or cars.
  void scatter(std::size_t row, double heads,
               const std::function<Start(std::size_t, std::size_t)>& start_of);

  [[nodiscard]] std::vector<Traveller>& travellers() { return travellers_; }

 private:
  [[nodiscard]] Traveller traveller(std::size_t row, double heads, Start start) const;
  [[nodiscard]] double time_to_leave(double quantile) const;

  const CrowdOptions& options_;
  Common common_;
  std::size_t parts_ = 0;
  std::vector<Traveller> travellers_;
};

}  // namespace mulbul::detail
