// The parts of a step of the shallow-water scheme, a line at a time, on the best vectors there are.
#pragma once

#include <span>

#include "src/inundation/forcing.hpp"

namespace mulbul::detail {

inline constexpr float kGravity = 9.80665F;
/// A face with no more water than this passes none.
inline constexpr float kFilm = 1e-5F;
/// Water no deeper than this is given no speed in the results.
inline constexpr float kLeastForSpeed = 0.01F;

struct Water {
  Plane depth;
  Plane carry;  ///< What was too little to change the depth yet.
  Plane right;  ///< The velocity through each cell's left face.
  Plane down;   ///< And through its upper one.
  Plane peak_depth, peak_speed_squared, peak_product_squared;
  Plane arrival;
};

/// A line as the step found it, and the depths that its faces pass.
struct LineBuffer {
  float* right;
  float* down;
  float* flux_right;
  float* flux_down;
};

/// Cubic metres.
struct Volumes {
  double inflow = 0, outflow = 0, soaked = 0;
  std::vector<double> by_edge{};  ///< At each open face in order. A line's `outflow` lacks these.
};

struct TimeStep {
  const Domain& domain;
  Water& water;
  float deeper_than = 0;
  double start = 0, length = 0;
  Supply supply{};
};

/// The arguments of each pass over a line.
struct LinePass {
  const TimeStep& step;
  std::size_t index;
  std::span<const Span> spans;
  LineBuffer above, here, below;
  Volumes& tally;
};

struct WaterPasses {
  /// Fills `here`, from the old depths of this line and the one above.
  void (*find_fluxes)(const LinePass& line);
  /// Sets the new depths and the peaks, from `here` and `below`. `spare` has room for a line.
  void (*move_water)(const LinePass& line, float* spare);
  /// Sets the new velocities, from all three buffers and the new depths here and above.
  void (*accelerate)(const LinePass& line);
  /// The most, over some cells of a line, of the times a second that a signal leaves one.
  float (*fastest)(const Domain& domain, const Water& water, std::size_t line,
                   std::span<const Span> spans);
};

WaterPasses water_passes();

}  // namespace mulbul::detail
