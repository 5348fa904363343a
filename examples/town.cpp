#include <fstream>
#include <iostream>
#include <mulbul/evacuation.hpp>
#include <mulbul/flood_study.hpp>
#include <mulbul/resample.hpp>
#include <mulbul/roads.hpp>

using mulbul::locate;
using mulbul::place_over;

mulbul::Geometry line(std::vector<mulbul::Point> points) {
  return {{mulbul::Shape::Kind::line, {std::move(points)}}};
}

mulbul::Place point(const mulbul::Frame& map, double x, double y, double heads = 1) {
  mulbul::Place place = locate({{mulbul::Shape::Kind::point, {{{x, y}}}}}, map);
  place.heads = heads;
  return place;
}

int main() try {
  // The library opens no file, so read the heights as you like.
  const mulbul::Frame valley{120, 180, {{300000, 4, 0, 4100480, 0, -4}}};
  mulbul::Grid<float> heights(valley.rows, valley.columns);
  std::ifstream file("examples/valley.asc");
  for (int header = 0; header < 5; ++header) file.ignore(100, '\n');
  for (float& height : heights) file >> height;
  if (!file) throw mulbul::InputError("run this from the top of the checkout");

  // Which houses does a cloudburst reach first?
  const mulbul::Terrain terrain{
      .heights = heights.view(),
      .sizes = {4, 4},
      .buildings = {place_over({62, 81}, {64, 84}), place_over({35, 9}, {37, 12}),
                    place_over({56, 92}, {58, 95}), place_over({97, 44}, {99, 47}),
                    place_over({32, 168}, {34, 171}), place_over({74, 102}, {76, 105}),
                    place_over({38, 148}, {40, 151}), place_over({31, 35}, {33, 38}),
                    place_over({95, 65}, {97, 68})},
      .culverts = {locate(line({{300428, 4100207}, {300470, 4100211}}), valley)}};
  const mulbul::FloodStudy flood(terrain, {.rains = {0.020, 0.060}});
  std::cout << flood.balance(0.1).values<double>("flooded")[1] << '\n';  // 4752

  std::cout << flood.buildings(0.1).values<double>("rank")[8] << '\n';  // 1

  // Who can still walk to a shelter after half an hour of rain at 40 mm/h?
  const std::vector streets{line({{300450, 4100010}, {300450, 4100470}}),
                            line({{300450, 4100150},
                                  {300380, 4100165},
                                  {300330, 4100205},
                                  {300250, 4100290},
                                  {300150, 4100330},
                                  {300040, 4100320}}),
                            line({{300450, 4100300}, {300360, 4100270}, {300250, 4100290}}),
                            line({{300450, 4100330}, {300590, 4100350}, {300690, 4100330}}),
                            line({{300180, 4100070}, {300260, 4100115}, {300380, 4100165}})};
  const auto [map, open] = mulbul::draw_roads(streets, {.cell = {2, 2}});
  const mulbul::Site site(mulbul::speeds_on(open).view(),
                          {.speed = mulbul::kWalkingSpeed, .sizes = {2, 2}, .roads = true});
  const mulbul::Grid<double> arrival =
      flood.arrival(0.1, mulbul::Storm::steady(0.040 / 3600)).dense();
  const mulbul::Resampled hazard = resample(arrival, valley, map, mulbul::Resampling::minimum);
  const mulbul::Evacuation wading = mulbul::evacuate(
      site, {.exits = {{point(map, 300450, 4100465), point(map, 300450, 4100015)}},
             .hazard = hazard.values,
             .outside_hazard = hazard.outside,
             .delay = 1800,
             .people = {point(map, 300330, 4100205, 4), point(map, 300045, 4100320, 6),
                        point(map, 300360, 4100270, 2), point(map, 300185, 4100073, 3),
                        point(map, 300680, 4100332, 5)}});
  std::cout << wading.people.values<std::string>("outcome")[4] << '\n';  // too_late

  std::cout << wading.exits.values<double>("people")[0] << '\n';  // 8

  for (const mulbul::Finding& finding : wading.findings) std::cerr << describe(finding) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
