#include "src/drainage/pour_points.hpp"

#include <fmt/format.h>

#include <map>

#include "src/places/describe.hpp"
#include "src/places/parts.hpp"

namespace mulbul::detail {
namespace {

using Kind = Finding::Kind;

constexpr double kMuchLarger = 10;

double metres_between(Point point, Cell cell, const Streams& streams) {
  const CellSizes& sizes = streams.drainage().sizes();
  const std::size_t row = clamped(point.y, streams.order().rows() - 1);
  return std::hypot((static_cast<double>(cell.column) + 0.5 - point.x) * sizes.width(row),
                    (static_cast<double>(cell.row) + 0.5 - point.y) * sizes.height(row));
}

struct Nearest {
  PourPoint point;
  double largest = 0;  // of the streams within reach
};

Nearest nearest_stream(Point from, double snap, const Streams& streams) {
  const GridView<const std::uint8_t> order = streams.order();
  const CellSizes& sizes = streams.drainage().sizes();
  const std::size_t home = clamped(from.y, order.rows() - 1);
  const Point reach{snap / sizes.width(home), snap / sizes.height(home)};
  Nearest nearest;
  for (std::size_t row = clamped(from.y - reach.y, order.rows());
       row < clamped(from.y + reach.y + 1, order.rows()); ++row) {
    for (std::size_t column = clamped(from.x - reach.x, order.columns());
         column < clamped(from.x + reach.x + 1, order.columns()); ++column) {
      const Cell cell{row, column};
      if (order[cell] == 0) continue;
      const double metres = metres_between(from, cell, streams);
      if (metres > snap * (1 + 1e-9)) continue;
      const double area = streams.area()[cell];
      nearest.largest = std::max(nearest.largest, area);
      PourPoint& best = nearest.point;
      if (best.cell == kNoCell || metres < best.moved * (1 - 1e-9) ||
          (metres <= best.moved * (1 + 1e-9) && area > streams.area()[best.cell]))
        best = {cell, metres};
    }
  }
  return nearest;
}

Nearest place_of(const Place& place, double snap, const Streams& streams) {
  if (!place.parts.empty()) {
    throw InputError(
        fmt::format("{}: it has several parts, but a pour point is one place; split it",
                    describe(place, "pour_points")));
  }
  if (is_nowhere(place) || streams.order().size() == 0) return {};
  if (snap > 0) return nearest_stream(place.anchor, snap, streams);
  if (place.runs.empty() || std::isnan(streams.area()[place.cell()])) return {};
  return {{place.cell(), 0}};
}

Kind why_unplaced(const Place& place, double snap) {
  if (is_nowhere(place)) return Kind::no_geometry;
  if (place.runs.empty()) return Kind::off_the_map;
  return snap > 0 ? Kind::no_stream_near : Kind::pour_point_on_nodata;
}

}  // namespace

std::vector<PourPoint> snap_to_streams(const Streams& streams, const Places& places,
                                       std::optional<double> snap, Watersheds& watersheds) {
  if (snap && !(*snap >= 0)) throw InputError("the snap must be 0 or more");
  const GridView<const std::uint8_t> order = streams.order();
  check_fit(places, order.rows(), order.columns());
  const CellSizes& sizes = streams.drainage().sizes();
  const double reach =
      snap.value_or(10 * std::max(sizes.width(order.rows() / 2), sizes.height(order.rows() / 2)));
  std::vector<PourPoint> points;
  std::vector<std::string> doubtful;
  std::map<Kind, std::vector<std::string>> left_out;
  SourceCheck sources;
  for (const Place& place : places) {
    const auto [point, largest] = place_of(place, reach, streams);
    points.push_back(point);
    if (point.cell != kNoCell) {
      sources.use(place.source);
      if (largest >= kMuchLarger * streams.area()[point.cell])
        doubtful.push_back(describe(place, "pour_points"));
      continue;
    }
    watersheds.unplaced.push_back(describe(place, "pour_points"));
    const Kind cause = why_unplaced(place, reach);
    left_out[cause].push_back(watersheds.unplaced.back());
    const Kind fault = place.runs.empty() ? Kind::none_on_the_map : cause;
    sources.leave_out(place.source, [&] {
      return about(fault, "pour_points", {watersheds.unplaced.back()}, reach);
    });
  }
  sources.finish();
  for (auto& [cause, names] : left_out)
    add_if_any(watersheds.findings, cause, "pour_points", std::move(names),
               cause == Kind::no_stream_near ? reach : 0);
  add_if_any(watersheds.findings, Kind::larger_stream, "pour_points", std::move(doubtful), reach);
  return points;
}

}  // namespace mulbul::detail
