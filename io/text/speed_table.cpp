#include "io/text/speed_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/text/characters.hpp"
#include "io/text/columns.hpp"
#include "mulbul/error.hpp"

namespace mulbul::text {
namespace {

/// The likeliest first. An "id" often just numbers the rows.
constexpr std::array<std::string_view, 14> kClassHeadings{
    "class",     "value",       "code",          "classcode",      "classid", "gridcode",
    "landcover", "landcoverid", "landcovercode", "landcoverclass", "cover",   "landuse",
    "lulc",      "id"};

std::size_t rank_as_class(const std::string& heading) {
  return static_cast<std::size_t>(std::ranges::find(kClassHeadings, squeezed(heading)) -
                                  kClassHeadings.begin());
}

bool names_class(const std::string& heading) {
  return rank_as_class(heading) < kClassHeadings.size();
}

/// Of what falls as a speed rises.
bool is_inverse(const std::string& heading) {
  return !mentions(heading, {"speed"}) &&
         mentions(heading, {"cost", "friction", "resistance", "impedance", "pace", "time"});
}

std::optional<std::size_t> find_named_speeds(const Fields& header) {
  return find_column(header, {"speed", "relative_speed", "factor"});
}

/// By name, or else the one of only two that is not the class.
std::optional<std::size_t> find_speeds(Fields header) {
  while (!header.empty() && header.back().empty()) header.pop_back();
  const bool has_class = std::ranges::any_of(header, names_class);
  const auto named = find_named_speeds(header);
  if (named && has_class) return named;
  const auto is_unsplit = [](const std::string& field) {
    return mentions(field, {";", "\t", "|"});
  };
  if (std::ranges::any_of(header, is_unsplit)) return std::nullopt;
  const auto is_speed = [](const std::string& field) { return mentions(field, {"speed"}); };
  if (has_class && std::ranges::count_if(header, is_speed) == 1)
    return static_cast<std::size_t>(std::ranges::find_if(header, is_speed) - header.begin());
  if (header.size() != 2 || header[0].empty()) return std::nullopt;
  if (named) return named;
  if (to_number(header[1]) && !to_number(header[0])) return std::nullopt;
  // Taken for a title, such a header would leave the rows below to pass for plain speeds.
  const bool is_telling = unit_in(header[1], Dimension::speed) ||
                          (is_inverse(header[1]) && !mentions(header[1], {" "}));
  if (!has_class && !is_telling && !to_number(header[0])) return std::nullopt;
  const bool class_is_last =
      names_class(header[1]) && (!names_class(header[0]) || rank_as_class(header[1]) == 0);
  return class_is_last ? 0 : 1;
}

/// The column of numbers with the likeliest heading, since `class` may hold the classes' names.
std::size_t find_classes(const Csv& table, std::size_t speeds, std::string_view name,
                         const Note& note) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < table.header.size(); ++column) {
    if (column != speeds) columns.push_back(column);
  }
  const auto rank = [&](std::size_t column) { return rank_as_class(table.header[column]); };
  std::ranges::stable_sort(columns, {}, rank);
  const std::size_t likeliest = columns[0];
  std::erase_if(columns, [&](std::size_t column) {
    return std::ranges::none_of(table.rows, [&](const Csv::Row& row) {
      return std::isfinite(number_in(row.fields[column]));
    });
  });
  if (columns.empty()) return likeliest;
  const std::string& heading = table.header[columns[0]];
  if (columns.size() > 1 && !names_class(heading)) return likeliest;
  const bool has_rival = columns.size() > 1 && (squeezed(heading) == "id" ||
                                                rank(columns[1]) + 1 < kClassHeadings.size());
  if (has_rival || columns[0] != likeliest) {
    note(fmt::format("{}: the classes are taken from the column {}", name, describe_text(heading)));
  }
  return columns[0];
}

}  // namespace

SpeedTable read_speed_table(const std::function<Csv(const IsHeader&)>& read, std::string_view name,
                            const Note& note) {
  // The plain headings first, since a title such as "Land cover, 2020" could pass for looser ones.
  Csv table = read([](const Fields& line) {
    return find_named_speeds(line) && std::ranges::any_of(line, names_class);
  });
  if (table.header.empty())
    table = read([](const Fields& line) { return find_speeds(line).has_value(); });
  const std::optional<std::size_t> speeds = find_speeds(table.header);
  if (!speeds) throw InputError(fmt::format("{}: expected the columns class and speed", name));
  if (is_inverse(table.header[*speeds])) {
    throw InputError(fmt::format("{}: expected the columns class and speed, but {} is no speed",
                                 name, describe_text(table.header[*speeds])));
  }
  if (table.header.size() == 2 && to_number(table.header[0])) {
    table.rows.insert(table.rows.begin(), {fmt::format("{}, first row", name), table.header});
    table.header = {"class", "speed"};
  }
  note_twin(table.header, *speeds, name, note);
  const std::size_t classes = find_classes(table, *speeds, name, note);
  drop_totals(table, std::array{classes}, note);

  SpeedTable found;
  const std::string& heading = table.header[*speeds];
  found.unit = unit_in(heading, Dimension::speed);
  if (const auto joined = unit_after(heading, "speed", Dimension::speed); !found.unit && joined > 0)
    found.unit = joined;
  if (!found.unit && mentions(heading, {"/"})) {
    throw InputError(fmt::format(
        "{}: the column {} is in no unit of speed known here; use m/s, km/h, mph or none", name,
        describe_text(heading)));
  }
  const bool in_percent = mentions(heading, {"%", "percent", "pct"});
  for (const auto& [where, fields, absent] : table.rows) {
    const double cover = table.decimals.parse(fields[classes], where, "class");
    std::string_view field = fields[*speeds];
    const bool has_sign = field.ends_with('%');
    if (has_sign) field = trim(field.substr(0, field.size() - 1));
    const double speed =
        table.decimals.parse(field, where, "speed") / (has_sign || in_percent ? 100 : 1);
    if (speed < 0) throw InputError(fmt::format("{}: the speed is negative; a wall is 0", where));
    if (found.speeds.try_emplace(cover, speed).first->second != speed) {
      throw InputError(fmt::format("{}: class {} already has another speed", where, cover));
    }
  }
  return found;
}

}  // namespace mulbul::text
