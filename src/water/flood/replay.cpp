#include "src/water/flood/replay.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>

#include "src/water/flood/by_height.hpp"

namespace mulbul::detail {
namespace {

using Bend = Replay::Bend;

/// Takes the hollows in the order that they become full, and sends each one's water on.
class Player {
 public:
  Player(const Basins& basins, const Hollows& hollows, const Storage& storage)
      : hollows_(hollows.all),
        storage_(storage),
        pits_(basins.pits),
        off_map_(static_cast<Index>(hollows_.size())),
        states_(hollows_.size()),
        sink_(hollows_.size() + 1),
        own_rain_(pits_ + 1) {
    std::iota(sink_.begin(), sink_.end(), 0);
    bends.reserve(3 * std::size_t{pits_});
    for (Index pit = 0; pit < pits_; ++pit) {
      if (basins.runoff_area[pit] > 0) feed(pit, 0, basins.runoff_area[pit]);
    }
    own_rain_.add_all(
        pits_, [&](Index pit) { return full_at(pit); },
        [&](Index pit) { return basins.runoff_area[pit] > 0; });
    own_rain_.sort();
    // A hollow with no room is full whether or not any rain reaches it.
    for (Index pit = 0; pit < pits_; ++pit) {
      if (storage.capacity(pit) == 0) later_.push({states_[pit].full_at = 0, pit});
    }
  }

  void play() {
    // Most hollows fill from their own rain, so those are sorted once and the heap stays small.
    for (std::size_t next = 0; next < own_rain_.size() || !later_.empty();) {
      if (later_.empty() ||
          (next < own_rain_.size() && own_rain_.height(next) <= later_.top().rain)) {
        overflow(own_rain_.number(next), own_rain_.height(next));
        ++next;
      } else {
        const Event event = later_.top();
        later_.pop();
        overflow(event.hollow, event.rain);
      }
    }
  }

  [[nodiscard]] double full_at(Index hollow) const { return states_[hollow].full_at; }

  std::vector<std::pair<Index, Bend>> bends;  // in order of rainfall

 private:
  struct State {
    Bend last;
    double full_at = INFINITY;  // as things stand
    bool one_child_full = false;
  };
  struct Event {
    double rain;
    Index hollow;

    bool operator<(const Event& other) const { return rain > other.rain; }
  };

  /// Returns when the hollow will now be full.
  double feed(Index hollow, double rain, double rate) {
    State& state = states_[hollow];
    const double capacity = storage_.capacity(hollow);
    state.last = {
        rain, std::min(capacity, state.last.volume + state.last.rate * (rain - state.last.rain)),
        state.last.rate + rate};
    bends.emplace_back(hollow, state.last);
    return state.full_at =
               std::min(state.full_at, rain + (capacity - state.last.volume) / state.last.rate);
  }

  void overflow(Index index, double rain) {
    if (sink_[index] != index) return;  // it has filled sooner than this event foresaw
    const Hollow& hollow = hollows_[index];
    const bool merges =
        hollow.parent != kNone && std::exchange(states_[hollow.parent].one_child_full, true);
    sink_[index] = merges                       ? hollow.parent
                   : hollow.spills_into < pits_ ? hollow.spills_into
                                                : off_map_;
    const Index target = find_end(sink_, index);
    if (target == off_map_) return;
    if (const double rate = states_[index].last.rate; rate > 0) {
      later_.push({feed(target, rain, rate), target});
    } else if (merges && storage_.capacity(target) == 0) {
      later_.push({states_[target].full_at = rain, target});
    }
  }

  const std::vector<Hollow>& hollows_;
  const Storage& storage_;
  Index pits_;
  Index off_map_;
  std::vector<State> states_;
  std::vector<Index> sink_;  // leads to the hollow that now gets this one's water
  ByHeight<double> own_rain_;
  std::priority_queue<Event> later_;
};

}  // namespace

Replay::Replay(const Basins& basins, const Hollows& hollows, const Storage& storage)
    : full_at_(hollows.all.size()), starts_(hollows.all.size() + 2) {
  Player player(basins, hollows, storage);
  player.play();
  for (Index hollow = 0; hollow < full_at_.size(); ++hollow)
    full_at_[hollow] = player.full_at(hollow);
  for (const auto& [hollow, bend] : player.bends) ++starts_[hollow + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  bends_.resize(player.bends.size());
  for (const auto& [hollow, bend] : player.bends) bends_[starts_[hollow + 1]++] = bend;
}

double Replay::volume_at(Index hollow, double rain) const {
  const Bend& bend = *(std::ranges::upper_bound(bends_of(hollow), rain, {}, &Bend::rain) - 1);
  return bend.volume + bend.rate * (rain - bend.rain);
}

double Replay::rain_for(Index hollow, double volume) const {
  if (bends_of(hollow).empty()) return INFINITY;
  const Bend& bend = *(std::ranges::upper_bound(bends_of(hollow), volume, {}, &Bend::volume) - 1);
  return bend.rain + (volume - bend.volume) / bend.rate;
}

}  // namespace mulbul::detail
