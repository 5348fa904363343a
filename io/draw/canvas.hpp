#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mulbul::draw {

struct Colour {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;

  friend bool operator==(const Colour&, const Colour&) = default;
};

inline constexpr Colour kPaper{255, 255, 255};
inline constexpr Colour kInk{33, 33, 38};

/// `share` of the way from one to the other.
Colour mix(Colour from, Colour to, double share);

/// The colour `share` of the way along evenly spaced stops.
Colour along(std::span<const Colour> ramp, double share);

struct Class {
  std::string name;
  Colour colour;
};

/// Pixels, row after row. What is drawn outside them is dropped.
class Canvas {
 public:
  static constexpr int kLetterWidth = 12;

  Canvas(int width, int height)
      : width_(width), height_(height), pixels_(static_cast<std::size_t>(width) * height, kPaper) {}

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] std::span<const Colour> pixels() const { return pixels_; }
  [[nodiscard]] std::span<Colour> row(int y) {
    return std::span(pixels_).subspan(static_cast<std::size_t>(y) * width_, width_);
  }

  void box(int left, int top, int width, int height, Colour colour);
  void disc(int x, int y, int radius, Colour colour);
  /// In small letters, digits and a few marks. Returns where the next letter would start.
  int write(int left, int top, std::string_view text);

 private:
  int width_;
  int height_;
  std::vector<Colour> pixels_;
};

}  // namespace mulbul::draw
