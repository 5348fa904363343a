// A user's places with results beside them, as they go into a table or a layer.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "io/gis/places.hpp"
#include "io/gis/vector_writer.hpp"

namespace mulbul::cli {

using Record = std::vector<gis::Value>;

/// The user's columns, as text, then the `results`. One of theirs whose name is taken gets a
/// number.
std::vector<gis::Column> with_results(const gis::Places& places,
                                      const std::vector<gis::Column>& results);
Record with_results(const gis::Place& place, const Record& results);

/// A number that is not finite is left empty.
void write_csv(const std::filesystem::path& path, const std::vector<gis::Column>& columns,
               std::size_t count, const std::function<Record(std::size_t)>& record);

}  // namespace mulbul::cli
