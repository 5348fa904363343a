// The momentum equation at a face. Highway includes this once for each target.
#if defined(MULBUL_INUNDATION_FACE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MULBUL_INUNDATION_FACE_INL
#undef MULBUL_INUNDATION_FACE_INL
#else
#define MULBUL_INUNDATION_FACE_INL
#endif

#include <hwy/highway.h>

#include "src/inundation/passes.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulbul::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class V>
HWY_INLINE V positive(V value) {
  return hn::Max(value, hn::Zero(hn::DFromV<V>()));
}

/// The depth of the upstream cell over the higher ground; negative if it does not reach that.
template <class V>
HWY_INLINE V depth_over(V velocity, V depth_before, V depth_after, V rise) {
  const V zero = hn::Zero(hn::DFromV<V>());
  return hn::IfThenElse(velocity > zero, depth_before - hn::Max(rise, zero),
                        depth_after + hn::Min(rise, zero));
}

/// To the power of -4/3, within 1e-4. The first guess takes a third of the exponent, and two of
/// Newton's steps follow.
template <class D, class V>
HWY_INLINE V friction_power(D d, V depth) {
  const hn::RebindToSigned<D> whole;
  const V third = hn::Set(d, 1.0F / 3);
  const auto bits = hn::ConvertTo(whole, hn::ConvertTo(d, hn::BitCast(whole, depth)) * third);
  V root = hn::BitCast(d, hn::Set(whole, 0x54a21d2a) - bits);
  const V part = depth * third;
  for (int i = 0; i < 2; ++i) root = root * (hn::Set(d, 4.0F / 3) - (part * root) * (root * root));
  return (root * root) * (root * root);
}

/// A face between a cell before it and one after. The faces before and after it are in line with
/// it; the first and the second lie to its sides, in the order that cross flow passes them.
template <class V>
struct Face {
  V velocity, before, after, first, second;
  V flux, flux_before, flux_after;
  V cross_first, cross_second;  ///< Its two cells' fluxes at that side, summed.
  V cross_velocity;             ///< The sum of the four nearest.
  V depth_before, depth_after, rise;
};

struct FaceScales {
  float pull;    ///< Gravity times the step, over the distance between the cells.
  float drag;    ///< Half gravity times the step.
  float spread;  ///< From a flux to a depth there.
};

/// A face once gravity and the water that flows in have acted, but not friction. The two halves
/// are apart since each is a long chain, and a processor overlaps short ones better.
template <class V>
struct FreeFace {
  // On ARM, GCC would not compile an implicit one for this file's target.
  FreeFace() {}  // NOLINT(modernize-use-equals-default,cppcoreguidelines-pro-type-member-init)
  HWY_INLINE FreeFace(V own_velocity, V own_depth, V own_aslant, V own_approach)
      : velocity(own_velocity), depth(own_depth), aslant(own_aslant), approach(own_approach) {}

  V velocity;  ///< 0 if no water moves.
  V depth;
  V aslant;    ///< What the cross flow adds to its speed.
  V approach;  ///< The speed of the water that comes at it, if it is a crest; else negative.
};

template <class D, class V>
HWY_INLINE FreeFace<V> before_friction(D d, const Face<V>& f, FaceScales scales) {
  const V zero = hn::Zero(d);
  const V film = hn::Set(d, kFilm);
  // Water that comes in brings its momentum, so a bore runs at the right speed.
  const V carried = (positive(f.flux_before + f.flux) * (f.before - f.velocity) -
                     hn::Min(f.flux + f.flux_after, zero) * (f.after - f.velocity)) +
                    (positive(f.cross_first) * (f.first - f.velocity) -
                     hn::Min(f.cross_second, zero) * (f.second - f.velocity));
  const V free =
      f.velocity - hn::Set(d, scales.pull) * (f.rise + (f.depth_after - f.depth_before)) +
      carried * (hn::Set(d, scales.spread) / hn::Max(f.depth_before + f.depth_after, film));
  const V over = depth_over(free, f.depth_before, f.depth_after, f.rise);
  const auto moves = hn::And(over > film, hn::Abs(free) > hn::Set(d, 1e-9F));
  const V cross = f.cross_velocity * hn::Set(d, 0.25F);
  const auto is_forward = free > zero;
  const V climb = hn::IfThenElse(is_forward, f.rise, hn::Neg(f.rise));
  const V approach = positive(hn::IfThenElse(is_forward, f.before, hn::Neg(f.after)));
  return {hn::IfThenElseZero(moves, free), hn::Max(over, film),
          hn::Sqrt(f.velocity * f.velocity + cross * cross) - hn::Abs(f.velocity),
          hn::IfThenElse(climb + climb > over, approach, hn::Set(d, -1))};
}

/// Of Manning's friction over a step. `manning_squared` is summed over the face's two cells.
template <class D, class V>
HWY_INLINE V drag_of(D d, V depth, V manning_squared, FaceScales scales) {
  return hn::Set(d, scales.drag) * manning_squared * friction_power(d, depth);
}

/// Friction is implicit, so it is stable in the thinnest sheet.
template <class D, class V>
HWY_INLINE V after_friction(D d, const FreeFace<V>& f, V drag) {
  const V half = hn::Set(d, 0.5F);
  const V size = hn::Abs(f.velocity);
  const V b = half + half * drag * f.aslant;
  V speed = size / (b + hn::Sqrt(b * b + drag * size));

  // A crest that is one cell wide would else pass over twice what a weir does.
  const V head = f.depth + f.approach * f.approach * hn::Set(d, 0.5F / kGravity);
  const V most_squared = (hn::Set(d, 1.7049F * 1.7049F) * head) * (head * head);
  const V discharge = speed * f.depth;
  const auto is_over = hn::And(f.approach >= hn::Zero(d), discharge * discharge > most_squared);
  if (!hn::AllFalse(d, is_over))
    speed = hn::IfThenElse(is_over, hn::Sqrt(most_squared) / f.depth, speed);
  return hn::CopySignToAbs(speed, f.velocity);
}

}  // namespace mulbul::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
