#include "io/draw/fire_film.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/draw/canvas.hpp"
#include "io/draw/gif.hpp"
#include "io/draw/heading.hpp"
#include "mulbul/race.hpp"

namespace mulbul::draw {
namespace {

using namespace std::chrono_literals;

// Blue against orange, and steps of lightness, stay apart in every common colour blindness.
constexpr Colour kWall{52, 56, 70};
constexpr Colour kFloor{238, 238, 234};
constexpr Colour kPerson{0, 94, 184};
/// From the fire's front to what has long been burning.
constexpr std::array kFlames{Colour{214, 58, 24}, Colour{240, 116, 36}, Colour{249, 164, 68},
                             Colour{252, 200, 116}};

constexpr int kMargin = 36;       // room to step out into
constexpr int kCaption = 24;      // more of it at the bottom
constexpr int kLeastWidth = 480;  // for the longest caption
constexpr std::size_t kMostSteps = 60;

/// A plan's size in pixels.
struct Scale {
  explicit Scale(const Plan& plan) {
    constexpr int kLargestCell = 32;
    constexpr int kUsualSide = 720;
    constexpr int kLargestSide = 1000;
    const auto rows = static_cast<int>(plan.open.rows());
    const auto columns = static_cast<int>(plan.open.columns());
    const int side = std::max(rows, columns);
    cell = std::clamp(kUsualSide / side, 1, kLargestCell);
    stride = (side - 1) / kLargestSide + 1;
    width = ((columns - 1) / stride + 1) * cell;
    height = ((rows - 1) / stride + 1) * cell;
  }

  int cell = 0;    ///< The side of a cell that is drawn.
  int stride = 0;  ///< One in this many rows and columns is.
  int width = 0;
  int height = 0;
};

/// One plan's part of the film.
class Act {
 public:
  Act(const Plan& plan, std::string title, int width, int height)
      : plan_(plan),
        race_(race(plan)),
        title_(std::move(title)),
        scale_(plan),
        blank_(width, height),
        left_((width - scale_.width) / 2),
        top_((height - kCaption - scale_.height) / 2),
        end_(race_.seconds || race_.cut_off ? race_.route.size() : 0),
        step_(end_ == 0 ? 1 : (end_ - 1) / kMostSteps + 1) {}

  void play(Gif& gif) const {
    // A short race goes at a pace that can be followed, and a long one takes about six seconds.
    const auto pace = std::min<std::chrono::milliseconds>(6000ms / (end_ / step_ + 1), 400ms);
    for (std::size_t second = 0; second < end_; second += step_) {
      gif.add(frame(second), second == 0 ? 1000ms : pace);
    }
    gif.add(frame(end_), 2000ms);
  }

 private:
  struct Point {
    int x;
    int y;
  };

  [[nodiscard]] Point centre_of(Cell cell) const {
    return {left_ + static_cast<int>(cell.column) / scale_.stride * scale_.cell + scale_.cell / 2,
            top_ + static_cast<int>(cell.row) / scale_.stride * scale_.cell + scale_.cell / 2};
  }

  /// After the route's last cell, that is outside or in the fire.
  [[nodiscard]] Point person_at(std::size_t second) const {
    if (second < race_.route.size()) return centre_of(race_.route[second]);
    const auto [x, y] = centre_of(race_.route.back());
    const auto [down, right] = heading(race_, second - 1);
    return {x + right * scale_.cell, y + down * scale_.cell};
  }

  [[nodiscard]] Colour colour_of(Cell cell, std::size_t second) const {
    if (!plan_.open[cell]) return kWall;
    const double burnt = static_cast<double>(second) - race_.arrival[cell];
    if (burnt < 0) return kFloor;
    return kFlames[std::min(static_cast<std::size_t>(burnt) / step_, kFlames.size() - 1)];
  }

  void draw_plan(Canvas& canvas, std::size_t second) const {
    const int gap = scale_.cell >= 12 ? 1 : 0;  // so that steps can be counted
    for (std::size_t row = 0; row < plan_.open.rows(); row += scale_.stride) {
      for (Cell cell{row, 0}; cell.column < plan_.open.columns(); cell.column += scale_.stride) {
        const auto [x, y] = centre_of(cell);
        const int inset = plan_.open[cell] ? gap : 0;
        canvas.box(x - scale_.cell / 2 + inset, y - scale_.cell / 2 + inset,
                   scale_.cell - 2 * inset, scale_.cell - 2 * inset, colour_of(cell, second));
      }
    }
  }

  void draw_person(Canvas& canvas, std::size_t second) const {
    const int half = std::max(scale_.cell / 14, 1);
    for (std::size_t before = 0; before < second; ++before) {
      const Point from = person_at(before);
      const Point to = person_at(before + 1);
      canvas.box(std::min(from.x, to.x) - half, std::min(from.y, to.y) - half,
                 std::abs(to.x - from.x) + 2 * half, std::abs(to.y - from.y) + 2 * half, kPerson);
    }
    const auto [x, y] = person_at(second);
    const int radius = std::max(scale_.cell * 5 / 16, 5);
    const bool is_lost = second == end_ && !race_.seconds;
    canvas.disc(x, y, radius + 2, kPaper);
    canvas.disc(x, y, radius, is_lost ? kInk : kPerson);
    for (int i = -radius / 2; is_lost && i <= radius / 2; ++i) {
      canvas.disc(x + i, y + i, radius / 8, kPaper);
      canvas.disc(x + i, y - i, radius / 8, kPaper);
    }
  }

  [[nodiscard]] std::string caption(std::size_t second) const {
    if (second < end_) return fmt::format("second {}", second);
    if (end_ == 0) return "walled in";
    return fmt::format("{} at second {}", race_.seconds ? "out" : "cut off", second);
  }

  [[nodiscard]] Canvas frame(std::size_t second) const {
    Canvas canvas = blank_;
    draw_plan(canvas, second);
    draw_person(canvas, second);
    canvas.write(kMargin, canvas.height() - kCaption - 2, title_ + caption(second));
    return canvas;
  }

  const Plan& plan_;
  Race race_;
  std::string title_;
  Scale scale_;
  Canvas blank_;
  int left_;
  int top_;
  std::size_t end_;   // the last second shown
  std::size_t step_;  // seconds from frame to frame
};

}  // namespace

std::string film_fire(std::span<const Plan> plans) {
  int width = kLeastWidth;
  int height = 0;
  for (const Plan& plan : plans) {
    const Scale scale(plan);
    width = std::max(width, scale.width + 2 * kMargin);
    height = std::max(height, scale.height + 2 * kMargin + kCaption);
  }
  Gif gif(width, height);
  for (std::size_t i = 0; i < plans.size(); ++i) {
    Act(plans[i], plans.size() > 1 ? fmt::format("case {}, ", i + 1) : "", width, height).play(gif);
  }
  return std::move(gif).finish();
}

}  // namespace mulbul::draw
