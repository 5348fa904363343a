#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "mulbul/network_evacuation.hpp"
#include "src/crowd/tally.hpp"
#include "src/crowd/what_ifs.hpp"

#include "src/network/apart.hpp"
#include "src/network/layout.hpp"
#include "src/network/pieces.hpp"
#include "src/travel/route_room.hpp"

namespace mulbul {
namespace detail {
namespace {

using Kind = Finding::Kind;

class Study {
 public:
  Study(const Junctions& network, const NetworkEvacuationOptions& options, NetworkEvacuation& found)
      : network_(network),
        options_(options),
        found_(found),
        layout_(lay_out(network, options, found.findings)),
        graph_(lines(), std::move(layout_.placer.cuts), network.cuts.size()),
        link_hazard_(link_hazards()),
        ways_(network, lines(), graph_, node_hazards(), options.execution),
        closed_(graph_.links().size()),
        refuge_times_(graph_.links().size(), NAN) {
    found.unplaced = std::move(layout_.placer.unplaced);
    for (const Footing& block : layout_.blocks) close(block, closed_);
    for (Traveller& one : layout_.travellers) {
      if (one.start.position == kNowhere) continue;
      one.start.position = graph_.node_of(static_cast<Index>(one.start.position));
      one.start.reached = ways_.hazard(static_cast<Index>(one.start.position));
    }
  }

  void run() {
    set_exits();
    note_parts_apart(network_, lines(), graph_, ways_.walk_times(), options_.people,
                     layout_.travellers, found_.findings);
    Table ranking = layout_.closures.empty() ? Table() : rank_closures();
    ways_.set_closed(closed_);
    Table new_exits = options_.crowd.add_exits == 0 ? Table() : site_new_exits();
    std::vector<double> load(2 * graph_.links().size());
    move_people(load);
    found_.crowd.ranking = std::move(ranking);
    found_.crowd.new_exits = std::move(new_exits);
    ways_.choose(network_.walking_speed(), {});
    cut_into_pieces(lines(), graph_, ways_, {closed_, refuge_times_, load}, found_);
    for (std::size_t link = 0; link < closed_.size(); ++link) {
      const Index road = lines()[graph_.links()[link].stretch.line].road;
      if (closed_[link] && road != kNone && (found_.closed.empty() || found_.closed.back() != road))
        found_.closed.push_back(road);
    }
    note_widths(load);
    if (network_.options.by == By::car && found_.crowd.queues.rows() > 0 &&
        network_.options.lane_flow == NetworkOptions().lane_flow)
      found_.findings.push_back({.kind = Kind::open_road_flow,
                                 .input = "lane_flow",
                                 .size = 3600 * network_.options.lane_flow});
    note_limits(
        options_.crowd,
        {.has_hazard = found_.has_hazard, .is_on_roads = true, .ranks = !layout_.closures.empty()},
        found_.findings);
  }

 private:
  [[nodiscard]] const Lines& lines() const { return layout_.placer.lines; }

  template <class Visit>
  void for_each_link(Stretch stretch, const Visit& visit) const {
    for (auto [link, end] = graph_.links_of(stretch); link < end; ++link) visit(link);
  }

  template <class Visit>
  void for_each_node(const Footing& footing, const Visit& visit) const {
    for (const Index cut : footing.cuts) visit(graph_.node_of(cut));
    for (const Stretch stretch : footing.stretches) {
      for_each_link(stretch, [&](Index link) {
        visit(graph_.links()[link].from);
        visit(graph_.links()[link].to);
      });
    }
  }

  void close(const Footing& closure, std::vector<bool>& closed) const {
    for (const Stretch stretch : closure.stretches)
      for_each_link(stretch, [&](Index link) { closed[link] = true; });
  }

  [[nodiscard]] std::vector<double> link_hazards() const {
    std::vector<double> times(graph_.links().size(), INFINITY);
    for (const Reached& reached : layout_.reached) {
      for_each_link(reached.stretch,
                    [&](Index link) { times[link] = std::min(times[link], reached.time); });
    }
    return times;
  }

