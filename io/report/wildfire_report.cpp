#include "io/report/wildfire_report.hpp"

#include <numeric>

#include "io/report/page.hpp"
#include "mulbul/turns.hpp"
#include "mulbul/wording.hpp"

namespace mulbul::report {
namespace {

/// Rothermel's (1983) limits: of hand tools, of machines, and of any attack on the head.
constexpr std::array kFlameScale{draw::Grade{0, {255, 240, 170}}, draw::Grade{1.2, {250, 176, 80}},
                                 draw::Grade{2.4, {222, 80, 50}}, draw::Grade{3.4, {120, 16, 40}}};

std::vector<double> stops_of(const draw::FireScene& scene) {
  constexpr double kMostSteps = 100;
  if (scene.fire.arrival.size() == 0) return {0, 1};
  const double span = scene.span();
  std::vector<double> stops = slider_stops(round_time(span / kMostSteps), span, {});
  stops.back() = std::min(stops.back(), scene.options.until);
  return stops;
}

/// Those reached first.
Json list_protected(const Table& table) {
  constexpr std::size_t kMostRows = 10'000;
  Json rows = Json::array();
  if (table.rows() == 0) return {{"count", 0}, {"rows", rows}};
  const auto arrivals = table.values<float>("arrival");
  const auto points = table.values<Cell>("point");
  std::vector<std::size_t> order(table.rows());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t i) { return points[i] == kNoCell; });
  std::ranges::stable_sort(
      order, {}, [&](std::size_t i) { return std::isnan(arrivals[i]) ? INFINITY : arrivals[i]; });
  for (const std::size_t i : std::span(order).first(std::min(order.size(), kMostRows))) {
    rows.push_back({{"name", shown(table.values<std::string>("name")[i])},
                    {"cell", to_json(points[i])},
                    {"arrival", std::floor(arrivals[i])}});
  }
  return {{"count", order.size()}, {"rows", rows}};
}

void paint_fire(const Subject& subject, const draw::FireScene& scene, Picture& picture) {
  const Wildfire& fire = scene.fire;
  const auto worst = [&](const char* name, const Grid<float>& cells, float sign, double scale) {
    if (cells.size() == 0) return;
    picture.fill(name, [&](Cell middle) {
      float most = -INFINITY;
      for_each_in(square_of(middle, picture.step, subject.frame),
                  [&](Cell cell) { most = std::max(most, sign * cells[cell]); });
      return sign * std::ceil(scale * most);
    });
  };
  worst("arrival", fire.arrival, -1, 1);
  worst("lead", fire.lead_time, -1, 1);
  worst("chance", fire.probability, 1, 1000);
  worst("flame", fire.behaviour.flame, 1, 10);
  worst("rate", fire.behaviour.rate, 1, 600);
  picture.fill("type", [&](Cell middle) {
    int type = -1;
    for_each_in(square_of(middle, picture.step, subject.frame), [&](Cell cell) {
      if (!scene.landscape.is_nodata(cell))
        type = std::max(type, static_cast<int>(fire.behaviour.type[cell]));
    });
    return type;
  });
  const BitGrid line = scene.trigger_line();
  picture.fill("line", [&](Cell middle) {
    bool crosses = false;
    for_each_in(square_of(middle, picture.step, subject.frame),
                [&](Cell cell) { crosses = crosses || line[cell]; });
    return crosses ? 1 : 0;
  });
  paint_relief(
      subject, [&](Cell cell) { return scene.height_at(cell); }, picture);
}

}  // namespace

std::string wildfire_page(const Subject& subject, const draw::FireScene& scene) {
  const Wildfire& fire = scene.fire;
  const std::vector<double> stops = stops_of(scene);
  const std::vector<double> areas = fire.arrival.size() == 0
                                        ? std::vector{0.0, 0.0}
                                        : areas_burnt(fire.arrival, subject.sizes, stops);
  const std::vector<Cell> ignitions = scene.ignitions();
  Json facts{{"kind", "wildfire"},
             {"stops", stops},
             {"start", stops.size() - 1},
             {"burnt_area", areas},
             {"scenarios", scene.options.scenarios.size()},
             {"trigger", scene.options.trigger.value_or(NAN)},
             {"flame_scale", list_grades(kFlameScale)},
             {"bare", hex_of(draw::kBareGround)},
             {"trigger_colour", hex_of(draw::kTriggerLine)},
             {"protect", list_protected(fire.protect)},
             {"ignitions",
              list_marks(ignitions.size(), [&](std::size_t i) { return to_json(ignitions[i]); })}};
  facts["ignition_lines"] = Json::array();
  for (const std::vector<Cell>& line : scene.ignition_lines()) {
    Json& turns = facts["ignition_lines"].emplace_back();
    for (const Cell cell : turns_of(line)) turns.push_back(to_json(cell));
  }
  for (const draw::Colour colour : draw::kFireArrivals) facts["ramp"].push_back(hex_of(colour));
  for (const draw::Class& type : draw::fire_types()) facts["types"].push_back(type.name);
  for (const double stop : stops) {
    const Wind& wind = *std::prev(std::ranges::upper_bound(fire.winds, stop, {}, &Wind::start));
    facts["winds"].push_back({shortened(wind.speed), wind.from});
  }
  return make_page(subject, std::move(facts), [&](Picture& picture) {
    paint_fire(subject, scene, picture);
    return true;
  });
}

}  // namespace mulbul::report
