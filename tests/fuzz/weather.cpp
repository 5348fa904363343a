// Winds, moistures, scenarios and fuel models.
#include <cmath>

#include "io/text/fire_weather.hpp"
#include "io/text/series.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace mulbul::fuzz {
namespace {

void check_bearing(double degrees) {
  require(degrees >= 0 && degrees <= 360, "a bearing is from 0 to 360");
}

void check_winds(const std::vector<Wind>& winds) {
  require(!winds.empty() && std::ranges::is_sorted(winds, {}, &Wind::start), "time goes forward");
  for (const auto& [speed, from, start] : winds) {
    require(speed >= 0 && start >= 0, "a wind's speed and start are not negative");
    check_bearing(from);
  }
}

void check_scenarios(const text::Csv& table) {
  const auto scenarios = text::scenarios_in(table, true, "scenarios", check_message);
  require(scenarios.size() == table.rows.size(), "each row is a scenario");
  for (const Scenario& scenario : scenarios) check_bearing(scenario.wind_from.value_or(0));
}

}  // namespace

/// The first byte picks the format.
void try_text(std::string_view text) {
  if (text.empty()) return;
  const int format = text[0] & 7;
  text.remove_prefix(1);
  text::TextInput input("weather", text);
  switch (format) {
    case 0: return check_winds(text::read_wxs(input, "--wind-height", check_message));
    case 1: return require(!text::read_fms(input).empty(), "some model has a moisture");
    case 3: return check_scenarios(table_in(text)(text::names_scenarios));
    case 4:
      for (const FuelModel& model : text::read_fuel_models(table_in(text), "fuels"))
        require(model.depth > 0 && std::isfinite(model.depth), "a fuel has a depth");
      return;
    case 5: return check_bearing(text::parse_bearing(text, "--wind-from"));
    case 6:
      text::parse_moisture(text, "--moisture");
      return require(words_of(text, " \t\r,;/").size() >= 5, "a moisture takes five numbers");
    default: return check_winds(text::read_winds(table_in(text), "winds", check_message));
  }
}

}  // namespace mulbul::fuzz
