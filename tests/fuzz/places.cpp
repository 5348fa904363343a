// PLACES, typed or in a table.
#include "io/gis/places.hpp"

#include <cmath>

#include "io/text/csv_reader.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace mulbul::fuzz {
namespace {

/// Anything else would be taken for the name of a file.
bool is_typed(std::string_view text) {
  return text.find(',') != std::string_view::npos &&
         text.find_first_not_of("0123456789,.+-eE naif") == std::string_view::npos;
}

void check_point(const Place& place, double x, double y, const Frame& frame) {
  const double column = frame.transform ? (x - 100) / 2 : x;
  const double row = frame.transform ? (200 - y) / 2 : y;
  // Within a rounding of a side, either cell will do.
  if (std::abs(column - std::round(column)) < 1e-5 || std::abs(row - std::round(row)) < 1e-5)
    return;
  if (column < 0 || column > 9 || row < 0 || row > 7)
    return require(place.runs.empty(), "a point off the map has no cell");
  require(place.runs.size() == 1 && place.runs[0].row == static_cast<std::size_t>(row) &&
              place.runs[0].begin == static_cast<std::size_t>(column),
          "a point is in the cell under it");
}

}  // namespace

/// The first byte picks the map, the options, and the field that is read.
void try_text(std::string_view text) {
  if (text.empty()) return;
  Frame frame{7, 9};
  if ((text[0] & 1) != 0) frame.transform = {100, 2, 0, 200, 0, -2};
  const int own = static_cast<std::uint8_t>(text[0]) / 8 % 16;
  const gis::PlaceOptions options{.option = "--exits",
                                  .note = check_message,
                                  .cover = (text[0] & 2) != 0 ? Cover::centres : Cover::touched,
                                  .as_lines = (text[0] & 4) != 0,
                                  .with_starts = own == 7,
                                  .weight = own == 8 ? "heads" : "",
                                  .floor = own == 9 ? "floor" : "",
                                  .with_diverts = own == 10,
                                  .with_discharges = own == 11,
                                  .with_roughness = own == 12,
                                  .with_person_fields = own == 13,
                                  .with_capacities = own == 14,
                                  .with_arrivals = own == 15};
  text.remove_prefix(1);
  const bool typed = is_typed(text);
  const gis::PlaceTable all =
      gis::read_places({typed ? std::string(text) : saved(text).string()}, frame, options);

  text::Fields columns;
  for (const Column& column : all.fields.columns) columns.push_back(column.name);
  const auto field = [&](std::size_t column, std::size_t row) {
    return std::get<text::Fields>(all.fields.columns[column].values).at(row);
  };
  const auto x = text::find_column(columns, {"x"});
  const auto y = text::find_column(columns, {"y"});
  const bool are_points =
      typed ? std::ranges::count(text, ',') == 1 : x && y && !text::find_column(columns, {"wkt"});
  require(columns.empty() || all.fields.rows() == all.places.size(), "each place has its fields");
  for (std::size_t i = 0; i < all.places.size(); ++i) {
    const Place& place = all.places[i];
    for (const auto& [row, begin, end] : place.runs)
      require(row < frame.rows && begin < end && end <= frame.columns, "cells are on the map");
    require(place.runs.empty() || std::isfinite(place.anchor.x + place.anchor.y),
            "a place on the map has an anchor");
    if (are_points && !std::isnan(place.anchor.x))
      check_point(place, plain_number(field(*x, i)), plain_number(field(*y, i)), frame);
  }
  for (const auto* amounts : {&all.discharges, &all.speeds, &all.delays, &all.capacities}) {
    require(amounts->empty() || amounts->size() == all.places.size(), "each place has its amount");
    require(std::ranges::none_of(*amounts, [](double amount) { return amount < 0; }),
            "no amount is negative");
  }
  Findings findings;
  check_on_map(all.places, "exits", findings);
}

}  // namespace mulbul::fuzz
