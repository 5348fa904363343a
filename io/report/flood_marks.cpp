#include "io/report/flood_marks.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "io/draw/water_picture.hpp"
#include "mulbul/turns.hpp"

namespace mulbul::report {
namespace {

/// The cubic metres from which a building is marked, though no pond reaches it.
constexpr double kLargeFlow = draw::kFlowScale[1].from;

std::vector<std::size_t> numbers_below(std::size_t count) {
  std::vector<std::size_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

/// Three digits of hundredths, plus 900 for each power of ten: it grows slowly, so it packs well.
double volume_code(double volume) {
  double digits = 100 * std::max(volume, 0.0);
  int powers = 0;
  for (; digits >= 999.5 && std::isfinite(digits); ++powers) digits /= 10;
  return 900 * powers + digits;
}

struct Ranking {
  std::vector<std::size_t> order;  ///< Of the buildings on the map.
  std::size_t exposed = 0;         ///< The first so many are reached or passed by a large flow.
};

/// The first reached and the most passed take turns, so that neither crowds the other out. `rain`
/// is the slider's last, but flows are ranked in the one that the page opens at.
Ranking worst_first(const FloodStudy& study, std::span<const double> onsets, double rain) {
  std::vector<std::size_t> by_onset = numbers_below(onsets.size());
  const std::array rains{study.rains().empty() ? rain : std::ranges::max(study.rains()), rain};
  const Grid<double> flows = study.building_flows(rains, by_onset);
  std::erase_if(by_onset, [&](std::size_t i) { return std::isnan(onsets[i]); });
  std::vector<std::size_t> by_flow = by_onset;
  std::ranges::stable_sort(by_flow, std::greater{}, [&](std::size_t i) {
    return flows[Cell{0, i}];
  });
  by_onset = by_flow;  // to break ties
  std::ranges::stable_sort(by_onset, {}, [&](std::size_t i) { return onsets[i]; });

  Ranking ranking;
  std::vector<bool> is_taken(onsets.size());
  const auto take = [&](std::size_t i) {
    if (!is_taken[i]) ranking.order.push_back(i);
    is_taken[i] = true;
  };
  for (std::size_t turn = 0; turn < by_onset.size(); ++turn) {
    if (onsets[by_onset[turn]] < rain) take(by_onset[turn]);
    if (flows[Cell{1, by_flow[turn]}] >= kLargeFlow) take(by_flow[turn]);
  }
  ranking.exposed = ranking.order.size();
  std::ranges::for_each(by_onset, take);
  return ranking;
}

}  // namespace

Marks mark_buildings(const FloodResults& results, std::span<const double> stops) {
  const FloodStudy& study = results.study;
  const std::vector<double> onsets = study.building_onsets(results.deeper_than);
  const Ranking ranking = worst_first(study, onsets, stops.back());
  const std::span kept(ranking.order.data(), std::min(ranking.order.size(), kMostBuildings));
  const Grid<double> flows = study.building_flows(stops, kept);
  const Grid<float> depths = study.building_depths(stops, kept);
  return fitted(kept.size(), kMostBuildingBytes, [&](std::size_t count) {
    Marks marks = building_marks({{"count", ranking.order.size()},
                                  {"off_map", onsets.size() - ranking.order.size()},
                                  {"exposed", ranking.exposed},
                                  {"reached", count_past(onsets, stops)},
                                  {"large_flow", kLargeFlow}},
                                 results.own, results.label);
    for (std::size_t i = 0; i < count; ++i) {
      const double onset = onsets[kept[i]];
      add_building(study.footprints()[kept[i]], kept[i], results.own, results.label, marks);
      marks.layers["house_onset"].add(onset < 0 ? -1 : std::floor(1e6 * onset));
      marks.layers["house_first"].add(
          static_cast<double>(std::ranges::upper_bound(stops, onset) - stops.begin()));
      Layer& depth = marks.layers["house_depth"];
      Layer& flow = marks.layers["house_flow"];
      for (std::size_t stop = 0; stop < stops.size(); ++stop) {
        depth.add(millimetres_of(depths[Cell{stop, i}]));
        flow.add(volume_code(flows[Cell{stop, i}]));
      }
    }
    return marks;
  });
}

Marks mark_paths(const FloodResults& results, std::span<const double> stops) {
  constexpr std::size_t kMostPaths = 10'000;
  constexpr std::size_t kMostBytes = 1'200'000;
  const FlowPaths& paths = results.paths;
  std::vector<std::size_t> kept = numbers_below(paths.lines.size());
  std::vector<Cell> points;
  if (!kept.empty()) {
    const std::span<const double> most = draw::heaviest_flows(results.study, paths);
    std::ranges::stable_sort(kept, std::greater{}, [&](std::size_t i) { return most[i]; });
    kept.resize(std::min(kept.size(), kMostPaths));
    for (const std::size_t i : kept) points.push_back(paths.table.values<Cell>("point")[i]);
  }
  const Grid<double> flows = results.study.model().flow(stops, points);
  return fitted(kept.size(), kMostBytes, [&](std::size_t count) {
    Marks marks{{{"count", paths.lines.size()}, {"were_traced", !results.study.rains().empty()}},
                {}};
    for (std::size_t i = 0; i < count; ++i) {
      const std::vector<Cell> turns = turns_of(paths.lines[kept[i]]->cells);
      marks.layers["path_turns"].add(static_cast<double>(turns.size()));
      Layer& columns = marks.layers["turn_column"];
      Layer& rows = marks.layers["turn_row"];
      for (const Cell turn : turns) {
        columns.add(static_cast<double>(turn.column));
        rows.add(static_cast<double>(turn.row));
      }
      Layer& flow = marks.layers["path_flow"];
      for (std::size_t stop = 0; stop < stops.size(); ++stop)
        flow.add(volume_code(flows[Cell{stop, i}]));
    }
    return marks;
  });
}

}  // namespace mulbul::report
