#include "cli/maps/fire_weather.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <cmath>

#include "io/gis/tables.hpp"
#include "io/text/fire_weather.hpp"
#include "io/text/series.hpp"
#include "io/text/text_input.hpp"

namespace mulbul::cli {
namespace {

std::vector<Wind> read_winds(const WeatherArguments& arguments, Job& job) {
  const TableFile table = job.open_table(arguments.weather, "weather");
  if (!text::is_wxs(table.name)) {
    return text::read_winds(table, table.name, job.notes());
  }
  text::TextInput input(table.name);
  return text::read_wxs(input, arguments.height ? "" : "--wind-height 10m", job.notes());
}

Moistures read_moisture(const std::string& given, Job& job) {
  if (given.find_first_not_of("0123456789.,;/%+- ") == std::string::npos)
    return {{0, text::parse_moisture(given, "--moisture")}};
  text::TextInput input(job.open_table(given, "moisture").name);
  return text::read_fms(input);
}

std::vector<Scenario> read_scenarios(const std::string& given, const Frame& frame, Job& job) {
  const TableFile file = job.open_table(given, "scenarios");
  text::Csv table = file([](const text::Fields& line) {
    return text::names_scenarios(line) || gis::names_places(line);
  });
  const bool has_places = gis::names_places(table.header);
  std::vector<Scenario> scenarios =
      text::scenarios_in(std::move(table), has_places, file.name, job.notes());
  if (!has_places) return scenarios;
  Places places =
      job.read_places({given}, frame, {.option = "--scenarios", .with_starts = true}).places;
  if (places.size() != scenarios.size())
    throw InputError(file.name + ": some of its rows are no scenarios; delete them");
  for (std::size_t i = 0; i < places.size(); ++i) {
    places[i].source = SIZE_MAX;  // not that of any --from
    if (!std::isnan(places[i].anchor.x)) scenarios[i].ignitions = {std::move(places[i])};
  }
  return scenarios;
}

}  // namespace

void WeatherArguments::add_to(CLI::App& command) {
  command.option_defaults()->group("The weather");
  add_path(command, "--moisture", "6,7,8,60,90|FILE", moisture,
           "Percent in 1 h, 10 h and 100 h dead, live herb and woody fuel; or an .fms");
  CLI::Option* const speed =
      add_quantity(command, "--wind", text::Dimension::speed, wind, "Such as 20mph or 30km/h");
  CLI::Option* const from = add_value(
      command, "--wind-from", "DEGREES", "Where it comes from, clockwise from true north",
      [this](const std::string& text) { wind_from = text::parse_bearing(text, "--wind-from"); });
  add_path(command, "--weather", "FILE", weather,
           "Or an .wxs, or a table such as time_h,wind_mph,wind_from")
      ->excludes(speed)
      ->excludes(from);
  add_choice(command, "--wind-height", {"20ft", "10m", "midflame"},
             "Where it was measured (default: 20ft)",
             [this](std::size_t choice) { height = static_cast<WindHeight>(choice); });
  command.add_flag("--no-wind-limit", no_limit, "Let any wind drive a weak fire faster");
  add_path(command, "--scenarios", "CSV", scenarios,
           "Rows with any of wind, wind_from, moisture, x, y and weight");
}

std::vector<std::string> WeatherArguments::describe() const {
  constexpr std::array kHeights{"20 ft above the vegetation", "10 m above the vegetation",
                                "in the flames"};
  std::vector<std::string> lines{
      fmt::format("The wind is the same all over the map, and was measured {}.",
                  kHeights.at(static_cast<std::size_t>(height.value_or(WindHeight::twenty_feet))))};
  if (!moisture.empty())
    lines.push_back(fmt::format("The fuel's moisture does not change: {}.", moisture));
  if (!scenarios.empty())
    lines.push_back(
        fmt::format("Arrival and lead time are the least in any scenario of {}.", scenarios));
  return lines;
}

void read_weather(const WeatherArguments& arguments, const Frame& frame, WildfireOptions& options,
                  Job& job) {
  if (!arguments.scenarios.empty())
    options.scenarios = read_scenarios(arguments.scenarios, frame, job);
  if (!arguments.weather.empty()) options.weather = read_winds(arguments, job);
  options.wind = arguments.wind;
  options.wind_from = arguments.wind_from;
  options.wind_height = arguments.height.value_or(WindHeight::twenty_feet);
  options.wind_limit = !arguments.no_limit;
  if (!arguments.moisture.empty()) options.moisture = read_moisture(arguments.moisture, job);
}

}  // namespace mulbul::cli
