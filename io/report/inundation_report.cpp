#include "io/report/inundation_report.hpp"

#include <algorithm>
#include <numeric>

#include "io/draw/water_picture.hpp"
#include "io/files/memory.hpp"

namespace mulbul::report {
namespace {

constexpr std::size_t kFrames = 40;
constexpr std::size_t kCurvePoints = 400;
constexpr std::size_t kMostGauges = 200;
constexpr double kCodesToDouble = 16;

/// A byte for a depth, rounded up by at most 4.4%; 0 for one that is not shown.
std::uint8_t depth_code(float depth) {
  if (!(depth >= draw::kLeastShown)) return 0;
  const double doublings = std::log2(depth / draw::kLeastShown);
  return static_cast<std::uint8_t>(std::min(1 + std::ceil(kCodesToDouble * doublings), 255.0));
}

std::size_t film_step(const Frame& frame) {
  constexpr std::size_t kMostPixels = 500'000;
  std::size_t step = least_step(frame);
  while (frame.rows * frame.columns > kMostPixels * step * step) step = coarser(step);
  return step;
}

/// The area that has been reached by each stop.
std::vector<double> areas_reached(GridView<const float> arrival, const Inundation& run,
                                  const CellSizes& sizes, std::span<const double> stops) {
  std::vector<double> areas(stops.size() + 1);
  for (std::size_t row = 0; row < arrival.rows(); ++row) {
    for (Cell cell{row, 0}; cell.column < arrival.columns(); ++cell.column) {
      if (arrival[cell] > 0 && arrival[cell] < INFINITY && run.is_land(cell))
        areas[std::min(stops_before(stops, arrival[cell]), stops.size() - 1)] += sizes.area(row);
    }
  }
  areas.pop_back();
  std::partial_sum(areas.begin(), areas.end(), areas.begin());
  return areas;
}

/// The worst of those that are rated, by their class and then their depth.
Marks mark_exposure(const Inundation& run, std::span<const double> stops, const Table& own,
                    const Column* label) {
  const Table table = run.buildings();
  const auto depths = table.values<float>("peak_depth");
  const auto speeds = table.values<float>("peak_speed");
  const auto classes = table.values<float>("hazard");
  const auto arrivals = table.values<float>("arrival");
  std::vector<std::size_t> order;
  std::vector<std::size_t> reached(stops.size());
  for (std::size_t i = 0; i < depths.size(); ++i) {
    if (!std::isnan(depths[i])) order.push_back(i);
    if (arrivals[i] < INFINITY)
      ++reached[std::min(stops_before(stops, arrivals[i]), stops.size() - 1)];
  }
  std::partial_sum(reached.begin(), reached.end(), reached.begin());
  std::ranges::stable_sort(order, std::greater{},
                           [&](std::size_t i) { return std::pair(classes[i], depths[i]); });
  return fitted(std::min(order.size(), kMostBuildings), kMostBuildingBytes, [&](std::size_t count) {
    Marks marks = building_marks(
        {{"count", order.size()}, {"unrated", depths.size() - order.size()}, {"reached", reached}},
        own, label);
    for (std::size_t rank = 0; rank < count; ++rank) {
      const std::size_t i = order[rank];
      add_building(run.footprints()[i], i, own, label, marks);
      marks.layers["house_depth"].add(millimetres_of(depths[i]));
      marks.layers["house_speed"].add(100 * speeds[i]);
      marks.layers["house_class"].add(classes[i]);
      marks.layers["house_arrival"].add(std::floor(arrivals[i]));
    }
    return marks;
  });
}

}  // namespace

InundationReport::InundationReport(const Inundation& run, const Frame& frame, const Places& gauges)
    : run_(run),
      frame_(frame),
      step_(film_step(frame)),
      film_columns_((frame.columns + step_ - 1) / step_),
      film_rows_((frame.rows + step_ - 1) / step_),
      gauge_count_(gauges.size()) {
  // The page is made last, and must not be what loses a long run.
  constexpr double kPixelBytes = 240;  // if it is wet: its frames, and their copies for the page
  const std::size_t pixels = film_rows_ * film_columns_;
  files::require_memory("the report",
                        {pixels, "pixels",
                         kPixelBytes * static_cast<double>(pixels) +
                             static_cast<double>(frame.rows * frame.columns * sizeof(float))},
                        "pass --no-report");
  for (std::size_t i = 0; i < gauges.size() && gauges_.size() < kMostGauges; ++i) {
    if (!gauges[i].runs.empty() && !std::isnan(run.depth_at(gauges[i].cell())))
      gauges_.push_back({shown((gauges[i].name.empty() ? "gauge " : "") + label_of(gauges, i)),
                         gauges[i].cell()});
  }
  read_gauges();
  take_frame();
}

void InundationReport::read_gauges() {
  times_.push_back(run_.time());
  for (Gauge& gauge : gauges_)
    gauge.depths.push_back(millimetres_of(run_.depth_at(gauge.cell)) / 1000);
}

void InundationReport::take_frame() {
  stops_.push_back(run_.time());
  Grid<std::uint8_t>& codes = frames_.emplace_back(film_rows_, film_columns_);
  for (std::size_t at = 0; at < codes.size(); ++at) {
    const auto [row, column] = codes.view().cell_at(at);
    float deepest = 0;
    for_each_in(square_of({row * step_, column * step_}, step_, frame_), [&](Cell cell) {
      deepest = std::max(deepest, run_.depth_at(cell));  // which passes over NaN
    });
    codes[at] = depth_code(deepest);
  }
}

void InundationReport::watch() {
  const std::size_t count = run_.moments().size();
  const auto is_due = [&, done = ++moments_](std::size_t most) {
    return done == count || done % stride_for(count, most) == 0;
  };
  if (is_due(kCurvePoints)) read_gauges();
  if (is_due(kFrames)) take_frame();
}

bool InundationReport::paint(const Subject& subject, GridView<const float> arrival,
                             Picture& picture) const {
  enum Kind : std::uint8_t { kNodata, kGround, kWet, kBuilding };
  if (picture.step < step_) return false;
  Layers& layers = picture.layers;
  for (const char* name : {"peak_depth", "peak_speed", "hazard", "arrival", "rise"}) layers[name];
  std::vector<Square> wet;  // in the film
  for (const Cell middle : picture.cells) {
    const Square square = square_of(middle, picture.step, frame_);
    float depth = 0;
    float speed = 0;
    float first = INFINITY;
    std::uint8_t hazard = 0;
    for_each_in(square, [&](Cell cell) {
      if (!(run_.peak_depth_at(cell) > 0)) return;
      depth = std::max(depth, run_.peak_depth_at(cell));
      speed = std::max(speed, run_.peak_speed_at(cell));
      first = std::min(first, arrival[cell]);
      hazard = std::max(hazard, run_.hazard_at(cell));
    });
    if (depth_code(depth) == 0) {
      const Kind ground = std::isnan(run_.ground_at(middle)) ? kNodata : kGround;
      layers["kind"].add(run_.roofs()[middle] ? kBuilding : ground);
      continue;
    }
    layers["kind"].add(kWet);
    layers["peak_depth"].add(std::ceil(100 * depth));
    layers["peak_speed"].add(std::ceil(10 * speed));
    layers["hazard"].add(hazard);
    layers["arrival"].add(std::floor(first));
    wet.push_back({{square.first.row / step_, square.first.column / step_},
                   {square.last.row / step_, square.last.column / step_}});
  }
  paint_relief(
      subject, [&](Cell cell) { return run_.ground_at(cell); }, picture);
  std::vector<std::uint8_t> before(wet.size());
  for (Layer& rise = layers["rise"]; const Grid<std::uint8_t>& frame : frames_) {
    for (std::size_t i = 0; i < wet.size(); ++i) {
      std::uint8_t code = 0;
      for_each_in(wet[i], [&](Cell at) { code = std::max(code, frame[at]); });
      rise.add(code - std::exchange(before[i], code));
    }
  }
  return true;
}

std::string InundationReport::page(const Subject& subject, double deeper_than, const Table& own,
                                   const Column* label) const {
  const Grid<float> arrival = run_.arrival();
  const Marks buildings = mark_exposure(run_, stops_, own, label);
  const std::vector<double> reached = areas_reached(arrival, run_, subject.sizes, stops_);
  const Table summary = run_.summary();
  Json facts{{"kind", "inundation"},
             {"stops", stops_},
             {"start", stops_before(reached, 0.95 * reached.back())},
             {"deeper_than", deeper_than},
             {"least_shown", draw::kLeastShown},
             {"codes_to_double", kCodesToDouble},
             {"reached_area", reached},
             {"deepest", summary.values<float>("peak_depth")[0]},
             {"fastest", summary.values<float>("peak_speed")[0]},
             {"depth_scale", list_grades(draw::kDepthScale)},
             {"buildings", buildings.facts},
             {"gauges", {{"count", gauge_count_}, {"times", times_}, {"rows", Json::array()}}}};
  for (const auto& [name, colour] : draw::hazard_classes())
    facts["classes"].push_back({{"name", name}, {"colour", hex_of(colour)}});
  for (const auto& [name, cell, depths] : gauges_) {
    facts["gauges"]["rows"].push_back({{"name", name},
                                       {"cell", to_json(cell)},
                                       {"depths", depths},
                                       {"level", run_.ground_at(cell) + run_.peak_depth_at(cell)},
                                       {"depth", run_.peak_depth_at(cell)},
                                       {"speed", run_.peak_speed_at(cell)},
                                       {"arrival", arrival[cell]}});
  }
  return make_page(subject, std::move(facts), [&](Picture& picture) {
    picture.layers = buildings.layers;
    return paint(subject, arrival, picture);
  });
}

}  // namespace mulbul::report
