// Highway includes this once for each target.
#if defined(MULBUL_GRID_MASKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MULBUL_GRID_MASKS_INL
#undef MULBUL_GRID_MASKS_INL
#else
#define MULBUL_GRID_MASKS_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>
#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace mulbul::detail::HWY_NAMESPACE {

/// A bit for each lane, the first lowest.
template <class D>
HWY_INLINE std::uint64_t bits_of(D d, hwy::HWY_NAMESPACE::Mask<D> mask) {
  std::array<std::uint8_t, 8> bits{};
  hwy::HWY_NAMESPACE::StoreMaskBits(d, mask, bits.data());
  // Reading more bytes than were stored would stall.
  hwy::UnsignedFromSize<(hwy::HWY_NAMESPACE::MaxLanes(D()) + 7) / 8> stored = 0;
  std::memcpy(&stored, bits.data(), sizeof(stored));
  return stored;
}

}  // namespace mulbul::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
