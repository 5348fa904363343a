#include "mulbul/site.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "src/grid/directions.hpp"
#include "src/grid/regions.hpp"
#include "src/places/describe.hpp"
#include "src/terrain/unlikely_heights.hpp"
#include "src/travel/closures.hpp"
#include "src/travel/snapping.hpp"

namespace mulbul {
namespace {

using Kind = Finding::Kind;

template <class T>
Grid<double> speeds_of_classes(GridView<const T> classes, const std::map<double, double>& table) {
  constexpr std::size_t kMostMissing = 1000;
  // A class such as 0.1 is stored as the nearest value of the grid's type.
  std::map<T, double> stored;
  for (const auto& [cover, speed] : table) {
    if (std::abs(cover) <= std::numeric_limits<T>::max()) stored[static_cast<T>(cover)] = speed;
  }
  Grid<double> speeds(classes.rows(), classes.columns(), NAN);
  std::set<T> missing;
  for (std::size_t cell = 0; cell < classes.size() && missing.size() < kMostMissing; ++cell) {
    if (std::isnan(classes[cell])) continue;
    if (const auto found = stored.find(classes[cell]); found != stored.end()) {
      speeds[cell] = found->second;
    } else {
      missing.insert(classes[cell]);
    }
  }
  if (missing.empty()) return speeds;
  std::vector<std::string> names;
  names.reserve(missing.size());
  for (const T cover : missing) names.push_back(fmt::format("{}", cover));
  throw Refusal(detail::about(Kind::unknown_classes, "speed_table", std::move(names)));
}

/// Returns the cells that were open until they were blocked.
template <class T>
BitGrid open_and_block(Grid<T>& values, const SiteOptions& options, double snap,
                       Findings& findings) {
  const auto is_wall = [&](Cell cell) {
    return std::isnan(values[cell]) || values[cell] == (options.cost ? INFINITY : 0);
  };
  detail::Closures made =
      detail::open_and_block({values.rows(), values.columns()}, is_wall, options, snap, findings);
  for_each_cell(made.opened, [&](Cell cell) { values[cell] = 1; });
  for_each_cell(made.blocked, [&](Cell cell) { values[cell] = NAN; });
  return std::move(made.blocked);
}

template <class T>
Ground bare_ground(GridView<const T> values, const SiteOptions& options) {
  try {
    return options.cost ? Ground::of_costs(values, options.execution)
                        : Ground::of_speeds(values, options.execution);
  } catch (const InputError&) {
    // Looking first would cost every run a pass.
    const T* const negative = std::ranges::find_if(values, [](T value) { return value < 0; });
    if (negative == values.end()) throw;
    throw Refusal({.kind = options.cost ? Kind::negative_cost : Kind::negative_speed,
                   .input = "speed",
                   .cells = {values.cell_at(static_cast<std::size_t>(negative - values.begin()))},
                   .size = *negative});
  }
}

double snap_of(const SiteOptions& options, std::size_t rows) {
  if (options.snap && !(*options.snap >= 0)) throw InputError("the snap must be 0 or more");
  return options.snap.value_or(detail::usual_snap(options.sizes, rows));
}

void check_open_heights(const Ground& ground, Findings& findings) {
  std::size_t unknown = 0;
  Finding unlikely{Kind::unlikely_heights, "dem"};
  for (std::size_t cell = 0; cell < ground.heights.size(); ++cell) {
    if (!std::isfinite(ground.pace()[cell])) continue;
    const double height = ground.heights[cell];
    unknown += std::isnan(height) ? 1 : 0;
    if (detail::is_unlikely_height(height, height) && unlikely.count++ == 0) unlikely.size = height;
  }
  if (unknown > 0) findings.push_back({Kind::unknown_heights, "dem", unknown});
  if (unlikely.count > 0) findings.push_back(unlikely);
}

}  // namespace

template <class T>
Ground Site::ground_of(GridView<const T> values, const SiteOptions& options) {
  if (values.size() == 0) throw InputError("the ground has no cells");
  detail::check_fit(options.sizes, values.rows());
  if (options.cost && options.speed_table)
    throw InputError("a speed table gives speeds, and not costs");
  const GridView<const double> heights = options.heights;
  if (heights.size() > 0 &&
      (heights.rows() != values.rows() || heights.columns() != values.columns()))
    throw InputError("the heights must be of the ground's size");

  const auto edited = [&](auto own) {
    blocked_ = open_and_block(own, options, snap_of(options, values.rows()), findings_);
    return bare_ground(own.view(), options);
  };
  Ground ground = [&] {
    if (options.speed_table) return edited(speeds_of_classes(values, *options.speed_table));
    if (options.open.empty() && options.block.empty()) return bare_ground(values, options);
    Grid<T> copy(values.rows(), values.columns());
    std::ranges::copy(values, copy.begin());
    return edited(std::move(copy));
  }();
  ground.speed = options.speed;
  ground.sizes = options.sizes;
  ground.neighbours = options.neighbours;
  ground.cut_corners = options.cut_corners;
  ground.heights = heights;
  check_open_heights(ground, findings_);
  return ground;
}

Site::Site(GridView<const float> values, const SiteOptions& options)
    : is_cost_(options.cost),
      is_roads_(options.roads),
      ground_(ground_of(values, options)),
      snap_(snap_of(options, values.rows())),
      road_width_(options.road_width) {}

Site::Site(GridView<const double> values, const SiteOptions& options)
    : is_cost_(options.cost),
      is_roads_(options.roads),
      ground_(ground_of(values, options)),
      snap_(snap_of(options, values.rows())),
      road_width_(options.road_width) {}

Site Site::blocking(Places places) const {
  Site site = *this;
  site.findings_.clear();
  const SiteOptions options{.sizes = ground_.sizes,
                            .neighbours = ground_.neighbours,
                            .cut_corners = ground_.cut_corners,
                            .block = std::move(places),
                            .roads = is_roads_,
                            .road_width = road_width_};
  const auto is_wall = [&](Cell cell) {
    return !ground_.is_open(cell) && (blocked_.empty() || !blocked_[cell]);
  };
  site.blocked_ = detail::open_and_block({ground_.rows(), ground_.columns()}, is_wall, options,
                                         snap_, site.findings_)
                      .blocked;
  site.ground_ = ground_.walling(site.blocked_);
  if (!blocked_.empty()) detail::add(site.blocked_, blocked_);
  return site;
}

std::optional<std::pair<double, double>> Site::range() const {
  double least = INFINITY;
  double most = 0;
  for (const double pace : ground_.pace()) {
    least = std::min(least, pace);
    most = std::isfinite(pace) ? std::max(most, pace) : most;
  }
  if (std::isinf(least)) return std::nullopt;
  return is_cost_ ? std::pair(least, most) : std::pair(ground_.speed / most, ground_.speed / least);
}

}  // namespace mulbul
