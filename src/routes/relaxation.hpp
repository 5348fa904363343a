// Settles one window with vectors. Unlike the engine's passes it can refuse a value that comes too
// late, takes strides, and touches only the rows that have changed.
#pragma once

#include <cstdint>

#include "src/routes/window_steps.hpp"

namespace mulbul::detail {

/// A smaller gain, as a share of the value, is kept but not passed on. It is rounding, and would
/// set off a second wave over the same cells.
inline constexpr double kLeastGain = 1e-13;

/// A field in one window.
class Sheet {
 public:
  void clear() {
    values_.fill(kNever);
    rows_ = 0;
    lowest_ = kNever;
  }

  void seed(std::size_t slot, double value) {
    if (!(value < cells()[slot])) return;
    cells()[slot] = value;
    rows_ |= 1U << (slot / kWindowSide);
    if (!(value < lowest_)) return;
    lowest_ = value;
    lowest_row_ = static_cast<unsigned>(slot / kWindowSide);
  }

  [[nodiscard]] double operator[](std::size_t slot) const { return values_.row(0)[slot]; }
  [[nodiscard]] double* cells() { return values_.row(0); }
  /// A bit for each row that has a seed.
  [[nodiscard]] std::uint32_t rows() const { return rows_; }
  [[nodiscard]] double lowest() const { return lowest_; }
  [[nodiscard]] unsigned lowest_row() const { return lowest_row_; }

 private:
  sweep::Plane<double> values_;
  std::uint32_t rows_ = 0;
  unsigned lowest_row_ = 0;
  double lowest_ = kNever;
};

/// Sums of steps, with no hazard.
struct Walking {
  double least_gain = kLeastGain;
};

/// Seconds since `origin`. A cell is entered only before its `latest`, or within `slack` of it as
/// a share of the time.
struct Arriving {
  double origin = 0;
  double slack = 0;
  double least_gain = kLeastGain;
  const double* latest = nullptr;

  /// To compare with a deadline.
  [[nodiscard]] double time_at(double seconds) const {
    return seconds + origin - std::abs(seconds + origin) * slack;
  }
};

/// Departures, negated. None is later than its cell's `latest`.
struct Departing {
  const double* latest = nullptr;
  double least_gain = kLeastGain;
};

/// Lowers the sheet from its seeds. The first returns the highest finite value.
double relax(Sheet& sheet, const WindowSteps& steps, const Walking& rule);
void relax(Sheet& sheet, const WindowSteps& steps, const Arriving& rule);
void relax(Sheet& sheet, const WindowSteps& steps, const Departing& rule);

}  // namespace mulbul::detail
