#include "src/crowd/tally.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "mulbul/wording.hpp"

namespace mulbul::detail {
namespace {

using Kind = Finding::Kind;

void trace_curve(const Movement& movement, Crowd& crowd) {
  constexpr std::size_t kSteps = 200;
  if (std::isnan(crowd.clearance)) return;
  auto& [times, heads] = crowd.heads_out;
  for (std::size_t step = 0; step <= kSteps; ++step)
    times.push_back(crowd.clearance * (static_cast<double>(step) / kSteps));
  heads.resize(times.size());
  for (std::size_t i = 0; i < movement.fates.size(); ++i) {
    if (!movement.fates[i].gets_out() || movement.travellers[i].heads == 0) continue;
    const auto step = std::ranges::lower_bound(times, movement.out_at(i)) - times.begin();
    heads[static_cast<std::size_t>(step)] += movement.travellers[i].heads;
  }
  std::partial_sum(heads.begin(), heads.end(), heads.begin());
}

Table list_groups(const Ways& ways, const Movement& movement) {
  std::vector<std::size_t> positions;
  std::vector<double> heads;
  std::vector<double> latest;
  std::vector<std::int64_t> outcomes;
  const auto key = [&](std::size_t i) {
    return std::tuple(movement.travellers[i].row, movement.travellers[i].start.position,
                      movement.fates[i].outcome);
  };
  for (std::size_t i = 0; i < movement.fates.size(); ++i) {
    if (movement.travellers[i].start.position == kNowhere) continue;
    if (i == 0 || key(i) != key(i - 1)) {
      positions.push_back(movement.travellers[i].start.position);
      heads.push_back(0);
      latest.push_back(movement.fates[i].latest);
      outcomes.push_back(static_cast<std::int64_t>(movement.fates[i].outcome));
    }
    heads.back() += movement.travellers[i].heads;
    latest.back() = std::fmin(latest.back(), movement.fates[i].latest);
  }
  Table table;
  ways.locate(positions, table);
  table.columns.emplace_back("people", "", std::move(heads));
  table.columns.emplace_back("latest_departure", "s", std::move(latest));
  table.columns.emplace_back("outcome", "", std::move(outcomes));
  return table;
}

Table list_queues(Ways& ways, std::span<const Waiting> waiting, Findings& findings) {
  const std::span<const Gate> gates = ways.gates();
  std::vector<std::size_t> worst = numbers_below(waiting.size());
  std::erase_if(worst, [&](std::size_t gate) { return waiting[gate].seconds == 0; });
  std::ranges::stable_sort(worst, std::greater(),
                           [&](std::size_t gate) { return waiting[gate].seconds; });
  const auto column = [&](const auto& value) {
    std::vector<decltype(value(0))> values(worst.size());
    std::ranges::transform(worst, values.begin(), value);
    return values;
  };
  Table table;
  std::vector<Column>& columns = table.columns;
  columns.emplace_back("name", "", column([&](Index gate) { return ways.name_of(gate); }));
  ways.locate(column([&](Index gate) { return gates[gate].position; }), table);
  columns.emplace_back("width", "m", column([&](Index gate) { return gates[gate].width; }));
  columns.emplace_back("people", "", column([&](Index gate) { return waiting[gate].heads; }));
  columns.emplace_back("waited", "s", column([&](Index gate) { return waiting[gate].seconds; }));
  columns.emplace_back("longest_wait", "s",
                       column([&](Index gate) { return waiting[gate].longest; }));

  // Two who meet in a room's corner are no queue.
  Finding coarse{Kind::coarse_gates, "queues"};
  for (const std::size_t gate : worst) {
    if (!gates[gate].is_coarse || waiting[gate].seconds < waiting[worst[0]].seconds / 100) continue;
    if (coarse.count++ == 0) coarse.size = gates[gate].width;
  }
  if (coarse.count > 0) findings.push_back(coarse);
  return table;
}

/// Without queues: the exit whose gate would need longest, if that is more than its people get.
void note_crowded_exit(Ways& ways, const Movement& movement, Findings& findings) {
  struct Use {
    double heads = 0, turns = 0, first = INFINITY, last = 0;
  };
  std::map<Index, Use> uses;
  for (std::size_t i = 0; i < movement.fates.size(); ++i) {
    const Traveller& traveller = movement.travellers[i];
    if (movement.fates[i].last_gate == kNone || traveller.heads == 0) continue;
    const double full = std::floor(traveller.heads / ways.seats());
    Use& use = uses[movement.fates[i].last_gate];
    use = {use.heads + traveller.heads,
           use.turns + full + std::min(1.0, traveller.heads - full * ways.seats()),
           std::min(use.first, movement.out_at(i)), std::max(use.last, movement.out_at(i))};
  }
  Finding worst{Kind::crowded_exit, "queues"};
  for (const auto& [gate, use] : uses) {
    const double needed = use.first + (use.turns - 1) * ways.gates()[gate].headway;
    if (needed <= 1.1 * use.last || needed <= worst.needed) continue;
    worst.heads = use.heads;
    worst.size = use.last;
    worst.needed = needed;
  }
  if (worst.needed > 0) findings.push_back(worst);
}

bool is_uniform(const CrowdOptions& options) {
  const auto has_none = [](const std::vector<double>& own) {
    return std::ranges::all_of(own, [](double value) { return std::isnan(value); });
  };
  return has_none(options.speeds) && has_none(options.delays) && has_none(options.capacities) &&
         options.departures.times.empty() && !options.queues;
}

}  // namespace

void tally(Ways& ways, const Movement& movement, const CrowdOptions& options, Outcomes& found) {
  Findings& findings = found.findings;
  Crowd& crowd = found.crowd = {.is_uniform = is_uniform(options)};
  bool waits_in_danger = false;
  for (std::size_t i = 0; i < movement.fates.size(); ++i) {
    const Traveller& traveller = movement.travellers[i];
    const Fate& fate = movement.fates[i];
    if (traveller.start.position == kNowhere) {
      found.heads_unplaced += traveller.heads;
      continue;
    }
    found.heads_by_outcome.at(index_of(fate.outcome)) += traveller.heads;
    if (fate.is_turned_away) {
      crowd.turned_away += traveller.heads;
    } else if (fate.outcome == Outcome::too_late && !fate.is_caught) {
      crowd.isolated += std::isinf(traveller.start.reached) ? traveller.heads : 0;
    }
    if (fate.gets_out() && traveller.heads > 0)
      crowd.clearance = std::fmax(crowd.clearance, movement.out_at(i));
    waits_in_danger = waits_in_danger || (fate.waited > 0 && fate.outcome != Outcome::safe);
  }
  trace_curve(movement, crowd);
  crowd.groups = list_groups(ways, movement);
  if (options.queues) {
    crowd.queues = list_queues(ways, movement.waiting, findings);
    if (waits_in_danger) findings.push_back({Kind::queues_take_no_space, "queues"});
  } else {
    note_crowded_exit(ways, movement, findings);
  }
}

void add_people_columns(const Movement& movement, const CrowdOptions& options,
                        std::span<const std::string> exit_names, Table& table) {
  const std::size_t rows = movement.tightest.size();
  std::vector<Outcome> worst(rows, Outcome::safe);
  std::vector<double> heads_out(rows);
  std::vector<double> waited(rows, NAN);
  std::vector<double> out_at(rows, NAN);
  std::vector<double> needed(rows, NAN);
  std::vector<double> reached(rows, NAN);
  std::vector<std::size_t> least_spare = movement.tightest;  // which a queue may have changed
  const auto margin = [&](std::size_t i) {
    return movement.fates[i].latest - movement.travellers[i].delay;
  };
  for (std::size_t i = 0; i < movement.fates.size(); ++i) {
    const auto& [start, row, heads, speed, delay] = movement.travellers[i];
    const Fate& fate = movement.fates[i];
    if (start.position == kNowhere) continue;
    worst[row] = std::max(worst[row], fate.outcome);
    if (margin(i) < margin(least_spare[row])) least_spare[row] = i;
    needed[row] = std::fmax(needed[row], fate.speed_needed);
    reached[row] = std::fmin(reached[row], start.reached);
    if (!fate.gets_out()) continue;
    heads_out[row] += heads;
    if (out_at[row] >= movement.out_at(i)) continue;
    out_at[row] = movement.out_at(i);
    waited[row] = fate.waited;
  }
  const auto add = [&](std::string_view name, std::string_view unit, const auto& value) {
    std::vector<decltype(value(Traveller(), Fate()))> values;
    values.reserve(rows);
    for (const std::size_t i : movement.tightest)
      values.push_back(value(movement.travellers[i], movement.fates[i]));
    table.columns.emplace_back(name, unit, std::move(values));
  };
  add("outcome", "", [&](const Traveller& one, const Fate&) {
    const bool is_unknown = one.start.position == kNowhere && worst[one.row] <= Outcome::escapes;
    return std::string(is_unknown ? "unplaced" : name_of(worst[one.row]));
  });
  add("travel", "s", [](const Traveller&, const Fate& fate) { return fate.travel; });
  add("latest_departure", "s", [&](const Traveller& one, const Fate&) {
    return movement.fates[least_spare[one.row]].latest;
  });
  add("margin", "s",
      [&](const Traveller& one, const Fate&) { return margin(least_spare[one.row]); });
  add("exit", "", [&](const Traveller&, const Fate& fate) {
    return fate.exit == kNowhere ? std::string() : exit_names[fate.exit];
  });
  add("moved", "m", [](const Traveller& one, const Fate&) { return one.start.moved; });
  table.columns.emplace_back("speed_needed", "m_s", std::move(needed));
  table.columns.emplace_back("reached", "s", std::move(reached));
  if (!options.queues && !options.scatter && options.capacities.empty() &&
      options.departures.times.empty())
    return;
  table.columns.emplace_back("people_out", "", std::move(heads_out));
  table.columns.emplace_back("waited", "s", std::move(waited));
  table.columns.emplace_back("out_at", "s", std::move(out_at));
}

void add_exit_columns(const Movement& movement, std::span<const std::size_t> row_of, Table& table) {
  std::vector<double> heads(table.rows());
  std::vector<double> last(table.rows(), NAN);
  for (std::size_t i = 0; i < movement.fates.size(); ++i) {
    if (!movement.fates[i].gets_out() || movement.travellers[i].heads == 0) continue;
    const std::size_t row = row_of[movement.fates[i].exit];
    heads[row] += movement.travellers[i].heads;
    last[row] = std::fmax(last[row], movement.out_at(i));
  }
  table.columns.emplace_back("people", "", std::move(heads));
  table.columns.emplace_back("last_out", "s", std::move(last));
}

void note_exits_reached(std::span<const std::string> names, std::span<const double> arrivals,
                        Findings& findings) {
  std::vector<std::size_t> reached = numbers_below(arrivals.size());
  std::erase_if(reached, [&](std::size_t exit) { return !std::isfinite(arrivals[exit]); });
  if (reached.empty()) return;
  std::ranges::stable_sort(reached, {}, [&](std::size_t exit) { return arrivals[exit]; });
  Finding finding{Kind::exits_reached, "exits", reached.size()};
  finding.size = arrivals[reached[0]];
  for (const std::size_t exit : reached)
    finding.places.push_back(fmt::format("{} (at {})", names[exit], readable_time(arrivals[exit])));
  findings.push_back(std::move(finding));
}

void check_capacities(std::span<const double> capacities, std::size_t places) {
  if (!capacities.empty() && capacities.size() != places)
    throw InputError(fmt::format("each of the {} places of exit needs one capacity", places));
  if (std::ranges::any_of(capacities, [](double heads) { return heads < 0; }))
    throw InputError("an exit's capacity must be 0 or more");
}

std::vector<double> capacities_of(std::span<const double> given,
                                  std::span<const std::size_t> placed, std::size_t exits) {
  if (given.empty()) return {};
  std::vector<double> capacities(exits, NAN);
  std::ranges::transform(placed, capacities.begin(),
                         [&](std::size_t place) { return given[place]; });
  return capacities;
}

}  // namespace mulbul::detail

std::size_t mulbul::Crowd::long_queues() const {
  if (queues.rows() == 0) return 0;
  const std::span<const double> waited = queues.values<double>("waited");
  return std::ranges::count_if(waited, [&](double seconds) { return seconds >= waited[0] / 50; });
}
