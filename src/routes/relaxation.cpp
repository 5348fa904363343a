#include "src/routes/relaxation.hpp"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/routes/relaxation.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "src/sweep/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulbul::detail::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Row = sweep::HWY_NAMESPACE::Row<double>;
using Vector = Row::Vector;
constexpr auto kTag = Row::kTag;

HWY_INLINE Vector if_before(const Arriving& rule, Vector seconds, Vector deadline) {
  Vector time = hn::Add(seconds, hn::Set(kTag, rule.origin));
  if (rule.slack > 0) time = hn::Sub(time, hn::Mul(hn::Abs(time), hn::Set(kTag, rule.slack)));
  return hn::IfThenElse(hn::Lt(time, deadline), seconds, hn::Set(kTag, kNever));
}

// What cells make of their offers.
HWY_INLINE Vector admit(const Walking&, Vector offer, std::size_t) { return offer; }
HWY_INLINE Vector admit(const Arriving& rule, Vector offer, std::size_t slot) {
  return if_before(rule, offer, hn::Load(kTag, rule.latest + slot));
}
HWY_INLINE Vector admit(const Departing& rule, Vector offer, std::size_t slot) {
  return hn::Max(offer, hn::Neg(hn::Load(kTag, rule.latest + slot)));
}
HWY_INLINE double admit_one(const Walking&, double offer, std::size_t) { return offer; }
HWY_INLINE double admit_one(const Arriving& rule, double offer, std::size_t slot) {
  return rule.time_at(offer) < rule.latest[slot] ? offer : kNever;
}
HWY_INLINE double admit_one(const Departing& rule, double offer, std::size_t slot) {
  return std::max(offer, -rule.latest[slot]);
}

// What strides offer.
HWY_INLINE Vector stride(const Walking&, Vector from, Vector seconds, Vector) {
  return hn::Add(from, seconds);
}
HWY_INLINE Vector stride(const Arriving& rule, Vector from, Vector seconds, Vector deadline) {
  return if_before(rule, hn::Add(from, seconds), deadline);
}
HWY_INLINE Vector stride(const Departing&, Vector from, Vector seconds, Vector deadline) {
  return hn::Add(hn::Max(from, hn::Neg(deadline)), seconds);
}

template <class Rule>
HWY_INLINE auto gains(const Rule& rule, Vector offer, Vector value) {
  return hn::Lt(hn::Add(offer, hn::Mul(hn::Abs(offer), hn::Set(kTag, rule.least_gain))), value);
}

/// Offers the row at `from` to the one that starts at slot `to`. Returns whether that gained.
template <class Rule>
HWY_INLINE bool offer_row(double* cells, const double* from, std::size_t to,
                          const WindowSteps::Fan& fan, const Rule& rule) {
  Row best;
  for (const WindowSteps::Way& way : fan.ways) {
    MULBUL_UNROLL
    for (std::size_t k = 0; k < Row::kParts; ++k) {
      const std::size_t at = k * Row::kLanes;
      const Vector value = hn::LoadU(kTag, from - way.right + at);
      const Vector seconds = hn::LoadU(kTag, way.seconds + to + at);
      best[k] = hn::Min(
          best[k], way.deadlines == nullptr
                       ? hn::Add(value, seconds)
                       : stride(rule, value, seconds, hn::Load(kTag, way.deadlines + to + at)));
    }
  }
  // Half the fans point upstream, and are done with here.
  auto any = hn::FirstN(kTag, 0);
  MULBUL_UNROLL
  for (std::size_t k = 0; k < Row::kParts; ++k)
    any = hn::Or(any, hn::Lt(best[k], hn::Load(kTag, cells + to + k * Row::kLanes)));
  if (hn::AllFalse(kTag, any)) return false;

  any = hn::FirstN(kTag, 0);
  MULBUL_UNROLL
  for (std::size_t k = 0; k < Row::kParts; ++k) {
    const std::size_t slot = to + k * Row::kLanes;
    const Vector offer = admit(rule, best[k], slot);
    const Vector value = hn::Load(kTag, cells + slot);
    any = hn::Or(any, gains(rule, offer, value));
    hn::Store(hn::Min(offer, value), kTag, cells + slot);
  }
  return !hn::AllFalse(kTag, any);
}