  [[nodiscard]] std::vector<double> node_hazards() const {
    std::vector<double> times(graph_.nodes(), INFINITY);
    for (std::size_t i = 0; i < link_hazard_.size(); ++i) {
      for (const Index node : {graph_.links()[i].from, graph_.links()[i].to})
        times[node] = std::min(times[node], link_hazard_[i]);
    }
    return times;
  }

  void set_exits() {
    std::vector<NetworkWays::Exit> exits;
    std::vector<std::size_t> positions;
    std::vector<double> arrivals;
    for (std::size_t i = 0; i < layout_.exits.size(); ++i) {
      if (layout_.exits[i].empty()) continue;
      double& last = arrivals.emplace_back(0);
      for_each_node(layout_.exits[i], [&](Index node) {
        exits.push_back({node, names_.size()});
        last = std::max(last, ways_.hazard(node));
      });
      for (const Stretch stretch : layout_.exits[i].stretches)
        for_each_link(stretch, [&](Index link) { refuge_times_[link] = link_hazard_[link]; });
      names_.push_back(label_of(options_.exits, i));
      positions.push_back(ways_.add_landmark(layout_.exits[i].point));
      found_.exits_placed.push_back(i);
    }
    note_exits_reached(names_, arrivals, found_.findings);
    if (options_.unreached) add_refuges(exits, positions);
    if (names_.empty())
      throw Refusal({options_.unreached ? Kind::no_refuge : Kind::no_place, "exits"});
    capacities_ = capacities_of(options_.crowd.capacities, found_.exits_placed, names_.size());
    ways_.set_exits(std::move(exits), names_.size());
    found_.exits.columns.emplace_back("name", "", names_);
    ways_.locate(positions, found_.exits);
  }

  void add_refuges(std::vector<NetworkWays::Exit>& exits, std::vector<std::size_t>& positions) {
    if (!found_.has_hazard) throw Refusal({Kind::refuge_without_hazard, "exits"});
    std::vector<RoadLink> spared;
    Sets refuges(graph_.nodes());
    for (std::size_t i = 0; i < link_hazard_.size(); ++i) {
      const RoadLink& link = graph_.links()[i];
      if (std::isfinite(link_hazard_[i]) || closed_[i] || lines()[link.stretch.line].road == kNone)
        continue;
      spared.push_back(link);
      refuge_times_[i] = INFINITY;
      refuges.join(link.from, link.to);
    }
    std::map<Index, std::size_t> numbers;
    std::vector<double> lengths;
    for (const RoadLink& link : spared) {
      const auto [known, is_new] = numbers.emplace(refuges.of(link.from), lengths.size());
      if (is_new) {
        lengths.push_back(0);
        names_.push_back(fmt::format("refuge {}", lengths.size()));
        positions.push_back(link.from);
      }
      lengths[known->second] += link.metres();
      for (const Index node : {link.from, link.to})
        exits.push_back({node, found_.exits_placed.size() + known->second});
    }
    if (lengths.empty()) return;
    found_.findings.push_back(
        {Kind::unreached_roads, "exits", lengths.size(), {}, {}, std::ranges::min(lengths)});
  }

  Table rank_closures() {
    const auto heads_out_with = [&](const Footing& closure) {
      std::vector<bool> closed = closed_;
      close(closure, closed);
      ways_.set_closed(std::move(closed));
      return heads_out(ways_, layout_.travellers, capacities_, options_.execution);
    };
    std::vector<Closure> closures;
    closures.reserve(layout_.closures.size());
    for (const Footing& closure : layout_.closures) {
      closures.push_back({layout_.closure_names[closures.size()], ways_.add_landmark(closure.point),
                          closure.empty() ? NAN : heads_out_with(closure)});
    }
    return rank(ways_, std::move(closures), heads_out_with({}));
  }

  Table site_new_exits() {
    std::vector<std::size_t> nodes;
    for (const Footing& candidate : layout_.candidates)
      for_each_node(candidate, [&](Index node) { nodes.push_back(node); });
    for (Index node = 0; options_.candidates.empty() && node < graph_.nodes(); ++node) {
      const Index road = lines()[graph_.spot_of(node).line].road;
      if (road != kNone && network_.roads[road].has_frontage) nodes.push_back(node);
    }
    return site_exits(ways_, layout_.travellers, options_.crowd.add_exits, &nodes, found_.findings,
                      options_.execution);
  }

