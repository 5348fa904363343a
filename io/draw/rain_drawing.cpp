#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "io/draw/terminal.hpp"
#include "io/draw/tiles.hpp"
#include "mulbul/rain.hpp"

namespace mulbul::draw {
namespace {

using Heights = std::span<const std::int64_t>;
using Depths = std::span<const std::uint64_t>;

constexpr Style kBlock{240, 238};
constexpr Style kWater{231, 32};
constexpr Style kDry{244, 255};
constexpr std::uint64_t kMostLines = 20;

std::uint64_t sum(Depths depths) {
  return std::accumulate(depths.begin(), depths.end(), std::uint64_t{0});
}

/// The `count` neighbouring columns that hold the most. Of a run of such, it takes the middle one,
/// so that a pond that fits is shown with its banks.
Range wettest(Depths depths, std::size_t count) {
  std::uint64_t held = sum(depths.first(count));
  std::uint64_t most = held;
  Range firsts{0, 1};
  for (std::size_t first = 1; first + count <= depths.size(); ++first) {
    held += depths[first + count - 1] - depths[first - 1];
    if (held > most) firsts = {first, 0};
    most = std::max(most, held);
    if (held == most && first == firsts.end()) ++firsts.count;
  }
  return {firsts.first + firsts.count / 2, count};
}

/// The columns of a drawing.
struct View {
  std::vector<std::int64_t> heights;
  std::vector<std::uint64_t> depths;
  std::vector<bool> is_gap;  // it stands for columns that are left out

  void add(std::int64_t height, std::uint64_t depth, bool gap = false) {
    heights.push_back(height);
    depths.push_back(depth);
    is_gap.push_back(gap);
  }
};

/// Heights as lines of text. It counts in unsigned numbers, which hold any difference of two.
class HeightScale {
 public:
  HeightScale(Heights heights, Depths depths) : base_(std::ranges::min(heights)) {
    for (std::size_t i = 0; i < heights.size(); ++i) {
      span_ = std::max(span_, above_base(heights[i]) + depths[i]);
    }
    if (base_ > 0 && span_ <= kMostLines && std::cmp_less_equal(base_, kMostLines - span_)) {
      span_ += std::exchange(base_, 0);
    }
    step_ = std::max<std::uint64_t>(1, divide_up(span_, kMostLines));
  }

  [[nodiscard]] std::uint64_t step() const { return step_; }
  [[nodiscard]] std::uint64_t lines() const { return divide_up(span_, step_); }
  /// The line, counted up from 1, that holds the top of that much water over that height.
  [[nodiscard]] std::uint64_t line_of(std::int64_t height, std::uint64_t depth = 0) const {
    return divide_up(above_base(height) + depth, step_);
  }
  [[nodiscard]] std::int64_t top_of(std::uint64_t line) const {
    return static_cast<std::int64_t>(base_ + (line == lines() ? span_ : line * step_));
  }

 private:
  static std::uint64_t divide_up(std::uint64_t a, std::uint64_t b) {
    return a / b + (a % b == 0 ? 0 : 1);
  }
  [[nodiscard]] std::uint64_t above_base(std::int64_t height) const {
    return static_cast<std::uint64_t>(height) - static_cast<std::uint64_t>(base_);
  }

  std::int64_t base_;
  std::uint64_t span_ = 0;
  std::uint64_t step_ = 1;
};

std::string side_view(const View& view, std::size_t width, std::size_t indent, bool colour) {
  const auto& [heights, depths, is_gap] = view;
  const HeightScale scale(heights, depths);
  std::string text;
  if (scale.step() > 1) text = fmt::format("Each line is {} high.\n", scale.step());
  for (std::uint64_t line = scale.lines(); line > 0; --line) {
    text += fmt::format("{:>{}} |", scale.top_of(line), indent - 2);
    for (std::size_t i = 0; i < heights.size(); ++i) {
      const std::uint64_t surface = scale.line_of(heights[i], depths[i]);
      // Water that is shallower than a line still gets one.
      const bool is_wet = depths[i] > 0 && (line == surface || line > scale.line_of(heights[i]));
      const Tile filled = is_wet ? Tile{"", kWater, '~'} : Tile{"", kBlock, '#'};
      const Tile tile = line > surface ? Tile{} : filled;
      text += (is_gap[i] ? Tile{":"} : tile).print(width, colour);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text +
         fmt::format("{:>{}} +{:-<{}}\n", scale.top_of(0), indent - 2, "", width * heights.size());
}

std::string figures(std::string_view name, const auto& values, std::size_t width,
                    std::size_t indent) {
  std::string line = fmt::format("{:<{}}", name, indent);
  for (const auto value : values) line += fmt::format("{:>{}}", value, width);
  return line + '\n';
}

}  // namespace

std::string draw_rain(Heights heights, bool colour) {
  if (heights.empty()) return "There are no columns.\n";
  const std::vector<std::uint64_t> all_depths = rain_depths(heights);
  const auto [lowest, highest] = std::ranges::minmax(heights);
  const std::size_t digits =
      std::max({std::to_string(lowest).size(), std::to_string(highest).size(),
                std::to_string(std::ranges::max(all_depths)).size()});
  const std::size_t indent = std::max(digits + 2, std::string_view("height").size());
  const std::size_t room = kLineWidth - indent;

  // Columns are wide enough for their figures if all then fit.
  const std::size_t wide = std::max<std::size_t>(digits + 1, 3);
  const bool has_figures = heights.size() * wide <= room;
  const std::size_t width = has_figures ? wide : 1;
  Range shown = wettest(all_depths, std::min(heights.size(), room / width));
  if (all_depths[shown.first] > 0 || all_depths[shown.end() - 1] > 0) {
    shown = wettest(all_depths, shown.count - 4);  // room for two banks, each beyond a gap
  }
  const Depths depths = Depths(all_depths).subspan(shown.first, shown.count);

  // A pond that the crop cuts is shown with its banks. The end columns are always dry.
  std::size_t left = shown.first;
  std::size_t right = shown.end() - 1;
  while (all_depths[left] > 0) --left;
  while (all_depths[right] > 0) ++right;
  View view;
  if (left < shown.first) view.add(heights[left], 0);
  if (left + 1 < shown.first) view.add(heights[left], 0, true);
  const std::size_t lead = view.heights.size();
  for (std::size_t i = shown.first; i < shown.end(); ++i) view.add(heights[i], all_depths[i]);
  if (right > shown.end()) view.add(heights[right], 0, true);
  if (right >= shown.end()) view.add(heights[right], 0);

  std::string text;
  if (shown.count < heights.size()) {
    text = fmt::format("Cropped to the wettest {} of {} columns, which hold {}:\n", shown.count,
                       heights.size(), sum(depths));
  }
  if (view.heights.size() > shown.count) {
    text +=
        fmt::format("The ends are columns {} and {}; a : marks columns left out.\n", left, right);
  }
  text += side_view(view, width, indent, colour);
  if (!has_figures) return text + ruler(shown, width, indent + lead);
  return text + figures("height", heights, width, indent) + figures("water", depths, width, indent);
}

std::string draw_depths(GridView<const std::uint64_t> depths, bool colour) {
  const auto tile = [&](Cell cell) {
    return depths[cell] == 0 ? Tile{".", kDry} : Tile{std::to_string(depths[cell]), kWater};
  };
  const Cell deepest = depths.cell_at(std::ranges::max_element(depths) - depths.begin());
  return Window(depths.rows(), depths.columns(), deepest, tile).print("the deepest", colour) +
         "A number is the depth of the water, and a dot is dry.\n";
}

}  // namespace mulbul::draw
