#include "src/crowd/movement.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "src/crowd/allot.hpp"
#include "src/grid/workers.hpp"

namespace mulbul::detail {
namespace {

using Take = std::function<void(std::size_t, const Journey&)>;

/// Routes those of them who are in time.
void route(Ways& ways, std::span<const Traveller> travellers, std::span<const std::size_t> numbers,
           const Take& take) {
  std::vector<std::size_t> in_time;
  std::vector<Traveller> leaving;
  for (const std::size_t i : numbers) {
    if (!ways.is_in_time(travellers[i])) continue;
    in_time.push_back(i);
    leaving.push_back(travellers[i]);
  }
  if (leaving.empty()) return;
  ways.route(leaving, [&](std::size_t i, const Journey& journey) { take(in_time[i], journey); });
}

/// Each exit that has a capacity is a shelter, and all the others together are one more.
struct Shelters {
  std::vector<OpenExits> exits;
  std::vector<Allotment> allotments;
};

bool has_any(std::span<const double> capacities) {
  return std::ranges::any_of(capacities, [](double heads) { return std::isfinite(heads); });
}

Shelters find_shelters(Ways& ways, std::span<const Traveller> travellers,
                       std::span<const double> capacities, const Execution& execution) {
  constexpr double kPairBytes = 32;
  Shelters shelters;
  std::vector<double> room;
  OpenExits unbounded(ways.exit_count(), true);
  for (std::size_t exit = 0; exit < capacities.size(); ++exit) {
    if (!std::isfinite(capacities[exit])) continue;
    unbounded[exit] = false;
    shelters.exits.emplace_back(ways.exit_count(), false)[exit] = true;
    room.push_back(capacities[exit]);
  }
  if (room.size() < ways.exit_count()) {
    shelters.exits.push_back(std::move(unbounded));
    room.push_back(INFINITY);
  }
  const std::size_t pairs = (travellers.size() + room.size()) * room.size();
  make_room(execution,
            {pairs, "pairs of people and exits", kPairBytes * static_cast<double>(pairs)});
  Grid<double> seconds(travellers.size(), room.size(), INFINITY);
  for (std::size_t shelter = 0; shelter < room.size(); ++shelter) {
    const Take note_time = [&](std::size_t i, const Journey& journey) {
      seconds[Cell{i, shelter}] = journey.seconds;
    };
    for_each_speed(ways, travellers, numbers_below(travellers.size()), shelters.exits[shelter],
                   [&](auto numbers) { route(ways, travellers, numbers, note_time); });
  }
  std::vector<double> heads(travellers.size());
  std::ranges::transform(travellers, heads.begin(), &Traveller::heads);
  shelters.allotments = allot(heads, std::move(room), seconds, execution);
  return shelters;
}

/// The least speed at which those legs stay ahead of the hazard.
double speed_needed(const Traveller& traveller, std::span<const Leg> legs) {
  if (traveller.is_overtaken()) return INFINITY;
  double seconds = 0;
  double share = 0;
  for (const Leg& leg : legs) {
    const double spare = leg.deadline - traveller.delay;
    if (!(spare > 0)) return INFINITY;
    seconds += leg.seconds;
    if (seconds > share * spare) share = seconds / spare;
  }
  return share * traveller.speed;
}

class Mover {
 public:
  Mover(Ways& ways, Movement& movement, const MovementOptions& options)
      : ways_(ways),
        movement_(movement),
        options_(options),
        tree_(options.execution),
        passages_(options.queues ? movement.travellers.size() : 0) {
    movement.fates.resize(movement.travellers.size());
    double heads = 1;
    for (const Traveller& traveller : movement.travellers) heads += traveller.heads;
    grain_ = std::ldexp(1.0, std::ilogb(heads) - 51);
  }