  void move_people(std::span<double> load) {
    Movement movement = move(ways_, std::move(layout_.travellers), options_.people.size(),
                             {.capacities = capacities_,
                              .queues = options_.crowd.queues,
                              .whole_routes = options_.routes,
                              .speeds_needed = found_.has_hazard && network_.options.by == By::foot,
                              .load = load,
                              .execution = options_.execution});
    tally(ways_, movement, options_.crowd, found_);
    std::vector<std::size_t> starts;
    starts.reserve(movement.tightest.size());
    for (const std::size_t i : movement.tightest)
      starts.push_back(movement.travellers[i].start.position);
    trace_routes(movement, starts);
    ways_.locate(starts, found_.people);
    // They would be taken for the caller's own.
    found_.people.columns.erase(found_.people.columns.begin() + 1, found_.people.columns.end());
    add_people_columns(movement, options_.crowd, names_, found_.people);
    add_exit_columns(movement, numbers_below(names_.size()), found_.exits);
  }

  void trace_routes(Movement& movement, std::span<const std::size_t> starts) {
    found_.routes.resize(starts.size());
    if (!options_.routes) return;
    const auto route_of = [&](std::size_t row) {
      if (std::isnan(movement.fates[movement.tightest[row]].travel)) return std::vector<Point>();
      return trace(starts[row], movement.routes[row]);
    };
    static_assert(sizeof(Point) == sizeof(Cell));
    RouteRoom room(options_.execution, starts.size(), [&](std::span<const std::size_t> sample) {
      std::size_t points = 0;
      for (const std::size_t row : sample) points += route_of(row).size();
      return points;
    });
    for (std::size_t row = 0; row < starts.size(); ++row) {
      found_.routes[row] = route_of(row);
      movement.routes[row] = std::vector<std::size_t>();
      room.keep(found_.routes[row].size());
    }
  }

  /// Of arcs in the pairs of `abridge`. It has two points at least, and only those where it may
  /// turn.
  [[nodiscard]] std::vector<Point> trace(std::size_t start,
                                         const std::vector<std::size_t>& arcs) const {
    std::vector<Point> route(arcs.empty() ? 2 : 1,
                             lines().point_at(graph_.spot_of(static_cast<Index>(start))));
    for (std::size_t i = 0; i < arcs.size(); i += 2) {
      Stretch stretch = ways_.stretch_of(arcs[i]);
      stretch.to = ways_.stretch_of(arcs[i + 1]).to;
      lines().trace(stretch, [&](Point point, double) { route.push_back(point); });
    }
    route.shrink_to_fit();
    return route;
  }

  void note_widths(std::span<const double> load) {
    if (!options_.crowd.queues || network_.options.by == By::car || network_.options.width) return;
    std::set<Index> guessed;
    for (std::size_t arc = 0; arc < load.size(); ++arc) {
      const Index road = lines()[graph_.links()[arc / 2].stretch.line].road;
      if (load[arc] > 0 && road != kNone && std::isnan(network_.roads[road].width))
        guessed.insert(road);
    }
    if (!guessed.empty())
      found_.findings.push_back(
          {Kind::default_width, "width", guessed.size(), {}, {}, kUsualWidth});
  }

  const Junctions& network_;
  const NetworkEvacuationOptions& options_;
  NetworkEvacuation& found_;
  RoadLayout layout_;
  Graph graph_;
  std::vector<double> link_hazard_;
  NetworkWays ways_;
  std::vector<bool> closed_;
  std::vector<double> refuge_times_;  // the hazard on each link that is an exit; else NaN
  std::vector<std::string> names_;    // of the exits
  std::vector<double> capacities_;
};

}  // namespace
}  // namespace detail

NetworkEvacuation evacuate(const Network& network, const NetworkEvacuationOptions& options) {
  NetworkEvacuation found{{.delay = options.delay},
                          options.hazard.size() > 0 || !options.hazard_areas.empty()};
  detail::Study(network.junctions(), options, found).run();
  return found;
}

}  // namespace mulbul
