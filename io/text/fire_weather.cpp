#include "io/text/fire_weather.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "io/text/characters.hpp"
#include "io/text/columns.hpp"
#include "io/text/text_input.hpp"

namespace mulbul::text {
namespace {

constexpr std::size_t kLongestRow = 4096;

/// Calls `work`, and puts `where` before any fault that it finds.
template <class Work>
auto located(std::string_view where, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", where, error.what()));
  }
}

std::optional<std::string_view> next_row(TextInput& input) {
  const std::optional<std::string_view> line = input.next_line(kLongestRow);
  if (line && line->find('\r') != std::string_view::npos)
    input.fail(input.last_line(), "found " + describe_character("\r"));
  return line;
}

/// Parted by blanks, semicolons or slashes; and by commas, unless those stand within five numbers.
std::vector<double> numbers_listed(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace_if(
      spaced, [](char c) { return is_blank(c) || c == ';' || c == '/'; }, ' ');
  std::vector<std::string_view> words = split(spaced, ' ');
  std::erase(words, "");
  const auto is_parting = [](std::string_view word) {
    return word.starts_with(',') || word.ends_with(',');
  };
  if (words.size() < 5 || std::ranges::any_of(words, is_parting)) {
    std::ranges::replace(spaced, ',', ' ');
    words = split(spaced, ' ');
    std::erase(words, "");
  }
  std::vector<double> numbers;
  for (std::string_view word : words) {
    if (word.ends_with('%')) word.remove_suffix(1);
    numbers.push_back(number_in(word));
    if (!std::isfinite(numbers.back()))
      throw InputError("expected a number, but found " + describe_text(word));
  }
  return numbers;
}

/// From 1970, for a row that starts with a year, a month, a day and hhmm.
double seconds_of(std::span<const double> row) {
  const auto whole = [&](std::size_t i) {
    return row[i] >= 0 && row[i] < 1e4 && row[i] == std::trunc(row[i]) ? static_cast<int>(row[i])
                                                                       : -1;
  };
  const int clock = whole(3);
  const std::chrono::year_month_day date =
      std::chrono::year(whole(0)) / std::min(whole(1), 99) / std::min(whole(2), 99);
  if (whole(0) < 0 || !date.ok() || clock < 0 || clock > 2400 || clock % 100 > 59)
    throw InputError("expected a year, a month, a day and a time such as 1400");
  const int minutes = clock / 100 * 60 + clock % 100;
  return 86400.0 * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) +
         60.0 * minutes;
}

Wind wind_of(std::string_view line, bool is_metric) {
  const std::vector<double> row = numbers_listed(line);
  if (row.size() != 10) {
    throw InputError(fmt::format(
        "expected ten numbers (year, month, day, hhmm, temperature, humidity, rain, wind, "
        "direction, cloud), but found {}",
        row.size()));
  }
  if (row[7] < 0 || row[7] > (is_metric ? 250 : 155))
    throw InputError(fmt::format("no wind is {:g} {}", row[7], is_metric ? "km/h" : "mph"));
  if (row[8] < 0 || row[8] > 360)
    throw InputError(
        "its direction is not from 0 to 360; a wind that follows the slope is not modelled");
  return {row[7] * parse_unit(is_metric ? "km/h" : "mph", Dimension::speed, ""), row[8],
          seconds_of(row)};
}

double speed_in(const std::string& field, const std::string& heading, Csv& table,
                std::string_view where) {
  const auto [digits, unit] = number_and_unit(field);
  const double number = table.decimals.parse(digits.empty() ? unit : digits, where, heading);
  const std::optional<double> size =
      unit.empty() ? unit_in(heading, Dimension::speed) : parse_unit(unit, Dimension::speed, where);
  if (!size && number != 0) {
    throw InputError(fmt::format(
        "{}: a wind of {} needs its unit, there or in a heading such as wind_mph", where, digits));
  }
  return number * size.value_or(0);
}

bool names_moisture(std::string_view heading) { return squeezed(heading).starts_with("moisture"); }
bool names_weight(std::string_view heading) { return squeezed(heading) == "weight"; }

std::optional<std::size_t> only_column(const Fields& header, bool (*is_wanted)(std::string_view),
                                       std::string_view name) {
  const auto first = std::ranges::find_if(header, is_wanted);
  if (first == header.end()) return std::nullopt;
  if (const auto other = std::find_if(first + 1, header.end(), is_wanted); other != header.end()) {
    throw InputError(fmt::format("{}: {} and {} say the same thing; keep one column", name,
                                 describe_text(*first), describe_text(*other)));
  }
  return static_cast<std::size_t>(first - header.begin());
}

}  // namespace

bool names_wind_from(std::string_view heading) {
  return mentions(squeezed(heading), {"windfrom", "winddir"}) ||
         squeezed(heading).starts_with("direction");
}

bool names_wind(std::string_view heading) {
  const std::string word = squeezed(heading);
  return (word.starts_with("wind") || word.starts_with("speed")) && !names_wind_from(heading) &&
         !mentions(word, {"gust", "windto", "height", "chill"});
}

