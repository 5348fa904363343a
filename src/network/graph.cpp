#include "src/network/graph.hpp"

#include <algorithm>
#include <numeric>

namespace mulbul::detail {

Graph::Graph(const Lines& lines, Cuts cuts, Index junctions)
    : nodes_(cuts.size(), kNone), first_links_(lines.size() + 1) {
  // By counting, and then each line's few by sorting.
  std::vector<Index> starts(lines.size() + 2);
  for (const Spot spot : cuts.spots_) ++starts[spot.line + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::pair<double, Index>> order(cuts.size());
  for (Index cut = 0; cut < cuts.size(); ++cut)
    order[starts[cuts.spots_[cut].line + 1]++] = {cuts.spots_[cut].along, cut};
  const auto cuts_of = [&](Index line) {
    return std::span(order).subspan(starts[line], starts[line + 1] - starts[line]);
  };
  Sets same(std::move(cuts.with_));
  for (Index line = 0; line < lines.size(); ++line) {
    const auto own = cuts_of(line);
    std::ranges::sort(own);
    for (std::size_t i = 1; i < own.size(); ++i) {
      if (own[i].first == own[i - 1].first) same.join(own[i].second, own[i - 1].second);
    }
  }

  Index section = 0;
  for (Index line = 0; line < lines.size(); ++line) {
    std::pair<double, Index> last{0, kNone};  // along, and the node
    for (const auto& [along, cut] : cuts_of(line)) {
      Index& node = nodes_[same.of(cut)];
      if (node == kNone) {
        node = nodes();
        spots_.push_back({line, along});
      }
      nodes_[cut] = node;
      if (along > last.first) {
        links_.push_back({last.second, node, section, {line, last.first, along}});
        section += cut < junctions ? 1 : 0;
      }
      last = {along, node};
    }
    first_links_[line + 1] = static_cast<Index>(links_.size());
  }
}

std::pair<Index, Index> Graph::links_of(Stretch stretch) const {
  const auto begin = links_.begin() + first_links_[stretch.line];
  const auto end = links_.begin() + first_links_[stretch.line + 1];
  const auto is_before = [&](const RoadLink& link) { return link.stretch.to <= stretch.from; };
  const auto has_begun = [&](const RoadLink& link) { return link.stretch.from < stretch.to; };
  return {std::partition_point(begin, end, is_before) - links_.begin(),
          std::partition_point(begin, end, has_begun) - links_.begin()};
}

}  // namespace mulbul::detail
