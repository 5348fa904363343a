#include "src/network/apart.hpp"

#include <set>

#include "src/network/placing.hpp"

namespace mulbul::detail {

void note_parts_apart(const Junctions& network, const Lines& lines, const Graph& graph,
                      std::span<const double> walk_times, const MapPlaces& people,
                      std::span<const Traveller> travellers, Findings& findings) {
  const auto is_apart = [&](std::size_t node) { return std::isinf(walk_times[node]); };
  Sets parts(graph.nodes());
  for (const RoadLink& link : graph.links()) {
    if (is_apart(link.from) && is_apart(link.to)) parts.join(link.from, link.to);
  }
  Finding finding{Finding::Kind::apart_from_exits, "people"};
  std::set<Index> peopled;
  std::size_t last_row = kNowhere;
  for (const Traveller& one : travellers) {
    if (one.start.position == kNowhere || !is_apart(one.start.position)) continue;
    peopled.insert(parts.of(static_cast<Index>(one.start.position)));
    finding.heads += one.heads;
    if (std::exchange(last_row, one.row) != one.row)
      finding.places.push_back(describe(people, one.row, "people"));
  }
  if (peopled.empty()) return;
  finding.count = peopled.size();

  // From the ends of their roads, to a road that leads out.
  double gap = network.options.snap;
  const auto narrow = [&](Nearby near) {
    const auto [line, along] = near.spot;
    const RoadLink& link = graph.links()[graph.links_of({line, along - kTouching, along}).first];
    if (near.metres > network.options.join && !is_apart(link.from) && !is_apart(link.to))
      finding.needed = gap = near.metres;
  };
  for (const RoadLink& link : graph.links()) {
    const auto [line, from, to] = link.stretch;
    if (lines[line].road == kNone || !is_apart(link.from) || !peopled.contains(parts.of(link.from)))
      continue;
    if (from == 0) network.index.for_each_near(lines.points(line).front(), gap, narrow);
    if (to == lines.length(line))
      network.index.for_each_near(lines.points(line).back(), gap, narrow);
  }
  findings.push_back(std::move(finding));
}

}  // namespace mulbul::detail
