#include "src/network/layout.hpp"

#include "src/crowd/tally.hpp"
#include "src/grid/workers.hpp"

namespace mulbul::detail {
namespace {

/// Those whose ends are near each other's are one: two carriageways, or a line for each direction.
void add_bridges(const Junctions& network, RoadLayout& layout) {
  constexpr double kSideBySide = 30;
  const Lines& lines = network.lines;
  const auto is_near = [&](Point one, Point other) {
    const Point scale = lines.scale_at(one);
    return std::hypot(scale.x * (one.x - other.x), scale.y * (one.y - other.y)) <= kSideBySide;
  };
  std::vector<std::pair<Index, std::size_t>> bridges;  // each line, and its closure
  for (Index line = 0; line < lines.size(); ++line) {
    const Index road = lines[line].road;
    if (road == kNone || !network.roads[road].is_bridge) continue;
    const std::span<const Point> own = lines.points(line);
    const auto twin = std::ranges::find_if(bridges, [&](const auto& known) {
      const std::span<const Point> other = lines.points(known.first);
      return lines[known.first].road == road ||
             (is_near(own.front(), other.front()) && is_near(own.back(), other.back())) ||
             (is_near(own.front(), other.back()) && is_near(own.back(), other.front()));
    });
    const std::size_t closure = twin == bridges.end() ? layout.closures.size() : twin->second;
    if (twin == bridges.end()) {
      layout.closures.push_back({.point = lines.point_at({line, lines.length(line) / 2})});
      layout.closure_names.push_back(network.roads[road].name);
    }
    layout.closures[closure].stretches.push_back({line, 0, lines.length(line)});
    bridges.emplace_back(line, closure);
  }
  if (bridges.empty()) throw Refusal({Finding::Kind::no_bridges, "rank"});
}

/// Where the hazard never comes, whoever gets to a stretch gets to its end.
void add_trial_spots(RoadLayout& layout) {
  constexpr double kSpacing = 10;
  for (const auto& [stretch, time] : layout.reached) {
    for (auto step = static_cast<std::size_t>(stretch.from / kSpacing) + 1;
         static_cast<double>(step) * kSpacing < stretch.to; ++step)
      layout.placer.cuts.add(Spot{stretch.line, static_cast<double>(step) * kSpacing});
  }
}

}  // namespace

RoadLayout lay_out(const Junctions& network, const NetworkEvacuationOptions& options,
                   Findings& findings) {
  check_capacities(options.crowd.capacities, options.exits.size());
  double heads = 0;
  for (std::size_t row = 0; row < options.people.size(); ++row) {
    check_heads(options.people[row].heads, [&] { return describe(options.people, row, "people"); });
    heads += options.people[row].heads;
  }
  const double seats = network.options.by == By::car ? network.options.per_car : 1;
  Muster muster(options.crowd, {network.walking_speed(), options.delay, seats},
                options.people.size(), heads, options.execution);
  RoadLayout layout{{network, findings}};
  Placer& placer = layout.placer;
  layout.exits = placer.place_exits(options.exits, "exits");
  placer.place_people(options.people, options.crowd.scatter, muster);
  layout.travellers = std::move(muster.travellers());
  layout.candidates = placer.place_exits(options.candidates, "candidates");
  layout.blocks = placer.place_closures(options.block, "block");
  layout.closures = placer.place_closures(options.rank, "rank");
  for (std::size_t i = 0; i < options.rank.size(); ++i)
    layout.closure_names.push_back(label_of(options.rank, i));
  if (options.rank_bridges) add_bridges(network, layout);

  layout.reached = hazard_along(placer.lines, options, findings);
  for (const Reached& reached : layout.reached) placer.cuts.add(reached.stretch);
  if (options.crowd.add_exits > 0) add_trial_spots(layout);
  constexpr double kCutBytes = 400;
  make_room(options.execution,
            {placer.cuts.size(), "pieces of road", kCutBytes * placer.cuts.size()});
  return layout;
}

}  // namespace mulbul::detail
