// Arrivals at gates are taken in the order of their times. All who came earlier have been given
// their turn by then, so a traveller's own is known at once, and no list of the waiting is kept.
#include "src/crowd/queues.hpp"

#include <algorithm>
#include <array>

#include "mulbul/error.hpp"
#include "src/grid/rising_queue.hpp"
#include "src/grid/workers.hpp"

namespace mulbul::detail {

Index RouteTree::add(std::span<const Leg> legs) {
  // Routes at other speeds pile up behind the newest, and are not worth a look.
  constexpr int kMostTried = 32;
  Index next = kNone;
  for (std::size_t i = legs.size(); i-- > 0;) {
    const Leg& leg = legs[i];
    Index& newest =
        next == kNone ? ends_.try_emplace(leg.over, kNone).first->second : branches_[next].before;
    const auto is_same = [&](Index known) {
      const Node& node = nodes_[known];
      return branches_[known].over == leg.over && node.gate == leg.gate &&
             node.seconds == leg.seconds && node.wait_until == leg.wait_until &&
             node.deadline == leg.deadline;
    };
    Index found = newest;
    for (int tried = 1; found != kNone && !is_same(found); ++tried)
      found = tried < kMostTried ? branches_[found].beside : kNone;
    if (found == kNone) {
      found = static_cast<Index>(nodes_.size());
      if (found + 1 == kNone) throw InputError("the routes are too many and too long to queue on");
      if (nodes_.size() == nodes_.capacity()) {
        constexpr double kBytes = 2.0 * (sizeof(Node) + sizeof(Branch));
        make_room(execution_, {found, "steps of routes", kBytes * found});
      }
      const Branch branch{leg.over, kNone, std::exchange(newest, found)};
      nodes_.push_back({leg.seconds, leg.wait_until, leg.deadline, leg.gate, next});
      branches_.push_back(branch);
    }
    next = found;
  }
  return next;
}

namespace {

class Simulation {
 public:
  Simulation(const RouteTree& routes, std::span<const Gate> gates, std::size_t travellers)
      : routes_(routes) {
    gates_.reserve(gates.size());
    for (const Gate& gate : gates) gates_.push_back({gate.headway, -INFINITY, {}});
    movers_.reserve(travellers);
  }

  void add(const Traveller& traveller, Index node) {
    movers_.push_back({traveller.heads, 0, INFINITY, node, {kNone, kNone}});
    walk(movers_.size() - 1, traveller.delay);
  }

  void run(const Execution& execution) {
    constexpr std::size_t kBetweenReports = 1U << 20U;
    for (std::size_t taken = 0, fetched = 0; !arrivals_.empty(); ++taken) {
      if (taken % kBetweenReports == 0)
        report(execution, static_cast<double>(ended_) / static_cast<double>(movers_.size()));
      const auto [time, number] = arrivals_.pop();
      fetched = fetched > 0 ? fetched - 1 : fetch_ahead();
      admit(number, time);
    }
  }

  [[nodiscard]] Passage passage(std::size_t number) const {
    return {kNone, movers_[number].waited, movers_[number].spare <= 0, movers_[number].spare};
  }

  [[nodiscard]] std::vector<Waiting> waiting() const {
    std::vector<Waiting> all(gates_.size());
    std::ranges::transform(gates_, all.begin(), &Turnstile::waiting);
    return all;
  }

 private:
  static constexpr std::size_t kAhead = 64;

  // Each of these two fills a cache line, and straddles none.
  struct alignas(64) Mover {
    double heads, waited, spare;
    Index node;
    // A walk along a gate may brush the one beside it, and has not then left its own.
    std::array<Index, 2> last_gates;
  };
  struct alignas(64) Turnstile {
    double headway, free_at;
    Waiting waiting;
  };

  /// An arrival reads a chain of things from all over memory. Those of several come at once here.
  /// Unless it is inlined, GCC drops a function that only fetches.
  [[nodiscard, gnu::always_inline]] std::size_t fetch_ahead() const {
    const auto coming = arrivals_.coming(kAhead);
    for (const auto& [time, i] : coming) __builtin_prefetch(&movers_[i]);
    for (const auto& [time, i] : coming) __builtin_prefetch(&routes_[movers_[i].node]);
    for (const auto& [time, i] : coming) {
      const RouteTree::Node& node = routes_[movers_[i].node];
      __builtin_prefetch(&gates_[node.gate]);
      if (node.next != kNone) __builtin_prefetch(&routes_[node.next]);
    }
    return coming.size();
  }

  /// On to the next gate that is new to them, or to the end.
  void walk(std::size_t number, double time) {
    Mover& mover = movers_[number];
    auto& [last, before] = mover.last_gates;
    while (mover.node != kNone) {
      const RouteTree::Node& node = routes_[mover.node];
      if (node.gate != kNone && node.gate != last) {
        if (node.gate != before) return arrivals_.push(time, number);
        std::swap(last, before);
      }
      time += node.seconds;
      // The route is known to be safe for one who has not waited, even where rounding says not.
      if (mover.waited > 0) mover.spare = std::min(mover.spare, node.deadline - time);
      mover.node = mover.spare <= 0 ? kNone : node.next;
    }
    ++ended_;
  }

  void admit(std::size_t number, double time) {
    constexpr double kRounding = 1e-7;  // those who left one gate in turn come so to its like
    Mover& mover = movers_[number];
    const RouteTree::Node& node = routes_[mover.node];
    Turnstile& gate = gates_[node.gate];
    gate.waiting.heads += mover.heads;
    if (gate.free_at > time + kRounding) {
      const double wait = std::max(0.0, std::min(gate.free_at, node.wait_until) - time);
      mover.waited += wait;
      gate.waiting.seconds += wait * mover.heads;
      gate.waiting.longest = std::max(gate.waiting.longest, wait);
      mover.spare = std::min(mover.spare, node.wait_until - gate.free_at);
      if (mover.spare <= 0) {
        ++ended_;
        return;
      }
      time = gate.free_at;
    }
    // A fraction of a person, as a raster of population has, takes that much of a turn.
    gate.free_at = time + gate.headway * std::min(mover.heads, 1.0);
    mover.last_gates = {node.gate, mover.last_gates[0]};
    walk(number, time);
  }

  const RouteTree& routes_;
  LargeVector<Turnstile> gates_;
  LargeVector<Mover> movers_;
  RisingQueue arrivals_{kAhead};
  std::size_t ended_ = 0;
};

}  // namespace

std::vector<Waiting> queue_up(const RouteTree& routes, std::span<const Gate> gates,
                              std::span<const Traveller> travellers, std::span<Passage> passages,
                              const Execution& execution) {
  Simulation simulation(routes, gates, travellers.size());
  for (std::size_t i = 0; i < travellers.size(); ++i)
    simulation.add(travellers[i], passages[i].node);
  simulation.run(execution);
  for (std::size_t i = 0; i < travellers.size(); ++i) passages[i] = simulation.passage(i);
  return simulation.waiting();
}

}  // namespace mulbul::detail
