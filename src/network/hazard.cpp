#include "src/network/hazard.hpp"

#include <algorithm>

#include "mulbul/resample.hpp"
#include "src/evacuation/hazard.hpp"
#include "src/network/placing.hpp"
#include "src/places/describe.hpp"
#include "src/places/wrap.hpp"

namespace mulbul::detail {
namespace {

using Kind = Finding::Kind;

/// Follows lines through the cells of a hazard.
class Crosser {
 public:
  Crosser(const Lines& lines, const NetworkEvacuationOptions& options)
      : lines_(lines),
        options_(options),
        hazard_(options.hazard),
        middle_(extent_of(options.hazard_frame).middle().x) {}

  void follow(Index line) {
    const std::span<const Point> points = lines_.points(line);
    const std::span<const double> alongs = lines_.alongs(line);
    last_time_ = INFINITY;
    Point from = on_grid(points[0]);
    for (std::size_t i = 1; i < points.size(); ++i) {
      const Point to = on_grid(points[i]);
      const double outside = 1 - cross(from, to, {line, alongs[i - 1], alongs[i]});
      metres_outside += outside * (alongs[i] - alongs[i - 1]);
      overlaps = overlaps || outside < 1;
      from = to;
    }
    if (!shares_on_grid(from, from, options_.hazard_frame)) return;
    if (const double touched = time_at(from); touched < last_time_)
      add({line, std::max(alongs.back() - kSliver, 0.0), alongs.back()}, touched);
  }

  std::vector<Reached> reached;
  double metres_outside = 0;
  bool overlaps = false;

 private:
  static constexpr double kOnSide = 1e-7;  // in cells
  static constexpr double kSliver = 1e-6;  // the metres that stand for a touch

  [[nodiscard]] Point on_grid(Point point) const {
    if (options_.to_hazard) point = options_.to_hazard(point);
    const Frame& frame = options_.hazard_frame;
    return frame.to_grid({nearest_turn(point.x, middle_, frame.period), point.y});
  }

  /// On a side or at a corner, the earliest of the cells that meet there.
  [[nodiscard]] double time_at(Point point) const {
    double time = INFINITY;
    for (const double down : {-kOnSide, kOnSide}) {
      for (const double right : {-kOnSide, kOnSide}) {
        time = std::fmin(time, hazard_[Cell{clamped(point.y + down, hazard_.rows() - 1),
                                            clamped(point.x + right, hazard_.columns() - 1)}]);
      }
    }
    return time;
  }

  void add(Stretch piece, double time) {
    if (std::isinf(time) || !(piece.from < piece.to)) return;
    Reached* const last = reached.empty() ? nullptr : &reached.back();
    if (last != nullptr && last->time == time && last->stretch.line == piece.line &&
        last->stretch.to == piece.from) {
      last->stretch.to = piece.to;
    } else {
      reached.push_back({piece, time});
    }
  }

  /// Returns the share of the segment that is on the grid.
  double cross(Point from, Point to, Stretch segment) {
    const auto shares = shares_on_grid(from, to, options_.hazard_frame);
    if (!shares) return 0;
    const auto [enter, leave] = *shares;
    const auto at = [&](double share) {
      return Point{std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
    };
    const auto along = [&](double share) { return std::lerp(segment.from, segment.to, share); };
    // The share at which it next meets a side of a cell.
    const auto next_side = [](double start, double end, double now) {
      const double side =
          end > start ? std::floor(now + kOnSide) + 1 : std::ceil(now - kOnSide) - 1;
      return end == start ? INFINITY : (side - start) / (end - start);
    };
    for (double share = enter; share < leave;) {
      const Point now = at(share);
      const double next =
          std::min({leave, next_side(from.x, to.x, now.x), next_side(from.y, to.y, now.y)});
      if (!(next > share)) break;
      const double time = time_at(at((share + next) / 2));
      // A front that is one cell thick and oblique is crossed at the cells' corners.
      if (const double touched = time_at(now); touched < std::min(time, last_time_))
        add({segment.line, along(share), std::min(along(share) + kSliver, segment.to)}, touched);
      add({segment.line, along(share), along(next)}, time);
      last_time_ = time;
      share = next;
    }
    return leave - enter;
  }

  const Lines& lines_;
  const NetworkEvacuationOptions& options_;
  GridView<const double> hazard_;
  double middle_;
  double last_time_ = INFINITY;
};

std::vector<Reached> under_areas(const Lines& lines, const MapPlaces& areas, Findings& findings) {
  const LineIndex index(lines);
  std::vector<Reached> reached;
  std::vector<std::string> nowhere;
  const Bounds map = extent_of(lines.frame());
  bool is_near = false;
  for (std::size_t i = 0; i < areas.size(); ++i) {
    const std::string where = describe(areas, i, "hazard");
    if (!(areas[i].start >= 0)) throw InputError(where + ": its arrival must be 0 or more");
    if (areas[i].geometry.empty()) nowhere.push_back(where);
    for (const Shape& shape : shapes_on(lines.frame(), areas[i])) {
      const auto [least, most] = bounds_of(shape.rings[0]);
      if (least.x > map.most.x || most.x < map.least.x || least.y > map.most.y ||
          most.y < map.least.y)
        continue;
      is_near = true;
      if (shape.kind == Shape::Kind::point)
        throw InputError(where + ": it is a point, but a hazard must cover an area");
      for (const Stretch stretch : index.under(shape)) reached.push_back({stretch, areas[i].start});
    }
  }
  if (!is_near)
    throw Refusal(about(Kind::none_on_the_map, "hazard", {describe(areas, 0, "hazard")}));
  add_if_any(findings, Kind::no_geometry, "hazard", std::move(nowhere));
  if (reached.empty()) findings.push_back({Kind::hazard_off_roads, "hazard"});
  return reached;
}

}  // namespace

std::vector<Reached> hazard_along(const Lines& lines, const NetworkEvacuationOptions& options,
                                  Findings& findings) {
  const Frame& frame = options.hazard_frame;
  if (options.hazard.size() == 0) {
    if (options.hazard_areas.empty()) return {};
    return under_areas(lines, options.hazard_areas, findings);
  }
  if (!options.hazard_areas.empty())
    throw InputError("the hazard is given both as a grid and as areas; give one");
  if (!frame.transform || frame.rows != options.hazard.rows() ||
      frame.columns != options.hazard.columns())
    throw InputError("on a network, the hazard needs a georeference for its cells");
  // A caller may give only the part around the roads, and must be told the same.
  const std::vector<Window> windows = windows_under(frame, lines.frame(), options.to_hazard);
  if (!windows.empty()) {
    check_arrivals(options.hazard,
                   windows.size() == 1 ? windows[0] : Window{{}, frame.rows, frame.columns},
                   findings);
  }
  std::ranges::move(check_hazard_tags(options.hazard_tags), std::back_inserter(findings));
  Crosser crosser(lines, options);
  for (Index line = 0; line < lines.size(); ++line) crosser.follow(line);
  if (!crosser.overlaps)
    throw Refusal(about(Kind::no_overlap, "hazard", {frame.describe_extent()}));
  if (crosser.metres_outside > kTouching)
    findings.push_back(about(Kind::roads_outside_hazard, "hazard", {}, crosser.metres_outside));
  return std::move(crosser.reached);
}

}  // namespace mulbul::detail
