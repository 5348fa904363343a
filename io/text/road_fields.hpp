// What the fields of a layer of roads say, be they OpenStreetMap's tags or a county's columns.
#pragma once

#include <functional>
#include <span>

#include "io/note.hpp"
#include "io/text/csv_reader.hpp"
#include "mulbul/network.hpp"

namespace mulbul::text {

struct RoadFields {
  Fields headings;
  std::function<std::span<const std::string>(std::size_t)> row;
  std::function<std::string(std::size_t)> where;  ///< How messages call that row.
};

struct RoadFieldOptions {
  By by = By::foot;
  /// FIELD, or FIELD:UNIT for one that names none.
  std::string_view speed_field{};
  std::string_view speed_option{};  ///< What messages call that.
  Note note{};
};

/// Fills in all but the geometry of each road, and takes that from those which are closed to `by`.
/// Throws `InputError` for a field that could be misread.
void read_road_fields(const RoadFields& fields, const RoadFieldOptions& options,
                      std::span<Road> roads);

/// Whether that row has a level of its own or is one-way, which a grid cannot show.
bool needs_network(const Fields& headings, std::span<const std::string> row);

}  // namespace mulbul::text
