#pragma once

#include "mulbul/execution.hpp"
#include "src/crowd/forward_search.hpp"
#include "src/crowd/ways.hpp"
#include "src/network/junctions.hpp"

namespace mulbul::detail {

/// A position is a node. An arc is a link's number doubled, and 1 more against its line.
class NetworkWays : public Ways {
 public:
  struct Exit {
    Index node;
    std::size_t number;  ///< Where several have one node, the first counts.
  };

  /// `hazard` has each node's arrival, which is no later than that on any of its links. The
  /// network, the lines and the graph must outlive this.
  NetworkWays(const Junctions& network, const Lines& lines, const Graph& graph,
              std::vector<double> hazard, const Execution& execution);

  /// They are in the order of their numbers, which are below `count`.
  void set_exits(std::vector<Exit> exits, std::size_t count);
  /// For each link.
  void set_closed(std::vector<bool> closed);
  /// Returns a position for it, which is good only for `locate`.
  std::size_t add_landmark(Point point);

  [[nodiscard]] double hazard(Index node) const { return hazard_[node]; }
  /// Infinite if that arc cannot be taken.
  [[nodiscard]] double seconds(std::size_t arc) const;
  /// In the direction of travel.
  [[nodiscard]] Stretch stretch_of(std::size_t arc) const;
  [[nodiscard]] std::span<const double> walk_times();
  [[nodiscard]] std::span<const double> latest_departures();

  [[nodiscard]] std::size_t positions() const override { return graph_.nodes(); }
  [[nodiscard]] std::size_t exit_count() const override { return exit_count_; }
  [[nodiscard]] double seats() const override;
  [[nodiscard]] std::span<const Gate> gates() override;
  [[nodiscard]] std::string name_of(Index gate) const override;
  void locate(std::span<const std::size_t> positions, Table& table) const override;

  void choose(double speed, const OpenExits& open) override;
  [[nodiscard]] double latest_departure(std::size_t position) override {
    return latest_departures()[position];
  }
  void route(std::span<const Traveller> travellers,
             const std::function<void(std::size_t, const Journey&)>& take) override;
  /// To pairs: the first and last arc of each unbroken stretch of a line.
  void abridge(std::vector<std::size_t>& steps) const override;
  [[nodiscard]] std::span<const Leg> shortest_way(std::size_t position) override;
  [[nodiscard]] std::vector<std::size_t> exits_at(std::span<const std::size_t> ends) const override;
  [[nodiscard]] std::span<const std::size_t> reach(const Traveller& traveller) override;

 private:
  struct Arc {
    Index node;  // at its other end
    Index number;
    double seconds;
  };
  /// Those into each node, or those out of it.
  struct Arcs {
    LargeVector<Index> starts;
    LargeVector<Arc> arcs;

    [[nodiscard]] std::span<const Arc> of(std::size_t node) const {
      return std::span(arcs).subspan(starts[node], starts[node + 1] - starts[node]);
    }
  };

  [[nodiscard]] Index tail_of(std::size_t arc) const;
  [[nodiscard]] Index head_of(std::size_t arc) const { return tail_of(arc ^ 1U); }
  [[nodiscard]] Arcs list_arcs(bool inward) const;
  void retime();
  /// From the exits backward, with the time negated if it is under the hazard.
  [[nodiscard]] LargeVector<double> search_back(bool under_hazard);
  [[nodiscard]] Index gate_of(std::size_t arc) const;
  void add_leg(std::size_t arc);
  /// Fits the gates of `legs_` to the walk that comes before the road.
  void queue_at_the_start();
  /// Of `legs_`, if they are safe.
  [[nodiscard]] std::optional<Journey> journey_of(const Traveller& traveller, double slack) const;
  void find_safe_way(const Traveller& traveller, double slack);

  const Junctions& network_;
  const Lines& lines_;
  const Graph& graph_;
  const Execution& execution_;
  std::vector<double> hazard_;
  std::vector<Exit> exits_;
  std::size_t exit_count_ = 0;
  std::vector<bool> closed_;
  Arcs inward_, outward_;
  std::vector<Point> landmarks_;
  std::vector<Gate> gates_;
  std::vector<Index> section_roads_;

  // As chosen. The fields are empty until they are asked for.
  double speed_;
  OpenExits open_;
  LargeVector<double> walk_times_, latest_;
  LargeVector<Index> next_arcs_;  // of the shortest way

  std::vector<Leg> legs_;
  std::vector<Index> came_by_;
  ForwardSearch search_;
  RisingQueue queue_;
};

}  // namespace mulbul::detail
