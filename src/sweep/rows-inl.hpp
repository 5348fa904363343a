// A window's rows as vectors. Highway includes this once for each target.
#if defined(MULBUL_SWEEP_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MULBUL_SWEEP_ROWS_INL
#undef MULBUL_SWEEP_ROWS_INL
#else
#define MULBUL_SWEEP_ROWS_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>

#include "src/sweep/window.hpp"

// A row stays in registers only if every loop over its parts is unrolled.
#undef MULBUL_UNROLL
#if HWY_TARGET == HWY_SCALAR
#define MULBUL_UNROLL
#else
#define MULBUL_UNROLL _Pragma("GCC unroll 16")
#endif

HWY_BEFORE_NAMESPACE();
namespace mulbul::sweep::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class T>
class Row {
 public:
  static constexpr hn::CappedTag<T, 16> kTag{};
  static constexpr std::size_t kLanes = hn::MaxLanes(kTag);
  static constexpr std::size_t kParts = Plane<T>::kSide / kLanes;
  using Vector = hn::Vec<hn::CappedTag<T, 16>>;

  /// A row beyond the window.
  HWY_INLINE Row() {
    MULBUL_UNROLL
    for (Vector& part : parts_) part = hn::Set(kTag, kUnreached<T>);
  }
  HWY_INLINE explicit Row(const T* cells) {
    MULBUL_UNROLL
    for (std::size_t k = 0; k < kParts; ++k) parts_[k] = hn::Load(kTag, cells + k * kLanes);
  }

  HWY_INLINE Vector& operator[](std::size_t k) { return parts_[k]; }
  HWY_INLINE Vector operator[](std::size_t k) const { return parts_[k]; }

  /// The left neighbours of part `k`. Highway 1.0 has no slide, so this blends and rotates.
  [[nodiscard]] HWY_INLINE Vector left_of(std::size_t k) const {
    const Vector before = k > 0 ? parts_[k - 1] : hn::Set(kTag, kUnreached<T>);
    return rotate(hn::IfThenElse(hn::FirstN(kTag, kLanes - 1), parts_[k], before), kLanes - 1);
  }
  [[nodiscard]] HWY_INLINE Vector right_of(std::size_t k) const {
    const Vector after = k + 1 < kParts ? parts_[k + 1] : hn::Set(kTag, kUnreached<T>);
    return rotate(hn::IfThenElse(hn::FirstN(kTag, 1), after, parts_[k]), 1);
  }

 private:
  using Index = hwy::MakeSigned<T>;
  static constexpr auto kTwiceRound = [] {
    std::array<Index, 2 * kLanes> lanes{};
    for (std::size_t i = 0; i < lanes.size(); ++i) lanes[i] = static_cast<Index>(i % kLanes);
    return lanes;
  }();

  static HWY_INLINE Vector rotate(Vector vector, std::size_t by) {
    return hn::TableLookupLanes(vector, hn::SetTableIndices(kTag, &kTwiceRound[by]));
  }

  Vector parts_[kParts];
};

/// Transposes a square of vectors: parting even lanes from odd, log2(lanes) times over, does that.
template <class T>
HWY_INLINE void transpose_block(const T* HWY_RESTRICT from, T* HWY_RESTRICT to) {
#if HWY_TARGET == HWY_SCALAR
  *to = *from;
#elif HWY_TARGET == HWY_AVX2
  // Shuffles across a vector's halves are slow here, so the halves are put in place as they are
  // loaded.
  constexpr auto d = Row<T>::kTag;
  constexpr hn::Half<std::remove_const_t<decltype(d)>> half;
  constexpr std::size_t kHalf = Row<T>::kLanes / 2;
  constexpr std::size_t kSide = Plane<T>::kSide;
  MULBUL_UNROLL
  for (std::size_t column = 0; column <= kHalf; column += kHalf) {
    typename Row<T>::Vector rows[kHalf];
    MULBUL_UNROLL
    for (std::size_t i = 0; i < kHalf; ++i) {
      rows[i] = hn::Combine(d, hn::Load(half, from + (i + kHalf) * kSide + column),
                            hn::Load(half, from + i * kSide + column));
    }
    MULBUL_UNROLL
    for (std::size_t gap = kHalf / 2; gap > 0; gap /= 2) {
      MULBUL_UNROLL
      for (std::size_t i = 0; i < kHalf; ++i) {
        if ((i & gap) != 0) continue;
        const auto lower = hn::InterleaveLower(d, rows[i], rows[i + gap]);
        rows[i + gap] = hn::InterleaveUpper(d, rows[i], rows[i + gap]);
        rows[i] = lower;
      }
    }
    MULBUL_UNROLL
    for (std::size_t i = 0; i < kHalf; ++i) hn::Store(rows[i], d, to + (column + i) * kSide);
  }
#else
  constexpr auto d = Row<T>::kTag;
  constexpr std::size_t kLanes = Row<T>::kLanes;
  constexpr int kRounds = std::countr_zero(kLanes);
  typename Row<T>::Vector rows[kLanes];
  MULBUL_UNROLL
  for (std::size_t i = 0; i < kLanes; ++i) rows[i] = hn::Load(d, from + i * Plane<T>::kSide);
  MULBUL_UNROLL
  for (int round = 0; round < kRounds; ++round) {
    const std::size_t gap = std::size_t{1} << round;
    MULBUL_UNROLL
    for (std::size_t i = 0; i < kLanes; ++i) {
      if ((i & gap) != 0) continue;
      const auto even = hn::ConcatEven(d, rows[i + gap], rows[i]);
      rows[i + gap] = hn::ConcatOdd(d, rows[i + gap], rows[i]);
      rows[i] = even;
    }
  }
  MULBUL_UNROLL
  for (std::size_t i = 0; i < kLanes; ++i) hn::Store(rows[i], d, to + i * Plane<T>::kSide);
#endif
}

template <class T>
HWY_NOINLINE void transpose(const Plane<T>& from, Plane<T>& to) {
  for (std::size_t row = 0; row < Plane<T>::kSide; row += Row<T>::kLanes) {
    for (std::size_t column = 0; column < Plane<T>::kSide; column += Row<T>::kLanes) {
      transpose_block(from.row(row) + column, to.row(column) + row);
    }
  }
}

}  // namespace mulbul::sweep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
