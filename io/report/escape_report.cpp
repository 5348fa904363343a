#include "io/report/escape_report.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "io/draw/relief.hpp"
#include "io/report/page.hpp"

namespace mulbul::report {
namespace {

double hazard_at(const Scene& scene, Cell cell) {
  return scene.hazard.size() == 0 || std::isnan(scene.hazard[cell]) ? INFINITY : scene.hazard[cell];
}

/// In seconds, until the hazard has come everywhere that it will. A few places that it takes far
/// longer to reach would leave no stops for the rest.
std::vector<double> time_stops(const EscapeStudy& study) {
  constexpr double kMostSteps = 200;
  constexpr std::size_t kSamples = 100'000;
  const GridView<const double> hazard = study.scene.hazard;
  std::vector<double> times{0};
  for (std::size_t i = 0; i < hazard.size(); i += (hazard.size() / kSamples) | 1U) {
    if (std::isfinite(hazard[i]) && study.scene.ground.is_open(hazard.cell_at(i)))
      times.push_back(hazard[i]);
  }
  std::ranges::sort(times);
  const double last =
      std::max({std::min(times.back(), 2 * times[times.size() * 9 / 10]), study.delay, 1.0});
  double step = 0.1;
  for (const double round :
       {0.5, 1., 2., 5., 10., 15., 30., 60., 120., 300., 600., 900., 1800., 3600.})
    step = step < last / kMostSteps ? round : step;
  while (step < last / kMostSteps) step *= 2;
  return slider_stops(step, last, std::array{study.delay});
}

/// The stops at which one can still set off: one more than all if always, and -1 if cut off.
double spare_stops(std::span<const double> stops, double latest) {
  if (std::isinf(latest)) return latest > 0 ? static_cast<double>(stops.size() + 1) : -1;
  return static_cast<double>(stops_before(stops, latest));
}

/// For each stop, the sum of the weights with each `Outcome`.
class Tally {
 public:
  explicit Tally(std::span<const double> stops) : stops_(stops), by_spare_(stops.size() + 1) {}

  void add(double latest, double weight) {
    if (std::isinf(latest)) {
      (latest > 0 ? safe_ : cut_off_) += weight;
      return;
    }
    // Neighbours mostly share their count.
    if ((last_ > 0 && stops_[last_ - 1] >= latest) ||
        (last_ < stops_.size() && stops_[last_] < latest))
      last_ = stops_before(stops_, latest);
    by_spare_[last_] += weight;
  }

  [[nodiscard]] Json totals() const {
    Json totals;
    for (std::size_t stop = 0; stop < stops_.size(); ++stop) {
      const auto first_in_time = by_spare_.begin() + static_cast<std::ptrdiff_t>(stop) + 1;
      totals.push_back({safe_, std::accumulate(first_in_time, by_spare_.end(), 0.0),
                        std::accumulate(by_spare_.begin(), first_in_time, 0.0), cut_off_});
    }
    return totals;
  }

