#include "src/crowd/what_ifs.hpp"

#include <algorithm>

#include "src/crowd/movement.hpp"
#include "src/grid/workers.hpp"

namespace mulbul::detail {
namespace {

using Kind = Finding::Kind;

/// Those who get out by no exit that there is. Those who are alike become one.
std::vector<Traveller> left_behind(Ways& ways, std::span<const Traveller> travellers) {
  std::vector<Traveller> left;
  for_each_speed(ways, travellers, numbers_below(travellers.size()), {}, [&](auto numbers) {
    for (const std::size_t i : numbers) {
      const Traveller& one = travellers[i];
      if (one.heads > 0 && !one.is_overtaken() && !ways.is_in_time(one)) left.push_back(one);
    }
  });
  const auto key = [](const Traveller& one) {
    return std::tuple(one.speed, one.start.position, one.delay);
  };
  std::ranges::stable_sort(left, {}, key);
  std::vector<Traveller> merged;
  for (const Traveller& one : left) {
    if (!merged.empty() && key(merged.back()) == key(one)) {
      merged.back().heads += one.heads;
    } else {
      merged.push_back(one);
    }
  }
  return merged;
}

}  // namespace

Table rank(const Ways& ways, std::vector<Closure> closures, double heads_out) {
  std::ranges::stable_sort(closures, {},
                           [](const Closure& one) { return std::fmin(one.heads_out, INFINITY); });
  std::vector<std::string> names;
  std::vector<std::size_t> positions;
  std::vector<double> lost;
  for (Closure& closure : closures) {
    names.push_back(std::move(closure.name));
    positions.push_back(closure.position);
    lost.push_back(heads_out - closure.heads_out);
  }
  Table table;
  table.columns.emplace_back("name", "", std::move(names));
  ways.locate(positions, table);
  table.columns.emplace_back("people_lost", "", std::move(lost));
  return table;
}

Table site_exits(Ways& ways, std::span<const Traveller> travellers, std::size_t count,
                 const std::vector<std::size_t>* candidates, Findings& findings,
                 const Execution& execution) {
  std::vector<Traveller> left = left_behind(ways, travellers);
  std::vector<std::size_t> chosen;
  std::vector<double> saved;
  std::vector<double> scores;
  while (chosen.size() < count && !left.empty()) {
    scores.assign(ways.positions(), 0);
    std::vector<Traveller> still_left;
    for (std::size_t i = 0; i < left.size(); ++i) {
      report(execution, static_cast<double>(i) / static_cast<double>(left.size()));
      if (i == 0 || left[i].speed != left[i - 1].speed) ways.choose(left[i].speed, {});
      const std::span<const std::size_t> reach = ways.reach(left[i]);
      if (reach.empty() || (!chosen.empty() && std::ranges::count(reach, chosen.back()) > 0))
        continue;
      still_left.push_back(left[i]);
      for (const std::size_t position : reach) scores[position] += left[i].heads;
    }
    left = std::move(still_left);
    std::size_t best = kNowhere;
    for (std::size_t i = 0; i < (candidates != nullptr ? candidates->size() : scores.size()); ++i) {
      const std::size_t position = candidates != nullptr ? (*candidates)[i] : i;
      if (scores[position] > (best == kNowhere ? 0 : scores[best])) best = position;
    }
    if (best == kNowhere) break;
    chosen.push_back(best);
    saved.push_back(scores[best]);
  }
  if (chosen.size() < count) findings.push_back({Kind::no_more_saved, "add_exits", chosen.size()});
  Table table;
  ways.locate(chosen, table);
  table.columns.emplace_back("people_saved", "", std::move(saved));
  return table;
}

void note_limits(const CrowdOptions& options, Circumstances study, Findings& findings) {
  if (options.scatter && study.is_on_roads && study.has_hazard)
    findings.push_back({Kind::scattered_on_roads, "people"});
  if (!study.has_hazard) findings.push_back({Kind::no_hazard, "hazard"});
  if (study.ranks) findings.push_back({Kind::what_if_without_queues, "rank"});
  if (options.add_exits == 0) return;
  findings.push_back({Kind::what_if_without_queues, "add_exits"});
  if (!options.capacities.empty())
    findings.push_back({Kind::sited_without_capacities, "add_exits"});
}

Execution as_job(const Execution& whole, std::size_t done, std::size_t jobs) {
  Execution job = whole;
  const double share = static_cast<double>(done) / static_cast<double>(jobs);
  if (whole.progress) job.progress = [&whole, share](double) { return whole.progress(share); };
  return job;
}

}  // namespace mulbul::detail