  /// If they are `shut_out`, those who would be in time are turned away.
  void send(std::vector<std::size_t> numbers, const OpenExits& open, bool shut_out) {
    for_each_speed(ways_, movement_.travellers, std::move(numbers), open, [&](auto alike) {
      for (const std::size_t i : alike) judge(i, shut_out);
      if (shut_out) return;
      std::vector<std::size_t> routed;
      std::vector<std::size_t> ends;
      route(ways_, movement_.travellers, alike, [&](std::size_t i, const Journey& journey) {
        follow(i, journey);
        routed.push_back(i);
        ends.push_back(journey.end);
      });
      const std::vector<std::size_t> exits = ways_.exits_at(ends);
      for (std::size_t i = 0; i < routed.size(); ++i) movement_.fates[routed[i]].exit = exits[i];
    });
  }

  void finish() {
    for (std::size_t i = 0; i < movement_.travellers.size(); ++i) {
      if (std::isnan(movement_.fates[i].travel) && is_tightest(i))
        movement_.routes[movement_.travellers[i].row] = {};
    }
    if (!options_.queues) return;
    movement_.waiting =
        queue_up(tree_, ways_.gates(), movement_.travellers, passages_, options_.execution);
    for (std::size_t i = 0; i < passages_.size(); ++i) {
      Fate& fate = movement_.fates[i];
      fate.waited = passages_[i].waited;
      fate.is_caught = passages_[i].is_caught;
      if (std::isinf(passages_[i].spare)) continue;
      fate.latest = std::min(fate.latest, movement_.travellers[i].delay + passages_[i].spare);
      fate.outcome = fate.is_caught ? Outcome::too_late : Outcome::escapes;
    }
  }

 private:
  /// No speed makes up for a queue.
  [[nodiscard]] bool needs_speeds() const { return options_.speeds_needed && !options_.queues; }

  void judge(std::size_t i, bool shut_out) {
    const Traveller& traveller = movement_.travellers[i];
    Fate& fate = movement_.fates[i];
    fate.latest = ways_.latest_for(traveller);
    fate.outcome = outcome_of(fate.latest, traveller.delay);
    if (shut_out && fate.gets_out()) {
      fate = {.outcome = Outcome::too_late, .is_turned_away = true};
    } else if (fate.outcome == Outcome::too_late && needs_speeds()) {
      fate.speed_needed = speed_needed(traveller, ways_.shortest_way(traveller.start.position));
    }
  }

  /// Makes them so for their row, if they have the least time yet.
  bool is_tightest(std::size_t i) {
    // Not knowing is better than being too late, and worse than getting out.
    const auto standing = [&](std::size_t number) {
      const Traveller& traveller = movement_.travellers[number];
      const Fate& fate = movement_.fates[number];
      if (traveller.start.position == kNowhere || fate.is_turned_away)
        return std::tuple(0.0, fate.is_turned_away ? 0.0 : double{INFINITY}, 0.0, number);
      return std::tuple(fate.latest - traveller.delay, fate.latest,
                        std::isnan(fate.travel) ? 0 : -fate.travel, number);
    };
    std::size_t& tightest = movement_.tightest[movement_.travellers[i].row];
    if (tightest == kNowhere || standing(i) < standing(tightest)) tightest = i;
    return tightest == i;
  }

  void follow(std::size_t i, const Journey& journey) {
    const Traveller& traveller = movement_.travellers[i];
    Fate& fate = movement_.fates[i];
    fate.travel = journey.seconds;
    if (needs_speeds()) fate.speed_needed = speed_needed(traveller, journey.legs);
    if (options_.queues) passages_[i].node = tree_.add(journey.legs);
    // Whole grains sum exactly, so the order in which routes come leaves no trace.
    const double heads = std::round(traveller.heads / grain_) * grain_;
    steps_.clear();
    for (const Leg& leg : journey.legs) {
      if (leg.kind != Leg::Kind::aside) options_.load[leg.over] += heads;
      if (leg.kind == Leg::Kind::step) steps_.push_back(leg.over);
      if (leg.gate != kNone) fate.last_gate = leg.gate;
    }
    if (!is_tightest(i)) return;
    if (options_.whole_routes) {
      ways_.abridge(steps_);
    } else if (!steps_.empty()) {
      steps_ = {steps_.back()};
    }
    keep_steps(movement_.routes[traveller.row]);
  }

