// Lines, cut into links between nodes.
#pragma once

#include <span>
#include <vector>

#include "src/grid/sets.hpp"
#include "src/network/lines.hpp"

namespace mulbul::detail {

/// The spots at which lines are to have nodes.
class Cuts {
 public:
  /// Returns its number. It shares its node with an earlier cut, if one is given.
  Index add(Spot spot, Index with = kNone) {
    spots_.push_back(spot);
    with_.push_back(with == kNone ? size() - 1 : with);
    return size() - 1;
  }
  void add(Stretch stretch) {
    add(Spot{stretch.line, stretch.from});
    add(Spot{stretch.line, stretch.to});
  }

  [[nodiscard]] Index size() const { return static_cast<Index>(spots_.size()); }

 private:
  friend class Graph;

  std::vector<Spot> spots_;
  LargeVector<Index> with_;
};

struct RoadLink {
  Index from, to;  ///< Its nodes, in the direction of its line.
  Index section;   ///< Links share one as far as the next junction.
  Stretch stretch;

  [[nodiscard]] double metres() const { return stretch.to - stretch.from; }
};

class Graph {
 public:
  /// Each line must be cut at its ends. The first `junctions` of the cuts part the sections.
  Graph(const Lines& lines, Cuts cuts, Index junctions);

  [[nodiscard]] Index nodes() const { return static_cast<Index>(spots_.size()); }
  [[nodiscard]] Index node_of(Index cut) const { return nodes_[cut]; }
  /// On the first line that has it. Nodes are numbered in the order of these.
  [[nodiscard]] Spot spot_of(Index node) const { return spots_[node]; }

  /// Line after line, and in order along each.
  [[nodiscard]] std::span<const RoadLink> links() const { return links_; }
  /// The first and the end of those that overlap a stretch.
  [[nodiscard]] std::pair<Index, Index> links_of(Stretch stretch) const;

 private:
  std::vector<Index> nodes_;
  std::vector<Spot> spots_;
  std::vector<RoadLink> links_;
  std::vector<Index> first_links_;  // of each line
};

}  // namespace mulbul::detail
