#pragma once

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/targets.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <vector>

#include "src/water/flood/surface.hpp"

namespace mulbul::detail {

template <class T>
using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

/// An integer that sorts as the height does.
template <class T>
Bits<T> rank_of(T height) {
  constexpr int kTop = std::numeric_limits<Bits<T>>::digits - 1;
  const auto bits = std::bit_cast<Bits<T>>(height);
  return bits ^ ((Bits<T>{0} - (bits >> kTop)) | Bits<T>{1} << kTop);
}

template <class T>
T height_of(Bits<T> rank) {
  constexpr int kTop = std::numeric_limits<Bits<T>>::digits - 1;
  return std::bit_cast<T>(rank ^ (((rank >> kTop) - 1) | Bits<T>{1} << kTop));
}

/// Sorts numbers by their heights, and equal heights by number. The two are packed into one
/// integer, which vectors sort several times faster than a comparison does.
template <class T>
class ByHeight {
 public:
  explicit ByHeight(std::size_t most) : keys_(1, most) {}

  [[nodiscard]] std::size_t size() const { return size_; }

  /// Adds those of the numbers below `count` that are wanted. It writes before it knows whether to
  /// keep, so it needs room for one more.
  template <class HeightOf, class IsWanted>
  void add_all(Index count, HeightOf height_at, IsWanted is_wanted) {
    auto* key = keys_.data() + size_;
    for (Index number = 0; number < count; ++number) {
      const bool wanted = is_wanted(number);
      if constexpr (kNarrow)
        *key = std::uint64_t{rank_of<T>(height_at(number))} << 32U | number;
      else
        *key = {number, rank_of<T>(height_at(number))};
      key += static_cast<std::size_t>(wanted);
    }
    size_ = static_cast<std::size_t>(key - keys_.data());
  }

  void sort() {
    // Highway 1.0 aborts on wide keys if the processor has no vectors.
    if (kNarrow || (hwy::SupportedTargets() & (HWY_EMU128 - 1)) != 0) {
      return hwy::Sorter()(keys_.data(), size_, hwy::SortAscending());
    }
    std::sort(keys_.data(), keys_.data() + size_);
  }

  [[nodiscard]] Index number(std::size_t place) const {
    if constexpr (kNarrow)
      return static_cast<Index>(keys_[place]);
    else
      return static_cast<Index>(keys_[place].lo);
  }

  [[nodiscard]] T height(std::size_t place) const {
    if constexpr (kNarrow)
      return height_of<T>(static_cast<Bits<T>>(keys_[place] >> 32U));
    else
      return height_of<T>(keys_[place].hi);
  }

 private:
  static constexpr bool kNarrow = sizeof(T) == 4;

  Grid<std::conditional_t<kNarrow, std::uint64_t, hwy::uint128_t>> keys_;
  std::size_t size_ = 0;
};

}  // namespace mulbul::detail