  /// It asks for as much again whenever the routes have doubled.
  void keep_steps(std::vector<std::size_t>& route) {
    steps_kept_ = steps_kept_ - route.size() + steps_.size();
    if (steps_kept_ > steps_granted_) {
      make_room(options_.execution, {steps_kept_, "steps of routes",
                                     static_cast<double>(steps_kept_ * sizeof(std::size_t))});
      steps_granted_ = 2 * steps_kept_;
    }
    route = steps_;
  }

  Ways& ways_;
  Movement& movement_;
  const MovementOptions& options_;
  RouteTree tree_;
  std::vector<Passage> passages_;
  std::vector<std::size_t> steps_;
  std::size_t steps_kept_ = 0;
  std::size_t steps_granted_ = std::size_t{1} << 18U;
  double grain_;
};

}  // namespace

void for_each_speed(Ways& ways, std::span<const Traveller> travellers,
                    std::vector<std::size_t> numbers, const OpenExits& open,
                    const std::function<void(std::span<const std::size_t>)>& visit) {
  const auto speed = [&](std::size_t i) { return travellers[i].speed; };
  std::erase_if(numbers, [&](std::size_t i) { return travellers[i].start.position == kNowhere; });
  if (!std::ranges::is_sorted(numbers, {}, speed)) std::ranges::stable_sort(numbers, {}, speed);
  for (auto first = numbers.begin(); first != numbers.end();) {
    const auto end = std::ranges::upper_bound(first, numbers.end(), speed(*first), {}, speed);
    ways.choose(speed(*first), open);
    visit({first, end});
    first = end;
  }
}

Movement move(Ways& ways, std::vector<Traveller> travellers, std::size_t rows,
              const MovementOptions& options) {
  Movement movement{.travellers = {},
                    .fates = {},
                    .tightest = std::vector(rows, kNowhere),
                    .routes = std::vector<std::vector<std::size_t>>(rows),
                    .waiting = {}};
  std::vector<OpenExits> exits{{}};
  std::vector<std::vector<std::size_t>> bound;  // for each of those, and then for none
  if (has_any(options.capacities)) {
    Shelters shelters = find_shelters(ways, travellers, options.capacities, options.execution);
    exits = std::move(shelters.exits);
    bound.resize(exits.size() + 1);
    for (const auto [party, shelter, heads] : shelters.allotments) {
      bound[shelter].push_back(movement.travellers.size());
      movement.travellers.emplace_back(travellers[party]).heads = heads;
    }
  } else {
    bound = {numbers_below(travellers.size()), {}};
    movement.travellers = std::move(travellers);
  }
  Mover mover(ways, movement, options);
  for (std::size_t i = 0; i < exits.size(); ++i) mover.send(std::move(bound[i]), exits[i], false);
  mover.send(std::move(bound.back()), {}, true);
  mover.finish();
  return movement;
}

double heads_out(Ways& ways, std::span<const Traveller> travellers,
                 std::span<const double> capacities, const Execution& execution) {
  double heads = 0;
  if (has_any(capacities)) {
    const Shelters shelters = find_shelters(ways, travellers, capacities, execution);
    for (const Allotment& allotment : shelters.allotments)
      heads += allotment.shelter < shelters.exits.size() ? allotment.heads : 0;
    return heads;
  }
  for_each_speed(ways, travellers, numbers_below(travellers.size()), {}, [&](auto numbers) {
    for (const std::size_t i : numbers)
      heads += ways.is_in_time(travellers[i]) ? travellers[i].heads : 0;
  });
  return heads;
}

}  // namespace mulbul::detail
