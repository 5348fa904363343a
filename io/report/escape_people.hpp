// What the escape report says of people.
#pragma once

#include "io/report/page.hpp"
#include "mulbul/evacuation.hpp"

namespace mulbul::report {

/// Times round the safe way: deadlines down and walks up, but not for a sum's last bits.
inline constexpr double kSlack = 1e-6;
inline double ticks_down(double seconds, double rate) {
  return std::floor(seconds * rate + kSlack);
}
inline double ticks_up(double seconds, double rate) { return std::ceil(seconds * rate - kSlack); }

/// The stops at which one can still set off: one more than all if always, and -1 if cut off.
inline double spare_stops(const DepartureBins& bins, double latest) {
  return static_cast<double>(bins.bin_of(latest)) - 1;
}

/// Totals and marks for all, and rows for those with the least time. Unless the crowd is uniform,
/// each has this run's outcome at every stop.
Json list_people(const Evacuation& study, const Table& own, const DepartureBins& bins);

/// The curve of people out, and the tables of exits, queues and what-ifs.
Json describe_crowd(const Evacuation& study);

}  // namespace mulbul::report
