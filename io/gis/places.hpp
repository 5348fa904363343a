#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "io/gis/own_fields.hpp"
#include "io/note.hpp"
#include "mulbul/network_evacuation.hpp"
#include "mulbul/places.hpp"
#include "mulbul/table.hpp"

namespace mulbul::gis {

/// Places as a user gave them. Each argument is a source.
struct PlaceTable {
  Places places;
  Table fields;  ///< Their own, as text, with a row for each place and each name once.
  std::vector<std::filesystem::path> files;
  NumberColumns numbers{};  ///< Those of the fields that are numbers.
  // Each of these is empty, or has an item for each place.
  std::vector<Geometry> shapes{};  ///< In the map's coordinates; none for a raster's.
  std::vector<double> floors{};    ///< In metres; NaN if not given.
  std::vector<bool> diverts{};
  std::vector<double> discharges{};  ///< In cubic metres a second; NaN if not given.
  std::vector<double> roughness{};
  // These are NaN where they are not given.
  std::vector<double> speeds{}, delays{}, capacities{};
};

struct PlaceOptions {
  std::string_view option;  ///< Such as "--exits", for messages.
  Note note{};
  Cover cover = Cover::touched;
  /// A raster's non-zero cells are each a place, with a field "value"; otherwise each patch is one.
  bool by_cell = false;
  /// Only lines will do, and "X1,Y1,X2,Y2" is one.
  bool as_lines = false;
  /// A field "start" gives each one's: seconds, or a time with its unit.
  bool with_starts = false;
  std::string_view weight{};  ///< The field of head counts, if any.
  std::string_view floor{};   ///< The field of floors' heights, if any.
  bool with_diverts = false;  ///< From a field "divert".
  bool with_shapes = false;
  bool with_discharges = false;     ///< From a field "discharge", if there is one.
  bool with_roughness = false;      ///< From a field "n".
  bool with_person_fields = false;  ///< From "speed" and "delay", of which there must be one.
  bool with_capacities = false;     ///< From a field "capacity".
  bool with_arrivals = false;       ///< A field "arrival" gives each one's start.
  std::optional<double> arrival_unit{};
};

/// Reads PLACES: each argument is "X,Y", a box "X1,Y1,X2,Y2", a vector file, a table, or a
/// raster; a file may be FILE:LAYER. One that is nowhere has no cells, and an anchor of NaN. Throws
/// `InputError` for one that cannot be read.
PlaceTable read_places(const std::vector<std::string>& arguments, const Frame& frame,
                       const PlaceOptions& options);

/// Whether an argument is coordinates, and no file.
bool is_typed_place(const std::string& argument);

/// For a network. They must have been read with their shapes. Throws `InputError` for a raster's
/// patches, which have none.
MapPlaces take_map_places(PlaceTable& table, std::string_view option);

}  // namespace mulbul::gis
