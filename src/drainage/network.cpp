#include "src/drainage/network.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace mulbul::detail {
namespace {

/// From a cell, the lines that end in it.
using Ends = std::map<std::size_t, std::vector<std::size_t>>;

/// From each cell of the lines, those next downstream.
using Downstream = std::multimap<std::size_t, std::size_t>;

struct HeightOf {
  const Terrain* terrain;

  double operator()(std::size_t cell) const {
    return terrain->height_at({cell / terrain->columns(), cell % terrain->columns()});
  }
};

Ends ends_of(const std::vector<BurntLine>& lines) {
  Ends ends;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    ends[lines[i].cells.front()].push_back(i);
    ends[lines[i].cells.back()].push_back(i);
  }
  return ends;
}

/// Two lines that alone end in one cell are one line, unless both sides drain to that cell.
std::vector<BurntLine> join_pairs(std::vector<BurntLine> lines, HeightOf height) {
  const Ends ends = ends_of(lines);
  std::vector<BurntLine> joined;
  for (BurntLine& given : lines) {
    BurntLine line = std::exchange(given, {});
    std::vector<std::size_t>& cells = line.cells;
    if (cells.empty()) continue;
    for (int end = 0; end < 2; ++end) {
      while (ends.at(cells.back()).size() == 2) {
        const std::vector<std::size_t>& two = ends.at(cells.back());
        BurntLine next = std::exchange(lines[two[lines[two[0]].cells.empty() ? 1 : 0]], {});
        if (next.cells.empty()) break;
        if (next.cells.front() != cells.back()) std::ranges::reverse(next.cells);
        cells.insert(cells.end(), next.cells.begin() + 1, next.cells.end());
      }
      std::ranges::reverse(cells);
    }
    const auto lowest = std::ranges::min_element(cells, {}, [&](std::size_t cell) {
      const bool is_joint = ends.contains(cell) && ends.at(cell).size() == 2;
      return std::pair(is_joint ? height(cell) : INFINITY, cell);
    });
    if (ends.contains(*lowest) && ends.at(*lowest).size() == 2 &&
        height(*lowest) < std::min(height(cells.front()), height(cells.back()))) {
      joined.push_back({{lowest, cells.end()}, line.name});
      cells.erase(lowest + 1, cells.end());
    }
    joined.push_back(std::move(line));
  }
  return joined;
}

/// Climbs each network from its lowest end, always from the lowest cell that it has reached.
/// Returns the lines in the order met, each starting where it was met.
std::vector<BurntLine> climb(std::vector<BurntLine> lines, HeightOf height) {
  using ByHeight = std::set<std::pair<double, std::size_t>>;
  const Ends ends = ends_of(lines);
  ByHeight unreached;
  ByHeight reached;
  for (const auto& [cell, ending] : ends) unreached.emplace(height(cell), cell);
  std::vector<BurntLine> met;
  while (!reached.empty() || !unreached.empty()) {
    ByHeight& from = reached.empty() ? unreached : reached;
    const std::size_t start = from.extract(from.begin()).value().second;
    for (const std::size_t index : ends.at(start)) {
      BurntLine line = std::exchange(lines[index], {});
      if (line.cells.empty()) continue;
      if (line.cells.front() != start) std::ranges::reverse(line.cells);
      for (const std::size_t cell : line.cells)
        reached.insert(unreached.extract({height(cell), cell}));
      met.push_back(std::move(line));
    }
  }
  return met;
}

std::size_t lowest_of(const BurntLine& line, HeightOf height) {
  return static_cast<std::size_t>(std::ranges::min_element(line.cells, {}, height) -
                                  line.cells.begin());
}

/// Of lines as `climb` gives them, those that seem to end at a mouth. A reach that comes down to a
/// junction on a bank may start lower than that, but is lowest at the foot of the bank.
std::set<std::size_t> find_forks(const std::vector<BurntLine>& lines, HeightOf height) {
  const Ends ends = ends_of(lines);
  std::set<std::size_t> forks;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::vector<std::size_t>& cells = lines[i].cells;
    if (ends.at(cells.back()).size() == 1 && height(cells.back()) < height(cells.front()) &&
        2 * lowest_of(lines[i], height) >= cells.size())
      forks.insert(i);
  }
  return forks;
}

/// Each line runs back the way that it was climbed, unless it falls toward a fork's mouth.
Downstream orient(const std::vector<BurntLine>& lines, const std::set<std::size_t>& forks,
                  HeightOf height) {
  std::map<std::size_t, double> mouths;  // from an end, the height of the lowest mouth beyond it
  const auto mouth_beyond = [&](std::size_t cell) -> double& {
    return mouths.try_emplace(cell, INFINITY).first->second;
  };
  Downstream downstream;
  for (std::size_t index = lines.size(); index-- > 0;) {
    std::vector<std::size_t> cells = lines[index].cells;
    const double lowest = height(cells[lowest_of(lines[index], height)]);
    const double mouth = forks.contains(index) ? lowest : mouth_beyond(cells.back());
    mouth_beyond(cells.front()) = std::min(mouth_beyond(cells.front()), mouth);
    if (mouth > lowest || height(cells.back()) >= height(cells.front()))
      std::ranges::reverse(cells);
    for (std::size_t i = 1; i < cells.size(); ++i) downstream.emplace(cells[i - 1], cells[i]);
  }
  return downstream;
}

/// The lowest cells go first, so that each is met once, however the lines join.
Beds beds_of(const Downstream& downstream, HeightOf height) {
  std::vector<std::pair<double, std::size_t>> starts;
  for (const auto& [cell, next] : downstream)
    starts.insert(starts.end(), {{height(cell), cell}, {height(next), next}});
  std::ranges::sort(starts);
  Beds beds;
  for (const auto& [level, start] : starts) {
    for (std::vector pending{start}; !pending.empty();) {
      const std::size_t cell = pending.back();
      pending.pop_back();
      if (!beds.try_emplace(cell, start).second) continue;
      for (auto [link, end] = downstream.equal_range(cell); link != end; ++link)
        pending.push_back(link->second);
    }
  }
  return beds;
}

}  // namespace

Beds find_beds(const Terrain& terrain, std::vector<BurntLine> lines,
               std::vector<std::string>& fork_names) {
  const HeightOf height{&terrain};
  lines = climb(join_pairs(std::move(lines), height), height);
  std::set<std::size_t> forks = find_forks(lines, height);
  Beds beds = beds_of(orient(lines, forks, height), height);
  // No water leaves by a line that is all above the bed of its junction.
  const auto is_inflow = [&](std::size_t fork) {
    const BurntLine& line = lines[fork];
    return height(beds.at(line.cells.front())) < height(line.cells[lowest_of(line, height)]);
  };
  if (std::erase_if(forks, is_inflow) > 0) beds = beds_of(orient(lines, forks, height), height);
  for (const std::size_t fork : forks) fork_names.push_back(lines[fork].name);
  return beds;
}

}  // namespace mulbul::detail