double parse_bearing(std::string_view text, std::string_view what) {
  constexpr std::array kPoints{"n", "nne", "ne", "ene", "e", "ese", "se", "sse",
                               "s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw"};
  std::string word = squeezed(text);
  for (const std::string_view full : {"north", "east", "south", "west"}) {
    for (std::size_t at = 0; (at = word.find(full)) != std::string::npos;)
      word.erase(at + 1, full.size() - 1);
  }
  if (const auto* const point = std::ranges::find(kPoints, word); point != kPoints.end())
    return 22.5 * static_cast<double>(point - kPoints.begin());
  const auto [digits, unit] = number_and_unit(trim(text));
  const double degrees = number_in(digits);
  if (degrees >= 0 && degrees <= 360 &&
      (unit.empty() || unit == "°" || lower_case(unit).starts_with("deg")))
    return degrees;
  throw InputError(
      fmt::format("{}: expected degrees from 0 to 360, or a point such as SW, but found {}", what,
                  describe_text(text)));
}

Moisture parse_moisture(std::string_view text, std::string_view what) {
  return located(what, [&] { return Moisture::of(numbers_listed(text)); });
}

bool is_wxs(std::string_view name) { return lower_case(name).ends_with(".wxs"); }

std::vector<Wind> read_wxs(TextInput& input, std::string_view ten_metres, const Note& note) {
  std::vector<Wind> winds;
  bool is_metric = false;
  std::optional<double> promised;
  bool has_units = false;
  while (const std::optional<std::string_view> line = next_row(input)) {
    if (line->starts_with('#')) continue;
    if (is_digit(line->front())) {
      const Wind wind = located(fmt::format("{}:{}", input.name(), input.last_line()),
                                [&] { return wind_of(*line, is_metric); });
      if (!winds.empty() && wind.start <= winds.back().start)
        input.fail(input.last_line(), "its time is no later than the row before's");
      winds.push_back(wind);
      continue;
    }
    const std::string words = squeezed(*line);
    const bool is_units = words.starts_with("rawsunits");
    if (!winds.empty() || !find_unprintable(words).empty() ||
        (is_units && !mentions(words, {"english", "metric"}))) {
      input.fail(input.last_line(),
                 fmt::format("expected {}, but found {}",
                             is_units && winds.empty() ? "English or Metric" : "a row of numbers",
                             describe_text(*line)));
    }
    if (words.find("spd") != std::string::npos && words.find("dir") < words.find("spd"))
      input.fail(input.last_line(), "the wind's speed must come before its direction");
    if (is_units) is_metric = mentions(words, {"metric"});
    has_units = has_units || is_units;
    if (words.starts_with("raws") && !promised)
      promised = to_number(std::string_view(words).substr(4));
  }
  if (winds.empty()) throw InputError(input.name() + ": it has no row of weather");
  if (promised > static_cast<double>(winds.size())) {
    note(fmt::format("{}: its header says {:g} rows, but it has {}; is it cut short?", input.name(),
                     *promised, winds.size()));
  }
  if (is_metric && !ten_metres.empty()) {
    note(
        fmt::format("{} is metric, so its winds are in km/h; they are taken at 20 ft, and to take "
                    "them at 10 m as FlamMap does, pass {}",
                    input.name(), ten_metres));
  }
  if (!has_units) note(input.name() + " has no RAWS_UNITS, so its winds are taken as mph");
  for (const double first = winds[0].start; Wind & wind : winds) wind.start -= first;
  return winds;
}

Moistures read_fms(TextInput& input) {
  Moistures all;
  bool may_be_heading = true;
  while (const std::optional<std::string_view> line = next_row(input)) {
    if (line->starts_with('#') ||
        (std::exchange(may_be_heading, false) && mentions(*line, {"model", "fuel"})))
      continue;
    located(fmt::format("{}:{}", input.name(), input.last_line()), [&] {
      const std::vector<double> row = numbers_listed(*line);
      // A seventh is of 1000 h fuel, which does not drive the front.
      if (row.size() < 6 || row.size() > 7 || row[0] != std::trunc(row[0]) || row[0] < 0 ||
          row[0] > 1e6)
        throw InputError(
            "expected a fuel model (0 for any) and five moistures, such as 0 6 7 8 60 90");
      const auto number = static_cast<int>(row[0]);
      if (is_unburnable(number)) return;
      const Moisture moisture = Moisture::of(std::span(row).subspan(1, 5));
      if (all.try_emplace(number, moisture).first->second != moisture)
        throw InputError(fmt::format("model {} already has another moisture", number));
    });
  }
  if (all.empty()) throw InputError(input.name() + ": it has no row of moistures");
  return all;
}

bool names_scenarios(const Fields& header) {
  return std::ranges::any_of(header, [](const std::string& heading) {
    const bool is_short =
        std::ranges::count(heading, ' ') < 3 && !mentions(heading, {";", "\t", "|", "scenario"});
    return is_short && (names_wind(heading) || names_wind_from(heading) ||
                        names_moisture(heading) || names_weight(heading));
  });
}

