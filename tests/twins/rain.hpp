#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>
#include <vector>

namespace mulbul::twin {

/// The definition. Gives nothing if the total does not fit.
inline std::optional<std::int64_t> rain(const std::vector<std::int64_t>& heights) {
  const auto higher = [](std::int64_t a, std::int64_t b) { return std::max(a, b); };
  std::vector<std::int64_t> left(heights.size());
  std::vector<std::int64_t> right(heights.size());
  std::partial_sum(heights.begin(), heights.end(), left.begin(), higher);
  std::partial_sum(heights.rbegin(), heights.rend(), right.rbegin(), higher);
  __extension__ __int128 water = 0;
  for (std::size_t i = 0; i < heights.size(); ++i) {
    water += std::min(left[i], right[i]);
    water -= heights[i];
  }
  if (water > std::numeric_limits<std::int64_t>::max()) return std::nullopt;
  return static_cast<std::int64_t>(water);
}

}  // namespace mulbul::twin
