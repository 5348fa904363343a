#include "io/draw/map_picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "mulbul/wording.hpp"
#include "src/grid/workers.hpp"

namespace mulbul::draw {
namespace {

constexpr double kLeastSide = 900;
constexpr double kMostSide = 2000;
constexpr int kMargin = 14;
constexpr int kLine = 28;

int width_of(std::string_view text) { return static_cast<int>(text.size()) * Canvas::kLetterWidth; }

double metres_across(const MapShape& shape) {
  return static_cast<double>(shape.columns) * shape.sizes.width(shape.rows / 2);
}

}  // namespace

MapPicture::MapPicture(const MapShape& shape, int legend_lines)
    : shape_(shape),
      size_([&]() -> Pixel {
        const double across = metres_across(shape);
        const double down = static_cast<double>(shape.rows) * shape.sizes.height(shape.rows / 2);
        const auto cells = static_cast<double>(std::max(shape.rows, shape.columns));
        const double scale =
            std::min(cells * std::ceil(kLeastSide / cells), kMostSide) / std::max(across, down);
        return {std::max(1, static_cast<int>(std::lrint(across * scale))),
                std::max(1, static_cast<int>(std::lrint(down * scale)))};
      }()),
      left_(std::max(0, static_cast<int>(kLeastSide) - size_.x) / 2),
      canvas_(size_.x + 2 * left_, size_.y + kMargin + legend_lines * kLine),
      next_key_{kMargin, size_.y + kMargin} {
  draw_scale_bar();
}

std::size_t MapPicture::cells_to_a_pixel() const {
  const auto ratio = [](std::size_t cells, int pixels) {
    return (2 * cells + pixels) / (2 * static_cast<std::size_t>(pixels));
  };
  return std::max({std::size_t{1}, ratio(shape_.rows, size_.y), ratio(shape_.columns, size_.x)});
}

void MapPicture::paint(const std::function<Colour(Cell)>& colour_of) {
  paint([](Cell) { return kPaper; }, [&](Cell cell, Colour) { return colour_of(cell); });
}

void MapPicture::paint(const std::function<Colour(Cell)>& backdrop,
                       const std::function<Colour(Cell, Colour)>& colour_over) {
  constexpr std::size_t kMostSamples = 3;
  const std::size_t samples = std::min(kMostSamples, cells_to_a_pixel());
  const auto cells_under = [&](std::size_t pixels, std::size_t cells) {
    std::vector<std::size_t> under(pixels * samples);
    for (std::size_t i = 0; i < under.size(); ++i)
      under[i] = (2 * i + 1) * cells / (2 * under.size());
    return under;
  };
  const std::vector<std::size_t> rows = cells_under(size_.y, shape_.rows);
  const std::vector<std::size_t> columns = cells_under(size_.x, shape_.columns);
  const float share = 1 / static_cast<float>(samples * samples);
  const auto mean = [&](int sum) {
    return static_cast<std::uint8_t>(static_cast<float>(2 * sum + 1) * share / 2);
  };
  detail::for_each_task({.threads = shape_.threads}, size_.y, [&](std::size_t line) {
    const auto y = static_cast<int>(line);
    const std::span<Colour> pixels = canvas_.row(shape_.south_up ? size_.y - 1 - y : y);
    const std::span down(&rows[y * samples], samples);
    for (int x = 0; x < size_.x; ++x) {
      const std::span across(&columns[x * samples], samples);
      const Colour behind = backdrop({down[samples / 2], across[samples / 2]});
      std::array<int, 3> sum{};
      for (const std::size_t row : down) {
        for (const std::size_t column : across) {
          const Colour colour = colour_over({row, column}, behind);
          sum = {sum[0] + colour.red, sum[1] + colour.green, sum[2] + colour.blue};
        }
      }
      pixels[left_ + x] = {mean(sum[0]), mean(sum[1]), mean(sum[2])};
    }
  });
}

MapPicture::Pixel MapPicture::pixel_of(Cell cell) const {
  const auto y = static_cast<int>((2 * cell.row + 1) * size_.y / (2 * shape_.rows));
  return {left_ + static_cast<int>((2 * cell.column + 1) * size_.x / (2 * shape_.columns)),
          shape_.south_up ? size_.y - 1 - y : y};
}

void MapPicture::mark(Cell cell, Colour colour, int radius) {
  const Pixel at = pixel_of(cell);
  canvas_.disc(at.x, at.y, radius + (radius > 3 ? 2 : 1), kInk);
  canvas_.disc(at.x, at.y, radius, colour);
}

void MapPicture::trace(std::span<const Cell> route, Colour colour, int width) {
  for (std::size_t i = 1; i < route.size(); ++i) {
    const Pixel from = pixel_of(route[i - 1]);
    const Pixel to = pixel_of(route[i]);
    const int steps = std::max({std::abs(to.x - from.x), std::abs(to.y - from.y), 1});
    for (int step = 0; step <= steps; ++step) {
      canvas_.box(from.x + (to.x - from.x) * step / steps - width / 2,
                  from.y + (to.y - from.y) * step / steps - width / 2, width, width, colour);
    }
  }
}

/// At the right of the legend's last line, a round length that takes up to 150 pixels.
void MapPicture::draw_scale_bar() {
  const double per_pixel = metres_across(shape_) / size_.x;
  const double most = 150 * per_pixel;
  double length = std::pow(10, std::floor(std::log10(most)));
  if (5 * length <= most)
    length *= 5;
  else if (2 * length <= most)
    length *= 2;
  const auto pixels = static_cast<int>(std::lrint(length / per_pixel));
  const std::string label =
      length < 1000 ? readable(length) + " m" : readable(length / 1000) + " km";
  const int left = canvas_.width() - kMargin - pixels;
  const int top = canvas_.height() - kLine;
  canvas_.box(left, top + 5, pixels, 4, kInk);
  canvas_.write(left - width_of(label) - 8, top, label);
}

MapPicture::Pixel MapPicture::make_room(int width) {
  if (next_key_.x + width > canvas_.width() - kMargin) next_key_ = {kMargin, next_key_.y + kLine};
  const Pixel start = next_key_;
  next_key_.x += width + 2 * kMargin;
  return start;
}

void MapPicture::key(const Class& entry) {
  const Pixel at = make_room(kLine + width_of(entry.name));
  canvas_.box(at.x - 1, at.y - 3, 20, 20, kInk);
  canvas_.box(at.x, at.y - 2, 18, 18, entry.colour);
  canvas_.write(at.x + kLine, at.y, entry.name);
}

void MapPicture::key_mark(const Class& entry) {
  const Pixel at = make_room(kLine + width_of(entry.name));
  canvas_.disc(at.x + 9, at.y + 7, 8, kInk);
  canvas_.disc(at.x + 9, at.y + 7, 6, entry.colour);
  canvas_.write(at.x + kLine, at.y, entry.name);
}

void MapPicture::key_ramp(std::string_view title, std::span<const Colour> ramp,
                          std::string_view low, std::string_view high) {
  constexpr int kLength = 200;
  const std::string lead = std::string(title) + "  " + std::string(low) + " ";
  const Pixel at = make_room(width_of(lead) + kLength + width_of(high) + Canvas::kLetterWidth);
  const int left = canvas_.write(at.x, at.y, lead);
  for (int x = 0; x < kLength; ++x)
    canvas_.box(left + x, at.y - 2, 1, 18, along(ramp, x / (kLength - 1.0)));
  canvas_.write(left + kLength + Canvas::kLetterWidth, at.y, high);
}

void MapPicture::key_scale(std::string_view title, std::span<const Grade> scale) {
  constexpr int kSwatch = 34;
  constexpr int kGap = 6;
  int width = width_of(title) + 2 * Canvas::kLetterWidth;
  for (const Grade& grade : scale) width += width_of(readable(grade.from)) + kSwatch + 2 * kGap;
  const Pixel at = make_room(width);
  int left = canvas_.write(at.x, at.y, title) + 2 * Canvas::kLetterWidth;
  for (const Grade& grade : scale) {
    left = canvas_.write(left, at.y, readable(grade.from)) + kGap - 1;
    const int height = grade.width > 0 ? grade.width : 18;
    canvas_.box(left, at.y + 7 - height / 2, kSwatch, height, grade.colour);
    left += kSwatch + kGap + 1;
  }
}

void MapPicture::caption(std::string_view text) {
  canvas_.write(kMargin, canvas_.height() - kLine, text);
}

}  // namespace mulbul::draw
