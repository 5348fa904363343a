// The fields of a table of roads.
#include "io/text/road_fields.hpp"

#include <cmath>

#include "tests/fuzz/fuzz.hpp"

void mulbul::fuzz::try_text(std::string_view text) {
  const text::Csv table = table_in(text)([](const text::Fields&) { return true; });
  std::vector<Road> roads(table.rows.size(), {{{Shape::Kind::line, {{{0, 0}, {9, 0}}}}}});
  const By by = text.size() % 3 == 0 ? By::foot : By::car;
  for (const text::Csv::Row& row : table.rows) text::needs_network(table.header, row.fields);
  text::read_road_fields(
      {table.header, [&](std::size_t row) { return std::span(table.rows[row].fields); },
       [&](std::size_t row) { return table.rows[row].where; }},
      {by, text.size() % 3 == 1 ? "limit:mph" : "", "--speed-field", check_message}, roads);
  for (const Road& road : roads) {
    require(!(road.speed <= 0) && !(road.width <= 0), "a speed or a width is unknown, or above 0");
    require(road.lanes[0] + road.lanes[1] >= 1, "a road has a lane");
  }
}
