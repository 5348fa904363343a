// What OpenStreetMap's classes of way imply.
#include <algorithm>
#include <cmath>

#include "mulbul/network.hpp"

namespace mulbul {

bool is_open_to(By by, std::string_view highway) {
  const auto is_among = [&](std::initializer_list<std::string_view> classes) {
    return std::ranges::count(classes, highway) > 0;
  };
  if (is_among({"proposed", "planned", "construction", "abandoned", "disused", "razed", "no",
                "raceway", "bus_guideway", "busway", "escape", "elevator", "via_ferrata",
                "rest_area", "services"}))
    return false;
  if (by == By::foot) return !is_among({"motorway", "motorway_link"});
  // A track is often gated, or too rough for a car.
  return !highway.starts_with("track") &&
         !is_among({"footway", "path", "cycleway", "steps", "pedestrian", "bridleway", "corridor",
                    "platform"});
}

double usual_speed(std::string_view highway) {
  constexpr std::array<std::pair<std::string_view, double>, 11> kKilometresAnHour{
      {{"motorway", 100},
       {"trunk", 80},
       {"primary", 60},
       {"secondary", 50},
       {"tertiary", 40},
       {"unclassified", 30},
       {"residential", 30},
       {"road", 30},
       {"service", 15},
       {"track", 15},
       {"living_street", 10}}};
  if (highway.ends_with("_link")) highway = "tertiary";
  for (const auto& [name, speed] : kKilometresAnHour) {
    if (name == highway) return speed / 3.6;
  }
  return NAN;
}

}  // namespace mulbul
