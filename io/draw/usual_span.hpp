#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace mulbul::draw {

/// Of a sample of the finite ones among `count` arrivals.
struct UsualSpan {
  template <class TimeAt>
  UsualSpan(std::size_t count, const TimeAt& time_at) {
    constexpr std::size_t kSamples = 100'000;
    std::vector<double> times{0};
    for (std::size_t i = 0; i < count; i += (count / kSamples) | 1U) {
      if (const double time = time_at(i); std::isfinite(time)) times.push_back(time);
    }
    std::ranges::sort(times);
    latest = times.back();
    limit = 2 * times[times.size() * 9 / 10];
  }

  double latest;
  /// Twice the ninth decile. On a scale that went further, a few places that take far longer to
  /// reach would leave no room for the rest.
  double limit;
};

}  // namespace mulbul::draw
