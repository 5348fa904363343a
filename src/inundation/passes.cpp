#include "src/inundation/passes.hpp"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/inundation/passes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "src/inundation/face-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mulbul::detail::HWY_NAMESPACE {

using D = hn::CappedTag<float, kBlock>;
using V = hn::Vec<D>;

template <class Visit>
HWY_INLINE void for_each_vector(std::span<const Span> spans, const Visit& visit) {
  for (const auto [begin, end] : spans) {
    for (std::size_t i = begin; i < end; i += hn::Lanes(D())) visit(i);
  }
}

HWY_INLINE V at(const float* values) { return hn::LoadU(D(), values); }
HWY_INLINE V all(double value) { return hn::Set(D(), static_cast<float>(value)); }
HWY_INLINE void put(V vector, float* values) { hn::Store(vector, D(), values); }

/// From a velocity times a depth, to a flux.
float flux_scale(const TimeStep& step, std::size_t line, bool is_above) {
  const LineParts& parts = step.domain.lines[line];
  return static_cast<float>(step.length * (is_above ? parts.face_above : parts.height) /
                            step.domain.unit_area);
}

FaceScales face_scales(const TimeStep& step, std::size_t line, bool is_above) {
  const LineParts& parts = step.domain.lines[line];
  const double area = is_above ? (step.domain.lines[line - 1].area + parts.area) / 2 : parts.area;
  return {static_cast<float>(kGravity * step.length / (is_above ? parts.gap_above : parts.width)),
          static_cast<float>(kGravity * step.length / 2),
          static_cast<float>(step.domain.unit_area / area)};
}

void tally_crossings(const LinePass& line) {
  const Domain& domain = line.step.domain;
  const auto flux_of = [&](const Crossing& face) -> float& {
    return (face.is_above ? line.here.flux_down : line.here.flux_right)[face.column];
  };
  const std::array scales{flux_scale(line.step, line.index, false),
                          flux_scale(line.step, line.index, true)};
  for (std::size_t i = 0; const Crossing& edge : domain.lines[line.index].edges) {
    double& passed = line.tally.by_edge[i++];
    const float velocity = (edge.is_above ? line.here.down : line.here.right)[edge.column];
    if (velocity == 0) continue;
    const Cell land = edge.land(line.index);
    const float depth = line.step.water.depth[land] - std::max(edge.rise, 0.0F);
    flux_of(edge) = scales[edge.is_above ? 1 : 0] * velocity * std::max(depth, 0.0F);
    passed += std::abs(flux_of(edge)) * domain.unit_area;
  }
  for (const Crossing& shore : domain.lines[line.index].shores) {
    const float out = flux_of(shore) * shore.outward;
    (out > 0 ? line.tally.outflow : line.tally.inflow) += std::abs(out) * domain.unit_area;
  }
}

void find_fluxes(const LinePass& line) {
  const Water& water = line.step.water;
  const LineBuffer here = line.here;
  const float* const right = water.right.line(line.index);
  const float* const down = water.down.line(line.index);
  const float* const depth = water.depth.line(line.index);
  const float* const depth_above = water.depth.line(line.index - 1);
  const float* const ground = line.step.domain.ground.line(line.index);
  const float* const ground_above = line.step.domain.ground.line(line.index - 1);
  const V scale_right = all(flux_scale(line.step, line.index, false));
  const V scale_down = all(flux_scale(line.step, line.index, true));
  for_each_vector(line.spans, [=](std::size_t i) HWY_ATTR {
    const V u = at(right + i);
    const V v = at(down + i);
    const V h = at(depth + i);
    const V z = at(ground + i);
    const V over_left = depth_over(u, at(depth + i - 1), h, z - at(ground + i - 1));
    const V over_top = depth_over(v, at(depth_above + i), h, z - at(ground_above + i));
    put(u, here.right + i);
    put(v, here.down + i);
    put(scale_right * u * positive(over_left), here.flux_right + i);
    put(scale_down * v * positive(over_top), here.flux_down + i);
  });
  tally_crossings(line);
}

