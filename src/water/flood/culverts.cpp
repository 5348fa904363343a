#include "src/water/flood/culverts.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "mulbul/error.hpp"
#include "src/grid/directions.hpp"

namespace mulbul::detail {
namespace {

/// A pipe is often drawn in pieces, which meet under the road.
void join_end_to_end(std::vector<std::vector<Cell>>& lines) {
  std::erase_if(lines, [](const std::vector<Cell>& line) { return line.size() < 2; });
  std::multimap<std::pair<std::size_t, std::size_t>, std::size_t> ends;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    for (const Cell end : {lines[i].front(), lines[i].back()})
      ends.insert({{end.row, end.column}, i});
  }
  for (std::vector<Cell>& line : lines) {
    std::vector<Cell> whole = std::exchange(line, {});
    for (int side = 0; side < 2 && !whole.empty(); ++side, std::ranges::reverse(whole)) {
      for (decltype(ends.begin()) end;
           (end = ends.find({whole.back().row, whole.back().column})) != ends.end();
           ends.erase(end)) {
        std::vector<Cell> next = std::exchange(lines[end->second], {});
        if (!next.empty() && next.front() != whole.back()) std::ranges::reverse(next);
        whole.insert(whole.end(), next.begin(), next.end());
      }
    }
    line = std::move(whole);
  }
}

/// A line is often drawn past the foot of its embankment, so each mouth is where the ground stops
/// falling from that end. Nothing if the end lies in nodata that drains: that is an outfall.
template <class T, class Iterator>
std::optional<Cell> mouth_of(Iterator end, Iterator other_end, const Surface<T>& surface) {
  const Grid<T>& heights = surface.heights;
  Iterator mouth =
      std::find_if(end, other_end, [&](Cell cell) { return !std::isnan(heights[cell]); });
  if (mouth == other_end || (mouth != end && surface.outlets[*mouth])) return std::nullopt;
  for (Iterator on = mouth; on != other_end && heights[*on] <= heights[*mouth]; ++on) {
    if (heights[*on] < heights[*mouth]) mouth = on;
  }
  return *mouth;
}

template <class T>
void lay_culvert(const std::vector<Cell>& line, Surface<T>& surface) {
  if (!std::ranges::all_of(line, [&](Cell cell) { return contains(surface.heights, cell); }))
    throw InputError("a culvert runs off the terrain");
  const std::optional<Cell> one = mouth_of(line.begin(), line.end(), surface);
  const std::optional<Cell> other = mouth_of(line.rbegin(), line.rend(), surface);
  if (one && other) {
    const auto first = static_cast<Index>(surface.heights.view().index_of(*one));
    const auto second = static_cast<Index>(surface.heights.view().index_of(*other));
    if (first != second)
      surface.links.push_back({std::min(first, second), std::max(first, second)});
  } else if (one || other) {
    surface.outlets.set(one ? *one : *other);
  }
}

}  // namespace

template <class T>
void lay_culverts(std::vector<std::vector<Cell>> lines, Surface<T>& surface) {
  join_end_to_end(lines);
  for (const std::vector<Cell>& line : lines) lay_culvert(line, surface);
}

template void lay_culverts(std::vector<std::vector<Cell>>, Surface<float>&);
template void lay_culverts(std::vector<std::vector<Cell>>, Surface<double>&);

}  // namespace mulbul::detail
