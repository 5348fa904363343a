#include "src/routes/closing.hpp"

#include <map>
#include <queue>

namespace mulbul::detail {
namespace {

/// Grows a field on the seams, taking the tile with the lowest new value first.
class Tide {
 public:
  explicit Tide(const Tiling& tiling)
      : tiling_(tiling), seams_(tiling, kNever), keys_(tiling.size(), kNever) {}

  [[nodiscard]] Seams<double>& seams() { return seams_; }

  void wake(std::size_t tile, double key) {
    if (!(key < keys_[tile])) return;
    keys_[tile] = key;
    queue_.emplace(key, tile);
  }

  /// `solve(tile)` gives its sheet. Unless `limits` is null, a seam's cell takes a value only if
  /// `admits(limit, value)`.
  template <class Solve, class Admits>
  void run(const Solve& solve, const Seams<double>* limits, const Admits& admits) {
    while (!queue_.empty()) {
      const auto [key, tile] = queue_.top();
      queue_.pop();
      if (key != keys_[tile]) continue;
      keys_[tile] = kNever;
      const Sheet& sheet = solve(tile);
      tiling_.for_each_side(tile, [&](const Tiling::Side& side) {
        const double* const limit = limits != nullptr ? limits->find(side.seam) : nullptr;
        if (limits != nullptr && limit == nullptr) return;
        double* const values = seams_.make(side.seam);
        double lowest = kNever;
        for (std::size_t i = 0; i < side.slots.size(); ++i) {
          const double value = sheet[side.slots[i]];
          if (!gains(value, values[i]) || (limit != nullptr && !admits(limit[i], value))) continue;
          values[i] = value;
          lowest = std::min(lowest, value);
        }
        wake(side.beyond, lowest);
      });
    }
  }

 private:
  using Entry = std::pair<double, std::size_t>;

  const Tiling& tiling_;
  Seams<double> seams_;
  std::vector<double> keys_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
};

/// Goes forward to find the ground that the people can use, and then back over only that.
class Closer {
 public:
  Closer(const TiledScene& tiled, std::span<const Person> people,
         const std::function<void()>& pulse)
      : solver_(tiled),
        tiled_(tiled),
        people_(people),
        pulse_(pulse),
        out_(tiled.tiling),
        back_(tiled.tiling),
        gets_out_(tiled.tiling.size()) {
    for (std::size_t i = 0; i < people.size(); ++i)
      residents_.emplace(tiled.tiling.tile_of(people[i].start), i);
  }

  Cut close(double time, const Closing* made) {
    for (const auto& [tile, i] : residents_) out_.wake(tile, people_[i].delay);
    out_.run([&](std::size_t tile) -> const Sheet& { return go_out(tile); },
             made != nullptr ? &made->departures : nullptr, may_make);

    double last_out = -kNever;
    for (std::size_t tile = 0; tile < gets_out_.size(); ++tile) {
      for_each_open_exit(tile, [&](std::size_t, double seconds, double latest) {
        last_out = std::max(last_out, latest + seconds);
        back_.wake(tile, std::max(seconds - time, -latest));
      });
    }
    // To close them later than that would change no departure, and loosen the bounds.
    time = std::min(time, last_out);
    cut_.latest.assign(people_.size(), -kNever);
    back_.run([&](std::size_t tile) -> const Sheet& { return go_back(tile, time); }, &out_.seams(),
              [](double arrival, double) { return arrival != kNever; });
    cut_.closing = std::make_shared<const Closing>(Closing{time, std::move(back_.seams())});
    return std::move(cut_);
  }

 private:
  /// Calls `visit(i, slot)` for each person who starts in the tile.
  template <class Visit>
  void for_each_resident(std::size_t tile, const Visit& visit) const {
    for (auto [next, end] = residents_.equal_range(tile); next != end; ++next)
      visit(next->second, slot_of(tiled_.tiling.extent(tile), people_[next->second].start));
  }

  /// Calls `visit(slot, seconds, latest)`, if anyone can get out in this tile.
  template <class Visit>
  void for_each_open_exit(std::size_t tile, const Visit& visit) const {
    if (!gets_out_[tile]) return;
    const sweep::Extent extent = tiled_.tiling.extent(tile);
    tiled_.for_each_exit(tile, [&](std::size_t slot, double seconds) {
      visit(slot, seconds, tiled_.fields.latest_departure[cell_at(extent, slot)]);
    });
  }

  const Sheet& go_out(std::size_t tile) {
    count_visit();
    const Sheet& arrivals = solver_.arrivals(tile, {.slack = kTie}, [&](Sheet& sheet) {
      plant_seams(tiled_.tiling, tile, out_.seams(), sheet);
      for_each_resident(
          tile, [&](std::size_t i, std::size_t slot) { sheet.seed(slot, people_[i].delay); });
    });
    tiled_.for_each_exit(tile, [&](std::size_t slot, double) {
      if (arrivals[slot] != kNever) gets_out_[tile] = true;
    });
    return arrivals;
  }

  const Sheet& go_back(std::size_t tile, double time) {
    count_visit();
    const Sheet& departures = solver_.departures(tile, [&](Sheet& sheet) {
      plant_seams(tiled_.tiling, tile, back_.seams(), sheet);
      for_each_open_exit(tile, [&](std::size_t slot, double seconds, double latest) {
        sheet.seed(slot, std::max(seconds - time, -latest));
      });
    });
    for_each_resident(tile,
                      [&](std::size_t i, std::size_t slot) { cut_.latest[i] = -departures[slot]; });
    return departures;
  }

  void count_visit() {
    constexpr std::size_t kBetweenPulses = 256;
    if (++cut_.visits % kBetweenPulses == 0) pulse_();
  }

  TileSolver solver_;
  const TiledScene& tiled_;
  std::span<const Person> people_;
  const std::function<void()>& pulse_;
  Tide out_;
  Tide back_;
  std::vector<bool> gets_out_;                         // for each tile
  std::multimap<std::size_t, std::size_t> residents_;  // by tile
  Cut cut_;
};

}  // namespace

Cut close_exits(const TiledScene& tiled, double time, std::span<const Person> people,
                const Closing* made, const std::function<void()>& pulse) {
  return std::make_unique<Closer>(tiled, people, pulse)->close(time, made);
}

}  // namespace mulbul::detail
