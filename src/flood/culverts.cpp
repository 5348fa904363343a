#include "src/flood/culverts.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "mulbul/error.hpp"
#include "src/grid/directions.hpp"

namespace mulbul::detail {
namespace {

using Line = std::vector<Cell>;

/// For each line, a number that it shares with those that an end of either lies on or beside.
/// Only those that `may_join` do.
LargeVector<Index> find_systems(const std::vector<Line>& lines, const std::vector<Index>& may_join,
                                std::vector<Link>& joints) {
  std::map<std::pair<std::size_t, std::size_t>, std::vector<Index>> lines_at;
  for (const Index i : may_join) {
    for (const Cell cell : lines[i]) lines_at[{cell.row, cell.column}].push_back(i);
  }
  Sets systems(lines.size());
  const auto join = [&](Index line, Cell cell) {
    const auto found = lines_at.find({cell.row, cell.column});
    if (found == lines_at.end()) return;
    for (const Index other : found->second) {
      if (systems.join(other, line)) joints.push_back({line, other});
    }
    found->second.resize(1);  // it now stands for them all
  };
  for (const Index i : may_join) {
    for (const Cell end : {lines[i].front(), lines[i].back()}) {
      join(i, end);
      for (const Direction way : kDirections) join(i, way.from(end));
    }
  }
  LargeVector<Index> system_of(lines.size());
  for (Index i = 0; i < lines.size(); ++i) system_of[i] = systems.of(i);
  return system_of;
}

/// A line is often drawn past the foot of its embankment, so each mouth is where the ground stops
/// falling from that end, or from the wall if that is under a roof. An end in nodata that drains is
/// an outfall, and has none.
template <class T, class Iterator>
std::pair<Index, Index> end_and_mouth(Iterator end, Iterator other_end, const Surface<T>& surface,
                                      const BitGrid& roofs) {
  const GridView<const T> heights = surface.heights;
  const auto number = [&](Iterator cell) { return static_cast<Index>(heights.index_of(*cell)); };
  Iterator first =
      std::find_if(end, other_end, [&](Cell cell) { return !std::isnan(heights[cell]); });
  if (first != end && surface.outlets[*first]) return {number(end), kNone};
  const auto is_ground = [&](Cell cell) { return roofs.empty() || !roofs[cell]; };
  if (const Iterator out = std::find_if(first, other_end, is_ground);
      out != other_end && !std::isnan(heights[*out]))
    first = out;
  Iterator mouth = first;
  for (Iterator on = mouth; on != other_end && heights[*on] <= heights[*mouth]; ++on) {
    if (heights[*on] < heights[*mouth]) mouth = on;
  }
  return {number(first), number(mouth)};
}

/// Puts the higher end's mouth at the end itself. Returns false if neither end is higher.
template <class T>
bool divert(Culverts::Line& line, Surface<T>& surface) {
  const auto height = [&](std::size_t side) {
    return line.mouths.at(side) == kNone ? -INFINITY : surface.heights[line.ends.at(side)];
  };
  if (height(0) == height(1)) return false;
  const std::size_t high = height(0) > height(1) ? 0 : 1;
  line.mouths.at(high) = line.ends.at(high);
  const Index low = line.mouths.at(1 - high);
  if (low != kNone) surface.culverts.diversions.push_back({line.ends.at(high), low});
  return true;
}

struct System {
  std::set<Index> mouths;
  std::vector<Index> outfalls;
};

template <class T>
void connect(const System& system, Surface<T>& surface) {
  if (system.mouths.empty()) return;
  // Water that passes between two mouths is above both, so it may as well go by the lowest.
  const Index lowest =
      std::ranges::min(system.mouths, {}, [&](Index mouth) { return surface.heights[mouth]; });
  Culverts& culverts = surface.culverts;
  for (const Index mouth : system.mouths) {
    if (!system.outfalls.empty()) culverts.drains.push_back(mouth);
    if (mouth != lowest)
      culverts.links.push_back({std::min(mouth, lowest), std::max(mouth, lowest)});
  }
  for (const Index end : system.outfalls) culverts.outfalls.push_back({lowest, end});
}

}  // namespace

template <class T>
void lay_culverts(const FloodOptions& options, const BitGrid& roofs, Surface<T>& surface) {
  const GridView<const T> heights = surface.heights;
  const std::vector<Line>& given = options.culverts;
  if (!options.diverts.empty() && options.diverts.size() != given.size())
    throw InputError("whether a culvert diverts must be said of each, or of none");
  std::vector<Culverts::Line>& lines = surface.culverts.lines;
  lines.resize(given.size());
  std::vector<Index> may_join;
  for (Index i = 0; i < given.size(); ++i) {
    const Line& cells = given[i];
    if (!std::ranges::all_of(cells, [&](Cell cell) { return contains(heights, cell); }))
      throw InputError("a culvert runs off the terrain");
    if (cells.size() < 2) continue;
    may_join.push_back(i);
    if (std::ranges::all_of(cells, [&](Cell cell) { return std::isnan(heights[cell]); })) continue;
    auto& [ends, mouths] = lines[i];
    std::tie(ends[0], mouths[0]) = end_and_mouth(cells.begin(), cells.end(), surface, roofs);
    std::tie(ends[1], mouths[1]) = end_and_mouth(cells.rbegin(), cells.rend(), surface, roofs);
    if (!options.diverts.empty() && options.diverts[i] && divert(lines[i], surface))
      may_join.pop_back();
  }
  const LargeVector<Index> system_of = find_systems(given, may_join, surface.culverts.joints);
  std::vector<System> systems(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    for (std::size_t side = 0; side < 2 && lines[i].ends[0] != kNone; ++side) {
      if (lines[i].mouths.at(side) != kNone)
        systems[system_of[i]].mouths.insert(lines[i].mouths.at(side));
      else
        systems[system_of[i]].outfalls.push_back(lines[i].ends.at(side));
    }
  }
  for (const System& system : systems) connect(system, surface);
  for (const Index mouth : surface.culverts.drains) surface.outlets.set(heights.cell_at(mouth));
  std::ranges::sort(surface.culverts.links);
}

template void lay_culverts(const FloodOptions&, const BitGrid&, Surface<float>&);
template void lay_culverts(const FloodOptions&, const BitGrid&, Surface<double>&);

}  // namespace mulbul::detail
