#include "src/network/network_ways.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "src/grid/workers.hpp"
#include "src/travel/walker.hpp"

namespace mulbul::detail {

NetworkWays::NetworkWays(const Junctions& network, const Lines& lines, const Graph& graph,
                         std::vector<double> hazard, const Execution& execution)
    : network_(network),
      lines_(lines),
      graph_(graph),
      execution_(execution),
      hazard_(std::move(hazard)),
      closed_(graph.links().size()),
      speed_(network.walking_speed()) {
  inward_ = list_arcs(true);
  outward_ = list_arcs(false);
}

Index NetworkWays::tail_of(std::size_t arc) const {
  const RoadLink& link = graph_.links()[arc / 2];
  return arc % 2 == 0 ? link.from : link.to;
}

double NetworkWays::seconds(std::size_t arc) const {
  const RoadLink& link = graph_.links()[arc / 2];
  const Line& line = lines_[link.stretch.line];
  if (closed_[arc / 2] || !(arc % 2 == 0 ? line.forward : line.backward)) return kNever;
  return link.metres() / (std::isnan(line.speed) ? speed_ : line.speed);
}

NetworkWays::Arcs NetworkWays::list_arcs(bool inward) const {
  const auto for_each_arc = [&](const auto& visit) {
    for (Index arc = 0; arc < 2 * graph_.links().size(); ++arc) {
      const double time = seconds(arc);
      if (time != kNever)
        visit(tail_of(arc ^ (inward ? 1U : 0U)), Arc{tail_of(arc ^ (inward ? 0U : 1U)), arc, time});
    }
  };
  Arcs listed{LargeVector<Index>(graph_.nodes() + 2), {}};
  for_each_arc([&](Index node, Arc) { ++listed.starts[node + 2]; });
  std::partial_sum(listed.starts.begin(), listed.starts.end(), listed.starts.begin());
  listed.arcs.resize(listed.starts.back());
  for_each_arc([&](Index node, Arc arc) { listed.arcs[listed.starts[node + 1]++] = arc; });
  return listed;
}

void NetworkWays::retime() {
  for (Arcs* const listed : {&inward_, &outward_}) {
    for (Arc& arc : listed->arcs) arc.seconds = seconds(arc.number);
  }
  walk_times_.clear();
  latest_.clear();
}

void NetworkWays::set_exits(std::vector<Exit> exits, std::size_t count) {
  exits_ = std::move(exits);
  exit_count_ = count;
  walk_times_.clear();
  latest_.clear();
}

void NetworkWays::set_closed(std::vector<bool> closed) {
  if (closed == closed_) return;
  closed_ = std::move(closed);
  retime();
}

void NetworkWays::choose(double speed, const OpenExits& open) {
  if (std::exchange(speed_, speed) != speed) retime();
  if (open == open_) return;
  open_ = open;
  walk_times_.clear();
  latest_.clear();
}

LargeVector<double> NetworkWays::search_back(bool under_hazard) {
  constexpr std::size_t kBetweenReports = 1U << 16U;
  LargeVector<double> times(graph_.nodes(), kNever);
  if (!under_hazard) next_arcs_.assign(graph_.nodes(), kNone);
  // Where there is no deadline every time ties, and no order is needed.
  std::vector<Index> unhurried;
  const auto offer = [&](Index node, double time, Index arc) {
    if (!(time < times[node])) return;
    if (under_hazard) time = std::max(time, -hazard_[node]);
    if (!(time < times[node])) return;
    times[node] = time;
    if (!under_hazard) next_arcs_[node] = arc;
    __builtin_prefetch(inward_.of(node).data());
    time == -kNever ? unhurried.push_back(node) : queue_.push(time, node);
  };
  const auto expand = [&](std::size_t node, double time) {
    for (const Arc& arc : inward_.of(node)) offer(arc.node, time + arc.seconds, arc.number);
  };
  queue_.clear();
  for (const auto [node, number] : exits_) {
    if (open_.empty() || open_[number]) offer(node, under_hazard ? -kNever : 0, kNone);
  }
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile
  for (std::size_t i = 0; i < unhurried.size(); ++i) expand(unhurried[i], -kNever);
  for (std::size_t taken = 0; !queue_.empty(); ++taken) {
    if (taken % kBetweenReports == 0)
      report(execution_, std::min(1.0, static_cast<double>(taken) / graph_.nodes()));
    const auto [time, node] = queue_.pop();
    if (time == times[node]) expand(node, time);
  }
  return times;
}

std::span<const double> NetworkWays::walk_times() {
  if (walk_times_.empty()) walk_times_ = search_back(false);
  return walk_times_;
}

std::span<const double> NetworkWays::latest_departures() {
  if (latest_.empty()) {
    latest_ = search_back(true);
    for (double& time : latest_) time = 0.0 - time;
  }
  return latest_;
}

double NetworkWays::seats() const {
  return network_.options.by == By::car ? network_.options.per_car : 1;
}

std::span<const Gate> NetworkWays::gates() {
  if (!gates_.empty()) return gates_;
  const NetworkOptions& options = network_.options;
  const std::span<const RoadLink> links = graph_.links();
  for (std::size_t first = 0, end = 0; first < links.size(); first = end) {
    const Index line = links[first].stretch.line;
    if (lines_[line].road == kNone) break;
    while (end < links.size() && links[end].section == links[first].section) ++end;
    const Road& road = network_.roads[lines_[line].road];
    const double width = std::isnan(road.width) ? options.width.value_or(kUsualWidth) : road.width;
    const std::size_t middle = add_landmark(
        lines_.point_at({line, (links[first].stretch.from + links[end - 1].stretch.to) / 2}));
    section_roads_.push_back(lines_[line].road);
    for (const double lanes : road.lanes) {
      gates_.push_back(options.by == By::foot ? Gate{headway_on_foot(width), width, middle}
                                              : Gate{1 / (lanes * options.lane_flow), NAN, middle});
    }
  }
  return gates_;
}

std::string NetworkWays::name_of(Index gate) const {
  return network_.roads[section_roads_[gate / 2]].name;
}

std::size_t NetworkWays::add_landmark(Point point) {
  landmarks_.push_back(point);
  return graph_.nodes() + landmarks_.size() - 1;
}

void NetworkWays::locate(std::span<const std::size_t> positions, Table& table) const {
  const Frame& frame = lines_.frame();
  std::vector<Cell> cells(positions.size(), kNoCell);
  std::vector<double> xs(positions.size(), NAN);
  std::vector<double> ys(positions.size(), NAN);
  for (std::size_t row = 0; row < positions.size(); ++row) {
    if (positions[row] == kNowhere) continue;
    const Point point = positions[row] < graph_.nodes()
                            ? lines_.point_at(graph_.spot_of(static_cast<Index>(positions[row])))
                            : landmarks_[positions[row] - graph_.nodes()];
    if (std::isnan(point.x)) continue;
    cells[row] = frame.nearest_cell(point);
    xs[row] = point.x;
    ys[row] = point.y;
  }
  table.columns.emplace_back("point", "", std::move(cells));
  table.columns.emplace_back("x", "", std::move(xs));
  table.columns.emplace_back("y", "", std::move(ys));
}

Index NetworkWays::gate_of(std::size_t arc) const {
  const RoadLink& link = graph_.links()[arc / 2];
  if (lines_[link.stretch.line].road == kNone) return kNone;
  // On foot, those who meet share the width.
  return 2 * link.section + static_cast<Index>(network_.options.by == By::car ? arc % 2 : 0);
}

void NetworkWays::add_leg(std::size_t arc) {
  legs_.push_back({arc, Leg::Kind::step, gate_of(arc), seconds(arc), hazard_[tail_of(arc)],
                   hazard_[head_of(arc)]});
}

std::span<const Leg> NetworkWays::shortest_way(std::size_t position) {
  static_cast<void>(walk_times());
  legs_ = {{kNowhere, Leg::Kind::aside, kNone, 0, kNever, hazard_[position]}};
  for (Index arc = next_arcs_[position]; arc != kNone; arc = next_arcs_[head_of(arc)]) add_leg(arc);
  return legs_;
}

std::optional<Journey> NetworkWays::journey_of(const Traveller& traveller, double slack) const {
  Journey journey{legs_, 0,
                  legs_.size() > 1 ? head_of(legs_.back().over) : traveller.start.position};
  for (const Leg& leg : legs_) {
    journey.seconds += leg.seconds;
    if ((traveller.delay + journey.seconds) * (1 - slack) >= leg.deadline) return std::nullopt;
  }
  return walk_times_[journey.end] == 0 ? std::optional(journey) : std::nullopt;
}

/// A*, entering a node only before its latest departure, so that each one tried has a safe way on.
void NetworkWays::find_safe_way(const Traveller& traveller, double slack) {
  const std::size_t start = traveller.start.position;
  const std::span<const double> latest = latest_departures();
  std::size_t end = start;
  came_by_.resize(graph_.nodes());
  const auto guide = [&](std::size_t node) { return walk_times_[node]; };
  search_.run(graph_.nodes(), start, guide, [&](std::size_t node, double seconds) {
    if (guide(node) == 0) {
      end = node;
      return false;
    }
    for (const Arc& arc : outward_.of(node)) {
      const double then = seconds + arc.seconds;
      if ((traveller.delay + then) * (1 - slack) < latest[arc.node] &&
          search_.offer(arc.node, then, guide(arc.node)))
        came_by_[arc.node] = arc.number;
    }
    return true;
  });
  legs_.resize(1);
  for (; end != start; end = tail_of(came_by_[end])) add_leg(came_by_[end]);
  std::reverse(legs_.begin() + 1, legs_.end());
}

void NetworkWays::queue_at_the_start() {
  const auto first = std::ranges::find_if(legs_, [](const Leg& leg) { return leg.gate != kNone; });
  if (first == legs_.end()) {
    // They come to the road at the exit itself, which is no wider for that.
    for (Leg& leg : std::span(legs_).subspan(1)) {
      for (const Arcs* const arcs : {&outward_, &inward_}) {
        for (const Arc& arc : arcs->of(head_of(leg.over)))
          leg.gate = gate_of(arc.number) == kNone ? leg.gate : gate_of(arc.number);
      }
    }
  } else if (network_.options.by == By::car) {
    // A car that waits to pull out still stands at its place, so the walk comes after the wait.
    double to_go = 0;
    for (auto leg = std::make_reverse_iterator(first); leg != legs_.rend(); ++leg) {
      first->wait_until = std::min(first->wait_until, leg->deadline + to_go);
      to_go += leg->seconds;
    }
  }
}

void NetworkWays::route(std::span<const Traveller> travellers,
                        const std::function<void(std::size_t, const Journey&)>& take) {
  for (std::size_t i = 0; i < travellers.size(); ++i) {
    if (i % 64 == 0)
      report(execution_, static_cast<double>(i) / static_cast<double>(travellers.size()));
    static_cast<void>(shortest_way(travellers[i].start.position));
    std::optional<Journey> journey = journey_of(travellers[i], 0);
    // A latest departure is summed backwards and a route forwards, so rounding may part them.
    for (const double slack : {0.0, 1e-9}) {
      if (journey) break;
      find_safe_way(travellers[i], slack);
      journey = journey_of(travellers[i], slack);
    }
    if (!journey) throw std::logic_error("a latest departure has no route");
    queue_at_the_start();
    journey->legs = legs_;
    take(i, *journey);
  }
}

Stretch NetworkWays::stretch_of(std::size_t arc) const {
  const auto [line, from, to] = graph_.links()[arc / 2].stretch;
  return arc % 2 == 0 ? Stretch{line, from, to} : Stretch{line, to, from};
}

void NetworkWays::abridge(std::vector<std::size_t>& steps) const {
  std::vector<std::size_t> pairs;
  Stretch last{};
  for (const std::size_t arc : steps) {
    const Stretch next = stretch_of(arc);
    if (!pairs.empty() && next.line == last.line && next.from == last.to) {
      pairs.back() = arc;
    } else {
      pairs.insert(pairs.end(), 2, arc);
    }
    last = next;
  }
  steps = std::move(pairs);
}

std::vector<std::size_t> NetworkWays::exits_at(std::span<const std::size_t> ends) const {
  std::unordered_map<std::size_t, std::size_t> numbers;
  for (const auto [node, number] : exits_) {
    if (open_.empty() || open_[number]) numbers.emplace(node, number);
  }
  std::vector<std::size_t> found(ends.size());
  std::ranges::transform(ends, found.begin(), [&](std::size_t end) { return numbers.at(end); });
  return found;
}

std::span<const std::size_t> NetworkWays::reach(const Traveller& traveller) {
  if (traveller.delay >= hazard_[traveller.start.position]) return {};
  const auto expand = [&](std::size_t node, double seconds) {
    for (const Arc& arc : outward_.of(node)) {
      if (traveller.delay + (seconds + arc.seconds) < hazard_[arc.node])
        search_.offer(arc.node, seconds + arc.seconds);
    }
    return true;
  };
  search_.run(graph_.nodes(), traveller.start.position, ForwardSearch::unguided, expand);
  return search_.reached();
}

}  // namespace mulbul::detail