/// The carry keeps what rounding would lose: a light rain on deep water, step after step.
template <bool kSoaks>
void find_depths(const LinePass& line, float* soaked) {
  const TimeStep& step = line.step;
  const Domain& domain = step.domain;
  float* const depth = step.water.depth.line(line.index);
  float* const carry = step.water.carry.line(line.index);
  const float* const ground = domain.ground.line(line.index);
  const float* const initial_loss = domain.initial_loss.line(line.index);
  const float* const infiltration = domain.infiltration.line(line.index);
  const float* const across = line.here.flux_right;
  const float* const top = line.here.flux_down;
  const float* const bottom = line.below.flux_down;
  const V spread = all(domain.unit_area / domain.lines[line.index].area);
  const V fallen = all(step.supply.fallen);
  const V rain = all(step.supply.rain);
  const V length = all(step.length);
  for_each_vector(line.spans, [=](std::size_t i) HWY_ATTR {
    const V h = at(depth + i);
    const V net = (at(across + i) - at(across + i + 1)) + (at(top + i) - at(bottom + i));
    V gain = at(carry + i) + net * spread + hn::Min(positive(fallen - at(initial_loss + i)), rain);
    auto holds = at(ground + i) < all(kWall);
    if constexpr (kSoaks) {
      const V there = hn::IfThenElseZero(holds, positive(h + gain));
      const V capacity = at(infiltration + i) * length;
      put(hn::Min(capacity, there), soaked + i);
      holds = hn::And(holds, h + gain > capacity);
      gain = gain - capacity;
    }
    const V next = positive(h + gain);
    put(hn::IfThenElseZero(holds, next), depth + i);
    put(hn::IfThenElseZero(holds, gain - (next - h)), carry + i);
  });
}

void track_peaks(const LinePass& line) {
  const TimeStep& step = line.step;
  const float* const depth = step.water.depth.line(line.index);
  float* const peak_depth = step.water.peak_depth.line(line.index);
  float* const peak_speed = step.water.peak_speed_squared.line(line.index);
  float* const peak_product = step.water.peak_product_squared.line(line.index);
  float* const arrival = step.water.arrival.line(line.index);
  const LineBuffer here = line.here;
  const LineBuffer below = line.below;
  const V per_right = all(0.5 / flux_scale(step, line.index, false));
  const V per_down = all(0.5 / flux_scale(step, line.index, true));
  const V threshold = all(step.deeper_than);
  const V start = all(std::max(step.start, 1e-9));  // 0 is for what starts so
  const V length = all(step.length);
  for_each_vector(line.spans, [=](std::size_t i) HWY_ATTR {
    const V h = at(depth + i);
    const V peak = at(peak_depth + i);
    put(hn::Max(peak, h), peak_depth + i);
    const auto arrives = hn::AndNot(peak > threshold, h > threshold);
    if (!hn::AllFalse(D(), arrives)) {
      const V share = (threshold - peak) / hn::IfThenElse(arrives, h - peak, all(1));
      put(hn::IfThenElse(arrives, start + length * share, at(arrival + i)), arrival + i);
    }
    const auto is_deep = h > all(kLeastForSpeed);
    if (hn::AllFalse(D(), is_deep)) return;
    // A cell that is only now filling holds too little to divide by, so its faces bound its speed.
    const auto squared = [&](V fluxes, V first, V second) HWY_ATTR {
      const V most = h * hn::Max(hn::Abs(first), hn::Abs(second));
      const V product = hn::IfThenElseZero(is_deep, hn::Min(hn::Abs(fluxes), most));
      return product * product;
    };
    const V product = squared((at(here.flux_right + i) + at(here.flux_right + i + 1)) * per_right,
                              at(here.right + i), at(here.right + i + 1)) +
                      squared((at(here.flux_down + i) + at(below.flux_down + i)) * per_down,
                              at(here.down + i), at(below.down + i));
    const V deep = hn::Max(h, all(kLeastForSpeed));
    put(hn::Max(at(peak_product + i), product), peak_product + i);
    put(hn::Max(at(peak_speed + i), product / (deep * deep)), peak_speed + i);
  });
}

void move_water(const LinePass& line, float* spare) {
  const TimeStep& step = line.step;
  const LineParts& parts = step.domain.lines[line.index];
  float* const carry = step.water.carry.line(line.index);
  const auto add = [&](const std::vector<Feed>& feeds) {
    for (const Feed feed : feeds)
      carry[feed.column] += feed.share * step.supply.yields[feed.source];
  };
  add(parts.inflows);
  if (step.supply.rain > 0) add(parts.sheds);
  if (step.domain.soaks)
    find_depths<true>(line, spare);
  else
    find_depths<false>(line, spare);

  float* const depth = step.water.depth.line(line.index);
  const float* const ground = step.domain.ground.line(line.index);
  for (const float level = step.supply.sea_level; const auto [begin, end] : parts.sea) {
    for (std::size_t i = begin; i < end; ++i) depth[i] = std::max(level - ground[i], 0.0F);
    std::fill(carry + begin, carry + end, 0);
    std::fill(spare + begin, spare + end, 0);
  }
  for (const Span span : step.domain.soaks ? line.spans : std::span<const Span>())
    line.tally.soaked += parts.area * sum_over(span, [=](std::size_t i) { return spare[i]; });
  track_peaks(line);
}

