#include "io/gis/place_fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "io/text/characters.hpp"
#include "mulbul/error.hpp"

namespace mulbul::gis {
namespace {

using text::Fields;

bool is_nowhere(const Place& place) { return std::isnan(place.anchor.x); }

/// In the unit of its heading or of each number, or else in metres and seconds, with a note that
/// says what is `assumed`. NaN where it is missing.
std::vector<double> quantities_in(Column& column, const Places& places,
                                  std::span<text::Decimals> decimals, text::Dimension dimension,
                                  std::string_view assumed, const Note& note,
                                  std::optional<double> unit = {}) {
  if (!(unit > 0)) unit = text::unit_in(column.name, dimension);
  std::vector<double> values;
  bool is_assumed = false;
  for (const Place& place : places) {
    const std::string& field = text_of(column)[values.size()];
    double& value = values.emplace_back(NAN);
    if (text::is_missing(field)) continue;
    const auto [number, own] = text::number_and_unit(field);
    value = decimals[place.source.value()].parse(number.empty() ? own : number, place.where,
                                                 column.name) *
            (own.empty() ? unit.value_or(1) : text::parse_unit(own, dimension, place.where));
    is_assumed = is_assumed || (own.empty() && !unit && value != 0);
  }
  for (std::size_t row = 0; const Place& place : places) {
    decimals[place.source.value()].check_mark(text::number_and_unit(text_of(column)[row++]).first,
                                              place.where, column.name);
  }
  if (is_assumed) {
    note(fmt::format("the field {} has no unit, so {} gives another",
                     text::describe_text(column.name), assumed));
  }
  return values;
}

/// Of all the columns that are headed `stem`, with or without a unit; empty if there is none. They
/// may be several, from several files.
std::vector<double> named_quantities(PlaceTable& table, std::span<text::Decimals> decimals,
                                     std::string_view stem, text::Dimension dimension,
                                     std::string_view assumed, const Note& note) {
  std::vector<double> values;
  for (Column& column : table.fields.columns) {
    const std::optional<double> unit = text::unit_after(column.name, stem, dimension);
    if (!unit) continue;
    values.resize(table.places.size(), NAN);
    const std::vector<double> own =
        quantities_in(column, table.places, decimals, dimension, assumed, note, unit);
    for (std::size_t row = 0; row < own.size(); ++row) {
      const std::string& where = table.places[row].where;
      if (std::isnan(own[row])) continue;
      if (own[row] < 0) throw InputError(fmt::format("{}: its {} is negative", where, stem));
      if (!std::isnan(std::exchange(values[row], own[row])))
        throw InputError(fmt::format("{}: it has its {} in several fields; keep one", where, stem));
    }
  }
  return values;
}

std::string list_fields(const Table& fields) {
  return fields.columns.empty() ? "none" : listed(names_of(fields));
}

}  // namespace

void read_starts(PlaceTable& table, std::span<text::Decimals> decimals) {
  for (Column& column : table.fields.columns) {
    const std::optional<double> unit = text::start_unit(column.name);
    if (!unit) continue;
    for (std::size_t row = 0; row < table.places.size(); ++row) {
      Place& place = table.places[row];
      const std::string& field = text_of(column)[row];
      if (text::is_missing(field) || place.start > 0) continue;
      place.start =
          text::is_digit(field.back())
              ? decimals[place.source.value()].parse_amount(field, place.where, column.name) * *unit
              : text::parse_quantity(field, text::Dimension::time, place.where + ": start");
      if (place.start < 0)
        throw InputError(fmt::format("{}: its start is negative; times count from 0", place.where));
    }
  }
}

std::size_t read_heads(PlaceTable& table, std::span<text::Decimals> decimals,
                       const PlaceOptions& options) {
  const Fields names = names_of(table.fields);
  const std::size_t found = column_named(table.fields, options.weight, "--weight", "people");
  text::note_twin(names, found, options.option, options.note);
  const Fields& fields = text_of(table.fields.columns[found]);
  Fields unknown;
  for (std::size_t row = 0; row < fields.size(); ++row) {
    Place& place = table.places[row];
    if (is_nowhere(place) && text::is_missing(fields[row])) {  // as a remark under the table is
      place.heads = 0;
      unknown.push_back(place.where);
    } else {
      place.heads =
          decimals[place.source.value()].parse_amount(fields[row], place.where, names[found]);
    }
  }
  if (!unknown.empty())
    options.note(
        fmt::format("counted as nobody, with no place or head count: {}", listed(unknown)));
  return found;
}

void read_floors(PlaceTable& table, std::span<text::Decimals> decimals,
                 const PlaceOptions& options) {
  Column& column =
      table.fields.columns[column_named(table.fields, options.floor, "--floor", "buildings")];
  table.floors = quantities_in(column, table.places, decimals, text::Dimension::length,
                               "metres are assumed; a name such as floor_cm", options.note);
}

void read_discharges(PlaceTable& table, std::span<text::Decimals> decimals,
                     const PlaceOptions& options) {
  constexpr text::Dimension kDimension = text::Dimension::discharge;
  table.discharges.assign(table.places.size(), NAN);
  for (Column& column : table.fields.columns) {
    if (!text::is_discharge(column.name)) continue;
    const std::vector<double> own = quantities_in(
        column, table.places, decimals, kDimension,
        "cubic metres a second are assumed; a name such as discharge_l_s", options.note);
    for (std::size_t row = 0; row < own.size(); ++row) {
      const std::string& where = table.places[row].where;
      if (std::isnan(own[row])) continue;
      if (own[row] < 0) throw InputError(fmt::format("{}: its discharge is negative", where));
      if (!std::isnan(std::exchange(table.discharges[row], own[row])))
        throw InputError(fmt::format("{}: it has several discharges; keep one", where));
    }
  }
}

void read_roughness(PlaceTable& table, std::span<text::Decimals> decimals,
                    const PlaceOptions& options) {
  Column& column = table.fields.columns[column_named(table.fields, "n", options.option, "areas")];
  for (std::size_t row = 0; row < table.places.size(); ++row) {
    const Place& place = table.places[row];
    const std::string& field = text_of(column)[row];
    const bool is_remark = is_nowhere(place) && text::is_missing(field);
    table.roughness.push_back(
        is_remark ? 0 : decimals[place.source.value()].parse(field, place.where, column.name));
  }
}

void read_person_fields(PlaceTable& table, std::span<text::Decimals> decimals,
                        const PlaceOptions& options) {
  using text::Dimension;
  table.speeds = named_quantities(table, decimals, "speed", Dimension::speed,
                                  "m/s is assumed; a name such as speed_km_h", options.note);
  table.delays = named_quantities(table, decimals, "delay", Dimension::time,
                                  "seconds are assumed; a name such as delay_min", options.note);
  if (table.speeds.empty() && table.delays.empty()) {
    throw InputError(fmt::format(
        "--person-fields: the people have no field such as speed_m_s or delay_min; theirs are: {}",
        list_fields(table.fields)));
  }
  for (const std::string& name : names_of(table.fields)) {
    const bool is_alike = text::mentions(name, {"speed", "delay"}) ||
                          (table.speeds.empty() && text::unit_in(name, Dimension::speed)) ||
                          (table.delays.empty() && text::unit_in(name, Dimension::time));
    if (is_alike && !text::unit_after(name, "speed", Dimension::speed) &&
        !text::unit_after(name, "delay", Dimension::time))
      options.note(fmt::format("the field {} is not read, as speed_m_s or delay_min would be",
                               text::describe_text(name)));
  }
  if (const auto still = std::ranges::find(table.speeds, 0); still != table.speeds.end()) {
    throw InputError(fmt::format("{}: its speed is 0; give one above that, or none for --speed",
                                 table.places[still - table.speeds.begin()].where));
  }
}

void read_capacities(PlaceTable& table, std::span<text::Decimals> decimals) {
  Column& column =
      table.fields.columns[column_named(table.fields, "capacity", "--capacities", "exits")];
  for (const Place& place : table.places) {
    const std::string& field = text_of(column)[table.capacities.size()];
    table.capacities.push_back(
        text::is_missing(field)
            ? NAN
            : decimals[place.source.value()].parse_amount(field, place.where, column.name));
    if (table.capacities.back() < 0)
      throw InputError(
          fmt::format("{}: its capacity is negative; leave it empty for any number", place.where));
  }
}

void read_arrivals(PlaceTable& table, std::span<text::Decimals> decimals,
                   const PlaceOptions& options) {
  constexpr text::Dimension kTime = text::Dimension::time;
  const Fields names = names_of(table.fields);
  const auto is_arrival = [](const std::string& name) {
    return text::unit_after(name, "arrival", kTime).has_value();
  };
  if (std::ranges::count_if(names, is_arrival) != 1) {
    throw InputError(
        fmt::format("--hazard: areas need one field such as arrival_min, or --hazard-at for all; "
                    "theirs are: {}; from mulbul's own hazards, give arrival.tif",
                    list_fields(table.fields)));
  }
  Column& column = table.fields.columns[std::ranges::find_if(names, is_arrival) - names.begin()];
  const double declared = text::unit_after(column.name, "arrival", kTime).value_or(0);
  const double unit = options.arrival_unit.value_or(declared);  // 0 if there is none
  if (declared > 0 && declared != unit)
    throw InputError(
        fmt::format("--hazard-unit: the field {} has another; leave it out", column.name));
  for (std::size_t row = 0; Place & place : table.places) {
    const std::string& field = text_of(column)[row++];
    if (is_nowhere(place) && text::is_missing(field)) continue;
    const auto [number, own] = text::number_and_unit(field);
    const double time = decimals[place.source.value()].parse_amount(number.empty() ? own : number,
                                                                    place.where, column.name);
    if (time != 0 && own.empty() && unit == 0) {
      throw InputError(fmt::format(
          "{}: its arrival has no unit, which is never guessed; give --hazard-unit s, min or h",
          place.where));
    }
    place.start = time * (own.empty() ? unit : text::parse_unit(own, kTime, place.where));
  }
}

void read_diverts(PlaceTable& table) {
  const std::optional<std::size_t> found = text::find_column(names_of(table.fields), {"divert"});
  for (std::size_t row = 0; found && row < table.places.size(); ++row) {
    const std::string& field = text_of(table.fields.columns[*found])[row];
    const std::optional<bool> diverts = text::truth_of(field);
    if (!diverts) {
      throw InputError(fmt::format("{}: divert must be true or false, not {}",
                                   table.places[row].where, text::describe_text(field)));
    }
    table.diverts.push_back(*diverts);
  }
}

std::size_t column_named(const Table& fields, std::string_view name, std::string_view option,
                         std::string_view owners) {
  const Fields names = names_of(fields);
  if (const auto found = text::find_column(names, {lower_case(text::as_seen(name))})) return *found;
  throw InputError(fmt::format("{}: the {} have no field {}; theirs are: {}", option, owners,
                               text::describe_text(name), list_fields(fields)));
}

void note_totals(const Places& places, const Note& note) {
  std::map<std::size_t, std::pair<std::size_t, double>> sources;  // their places and their heads
  for (const Place& place : places) {
    auto& [count, heads] = sources[place.source.value()];
    ++count;
    heads += place.heads;
  }
  for (const Place& place : places) {
    const auto [count, heads] = sources[place.source.value()];
    if (count < 3 || !text::adds_up(place.heads, heads - place.heads)) continue;
    if (!place.runs.empty() && !text::mentions_total(place.name)) continue;
    note(
        fmt::format("{} has as many heads as all the rest; if it is their total, delete it, or "
                    "they count twice",
                    place.where));
  }
}

void read_names(PlaceTable& table) {
  const std::optional<std::size_t> found =
      text::find_column(names_of(table.fields), {"name", "id"});
  for (std::size_t row = 0; found && row < table.places.size(); ++row) {
    Place& place = table.places[row];
    place.name = text_of(table.fields.columns[*found])[row];
    if (!place.name.empty()) place.where += fmt::format(" ({})", text::describe_text(place.name));
  }
}

}  // namespace mulbul::gis