 private:
  std::span<const double> stops_;
  std::vector<double> by_spare_;
  double safe_ = 0;
  double cut_off_ = 0;
  std::size_t last_ = 0;
};

/// Those with the least time.
Json list_people(const EscapeStudy& study, std::span<const double> stops) {
  constexpr std::size_t kMostRows = 10'000;
  const auto latest = [&](const Household& people) {
    return study.fields.latest_departure[people.start];
  };
  Tally heads(stops);
  for (const Household& people : study.people) heads.add(latest(people), people.heads);
  std::vector<Household> listed = study.people;
  std::ranges::stable_sort(listed, {}, latest);
  Json rows = Json::array();
  for (const Household& people : std::span(listed).first(std::min(listed.size(), kMostRows))) {
    const bool leaves = people.route != nullptr;
    rows.push_back({{"number", std::to_string(people.number + 1)},
                    {"fields", own_fields(study.places.places[people.number].fields)},
                    {"cell", to_json(people.start)},
                    {"latest", shortened(latest(people))},
                    {"spare", spare_stops(stops, latest(people))},
                    {"travel", leaves ? shortened(people.route->seconds) : NAN},
                    {"exit", leaves ? own_fields({study.exit_names[people.exit]})[0] : ""}});
  }
  return {{"count", study.people.size()},
          {"heads", heads.totals()},
          {"columns", own_fields(study.places.columns)},
          {"rows", std::move(rows)}};
}

/// An even sample, if they would hide the map. Each is the column and row of its turns.
void add_routes(const EscapeStudy& study, Json& facts) {
  constexpr std::size_t kMostRoutes = 500;
  constexpr std::size_t kMostCells = 400'000;
  std::vector<std::span<const Cell>> routes;
  std::size_t cells = 0;
  for (const Household& people : study.people) {
    if (people.route != nullptr && people.route->cells.size() > 1)
      cells += routes.emplace_back(people.route->cells).size();
  }
  const std::size_t stride = std::max(routes.size() / (kMostRoutes + 1), cells / kMostCells) + 1;
  facts["all_routes"] = stride == 1;
  facts["routes"] = Json::array();
  for (std::size_t i = 0; i < routes.size(); i += stride) {
    const std::span<const Cell> route = routes[i];
    std::vector<std::size_t> turns;
    for (std::size_t at = 0; at < route.size(); ++at) {
      if (at == 0 || at + 1 == route.size() ||
          route[at - 1].row + route[at + 1].row != 2 * route[at].row ||
          route[at - 1].column + route[at + 1].column != 2 * route[at].column)
        turns.insert(turns.end(), {route[at].column, route[at].row});
    }
    facts["routes"].push_back(turns);
  }
}

/// Roads are thinner than a coarse picture's pixels, so each pixel shows a road if it has one.
void prefer_open_cells(const Ground& ground, Picture& picture) {
  const std::size_t step = picture.step;
  for (Cell& shown : picture.cells) {
    const Cell corner{shown.row / step * step, shown.column / step * step};
    for (std::size_t i = 0; i < step * step && !ground.is_open(shown); ++i) {
      const Cell cell{corner.row + i / step, corner.column + i % step};
      if (cell.row < ground.rows() && cell.column < ground.columns() && ground.is_open(cell))
        shown = cell;
    }
  }
}

/// Relief if there are heights, and otherwise darker where the going is slower.
void shade(const Subject& subject, const Ground& ground, Picture& picture) {
  if (ground.heights.size() > 0) {
    const draw::Relief relief(
        subject.shape(), [&](Cell cell) { return ground.heights[cell]; }, (picture.step + 1) / 2);
    return picture.fill("shade", [&](Cell cell) {
      return 135 + 4 * std::round(30 * std::max(0.0, relief.light(cell)));
    });
  }
  double quickest = INFINITY;
  for (const Cell cell : picture.cells) quickest = std::min(quickest, ground.pace()[cell]);
  picture.fill("shade", [&](Cell cell) {
    const double pace = ground.pace()[cell];
    return pace == quickest ? 255 : 207 + 4 * std::round(12 * quickest / pace);
  });
}

void paint(const EscapeStudy& study, std::span<const double> stops, double tick, Picture& picture) {
  enum Kind : std::uint8_t { kWall, kOpen, kExit };
  const Scene& scene = study.scene;
  const Grid<double>& latest = study.fields.latest_departure;
  picture.fill("kind", [&](Cell cell) {
    if (!scene.ground.is_open(cell)) return kWall;
    return scene.exits.rows() > 0 && scene.exits[cell] ? kExit : kOpen;
  });
  picture.fill("clear", [&](Cell cell) {
    return static_cast<double>(stops_before(stops, hazard_at(scene, cell)));
  });
  picture.fill("spare", [&](Cell cell) { return spare_stops(stops, latest[cell]); });
  picture.fill("hazard", [&](Cell cell) { return hazard_at(scene, cell) / tick; });
  picture.fill("latest", [&](Cell cell) { return latest[cell] / tick; });
  picture.fill("walk", [&](Cell cell) { return study.fields.walk_time[cell] / tick; });
}

}  // namespace

std::string escape_page(const Subject& subject, const EscapeStudy& study) {
  constexpr std::size_t kMostExits = 2000;
  const Ground& ground = study.scene.ground;
  const std::vector<double> stops = time_stops(study);
  const double tick = stops.back() < 600 ? 0.1 : 1;
  Tally areas(stops);
  std::size_t open = 0;
  for (std::size_t row = 0; row < ground.rows(); ++row) {
    for (std::size_t column = 0; column < ground.columns(); ++column) {
      if (!ground.is_open({row, column})) continue;
      areas.add(study.fields.latest_departure[Cell{row, column}], ground.sizes.area(row));
      ++open;
    }
  }
  const bool mostly_walls = 3 * open < ground.pace().size();
  Json facts{{"kind", "escape"},
             {"stops", stops},
             {"start", stops_before(stops, study.delay)},
             {"tick", tick},
             {"mostly_walls", mostly_walls},
             {"areas", areas.totals()},
             {"people", list_people(study, stops)},
             {"exits", Json::array()}};
  for (std::size_t i = 0; i < std::min(study.exit_marks.size(), kMostExits); ++i)
    facts["exits"].push_back(
        {{"name", own_fields({study.exit_names[i]})[0]}, {"cell", to_json(study.exit_marks[i])}});
  add_routes(study, facts);
  return make_page(subject, std::move(facts), [&](Picture& picture) {
    if (mostly_walls) prefer_open_cells(ground, picture);
    shade(subject, ground, picture);
    paint(study, stops, tick, picture);
    return true;
  });
}

}  // namespace mulbul::report
