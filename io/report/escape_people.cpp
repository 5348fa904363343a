#include "io/report/escape_people.hpp"

#include <algorithm>
#include <numeric>

namespace mulbul::report {
namespace {

/// A latest departure that gives that outcome whatever the delay.
double settled(Outcome outcome) {
  if (outcome == Outcome::cut_off) return -INFINITY;
  return outcome == Outcome::too_late ? 0 : INFINITY;
}

Outcome outcome_named(std::string_view name) {
  for (const Outcome outcome : {Outcome::safe, Outcome::escapes, Outcome::too_late}) {
    if (name_of(outcome) == name) return outcome;
  }
  return Outcome::cut_off;
}

/// Its `count`, and as `rows` those that `rank` puts first, each with its `cell`.
Json list_rows(const Table& table, std::string_view rank = {}) {
  constexpr std::size_t kMostRows = 200;
  std::vector<std::size_t> order(table.rows());
  std::iota(order.begin(), order.end(), 0);
  if (!rank.empty()) {
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::size_t row) { return table.values<double>(rank)[row]; });
  }
  Json rows = Json::array();
  for (const std::size_t row : std::span(order).first(std::min(order.size(), kMostRows))) {
    const Cell cell = table.values<Cell>("point")[row];
    if (cell == kNoCell) continue;
    Json& listed = rows.emplace_back(Json{{"number", row + 1}, {"cell", to_json(cell)}});
    for (const Column& column : table.columns) {
      if (const auto* const numbers = std::get_if<std::vector<double>>(&column.values))
        listed[column.name] = (*numbers)[row];
      if (const auto* const names = std::get_if<std::vector<std::string>>(&column.values))
        listed[column.name] = shown((*names)[row]);
    }
  }
  return {{"count", table.rows()}, {"rows", std::move(rows)}};
}

}  // namespace

Json list_people(const Evacuation& study, const Table& own, const DepartureBins& bins) {
  constexpr std::size_t kMostRows = 10'000;
  const bool is_uniform = study.crowd.is_uniform;
  const Table& groups = study.crowd.groups;
  const auto cells = groups.values<Cell>("point");
  const auto group_latest = [&, latest = groups.values<double>("latest_departure"),
                             outcomes = groups.values<std::int64_t>("outcome")](std::size_t i) {
    return is_uniform ? latest[i] : settled(static_cast<Outcome>(outcomes[i]));
  };
  std::vector<double> heads(bins.size());
  for (std::size_t i = 0; const double count : groups.values<double>("people"))
    heads[bins.bin_of(group_latest(i++))] += count;

  const Table& people = study.people;
  const auto points = people.values<Cell>("point");
  const auto latest = people.values<double>("latest_departure");
  const auto row_latest = [&, outcomes = people.values<std::string>("outcome")](std::size_t row) {
    return is_uniform ? latest[row] : settled(outcome_named(outcomes[row]));
  };
  std::vector<std::size_t> soonest;
  for (std::size_t row = 0; row < points.size(); ++row) {
    if (points[row] != kNoCell) soonest.push_back(row);
  }
  const std::size_t count = soonest.size();
  std::ranges::stable_sort(soonest, {}, [&](std::size_t row) {
    return std::pair(row_latest(row), std::fmax(latest[row], -INFINITY));
  });
  soonest.resize(std::min(soonest.size(), kMostRows));
  Json rows = Json::array();
  for (const std::size_t row : soonest) {
    const auto number = [&](std::string_view name) { return people.values<double>(name)[row]; };
    rows.push_back({{"number", std::to_string(row + 1)},
                    {"fields", own_fields(own, row)},
                    {"cell", to_json(points[row])},
                    {"latest", ticks_down(latest[row], 10) / 10},
                    {"spare", spare_stops(bins, row_latest(row))},
                    {"travel", ticks_up(number("travel"), 10) / 10},
                    {"speed", ticks_up(number("speed_needed"), 100) / 100},
                    {"exit", shown(people.values<std::string>("exit")[row])}});
    if (people.find("out_at") == nullptr) continue;
    rows.back()["out_at"] = ticks_up(number("out_at"), 1);
    rows.back()["people_out"] = number("people_out");
  }
  const auto dot = [&](std::size_t i) -> Json {
    return {cells[i].column, cells[i].row, spare_stops(bins, group_latest(i))};
  };
  return {{"count", count},
          {"is_uniform", is_uniform},
          {"heads", bins.totals(heads)},
          {"dots", list_marks(cells.size(), dot)},
          {"columns", own_columns(own)},
          {"rows", std::move(rows)}};
}

Json describe_crowd(const Evacuation& study) {
  const Crowd& crowd = study.crowd;
  return {{"clearance", ticks_up(crowd.clearance, 10) / 10},
          {"isolated", crowd.isolated},
          {"turned_away", crowd.turned_away},
          {"times", crowd.heads_out.times},
          {"heads_out", crowd.heads_out.values},
          {"exits", list_rows(study.exits_by_stretch, "people")},
          {"queues", list_rows(crowd.queues)},
          {"long_queues", crowd.long_queues()},
          {"ranking", list_rows(crowd.ranking)},
          {"new_exits", list_rows(crowd.new_exits)}};
}

}  // namespace mulbul::report
