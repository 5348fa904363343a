#include "src/evacuation/ranking.hpp"

#include "src/crowd/movement.hpp"
#include "src/crowd/what_ifs.hpp"
#include "src/evacuation/grid_ways.hpp"
#include "src/evacuation/setting.hpp"

namespace mulbul::detail {
namespace {

double heads_out_of(const Site& site, const EvacuationOptions& options) {
  Evacuation study{{}, {site.ground(), options.hazard, {}, options.exits.edge}};
  try {
    const Setting setting = set_out(site, options, study);
    GridWays ways(study.scene, setting.exits, {.execution = options.execution});
    return heads_out(ways, setting.travellers, setting.capacities, options.execution);
  } catch (const Refusal& refusal) {
    if (refusal.finding().input != "exits") throw;
    return 0;  // it has closed the last refuge
  }
}

}  // namespace

Table rank_closures(const Site& site, EvacuationOptions options, const Ways& ways,
                    Findings& findings) {
  Places places = std::move(options.rank);
  // A closure that leaves people no ground loses them, and is no sign of a wrong CRS.
  for (Place& place : options.people) place.source.reset();
  const Execution whole = options.execution;
  options.execution = as_job(whole, 0, places.size());
  const double open = heads_out_of(site, options);

  // The doubts about all the places, as if they were blocked one by one.
  Findings doubts;
  std::vector<Closure> closures;
  for (std::size_t i = 0; i < places.size(); ++i) {
    Place& place = places[i];
    place.source.reset();
    options.execution = as_job(whole, i, places.size());
    const Site closed = site.blocking({place});
    closures.push_back({label_of(places, i),
                        place.runs.empty() ? kNowhere : site.ground().pace().index_of(place.cell()),
                        count_cells(closed.blocked()) > count_cells(site.blocked())
                            ? heads_out_of(closed, options)
                            : NAN});
    for (Finding finding : closed.findings()) {
      finding.input = "rank";
      const auto known = std::ranges::find(doubts, finding.kind, &Finding::kind);
      if (known == doubts.end()) {
        doubts.push_back(std::move(finding));
        continue;
      }
      known->count += finding.count;
      std::ranges::move(finding.places, std::back_inserter(known->places));
      std::ranges::move(finding.cells, std::back_inserter(known->cells));
    }
  }
  std::ranges::move(doubts, std::back_inserter(findings));
  return rank(ways, std::move(closures), open);
}

}  // namespace mulbul::detail
