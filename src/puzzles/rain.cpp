// Two pointers, a run of columns at a time: the end whose run is lower moves inward, and its level
// is the highest column so far. A vector pass sums up each run. One that stays under the level is
// settled from its sum, and one that raises it is read again while it is still in the cache.
#include "mulbul/rain.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <memory>
#include <numeric>

#include "src/puzzles/exact_water.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/puzzles/rain.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mulbul::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// `count` is a multiple of 32. The sum wraps around.
void sum_up(const std::int64_t* heights, std::size_t count, std::int64_t& lowest,
            std::int64_t& highest, std::uint64_t& sum) {
  const hn::CappedTag<std::int64_t, 16> d;
  const hn::RebindToUnsigned<decltype(d)> du;
  const std::size_t lanes = hn::Lanes(d);
  auto low = hn::Set(d, heights[0]);
  auto high = low;
  auto total = hn::Zero(du);
  for (std::size_t i = 0; i < count; i += 2 * lanes) {
    const auto a = hn::LoadU(d, heights + i);
    const auto b = hn::LoadU(d, heights + i + lanes);
    low = hn::Min(low, hn::Min(a, b));
    high = hn::Max(high, hn::Max(a, b));
    total = hn::Add(total, hn::Add(hn::BitCast(du, a), hn::BitCast(du, b)));
  }
  lowest = hn::GetLane(hn::MinOfLanes(d, low));
  highest = hn::GetLane(hn::MaxOfLanes(d, high));
  // `SumOfLanes` may add them as signed numbers, which must not wrap.
  std::array<std::uint64_t, 16> totals{};
  hn::StoreU(total, du, totals.data());
  sum = std::accumulate(totals.begin(), totals.begin() + lanes, std::uint64_t{0});
}

}  // namespace mulbul::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulbul {

HWY_EXPORT(sum_up);

namespace {

using detail::depth;

constexpr std::size_t kRunLength = 1024;

struct Run {
  std::span<const std::int64_t> heights;
  std::int64_t lowest = 0;
  std::int64_t highest = 0;
  std::uint64_t sum = 0;
};

Run run_of(std::span<const std::int64_t> heights) {
  Run run{heights, heights[0], heights[0]};
  if (heights.size() == kRunLength) {
    HWY_DYNAMIC_DISPATCH(sum_up)(heights.data(), kRunLength, run.lowest, run.highest, run.sum);
    return run;
  }
  for (const std::int64_t height : heights) {
    run.lowest = std::min(run.lowest, height);
    run.highest = std::max(run.highest, height);
    run.sum += static_cast<std::uint64_t>(height);
  }
  return run;
}

/// The water on one side of the highest column, gathered from that side's end inward.
struct Side {
  std::int64_t level = std::numeric_limits<std::int64_t>::min();
  detail::Water water = 0;

  template <class Iterator>
  void cross_columns(Iterator first, Iterator last) {
    for (; first != last; ++first) {
      level = std::max(level, *first);
      water += depth(level, *first);
    }
  }

  /// `first` is the run's outermost column. `ahead` is how far on to fetch from memory meanwhile.
  template <class Iterator>
  void cross(const Run& run, Iterator first, std::ptrdiff_t ahead) {
    constexpr std::uint64_t kDeepest = std::numeric_limits<std::uint64_t>::max() / kRunLength;
    constexpr std::size_t kCacheLine = 8;
    const std::size_t count = run.heights.size();
    // In 64 bits, the water of so deep a run could wrap around.
    if (count < kRunLength || depth(std::max(level, run.highest), run.lowest) > kDeepest)
      return cross_columns(first, first + static_cast<std::ptrdiff_t>(count));
    std::uint64_t levels = static_cast<std::uint64_t>(level) * count;
    if (run.highest > level) {
      levels = 0;
      std::int64_t so_far = level;  // a member might be one of the heights, and so stay in memory
      for (std::size_t line = 0; line < kRunLength / kCacheLine; ++line) {
        __builtin_prefetch(&first[ahead]);
        for (std::size_t i = 0; i < kCacheLine; ++i)
          levels += static_cast<std::uint64_t>(so_far = std::max(so_far, *first++));
      }
      level = so_far;
    }
    water += levels - run.sum;
  }
};

}  // namespace

std::int64_t rain(std::span<const std::int64_t> heights) {
  if (heights.empty()) return 0;
  std::span<const std::int64_t> between = heights;
  const auto take = [&](bool is_left) {
    const std::size_t count = std::min(kRunLength, between.size());
    const auto taken = is_left ? between.first(count) : between.last(count);
    between = between.subspan(is_left ? count : 0, between.size() - count);
    return run_of(taken);
  };
  Side left;
  Side right;
  Run top = take(true);
  // The highest run so far waits at one end, while the other end comes to it.
  for (bool top_is_left = true; !between.empty();) {
    Run lower = take(!top_is_left);
    if (lower.highest > top.highest) {
      std::swap(lower, top);
      top_is_left = !top_is_left;
    }
    const std::ptrdiff_t ahead = between.size() < kRunLength ? 0 : kRunLength;
    if (top_is_left) {
      right.cross(lower, std::make_reverse_iterator(std::to_address(lower.heights.end())), ahead);
    } else {
      left.cross(lower, lower.heights.data(), ahead);
    }
  }
  const auto peak = std::ranges::find(top.heights, top.highest);
  left.cross_columns(top.heights.begin(), peak);
  right.cross_columns(top.heights.rbegin(), std::make_reverse_iterator(peak));
  return detail::total(left.water + right.water);
}

}  // namespace mulbul
#endif
