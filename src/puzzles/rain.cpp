// Two pointers, a run of columns at a time: the end that is lower moves inward, and its level is
// the highest column so far. A run that stays under the level is settled from a vector's sum. After
// one that raises it, as on a slope, the next probably does too, and is read column by column.
#include "mulbul/rain.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <optional>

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
/// In 64 bits, the water of a deeper run could wrap around.
constexpr std::uint64_t kDeepest = std::numeric_limits<std::uint64_t>::max() / kRunLength;

/// Of `std::max`, GCC makes a branch here, which a rough slope mispredicts.
std::int64_t higher(std::int64_t a, std::int64_t b) { return a > b ? a : b; }

/// The water on one side of the highest column, gathered from that side's end inward.
struct Side {
  std::int64_t level = std::numeric_limits<std::int64_t>::min();
  detail::Water water = 0;
  bool is_rising = false;

  template <class Iterator>
  [[nodiscard]] Side past_columns(Iterator first, Iterator last) const {
    Side past = *this;
    for (; first != last; ++first) {
      past.level = std::max(past.level, *first);
      past.water += depth(past.level, *first);
    }
    return past;
  }

  /// Of `kRunLength` columns from `first`, while those `ahead` are fetched. Nothing if it is deep.
  template <class Iterator>
  [[nodiscard]] std::optional<Side> past_shallow_run(Iterator first, std::ptrdiff_t ahead) const {
    constexpr std::size_t kCacheLine = 8;
    std::int64_t so_far = level;
    std::uint64_t sum = 0;
    std::uint64_t bits = 0;
    for (std::size_t line = 0; line < kRunLength / kCacheLine; ++line) {
      __builtin_prefetch(&first[ahead]);
      // In pairs, so that only every other maximum waits for the last.
      for (std::size_t i = 0; i < kCacheLine; i += 2, first += 2) {
        const std::int64_t outer = first[0];
        const std::int64_t inner = first[1];
        const std::uint64_t one = depth(higher(so_far, outer), outer);
        so_far = higher(so_far, higher(outer, inner));
        const std::uint64_t other = depth(so_far, inner);
        sum += one + other;
        bits |= one | other;
      }
    }
    if (bits > kDeepest) return std::nullopt;
    return Side{so_far, water + sum, so_far > level};
  }

  /// As if there were a higher column beyond the run, and `more` columns.
  template <class Iterator>
  [[nodiscard]] Side past(Iterator first, Iterator last, std::size_t more) const {
    if (last - first < std::ptrdiff_t{kRunLength}) return past_columns(first, last);
    if (!is_rising) {
      std::int64_t lowest = 0;
      std::int64_t highest = 0;
      std::uint64_t sum = 0;
      HWY_DYNAMIC_DISPATCH(sum_up)
      (std::min(&first[0], &last[-1]), kRunLength, lowest, highest, sum);
      if (highest <= level && depth(level, lowest) <= kDeepest)
        return {level, water + (static_cast<std::uint64_t>(level) * kRunLength - sum)};
    }
    const std::optional<Side> shallow = past_shallow_run(first, more < kRunLength ? 0 : kRunLength);
    return shallow ? *shallow : past_columns(first, last);
  }
};

}  // namespace

std::int64_t rain(std::span<const std::int64_t> heights) {
  if (heights.empty()) return 0;
  const auto take = [&](bool from_left) {
    const std::size_t count = std::min(kRunLength, heights.size());
    const auto run = from_left ? heights.first(count) : heights.last(count);
    heights = heights.subspan(from_left ? count : 0, heights.size() - count);
    return run;
  };
  const auto cross = [&](const Side& side, std::span<const std::int64_t> run, bool from_left) {
    return from_left ? side.past(run.begin(), run.end(), heights.size())
                     : side.past(run.rbegin(), run.rend(), heights.size());
  };
  // The run with the highest column so far waits at one end, while the other end comes to it.
  bool top_is_left = true;
  std::span<const std::int64_t> top = take(top_is_left);
  Side before_top;
  Side past_top = cross(before_top, top, top_is_left);
  Side coming;
  while (!heights.empty()) {
    const std::span<const std::int64_t> run = take(!top_is_left);
    Side past = cross(coming, run, !top_is_left);
    if (past.level > past_top.level) {
      top = run;
      top_is_left = !top_is_left;
      before_top = coming;
      std::swap(past, past_top);
    }
    coming = past;
  }
  const auto peak = std::ranges::find(top, past_top.level);
  const Side left = (top_is_left ? before_top : coming).past_columns(top.begin(), peak);
  const Side right = (top_is_left ? coming : before_top)
                         .past_columns(top.rbegin(), std::make_reverse_iterator(peak));
  return detail::total(left.water + right.water);
}

}  // namespace mulbul
#endif
