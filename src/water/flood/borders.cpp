#include "src/water/flood/borders.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/water/flood/borders.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "src/grid/masks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulbul::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class D, class T>
HWY_INLINE std::uint64_t borders_at(D d, const T* heights, const Index* cells, const Pairs& pairs) {
  const hn::Rebind<std::int32_t, D> di;
  const auto* const basins = reinterpret_cast<const std::int32_t*>(cells);
  const auto pits = hn::Set(di, static_cast<std::int32_t>(pairs.pits));
  const auto basin_at = [&](std::ptrdiff_t at)
                            HWY_ATTR { return hn::Min(hn::LoadU(di, basins + at), pits); };
  const auto first = basin_at(0);
  const auto second = basin_at(pairs.offset);
  const auto later = hn::Max(hn::LoadU(di, basins), hn::LoadU(di, basins + pairs.offset));
  std::uint64_t bits =
      bits_of(di, hn::AndNot(hn::Eq(first, second),
                             hn::Lt(later, hn::Set(di, static_cast<std::int32_t>(pairs.nodata)))));
  for (const std::ptrdiff_t at : {pairs.beside, pairs.other_beside}) {
    const auto height = hn::LoadU(d, heights + at);
    bits &= ~(bits_of(di, hn::Eq(basin_at(at), first)) &
              bits_of(d, hn::Lt(height, hn::LoadU(d, heights))));
    bits &= ~(bits_of(di, hn::Eq(basin_at(at), second)) &
              bits_of(d, hn::Lt(height, hn::LoadU(d, heights + pairs.offset))));
  }
  return bits;
}

template <class T>
void borders_in(const T* heights, const Pairs pairs, std::uint64_t* HWY_RESTRICT bits) {
  const hn::CappedTag<T, 16> d;
  std::size_t i = 0;
  for (; i + hn::Lanes(d) <= pairs.count; i += hn::Lanes(d))
    bits[i / 64] |= borders_at(d, heights + i, pairs.basins + i, pairs) << (i % 64);
  for (; i < pairs.count; ++i)
    bits[i / 64] |= borders_at(hn::CappedTag<T, 1>(), heights + i, pairs.basins + i, pairs)
                    << (i % 64);
}

void borders_of_floats(const float* heights, const Pairs& pairs, std::uint64_t* bits) {
  borders_in(heights, pairs, bits);
}
void borders_of_doubles(const double* heights, const Pairs& pairs, std::uint64_t* bits) {
  borders_in(heights, pairs, bits);
}

}  // namespace mulbul::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulbul::detail {

HWY_EXPORT(borders_of_floats);
HWY_EXPORT(borders_of_doubles);

void mark_borders(const float* heights, const Pairs& pairs, std::uint64_t* bits) {
  HWY_DYNAMIC_DISPATCH(borders_of_floats)(heights, pairs, bits);
}
void mark_borders(const double* heights, const Pairs& pairs, std::uint64_t* bits) {
  HWY_DYNAMIC_DISPATCH(borders_of_doubles)(heights, pairs, bits);
}

}  // namespace mulbul::detail
#endif
