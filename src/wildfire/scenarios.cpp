#include "src/wildfire/scenarios.hpp"

#include <atomic>
#include <cmath>
#include <mutex>
#include <set>

#include "src/grid/workers.hpp"
#include "src/travel/sources.hpp"

namespace mulbul::detail {
namespace {

/// Takes the least of `solve(i, execution)` for each `i`, and shows each field to `take` on the
/// way, one at a time. Whole solves side by side waste less than threads that share one front.
template <class Solve, class Take>
Grid<float> least_of(std::size_t count, std::size_t cells, const Execution& execution,
                     const Solve& solve, const Take& take) {
  constexpr double kFrontBytes = 28;
  Grid<float> least;
  std::mutex mutex;
  const auto add = [&](std::size_t i, const Execution& own) {
    Grid<float> field = solve(i, own);
    const std::scoped_lock lock(mutex);
    take(i, field);
    if (least.size() == 0) {
      least = std::move(field);
    } else {
      std::ranges::transform(least, field, least.begin(),
                             [](float a, float b) { return std::min(a, b); });
    }
  };
  if (count == 1) {
    add(0, execution);
    return least;
  }
  const unsigned threads = std::min<std::size_t>(worker_count(execution), count);
  const double bytes = kFrontBytes * static_cast<double>(cells * threads);
  make_room(execution, threads > 1 ? Demand{threads, "fires at once", bytes}
                                   : Demand{count, "fires in turn", bytes});
  std::atomic<std::size_t> next = 0;
  run_workers(execution, count, [&](unsigned worker) {
    try {
      for (std::size_t i = 0; (i = next++) < count;) {
        if (worker == 0) report(execution, static_cast<double>(i) / static_cast<double>(count));
        add(i, {.threads = 1});
      }
    } catch (...) {
      next = count;
      throw;
    }
  });
  return least;
}

/// Whole numbers add up alike in any order.
std::vector<std::uint32_t> whole_weights(const std::vector<Scenario>& scenarios) {
  const auto weight_of = [](const Scenario& scenario) {
    const bool is_off_the_map = !scenario.ignitions.empty() &&
                                std::ranges::all_of(scenario.ignitions, [](const Place& place) {
                                  return place.runs.empty();
                                });
    return is_off_the_map ? 0 : scenario.weight;
  };
  double total = 0;
  for (const Scenario& scenario : scenarios) total += weight_of(scenario);
  if (total == 0) throw InputError("no scenario on the map has any weight");
  std::vector<std::uint32_t> weights;
  weights.reserve(scenarios.size());
  for (const Scenario& scenario : scenarios)
    weights.push_back(static_cast<std::uint32_t>(std::ceil(weight_of(scenario) / total * 0x1p31)));
  return weights;
}

}  // namespace

const std::vector<Scenario>& scenarios_of(const WildfireOptions& options) {
  static const std::vector<Scenario> as_given(1);
  return options.scenarios.empty() ? as_given : options.scenarios;
}

Conditions conditions_in(const Scenario& scenario, const WildfireOptions& options) {
  return {scenario.moisture ? Moistures{{0, *scenario.moisture}} : options.moisture,
          options.wind_height, options.wind_limit};
}

Winds winds_in(const Scenario& scenario, const WildfireOptions& options) {
  Winds winds;
  const Winds steady{{options.wind.value_or(0), options.wind_from.value_or(0)}};
  for (Wind wind : options.weather.empty() ? steady : options.weather) {
    wind.speed = scenario.wind.value_or(wind.speed);
    wind.from = wind.speed == 0 ? 0 : std::fmod(scenario.wind_from.value_or(wind.from), 360);
    if (wind.start <= 0) winds.clear();
    if (winds.empty()) wind.start = 0;
    if (winds.empty() || wind.speed != winds.back().speed || wind.from != winds.back().from)
      winds.push_back(wind);
  }
  return winds;
}

void burn(const Land& land, const WildfireOptions& options, Wildfire& fire) {
  const std::vector<Scenario>& scenarios = scenarios_of(options);
  if (!options.has_ignitions()) return;
  const auto solve = [&](std::size_t i, const Execution& execution) {
    const Scenario& scenario = scenarios[i];
    std::vector<Source> sources =
        sources_of(scenario.ignitions.empty() ? options.ignitions : scenario.ignitions);
    std::erase_if(sources, [&](Source source) { return !land.has_fuel(source.cell); });
    return arrival_of(land, conditions_in(scenario, options), winds_in(scenario, options), sources,
                      options.until, execution);
  };
  const std::vector<std::uint32_t> weights = whole_weights(scenarios);
  Grid<std::uint32_t> burnt;
  if (!options.scenarios.empty()) burnt = {land.rows(), land.columns(), 0};
  fire.arrival =
      least_of(scenarios.size(), land.fuel.size(), options.execution, solve,
               [&](std::size_t i, const Grid<float>& arrival) {
                 std::ranges::transform(burnt, arrival, burnt.begin(),
                                        [weight = weights[i]](std::uint32_t sum, float time) {
                                          return sum + (time == INFINITY ? 0 : weight);
                                        });
               });
  if (options.scenarios.empty()) return;
  double total = 0;
  for (const std::uint32_t weight : weights) total += weight;
  fire.probability = {land.rows(), land.columns()};
  for (std::size_t i = 0; i < burnt.size(); ++i)
    fire.probability[i] =
        land.fuel[i] == Land::kNodata ? NAN : static_cast<float>(burnt[i] / total);
}

Grid<float> least_lead_time(const Land& land, const WildfireOptions& options,
                            std::span<const Cell> targets) {
  std::set<std::pair<Wind, std::optional<Moisture>>> seen;
  std::vector<const Scenario*> distinct;
  for (const Scenario& scenario : scenarios_of(options)) {
    if (seen.emplace(winds_in(scenario, options)[0], scenario.moisture).second)
      distinct.push_back(&scenario);
  }
  const auto solve = [&](std::size_t i, const Execution& execution) {
    const Scenario& scenario = *distinct[i];
    return lead_time_of({land, conditions_in(scenario, options), winds_in(scenario, options)[0]},
                        targets, execution);
  };
  return least_of(distinct.size(), land.fuel.size(), options.execution, solve,
                  [](std::size_t, const Grid<float>&) {});
}

}  // namespace mulbul::detail