std::vector<Scenario> scenarios_in(Csv table, bool has_places, std::string_view name,
                                   const Note& note) {
  if (table.rows.empty())
    throw InputError(
        fmt::format("{}: expected rows under a header with any of wind_mph, wind_from, moisture, "
                    "x, y and weight",
                    name));
  const Fields& header = table.header;
  const auto wind = only_column(header, names_wind, name);
  const auto from = only_column(header, names_wind_from, name);
  const auto moisture = only_column(header, names_moisture, name);
  const auto weight = only_column(header, names_weight, name);
  Fields unused;
  for (std::size_t i = 0; i < header.size(); ++i) {
    const std::string word = squeezed(header[i]);
    const auto is_axis = [&](Axes axes) {
      const auto pair = find_axes_loosely(header, axes);
      return pair && std::ranges::count(*pair, i) > 0;
    };
    const bool is_place = has_places && (is_axis(Axes::map) || is_axis(Axes::degrees) ||
                                         mentions(word, {"wkt", "start", "geom"}));
    if (i != wind && i != from && i != moisture && i != weight && !is_place && !word.empty() &&
        word != "id" && !mentions(word, {"name", "scenario"}))
      unused.push_back(describe_text(header[i]));
  }
  if (!unused.empty())
    note(fmt::format("{}: these columns are not used: {}", name, listed(unused)));

  std::vector<Scenario> scenarios;
  for (const Csv::Row& row : table.rows) {
    const auto has = [&](std::optional<std::size_t> column) {
      return column && !is_missing(row.fields[*column]);
    };
    if (mentions_total(row.fields[0]))
      throw InputError(row.where + ": this is a row of totals, and no scenario; delete it");
    Scenario& scenario = scenarios.emplace_back();
    if (has(wind)) scenario.wind = speed_in(row.fields[*wind], header[*wind], table, row.where);
    if (has(from)) scenario.wind_from = parse_bearing(row.fields[*from], row.where);
    if (has(moisture)) scenario.moisture = parse_moisture(row.fields[*moisture], row.where);
    if (!weight) continue;
    std::string_view share = row.fields[*weight];
    const bool is_percent = share.ends_with('%');
    if (is_percent) share = trim(share.substr(0, share.size() - 1));
    scenario.weight = table.decimals.parse(share, row.where, "weight") / (is_percent ? 100 : 1);
  }
  return scenarios;
}

std::vector<FuelModel> read_fuel_models(const std::function<Csv(const IsHeader&)>& read,
                                        std::string_view name) {
  constexpr std::array<std::pair<std::string_view, double FuelModel::*>, 12> kColumns{
      {{"depth_ft", &FuelModel::depth},
       {"dead_extinction_moisture", &FuelModel::extinction},
       {"dead_heat_btu_lb", &FuelModel::dead_heat},
       {"live_heat_btu_lb", &FuelModel::live_heat},
       {"load_1h_lb_ft2", &FuelModel::load_1h},
       {"load_10h_lb_ft2", &FuelModel::load_10h},
       {"load_100h_lb_ft2", &FuelModel::load_100h},
       {"load_herb_lb_ft2", &FuelModel::load_herb},
       {"load_woody_lb_ft2", &FuelModel::load_woody},
       {"sav_1h_per_ft", &FuelModel::sav_1h},
       {"sav_herb_per_ft", &FuelModel::sav_herb},
       {"sav_woody_per_ft", &FuelModel::sav_woody}}};
  Csv table = read([](const Fields& line) { return find_column(line, {"model"}).has_value(); });
  std::ranges::transform(table.header, table.header.begin(), squeezed);
  const auto column = [&](std::string_view heading) {
    if (const auto found = find_column(table.header, {squeezed(heading)})) return *found;
    throw InputError(fmt::format(
        "{}: it has no column {}; the manual's page on wildfire lists them all", name, heading));
  };
  const std::size_t numbers = column("model");
  std::vector<FuelModel> models;
  for (const Csv::Row& row : table.rows) {
    const double number = table.decimals.parse(row.fields[numbers], row.where, "model");
    if (number != std::trunc(number) || std::abs(number) > 1e9)
      throw InputError(row.where + ": a model's number must be whole");
    FuelModel model{.number = static_cast<int>(number)};
    for (const auto& [heading, member] : kColumns)
      model.*member = table.decimals.parse(row.fields[column(heading)], row.where, heading);
    const std::string kind = lower_case(row.fields[column("dynamic")]);
    const std::optional<bool> is_dynamic =
        kind == "dynamic" || kind == "static" ? kind == "dynamic" : truth_of(kind);
    // It matters only to herbs, which may cure.
    if (!is_dynamic || (is_missing(kind) && model.load_herb > 0))
      throw InputError(row.where + ": its column dynamic must be 1 or 0");
    model.is_dynamic = *is_dynamic;
    located(row.where, [&] { model.check(); });
    if (std::ranges::count(models, model.number, &FuelModel::number) > 0)
      throw InputError(fmt::format("{}: model {} is given twice", row.where, model.number));
    models.push_back(model);
  }
  if (models.empty()) throw InputError(fmt::format("{}: it has no row", name));
  return models;
}

}  // namespace mulbul::text
