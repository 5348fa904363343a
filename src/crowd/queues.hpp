#pragma once

#include <unordered_map>

#include "mulbul/execution.hpp"
#include "src/crowd/ways.hpp"

namespace mulbul::detail {

/// Everyone's routes. Those that end alike share that end, so a crowd takes little more room than
/// the ground that it walks on.
class RouteTree {
 public:
  struct Node {
    double seconds, wait_until, deadline;
    Index gate;
    Index next;  ///< `kNone` after the last.
  };

  explicit RouteTree(const Execution& execution) : execution_(execution) {}

  /// Returns the node of its first leg.
  Index add(std::span<const Leg> legs);
  [[nodiscard]] const Node& operator[](Index node) const { return nodes_[node]; }

 private:
  struct Branch {
    std::size_t over;
    Index before, beside;  // the newest node that leads here, and the next newest to `next`
  };

  const Execution& execution_;
  LargeVector<Node> nodes_;
  std::vector<Branch> branches_;
  std::unordered_map<std::size_t, Index> ends_;  // the newest last leg over each cell or arc
};

struct Passage {
  Index node = kNone;  ///< In: where their route starts; `kNone` if they have none.
  double waited = 0;
  bool is_caught = false;
  /// The least by which they are ahead of the hazard, once they have waited; 0 or less if caught.
  double spare = INFINITY;
};

struct Waiting {
  double heads = 0;
  double seconds = 0;  ///< Of each head, summed.
  double longest = 0;
};

/// Sends the travellers through the gates. Returns the waiting at each.
std::vector<Waiting> queue_up(const RouteTree& routes, std::span<const Gate> gates,
                              std::span<const Traveller> travellers, std::span<Passage> passages,
                              const Execution& execution);

}  // namespace mulbul::detail
