#include "io/report/escape_report.hpp"

#include <array>
#include <cmath>

#include "io/draw/relief.hpp"
#include "io/draw/usual_span.hpp"
#include "io/report/escape_marks.hpp"
#include "io/report/escape_people.hpp"
#include "io/report/page.hpp"
#include "mulbul/wording.hpp"

namespace mulbul::report {
namespace {

bool is_exit(const Scene& scene, Cell cell) {
  return scene.exits.rows() > 0 && scene.exits[cell] && scene.ground.is_open(cell);
}

/// In seconds, until the hazard has come everywhere that it will.
std::vector<double> time_stops(const Evacuation& study) {
  constexpr double kMostSteps = 200;
  const GridView<const double> hazard = study.scene.hazard;
  const draw::UsualSpan span(hazard.size(), [&](std::size_t i) {
    return study.scene.ground.is_open(hazard.cell_at(i)) ? hazard[i] : NAN;
  });
  const double last = std::max({std::min(span.latest, span.limit), study.delay, 1.0});
  return slider_stops(round_time(last / kMostSteps), last, std::array{study.delay});
}

/// In metres. A latest departure changes evenly along each segment.
DepartureBins::Totals lengths_of(std::span<const RoadPiece> pieces, const DepartureBins& bins) {
  std::vector<double> metres(bins.size());
  for (const auto& [road, line, walk, latest, length] : pieces) {
    const auto span = [&line = line](std::size_t i) {
      return std::hypot(line[i].x - line[i - 1].x, line[i].y - line[i - 1].y);
    };
    double whole = 0;
    for (std::size_t i = 1; i < line.size(); ++i) whole += span(i);
    for (std::size_t i = 1; whole > 0 && i < line.size(); ++i) {
      const auto [low, high] = std::minmax(latest[i - 1], latest[i]);
      const std::size_t parts = 1 + 4 * (bins.bin_of(high) - bins.bin_of(low));
      for (std::size_t part = 0; part < parts; ++part) {
        const double share = (static_cast<double>(part) + 0.5) / static_cast<double>(parts);
        metres[bins.bin_of(std::isfinite(low + high) ? std::lerp(low, high, share) : low)] +=
            length * span(i) / whole / static_cast<double>(parts);
      }
    }
  }
  return bins.totals(metres);
}

/// Has a pixel show a wanted cell, if its square has one.
template <class Wanted>
void prefer(const Ground& ground, std::size_t step, Cell& shown, Wanted is_wanted) {
  const Cell corner{shown.row / step * step, shown.column / step * step};
  for (std::size_t i = 0; i < step * step && !is_wanted(shown); ++i) {
    const Cell cell{corner.row + i / step, corner.column + i % step};
    if (cell.row < ground.rows() && cell.column < ground.columns() && is_wanted(cell)) shown = cell;
  }
}

/// Roads and exits can be smaller than a coarse picture's pixels. An exit that shows in a pixel
/// nearby is left alone, or refuges would look larger than they are.
void keep_small_things(const Scene& scene, bool has_roads, Picture& picture) {
  const Ground& ground = scene.ground;
  const std::size_t step = picture.step;
  const std::size_t width = (ground.columns() + step - 1) / step;
  const auto exit = [&](Cell cell) { return is_exit(scene, cell); };
  std::vector<Cell>& cells = picture.cells;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (has_roads) prefer(ground, step, cells[i], [&](Cell cell) { return ground.is_open(cell); });
    const bool shows_nearby = std::ranges::any_of(
        std::array{i - width, i - 1, i + 1, i + width},
        [&](std::size_t near) { return near < cells.size() && exit(cells[near]); });
    if (!shows_nearby) prefer(ground, step, cells[i], exit);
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

/// Times are in ticks, `rate` to the second.
void paint(const Evacuation& study, std::span<const double> stops, double rate, Picture& picture) {
  enum Kind : std::uint8_t { kWall, kOpen, kExit, kRefuge };
  const Scene& scene = study.scene;
  const Grid<double>& latest = study.fields.latest_departure;
  const DepartureBins bins(stops);
  picture.fill("kind", [&](Cell cell) {
    if (!is_exit(scene, cell)) return scene.ground.is_open(cell) ? kOpen : kWall;
    return study.refuges > 0 && scene.hazard_at(cell) == INFINITY ? kRefuge : kExit;
  });
  picture.fill("clear", [&](Cell cell) {
    return static_cast<double>(stops_before(stops, scene.hazard_at(cell)));
  });
  picture.fill("spare", [&](Cell cell) { return spare_stops(bins, latest[cell]); });
  picture.fill("hazard", [&](Cell cell) { return ticks_down(scene.hazard_at(cell), rate); });
  picture.fill("latest", [&](Cell cell) { return ticks_down(latest[cell], rate); });
  picture.fill("walk", [&](Cell cell) { return ticks_up(study.fields.walk_time[cell], rate); });
  if (study.load.size() == 0) return;
  const Frame frame{study.load.rows(), study.load.columns()};
  picture.fill("load", [&](Cell shown) {
    double most = 0;
    for_each_in(square_of(shown, picture.step, frame),
                [&](Cell cell) { most = std::max(most, study.load[cell]); });
    return most;
  });
}

}  // namespace

std::string escape_page(const Subject& subject, const Evacuation& study, const Table& own,
                        const EscapeMarks& marks) {
  constexpr std::size_t kMostLabels = 20;
  const Scene& scene = study.scene;
  const Ground& ground = scene.ground;
  const std::vector<double> stops = time_stops(study);
  const DepartureBins bins(stops);
  const double rate = stops.back() < 600 ? 10 : 1;
  std::size_t open = 0;
  double first_arrival = INFINITY;
  for (std::size_t row = 0; row < ground.rows(); ++row) {
    for (std::size_t column = 0; column < ground.columns(); ++column) {
      if (!ground.is_open({row, column})) continue;
      first_arrival = std::min(first_arrival, scene.hazard_at({row, column}));
      ++open;
    }
  }
  const bool is_network = !marks.pieces.empty();
  const bool mostly_walls = is_network || 3 * open < ground.pace().size();
  const std::vector<Cell> exits = study.exits.cells("point");
  Json facts{{"kind", "escape"},
             {"stops", stops},
             {"start", stops_before(stops, study.delay)},
             {"tick_rate", rate},
             {"first_arrival", ticks_down(std::max(first_arrival, 0.0), 10) / 10},
             {"mostly_walls", mostly_walls},
             {"is_network", is_network},
             {"areas", is_network ? lengths_of(marks.pieces, bins)
                                  : bins.areas(ground, study.fields.latest_departure, scene.exits)},
             {"crowd", describe_crowd(study)},
             {"closed", list_marks(marks.closed.size(),
                                   [&](std::size_t i) { return to_json(marks.closed[i]); })},
             {"people", list_people(study, own, bins)},
             {"routes", list_routes(study.routes)},
             {"edges", scene.edge_is_exit ? list_open_edges(ground) : Json::array()},
             {"exits", list_marks(exits.size(), [&](std::size_t i) { return to_json(exits[i]); })},
             {"exit_labels", Json::array()}};
  for (std::size_t i = 0; i < exits.size() && exits.size() <= kMostLabels; ++i)
    facts["exit_labels"].push_back(shown(study.exits.values<std::string>("name")[i]));
  return make_page(subject, std::move(facts), [&](Picture& picture) {
    if (picture.step > 1) keep_small_things(scene, mostly_walls, picture);
    shade(subject, ground, picture);
    paint(study, stops, rate, picture);
    return true;
  });
}

}  // namespace mulbul::report
