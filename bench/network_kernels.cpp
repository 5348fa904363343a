// A network's two fields alone, which no public function gives without the rest of a study.
#include <memory>

#include "src/network/network_ways.hpp"

namespace {

using mulbul::detail::Index;

struct Streets {
  Streets(std::vector<mulbul::Road> roads, double slope)
      : network(std::move(roads), {.speed = 1}),
        graph(lines(), network.junctions().cuts, network.junctions().cuts.size()),
        ways(network.junctions(), lines(), graph, hazards(slope), execution) {}

  [[nodiscard]] const mulbul::detail::Lines& lines() const { return network.junctions().lines; }
  [[nodiscard]] mulbul::Point point_of(Index node) const {
    return lines().point_at(graph.spot_of(node));
  }
  [[nodiscard]] std::vector<double> hazards(double slope) const {
    std::vector<double> times(graph.nodes());
    for (Index node = 0; node < graph.nodes(); ++node) times[node] = slope * point_of(node).x;
    return times;
  }

  mulbul::Execution execution{.threads = 1};
  mulbul::Network network;
  mulbul::detail::Graph graph;
  mulbul::detail::NetworkWays ways;
};

std::unique_ptr<Streets> last_streets;

}  // namespace

extern "C" {

/// `ends` has four numbers for each link. The hazard comes at `slope` times x. `points` gets the x
/// and y of each node.
void bench_network(const double* ends, std::size_t links, double slope, double* points) {
  std::vector<mulbul::Road> roads;
  roads.reserve(links);
  for (const double* end = ends; end < ends + 4 * links; end += 4)
    roads.push_back({{{mulbul::Shape::Kind::line, {{{end[0], end[1]}, {end[2], end[3]}}}}}});
  last_streets = std::make_unique<Streets>(std::move(roads), slope);
  for (Index node = 0; node < last_streets->graph.nodes(); ++node) {
    *points++ = last_streets->point_of(node).x;
    *points++ = last_streets->point_of(node).y;
  }
}

/// Returns the walking times.
const double* bench_network_fields(const Index* nodes, std::size_t count) {
  std::vector<mulbul::detail::NetworkWays::Exit> exits(count);
  for (std::size_t i = 0; i < count; ++i) exits[i] = {nodes[i], i};
  last_streets->ways.set_exits(std::move(exits), count);
  static_cast<void>(last_streets->ways.latest_departures());
  return last_streets->ways.walk_times().data();
}
}
