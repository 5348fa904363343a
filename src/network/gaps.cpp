#include "src/network/gaps.hpp"

#include <algorithm>
#include <unordered_map>

#include "src/crowd/forward_search.hpp"

namespace mulbul::detail {

void find_gaps(const Junctions& network, std::span<const Vertex> here, Index cut,
               std::vector<Gap>& gaps) {
  const double join = network.options.join;
  const auto level_of = [&](Spot spot) {
    return network.roads[network.lines[spot.line].road].level;
  };
  network.index.for_each_near(here[0].at, join + kTouching, [&](Nearby near) {
    const auto [line, along] = near.spot;
    const auto is_own = [&, line = line, along = along](const Vertex& own) {
      return own.spot.line == line && std::abs(own.spot.along - along) <= 2 * join + kTouching;
    };
    // A bridge lands end to end, though on another level.
    const bool is_end = std::min(along, network.lines.length(line) - along) <= join;
    const auto can_join = [&](const Vertex& own) {
      return own.is_end && (is_end || level_of(own.spot) == level_of(near.spot));
    };
    if (std::ranges::none_of(here, is_own) && std::ranges::any_of(here, can_join))
      gaps.push_back({here[0].at, cut, near});
  });
}

void close_gaps(std::vector<Gap> gaps, Junctions& network) {
  if (gaps.empty()) return;
  std::ranges::sort(gaps, {},
                    [](const Gap& gap) { return std::tuple(gap.to.metres, gap.cut, gap.to.spot); });
  const double short_way = 3 * network.options.join + kTouching;
  const Index first = network.cuts.size();
  Cuts tried = network.cuts;
  for (const Gap& gap : gaps) tried.add(gap.to.spot);
  const Graph graph(network.lines, std::move(tried), 0);
  std::unordered_map<std::size_t, std::vector<std::pair<Index, double>>> short_links;
  const auto add_link = [&](Index one, Index other, double metres) {
    short_links[one].emplace_back(other, metres);
    short_links[other].emplace_back(one, metres);
  };
  for (const RoadLink& link : graph.links()) {
    if (link.metres() <= short_way) add_link(link.from, link.to, link.metres());
  }

  ForwardSearch search;
  for (Index i = 0; i < gaps.size(); ++i) {
    const auto& [point, cut, to] = gaps[i];
    const Index goal = graph.node_of(first + i);
    bool is_joined = false;
    search.run(graph.nodes(), graph.node_of(cut), ForwardSearch::unguided,
               [&](std::size_t node, double metres) {
                 for (const auto& [next, more] : short_links[node]) {
                   if (metres + more <= short_way) search.offer(next, metres + more);
                 }
                 is_joined = node == goal;
                 return !is_joined;
               });
    if (is_joined) continue;
    add_link(graph.node_of(cut), goal, to.metres);
    if (to.metres < kTouching) {
      network.cuts.add(to.spot, cut);
      continue;
    }
    const Index line = network.lines.add(std::array{point, network.lines.point_at(to.spot)},
                                         {.speed = network.lines[to.spot.line].speed});
    network.cuts.add({line, 0}, cut);
    network.cuts.add({line, network.lines.length(line)}, network.cuts.add(to.spot));
  }
}

}  // namespace mulbul::detail
