#include "src/water/flood/hollows.hpp"

#include <functional>
#include <numeric>
#include <queue>

namespace mulbul::detail {
namespace {

class Merger {
 public:
  /// Set `pits` is the ground that drains off the map.
  explicit Merger(Index pits)
      : drained_(pits), set_of_(pits + 1), top_(pits), last_end_(pits + 1, kNone) {
    std::iota(set_of_.begin(), set_of_.end(), 0);
    std::iota(top_.begin(), top_.end(), 0);
    hollows_.all.reserve(2 * std::size_t{pits});
    hollows_.all.resize(pits);
  }

  /// Saddles of one height. Those to drained ground go first, or two ponds that spill one into the
  /// other would merge.
  void take(std::span<const Saddle> level) {
    if (level.size() > 1) drain_inward(level);
    for (const Saddle& saddle : level) join(saddle);
  }

  Hollows finish() { return std::move(hollows_); }

 private:
  Index find(Index basin) { return find_end(set_of_, std::min(basin, drained_)); }

  /// Returns the set that it drains, if any.
  Index join(const Saddle& saddle) {
    const Index first = find(saddle.first_basin);
    const Index second = find(saddle.second_basin);
    if (first == second) return kNone;
    std::vector<Hollow>& all = hollows_.all;
    const Index parent =
        first == drained_ || second == drained_ ? kNone : static_cast<Index>(all.size());
    if (first != drained_) all[top_[first]] = {saddle.height, saddle.second_basin, parent};
    if (second != drained_) all[top_[second]] = {saddle.height, saddle.first_basin, parent};
    const Index lesser = std::min(first, second);
    const Index greater = std::max(first, second);
    set_of_[lesser] = greater;
    if (parent == kNone) {
      const bool forward = second == drained_;
      hollows_.roots.push_back({top_[lesser], forward ? saddle.first : saddle.second,
                                forward ? saddle.second : saddle.first});
      return lesser;
    }
    top_[greater] = parent;
    all.emplace_back();
    return kNone;
  }

  void drain_inward(std::span<const Saddle> level) {
    // Each set's saddles at this height, as a list through `ends_`.
    ends_.clear();
    for (Index i = 0; i < level.size(); ++i) {
      const Index first = find(level[i].first_basin);
      const Index second = find(level[i].second_basin);
      if (first == second) continue;
      for (const Index set : {first, second}) {
        ends_.push_back({set, i, last_end_[set]});
        last_end_[set] = static_cast<Index>(ends_.size() - 1);
      }
    }
    for (Index set = drained_; set != kNone;) {
      for (Index end = last_end_[set]; end != kNone; end = ends_[end].before)
        ready_.push(ends_[end].saddle);
      for (set = kNone; set == kNone && !ready_.empty(); ready_.pop())
        set = join(level[ready_.top()]);
    }
    for (const End& end : ends_) last_end_[end.set] = kNone;
  }

  struct End {
    Index set, saddle, before;
  };

  Index drained_;
  std::vector<Index> set_of_;
  std::vector<Index> top_;  // each set's newest hollow
  Hollows hollows_;
  std::vector<End> ends_;
  std::vector<Index> last_end_;
  std::priority_queue<Index, std::vector<Index>, std::greater<>> ready_;
};

}  // namespace

Hollows merge_hollows(const std::vector<Saddle>& saddles, Index pits) {
  Merger merger(pits);
  for (auto begin = saddles.begin(), end = begin; begin != saddles.end(); begin = end) {
    end = std::find_if(begin, saddles.end(),
                       [&](const Saddle& saddle) { return saddle.height != begin->height; });
    merger.take({begin, end});
  }
  return merger.finish();
}

}  // namespace mulbul::detail