/// Each step along a row waits for the one before, so vectors only find out if any is needed.
template <int kRight, class Rule>
HWY_INLINE void run_along(double* cells, std::size_t first, const double* seconds,
                          const Rule& rule) {
  auto any = hn::FirstN(kTag, 0);
  MULBUL_UNROLL
  for (std::size_t k = 0; k < Row::kParts; ++k) {
    const std::size_t slot = first + k * Row::kLanes;
    const Vector offer =
        hn::Add(hn::LoadU(kTag, cells + slot - kRight), hn::LoadU(kTag, seconds + slot));
    any = hn::Or(any, gains(rule, admit(rule, offer, slot), hn::Load(kTag, cells + slot)));
  }
  if (hn::AllFalse(kTag, any)) return;
  double value = cells[kRight > 0 ? first : first + kWindowSide - 1];
  for (std::size_t i = 1; i < kWindowSide; ++i) {
    const std::size_t slot = kRight > 0 ? first + i : first + kWindowSide - 1 - i;
    cells[slot] = value = std::min(cells[slot], admit_one(rule, value + seconds[slot], slot));
  }
}

/// Takes the changed rows down and up, from the one that is likeliest to be upstream.
template <class Rule>
HWY_INLINE void relax_by(Sheet& sheet, const WindowSteps& steps, const Rule rule) {
  double* const cells = sheet.cells();
  unsigned row = sheet.lowest_row();
  bool downward = row < kWindowSide / 2;
  for (std::uint32_t changed = sheet.rows(); changed != 0;) {
    const std::uint32_t below = changed >> row;
    const std::uint32_t above = changed << (kWindowSide - 1 - row);
    downward = downward ? below != 0 : above == 0;
    row = downward ? row + std::countr_zero(below) : row - std::countl_zero(above);
    changed &= ~(1U << row);
    run_along<1>(cells, row * kWindowSide, steps.rightward(), rule);
    run_along<-1>(cells, row * kWindowSide, steps.leftward(), rule);
    for (const WindowSteps::Fan& fan : steps.fans()) {
      const unsigned to = row + static_cast<unsigned>(fan.down);
      if (to < kWindowSide &&
          offer_row(cells, cells + row * kWindowSide, to * kWindowSide, fan, rule))
        changed |= 1U << to;
    }
  }
}

double relax_walking(Sheet& sheet, const WindowSteps& steps, const Walking& rule) {
  relax_by(sheet, steps, rule);
  const Vector never = hn::Set(kTag, kNever);
  const Vector lowest = hn::Set(kTag, sheet.lowest());
  Vector highest = lowest;
  for (std::size_t slot = 0; slot < kWindowSide * kWindowSide; slot += Row::kLanes) {
    const Vector value = hn::Load(kTag, sheet.cells() + slot);
    highest = hn::Max(highest, hn::IfThenElse(hn::Lt(value, never), value, lowest));
  }
  return hn::GetLane(hn::MaxOfLanes(kTag, highest));
}

void relax_arriving(Sheet& sheet, const WindowSteps& steps, const Arriving& rule) {
  relax_by(sheet, steps, rule);
}

void relax_departing(Sheet& sheet, const WindowSteps& steps, const Departing& rule) {
  relax_by(sheet, steps, rule);
}

}  // namespace mulbul::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulbul::detail {

HWY_EXPORT(relax_walking);
HWY_EXPORT(relax_arriving);
HWY_EXPORT(relax_departing);

double relax(Sheet& sheet, const WindowSteps& steps, const Walking& rule) {
  return HWY_DYNAMIC_DISPATCH(relax_walking)(sheet, steps, rule);
}

void relax(Sheet& sheet, const WindowSteps& steps, const Arriving& rule) {
  HWY_DYNAMIC_DISPATCH(relax_arriving)(sheet, steps, rule);
}

void relax(Sheet& sheet, const WindowSteps& steps, const Departing& rule) {
  HWY_DYNAMIC_DISPATCH(relax_departing)(sheet, steps, rule);
}

}  // namespace mulbul::detail
#endif
