#include "io/text/series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <numeric>
#include <regex>

#include "io/text/characters.hpp"
#include "io/text/columns.hpp"
#include "io/text/fire_weather.hpp"
#include "mulbul/error.hpp"
#include "mulbul/terrain.hpp"

namespace mulbul::text {
namespace {

constexpr double kHour = 3600;
constexpr double kDay = 24 * kHour;

/// The seconds of "14:05", "14:05:30" or "2:05 PM" from midnight; or after a date such as
/// 2026-07-01, 2026/7/1 or 1.7.2026, from 1970. 1/7/2026 is no date, since it could be two.
std::optional<double> clock_time(const std::string& field) {
  static const std::regex kClock(
      R"((?:(?:(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d\d?)\.(\d\d?)\.(\d{4}))(?: +|T))?)"
      R"((\d\d?):([0-5]\d)(?::([0-5]\d)(?:\.0+)?)?(?:Z|\+00(?::00)?| ?([AaPp])[Mm])?)");
  constexpr std::size_t kLongest = 40;
  std::smatch parts;
  if (field.size() > kLongest || !std::regex_match(field, parts, kClock)) return std::nullopt;
  const auto part = [&](int i) { return parts[i].matched ? std::stoi(parts[i]) : 0; };
  int hour = part(7);
  if (parts[10].matched) {
    if (hour > 12) return std::nullopt;
    hour = hour % 12 + (lower_case(parts.str(10)) == "p" ? 12 : 0);
  }
  const double seconds = hour * kHour + part(8) * 60 + part(9);
  if (!parts[1].matched && !parts[4].matched) return seconds;
  const std::chrono::year_month_day date = parts[1].matched
                                               ? std::chrono::year(part(1)) / part(2) / part(3)
                                               : std::chrono::year(part(6)) / part(5) / part(4);
  if (!date.ok()) return std::nullopt;
  return seconds +
         kDay * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

bool has_own_unit(std::string_view field, Dimension dimension) {
  const auto [number, unit] = number_and_unit(field);
  return !number.empty() && unit_size(unit, dimension);
}

bool is_time(const std::string& field) {
  return clock_time(field) || has_own_unit(field, Dimension::time) || field == "0";
}

/// What a series may be of.
constexpr std::array kValues{Dimension::speed, Dimension::length, Dimension::discharge};

bool names_value(const std::string& heading) {
  return std::ranges::any_of(kValues,
                             [&](Dimension each) { return unit_in(heading, each).has_value(); }) ||
         (mentions(heading, {"intens", "depth", "discharge", "level"}) &&
          !mentions(heading, {"time"}));
}

bool names_time(const std::string& heading) {
  return !names_value(heading) && (unit_in(heading, Dimension::time) || squeezed(heading) == "t" ||
                                   mentions(heading, {"time", "clock", "date"}));
}

bool names_share(const std::string& heading) {
  return mentions(heading, {"share", "%", "percent", "fraction"});
}

bool is_running_total(const std::string& heading) { return mentions(heading, {"cum", "total"}); }

/// A column of a table, with what its numbers are in.
struct Amounts {
  std::size_t column;
  Dimension dimension;
  bool may_be_negative = false;
};

class SeriesReader {
 public:
  /// `example` is of a header that would do.
  SeriesReader(Csv table, std::string_view name, std::string_view example)
      : table_(std::move(table)), name_(name), example_(example) {}

  [[nodiscard]] const std::string& heading(Amounts amounts) const {
    return table_.header[amounts.column];
  }

  [[nodiscard]] const std::string& first_of(std::size_t column) const {
    return table_.rows[0].fields[column];
  }

  /// The one column that has what `is_wanted`.
  std::size_t only(std::string_view what, const std::function<bool(std::size_t)>& is_wanted) const {
    std::vector<std::size_t> columns;
    Fields names;
    for (std::size_t column = 0; column < table_.header.size(); ++column) {
      if (!is_wanted(column)) continue;
      columns.push_back(column);
      names.push_back(describe_text(table_.header[column]));
    }
    if (columns.size() == 1) return columns[0];
    throw InputError(
        columns.empty()
            ? fmt::format("{}: it has no column of {} with a unit; head its columns as in {}",
                          name_, what, example_)
            : fmt::format("{}: it has several columns of {}: {}; keep one", name_, what,
                          listed(names)));
  }

  [[nodiscard]] bool holds(std::size_t column, Dimension dimension) const {
    return unit_in(table_.header[column], dimension) ||
           std::ranges::any_of(table_.rows, [&](const Csv::Row& row) {
             return has_own_unit(row.fields[column], dimension);
           });
  }

  [[nodiscard]] bool holds_times(std::size_t column) const {
    return !names_value(table_.header[column]) &&
           (holds(column, Dimension::time) || holds_clock(column));
  }

  [[nodiscard]] bool holds_clock(std::size_t column) const {
    const std::string& first = table_.rows[0].fields[column];
    return clock_time(first) ||
           (names_time(table_.header[column]) && first.find(':') != std::string::npos);
  }

  std::vector<double> amounts(Amounts wanted) {
    const std::string& own = heading(wanted);
    std::vector<double> values;
    for (const auto& [where, fields, absent] : table_.rows) {
      const auto [digits, unit] = number_and_unit(fields[wanted.column]);
      const double number = table_.decimals.parse(digits.empty() ? unit : digits, where, own);
      const std::optional<double> size =
          unit.empty() ? unit_in(own, wanted.dimension) : parse_unit(unit, wanted.dimension, where);
      if (number < 0 && !wanted.may_be_negative)
        throw InputError(fmt::format("{}: its {} is negative", where, own));
      if (std::ranges::count(kCommonMarkers, number) > 0 || (number == -999 && size > 1e-3))
        throw InputError(
            fmt::format("{}: {} looks like the mark of a gap; delete that row", where, digits));
      if (!size && number != 0)
        throw InputError(fmt::format("{}: {} needs its unit, as the others have", where, digits));
      values.push_back(number * size.value_or(0));
    }
    for (const Csv::Row& row : table_.rows)
      table_.decimals.check_mark(number_and_unit(row.fields[wanted.column]).first, row.where, own);
    return values;
  }

  std::vector<double> times(std::size_t column, bool is_of_rain) {
    if (is_of_rain && mentions(table_.header[column], {"duration"})) {
      throw InputError(fmt::format(
          "{}: {} is how long rains last, as in a table of IDF curves; pass one row as --intensity "
          "and --duration, or head the times of one storm as in time_min",
          name_, describe_text(table_.header[column])));
    }
    std::vector<double> found =
        holds_clock(column) ? clock_times(column) : amounts({column, Dimension::time});
    refuse_at(std::ranges::adjacent_find(found, std::greater_equal()) - found.begin() + 1,
              "its time is no later than the row before's");
    return found;
  }

  /// If there is such a row.
  void refuse_at(std::ptrdiff_t row, std::string_view cause) const {
    if (row < std::ssize(table_.rows))
      throw InputError(fmt::format("{}: {}", table_.rows[row].where, cause));
  }

 private:
  /// The column that has the date of each clock time, unless all are of one day.
  [[nodiscard]] std::optional<std::size_t> dates_of(std::size_t clock) const {
    for (std::size_t column = 0; column < table_.header.size(); ++column) {
      const std::string& first = table_.rows[0].fields[column];
      const bool is_dates =
          mentions(table_.header[column], {"date", "day"}) || clock_time(first + " 0:00");
      if (column != clock && is_dates && !names_value(table_.header[column]) &&
          std::ranges::any_of(table_.rows,
                              [&](const Csv::Row& row) { return row.fields[column] != first; }))
        return column;
    }
    return std::nullopt;
  }

  void check_is_in_hours(std::size_t column) const {
    const std::string& own = table_.header[column];
    const std::string& first = table_.rows[0].fields[column];
    const bool says_minutes = unit_in(own, Dimension::time).value_or(kHour) < kHour ||
                              lower_case(own).find(":ss") != std::string::npos;
    if (says_minutes && std::ranges::count(first, ':') == 1 && !mentions(own, {"hh"})) {
      throw InputError(
          fmt::format("{}: under {}, {} could be minutes or hours; write it as "
                      "h:mm:ss, or as a number",
                      name_, describe_text(own), as_seen(first)));
    }
  }

  [[nodiscard]] std::vector<double> clock_times(std::size_t column) const {
    check_is_in_hours(column);
    const bool has_own_dates = clock_time(table_.rows[0].fields[column]) > 2 * kDay;
    const std::optional<std::size_t> dates = has_own_dates ? std::nullopt : dates_of(column);
    std::vector<double> found;
    double start = 0;
    for (const auto& [where, fields, absent] : table_.rows) {
      const std::string field = dates ? fields[*dates] + " " + fields[column] : fields[column];
      const std::optional<double> time = clock_time(field);
      if (!time) {
        throw InputError(
            fmt::format("{}: expected a time such as 14:05 or 2026-07-01 14:05, but found {}",
                        where, describe_text(field)));
      }
      if (found.empty()) start = *time;
      const bool is_past_midnight =
          *time < kDay && !found.empty() && *time - start < found.back() - kDay / 2;
      start -= is_past_midnight ? kDay : 0;
      found.push_back(*time - start);
    }
    return found;
  }

  Csv table_;
  std::string_view name_;
  std::string_view example_;
};

Csv read_rows(const std::function<Csv(const IsHeader&)>& read, std::string_view name,
              std::string_view example, const Note& note) {
  const auto has_units = [](const Fields& line) {
    return line.size() > 1 && is_time(line[0]) &&
           (line[1] == "0" || std::ranges::any_of(kValues, [&](Dimension each) {
              return has_own_unit(line[1], each);
            }));
  };
  // With units first, since a title such as "Design storm, time series" could pass for a looser
  // one.
  Csv table = read([](const Fields& line) {
    return std::ranges::any_of(line, names_time) && std::ranges::any_of(line, names_value) &&
           !is_time(line[0]);
  });
  if (table.header.empty()) {
    table = read([&](const Fields& line) {
      return has_units(line) ||
             (line.size() > 1 && !is_time(line[0]) && std::ranges::any_of(line, names_time));
    });
  }
  if (has_units(table.header)) {
    table.rows.insert(table.rows.begin(), {fmt::format("{}, first row", name), table.header});
    std::ranges::fill(table.header, "value");
    table.header[0] = "time";
  }
  if (!table.header.empty()) {
    const auto time = std::ranges::find_if(table.header, names_time) - table.header.begin();
    drop_totals(table, std::array{static_cast<std::size_t>(time)}, note);
  }
  if (table.rows.empty()) {
    throw InputError(fmt::format("{}: expected rows under a header such as {}", name, example));
  }
  return table;
}

}  // namespace

Storm read_storm(const std::function<Csv(const IsHeader&)>& read, std::string_view name,
                 const Note& note) {
  constexpr std::string_view kExample = "time_min,intensity_mm_h or time_min,depth_mm";
  Csv table = read_rows(read, name, kExample, note);
  const Fields header = table.header;
  SeriesReader reader(std::move(table), name, kExample);
  const std::size_t time =
      reader.only("times", [&](std::size_t column) { return reader.holds_times(column); });
  const auto is_rain = [&](std::size_t column) {
    return column != time &&
           (reader.holds(column, Dimension::speed) || reader.holds(column, Dimension::length));
  };
  bool has_steps = false;
  for (std::size_t column = 0; column < header.size(); ++column)
    has_steps = has_steps || (is_rain(column) && !is_running_total(header[column]));
  const std::size_t rain = reader.only("rain", [&](std::size_t column) {
    return is_rain(column) && !(has_steps && is_running_total(header[column]));
  });
  const bool is_rate = reader.holds(rain, Dimension::speed);
  if (!is_rate && mentions(header[rain], {"intens", "rate"})) {
    throw InputError(fmt::format("{}: {} is an intensity, but its unit is one of depth; use mm/h",
                                 name, describe_text(header[rain])));
  }
  Series series{reader.times(time, true),
                reader.amounts({rain, is_rate ? Dimension::speed : Dimension::length})};
  std::vector<double>& values = series.values;
  if (!is_rate && mentions(header[rain], {"cum"})) {
    reader.refuse_at(std::ranges::is_sorted_until(values) - values.begin(),
                     "its cumulative rain is less than the row before's");
    std::adjacent_difference(values.begin(), values.end(), values.begin());
  } else if (!is_rate && values.size() > 3 && std::ranges::is_sorted(values) &&
             values[1] < values.back()) {
    note(
        fmt::format("{}: its depths never fall, but each is taken as fallen since the row before; "
                    "if they are running totals, head them cumulative_mm",
                    name));
  }
  if (!is_rate && series.times[0] == 0 && values[0] > 0) {
    note(fmt::format(
        "{}: its first depth falls all at once, at time 0; a row of 0 before it would say "
        "when the rain began",
        name));
  }
  try {
    return is_rate ? Storm::of_intensities(series) : Storm::of_depths(series);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", name, error.what()));
  }
}

Series read_series(const std::function<Csv(const IsHeader&)>& read, std::string_view name,
                   Dimension dimension, const Note& note) {
  const bool is_level = dimension == Dimension::length;
  const std::string_view example = is_level ? "time_min,level_m" : "time_min,discharge_m3_s";
  SeriesReader reader(read_rows(read, name, example, note), name, example);
  const std::size_t time =
      reader.only("times", [&](std::size_t column) { return reader.holds_times(column); });
  const std::size_t value = reader.only(
      is_level ? "levels" : "discharges",
      [&](std::size_t column) { return column != time && reader.holds(column, dimension); });
  if (reader.holds_clock(time)) {
    note(fmt::format(
        "{}: its first row, at {}, is taken as time 0; any other table must start then too", name,
        describe_text(reader.first_of(time))));
  }
  return {reader.times(time, false), reader.amounts({value, dimension, is_level})};
}

Series read_shares(const std::function<Csv(const IsHeader&)>& read, std::string_view name,
                   const Note& note) {
  constexpr std::string_view kExample = "time_min,share";
  Csv table = read_rows(read, name, kExample, note);
  SeriesReader reader(table, name, kExample);
  const std::size_t time = reader.only("times", [&](std::size_t column) {
    return reader.holds_times(column) && !names_share(table.header[column]);
  });
  const std::size_t share = reader.only("shares", [&](std::size_t column) {
    return column != time && (table.header.size() == 2 || names_share(table.header[column]));
  });
  if (reader.holds_clock(time)) {
    note(fmt::format("{}: its first row, at {}, is taken as time 0", name,
                     describe_text(reader.first_of(time))));
  }
  Series series{reader.times(time, false), {}};
  const std::string& heading = table.header[share];
  for (const auto& [where, fields, absent] : table.rows) {
    std::string_view field = fields[share];
    const bool is_percent = field.ends_with('%') || mentions(heading, {"%", "percent", "pct"});
    if (field.ends_with('%')) field = trim(field.substr(0, field.size() - 1));
    series.values.push_back(table.decimals.parse(field, where, heading) / (is_percent ? 100 : 1));
  }
  if (series.values.back() == 100) {  // which can only be per cent
    for (double& value : series.values) value /= 100;
  }
  return series;
}

std::vector<Wind> read_winds(const std::function<Csv(const IsHeader&)>& read, std::string_view name,
                             const Note& note) {
  constexpr std::string_view kExample = "time_h,wind_mph,wind_from";
  const Csv table = read_rows(read, name, kExample, note);
  SeriesReader reader(table, name, kExample);
  const std::size_t time = reader.only("times", [&](std::size_t column) {
    return !names_wind(table.header[column]) && reader.holds_times(column);
  });
  const std::size_t speed = reader.only("wind", [&](std::size_t column) {
    return names_wind(table.header[column]) && reader.holds(column, Dimension::speed);
  });
  if (std::ranges::none_of(table.header, names_wind_from))
    throw InputError(fmt::format("{}: it has no column wind_from, as in {}", name, kExample));
  const std::size_t from = reader.only(
      "directions", [&](std::size_t column) { return names_wind_from(table.header[column]); });
  for (const std::string& heading : table.header) {
    if (mentions(heading, {"gust", "moist"}))
      note(fmt::format("{}: its column {} is not used", name, describe_text(heading)));
  }
  const std::vector<double> times = reader.times(time, false);
  const std::vector<double> speeds = reader.amounts({speed, Dimension::speed});
  std::vector<Wind> winds;
  for (std::size_t i = 0; i < times.size(); ++i) {
    const Csv::Row& row = table.rows[i];
    winds.push_back(
        {speeds[i], speeds[i] == 0 ? 0 : parse_bearing(row.fields[from], row.where), times[i]});
  }
  return winds;
}

}  // namespace mulbul::text
