#include <cstdint>
#include <iostream>
#include <mulbul/escape.hpp>
#include <mulbul/flood.hpp>
#include <mulbul/plan_text.hpp>
#include <mulbul/rain.hpp>
#include <mulbul/spread.hpp>
#include <vector>

int main() {
  const mulbul::Plan plan = mulbul::parse_plan("####\n#*@.\n####");
  std::cout << mulbul::fire(plan).value_or(-1) << '\n';  // 2

  const std::vector<std::int64_t> columns{3, 0, 1, 4};
  std::cout << mulbul::rain(columns) << '\n';  // 5

  // Three rows of three cells: a pit whose rim is lowest at 4 m.
  const std::vector<float> cells{5, 5, 5, 5, 1, 4, 5, 5, 5};
  const mulbul::GridView<const float> heights(cells.data(), 3, 3);
  const mulbul::Cell pit{.row = 1, .column = 1};
  std::cout << mulbul::fill(heights)[pit] << '\n';  // 4

  const mulbul::Flood flood(heights, {.sizes = {2, 2}});
  std::cout << flood.ponds()[0].capacity << '\n';  // 12

  std::cout << flood.depth(0.06)[pit] << '\n';  // 0.06

  // A corridor 10 m long, with a slow fire at one end and the exit at the other.
  auto ground = mulbul::Ground::of_speeds(mulbul::Grid<float>(1, 11, 1).view());
  ground.speed = 0.5;
  const std::vector<mulbul::Source> fires{{.cell = {0, 0}}};
  const mulbul::Grid<double> arrival = mulbul::spread(ground, fires);

  ground.speed = 2;
  mulbul::Scene scene{.ground = ground, .hazard = arrival, .exits = {1, 11}};
  scene.exits.set({0, 10});
  const mulbul::Escape escape = mulbul::escape(scene, {.threads = 2});
  const mulbul::Cell desk{0, 4};
  std::cout << escape.walk_time[desk] << '\n';  // 3

  std::cout << escape.latest_departure[desk] << '\n';  // 8
}