/// Beyond an open edge the water is as deep as at it, and flows the same.
void accelerate_edges(const LinePass& line, std::array<FaceScales, 2> scales) {
  const hn::CappedTag<float, 1> one;
  const TimeStep& step = line.step;
  const auto& [above, here, below] = std::tie(line.above, line.here, line.below);
  for (const Crossing& edge : step.domain.lines[line.index].edges) {
    const Cell land = edge.land(line.index);
    const float depth = step.water.depth[land];
    if (depth <= kFilm) continue;
    const std::size_t i = edge.column;
    const std::size_t inner = edge.outward > 0 ? i - 1 : i + 1;
    const LineBuffer& behind = edge.outward > 0 ? above : below;
    const float* const beside = (edge.outward > 0 ? above : here).right;
    const auto out = [&](float down, float right) HWY_ATTR {
      return hn::Set(one, edge.outward * (edge.is_above ? down : right));
    };
    const auto velocity = out(here.down[i], here.right[i]);
    const auto flux = out(here.flux_down[i], here.flux_right[i]);
    const float cross = edge.is_above ? beside[i] + beside[i + 1]
                                      : here.down[land.column] + below.down[land.column];
    const Face<hn::Vec<decltype(one)>> face{
        .velocity = velocity,
        .before = out(behind.down[i], here.right[inner]),
        .after = velocity,
        .first = velocity,
        .second = velocity,
        .flux = flux,
        .flux_before = out(behind.flux_down[i], here.flux_right[inner]),
        .flux_after = flux,
        .cross_first = hn::Zero(one),
        .cross_second = hn::Zero(one),
        .cross_velocity = hn::Set(one, 2 * cross),
        .depth_before = hn::Set(one, depth),
        .depth_after = hn::Set(one, depth),
        .rise = hn::Set(one, edge.rise)};
    const FaceScales own = scales[edge.is_above ? 1 : 0];
    const auto free = before_friction(one, face, own);
    const auto manning = hn::Set(one, 2 * step.domain.manning_squared[land]);
    const float speed =
        hn::GetLane(after_friction(one, free, drag_of(one, free.depth, manning, own)));
    if (speed > 0)
      (edge.is_above ? step.water.down : step.water.right).line(line.index)[i] =
          edge.outward * speed;
  }
}

/// The sea's water starts from rest, and a level can feed no more than the critical flow. Where a
/// held cell pours out on both sides, its two fluxes would cancel, and it would work as a pump.
void limit_shores(const LinePass& line) {
  Water& water = line.step.water;
  for (const Crossing& shore : line.step.domain.lines[line.index].shores) {
    const std::size_t i = shore.column;
    const float inward = -shore.outward;
    float& velocity = (shore.is_above ? water.down : water.right).line(line.index)[i];
    if (velocity * inward <= 0) continue;
    const float flux = (shore.is_above ? line.here.flux_down : line.here.flux_right)[i];
    const float behind = shore.is_above ? (inward > 0 ? line.above : line.below).flux_down[i]
                                        : line.here.flux_right[inward > 0 ? i - 1 : i + 1];
    const float cancelled = std::max(std::min(flux * inward, -behind * inward), 0.0F);
    const float sea = water.depth[Crossing{i, shore.is_above, inward}.land(line.index)];
    const float depths = sea + water.depth[shore.land(line.index)];
    velocity = inward * std::min(velocity * inward * (depths / (depths + cancelled)),
                                 std::sqrt(kGravity * sea));
  }
}

/// Sets the `velocities` of a line's faces along one axis. Its arithmetic leaves memory idle, so it
/// fetches lines that are `due` soon.
template <class FaceAt, class ManningAt>
HWY_INLINE void accelerate_faces(std::span<const Span> spans, FaceScales scales, float* velocities,
                                 std::array<const float*, 4> due, FaceAt face_at,
                                 ManningAt manning_at) {
  constexpr std::size_t kVectors = 32;
  const std::size_t lanes = hn::Lanes(D());
  // NOLINTBEGIN(cppcoreguidelines-pro-type-member-init): each is written before it is read
  std::array<FreeFace<V>, kVectors> faces;
  HWY_ALIGN std::array<float, kVectors * hn::MaxLanes(D())> drags;
  // NOLINTEND(cppcoreguidelines-pro-type-member-init)
  for (const auto [begin, end] : spans) {
    for (std::size_t first = begin; first < end; first += kVectors * lanes) {
      const std::size_t count = std::min(kVectors, (end - first) / lanes);
      for (std::size_t k = 0, i = first; k < count; ++k, i += lanes) {
        faces[k] = before_friction(D(), face_at(i), scales);
        __builtin_prefetch(due[0] + i, 0, 2);
        __builtin_prefetch(due[1] + i, 0, 2);
      }
      for (std::size_t k = 0, i = first; k < count; ++k, i += lanes) {
        put(drag_of(D(), faces[k].depth, manning_at(i), scales), &drags[k * lanes]);
        __builtin_prefetch(due[2] + i, 0, 2);
      }
      for (std::size_t k = 0, i = first; k < count; ++k, i += lanes) {
        put(after_friction(D(), faces[k], at(&drags[k * lanes])), velocities + i);
        __builtin_prefetch(due[3] + i, 0, 2);
      }
    }
  }
}

void accelerate(const LinePass& line) {
  const TimeStep& step = line.step;
  const LineBuffer above = line.above;
  const LineBuffer here = line.here;
  const LineBuffer below = line.below;
  const auto with_above = [&](const Plane& plane) {
    return std::array{plane.line(line.index - 1), plane.line(line.index)};
  };
  const std::array depth = with_above(step.water.depth);
  const std::array ground = with_above(step.domain.ground);
  const std::array manning = with_above(step.domain.manning_squared);
  const std::array scales{face_scales(step, line.index, false),
                          face_scales(step, line.index, true)};
  const auto pair = [](const float* values) HWY_ATTR { return at(values) + at(values + 1); };

  const Water& water = step.water;
  const std::size_t next = line.index + 1;
  accelerate_faces(
      line.spans, scales[0], step.water.right.line(line.index),
      std::array{water.depth.line(next + 1), step.domain.ground.line(next + 1),
                 water.right.line(next + 1), water.down.line(next + 1)},
      [=](std::size_t i) HWY_ATTR {
        return Face<V>{.velocity = at(here.right + i),
                       .before = at(here.right + i - 1),
                       .after = at(here.right + i + 1),
                       .first = at(above.right + i),
                       .second = at(below.right + i),
                       .flux = at(here.flux_right + i),
                       .flux_before = at(here.flux_right + i - 1),
                       .flux_after = at(here.flux_right + i + 1),
                       .cross_first = pair(here.flux_down + i - 1),
                       .cross_second = pair(below.flux_down + i - 1),
                       .cross_velocity = pair(here.down + i - 1) + pair(below.down + i - 1),
                       .depth_before = at(depth[1] + i - 1),
                       .depth_after = at(depth[1] + i),
                       .rise = at(ground[1] + i) - at(ground[1] + i - 1)};
      },
      [=](std::size_t i) HWY_ATTR { return pair(manning[1] + i - 1); });
  accelerate_faces(
      line.spans, scales[1], step.water.down.line(line.index),
      std::array{water.carry.line(next), water.peak_depth.line(next),
                 water.peak_speed_squared.line(next), water.peak_product_squared.line(next)},
      [=](std::size_t i) HWY_ATTR {
        return Face<V>{.velocity = at(here.down + i),
                       .before = at(above.down + i),
                       .after = at(below.down + i),
                       .first = at(here.down + i - 1),
                       .second = at(here.down + i + 1),
                       .flux = at(here.flux_down + i),
                       .flux_before = at(above.flux_down + i),
                       .flux_after = at(below.flux_down + i),
                       .cross_first = at(above.flux_right + i) + at(here.flux_right + i),
                       .cross_second = at(above.flux_right + i + 1) + at(here.flux_right + i + 1),
                       .cross_velocity = pair(above.right + i) + pair(here.right + i),
                       .depth_before = at(depth[0] + i),
                       .depth_after = at(depth[1] + i),
                       .rise = at(ground[1] + i) - at(ground[0] + i)};
      },
      [=](std::size_t i) HWY_ATTR { return at(manning[0] + i) + at(manning[1] + i); });
  accelerate_edges(line, scales);
  limit_shores(line);
}

float fastest(const Domain& domain, const Water& water, std::size_t line,
              std::span<const Span> spans) {
  const LineParts& parts = domain.lines[line];
  const float* const depth = water.depth.line(line);
  const float* const right = water.right.line(line);
  const float* const top = water.down.line(line);
  const float* const bottom = water.down.line(line + 1);
  const V per_width = all(1 / parts.width);
  const V per_height = all(1 / parts.height);
  const V wave =
      all(kGravity * (1 / (parts.width * parts.width) + 1 / (parts.height * parts.height)));
  const V zero = hn::Zero(D());
  V most = zero;
  for_each_vector(spans, [&](std::size_t i) HWY_ATTR {
    const V across = positive(at(right + i + 1)) - hn::Min(at(right + i), zero);
    const V along = positive(at(bottom + i)) - hn::Min(at(top + i), zero);
    most = hn::Max(most, across * per_width + along * per_height + hn::Sqrt(wave * at(depth + i)));
  });
  return hn::GetLane(hn::MaxOfLanes(D(), most));
}

WaterPasses passes_here() { return {find_fluxes, move_water, accelerate, fastest}; }

}  // namespace mulbul::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulbul::detail {

HWY_EXPORT(passes_here);

WaterPasses water_passes() { return HWY_DYNAMIC_DISPATCH(passes_here)(); }

}  // namespace mulbul::detail
#endif
