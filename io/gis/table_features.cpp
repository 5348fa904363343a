#include "io/gis/table_features.hpp"

#include <fmt/format.h>
#include <ogr_p.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/gis/gdal.hpp"
#include "io/gis/table_sidecars.hpp"
#include "io/gis/tables.hpp"
#include "io/text/characters.hpp"
#include "mulbul/error.hpp"

namespace mulbul::gis {
namespace {

using text::Fields;
using text::find_column;
using Names = std::initializer_list<std::string_view>;

/// The columns of a table that give its places.
struct Coordinates {
  std::vector<std::size_t> columns;  // x and y, or one of shapes
  bool in_degrees = false;
};

std::optional<Coordinates> find_coordinates(const Fields& header, const Fields& declared = {}) {
  std::optional<Coordinates> found;
  const auto try_shapes = [&](const Fields& headings, Names names) {
    if (const auto column = find_column(headings, names); column && !found) found = {{*column}};
  };
  const auto try_axes = [&](const auto& find, text::Axes axes) {
    if (const auto pair = find(header, axes); pair && !found)
      found = {{pair->begin(), pair->end()}, axes == text::Axes::degrees};
  };
  try_shapes(header, {"wkt"});
  try_axes(text::find_axes, text::Axes::map);
  try_axes(text::find_axes, text::Axes::degrees);
  std::optional<Coordinates> by_heading = std::exchange(found, std::nullopt);
  if (declared.size() == header.size()) {
    try_shapes(declared, {"wkt"});
    const auto x = find_column(declared, {"coordx", "point(x)"});
    const auto y = find_column(declared, {"coordy", "point(y)"});
    if (x && y && !found) found = {{*x, *y}};
  }
  if (by_heading && (!found || found->columns == by_heading->columns)) return by_heading;
  try_axes(text::find_axes_loosely, text::Axes::degrees);
  Fields words(header.size());
  std::ranges::transform(header, words.begin(), [](const std::string& heading) {
    std::string word = text::squeezed(heading);
    return word.ends_with("wgs84") ? word.erase(word.rfind("wgs84")) : word;
  });
  try_shapes(words, {"geometry", "geom", "thegeom", "wktgeom", "geomwkt", "geometrywkt",
                     "wkbgeometry", "stastext"});
  try_axes(text::find_axes_loosely, text::Axes::map);
  return found;
}

/// WKT, or as PostGIS writes shapes: EWKT, or EWKB in hexadecimal. Sets `srid` if it has one.
OGRGeometryUniquePtr parse_shape(const std::string& field, std::string_view where, int& srid) {
  const char* rest = field.c_str();
  OGRGeometry* made = nullptr;
  if (field.find_first_not_of("0123456789ABCDEFabcdef") == std::string::npos) {
    made = OGRGeometryFromHexEWKB(rest, &srid, FALSE);
    rest = "";
  } else {
    if (const std::size_t end = field.find(';');
        end != std::string::npos && lower_case(field.substr(0, 5)) == "srid=") {
      const double number = text::to_number(field.substr(5, end - 5)).value_or(NAN);
      const bool is_code = std::abs(number) < 1e9;
      srid = is_code ? static_cast<int>(number) : 0;
      rest += is_code ? end + 1 : 0;
    }
    OGRGeometryFactory::createFromWkt(&rest, nullptr, &made);
  }
  OGRGeometryUniquePtr geometry(made);
  take_failure();
  if (geometry && text::trim(rest).empty()) return geometry;
  throw InputError(fmt::format("{}: expected one shape in WKT, such as POINT (1.5 2), but found {}",
                               where, text::describe_text(field)));
}

/// Null if a coordinate is missing.
OGRGeometryUniquePtr parse_point(const text::Csv::Row& row, const Coordinates& at, Features& all) {
  const auto number = [&](std::size_t column) -> double {
    const std::string& field = row.fields[column];
    if (text::is_missing(field)) return NAN;
    return all.decimals.parse(field, row.where, all.columns[column]);
  };
  if (const auto [first, last] = std::minmax(at.columns[0], at.columns[1]);
      !row.fields[first].empty() && last + row.absent >= row.fields.size()) {
    throw InputError(
        fmt::format("{}: the row ends before its column \"{}\"; is the file cut short?", row.where,
                    all.columns[last]));
  }
  const double x = number(at.columns[0]);
  const double y = number(at.columns[1]);
  if (std::isnan(x) || std::isnan(y)) return nullptr;
  if (at.in_degrees && (std::abs(x) > 360 || std::abs(y) > 90)) {
    throw InputError(fmt::format(
        "{}: {}, {} is no longitude and latitude; are the two swapped, or are they the map's x,y?",
        row.where, x, y));
  }
  return OGRGeometryUniquePtr(new OGRPoint(x, y));
}

std::string crs_of_srid(int srid, std::string_view where) {
  OGRSpatialReference crs;
  const bool is_known = crs.importFromEPSG(srid) == OGRERR_NONE;
  take_failure();
  if (!is_known) throw InputError(fmt::format("{}: SRID {} is no EPSG code", where, srid));
  return wkt_of(&crs);
}

Features to_features(text::Csv table, const std::string& name, const Sidecars& beside,
                     const Note& note) {
  const std::optional<Coordinates> at = find_coordinates(table.header, beside.types);
  if (table.header.empty() || !at) {
    throw InputError(fmt::format(
        "{}: no header names the places' columns; expected x,y or POINT_X,POINT_Y (the map's "
        "coordinates), lon,lat or Longitude,Latitude (WGS 84), or WKT or geometry",
        name));
  }
  for (const std::size_t column : at->columns) text::note_twin(table.header, column, name, note);
  text::drop_totals(table, at->columns, note);
  Features all{table.header, {}, table.decimals, beside.crs, {name}};
  if (at->in_degrees && (all.crs.empty() || crs_from(all.crs).IsGeographic() == 0))
    all.crs = SRS_WKT_WGS84_LAT_LONG;
  all.files.insert(all.files.end(), beside.files.begin(), beside.files.end());
  if (beside.types.size() == all.columns.size()) all.types = beside.field_types();

  all.features.reserve(table.rows.size());
  int first_srid = 0;
  for (text::Csv::Row& row : table.rows) {
    OGRGeometryUniquePtr geometry;
    int srid = 0;
    if (at->columns.size() == 2) {
      geometry = parse_point(row, *at, all);
    } else if (const std::string& field = row.fields[at->columns[0]]; !text::is_missing(field)) {
      geometry = parse_shape(field, row.where, srid);
    }
    if (srid > 0 && first_srid == 0) all.crs = crs_of_srid(first_srid = srid, row.where);
    if (srid > 0 && srid != first_srid) {
      throw InputError(fmt::format("{}: its SRID is {}, but a row above has {}; a file has one CRS",
                                   row.where, srid, first_srid));
    }
    all.add({std::move(row.where), std::move(row.fields), std::move(geometry)});
  }
  return all;
}

}  // namespace

bool names_places(const Fields& header) { return find_coordinates(header).has_value(); }

Features read_text_features(const std::string& table, const std::string& file, const Note& note) {
  const Sidecars beside = read_sidecars(table);
  const auto is_header = [&](const Fields& header) {
    return find_coordinates(header, beside.types).has_value();
  };
  return to_features(read_text_table(table, file, is_header), file, beside, note);
}

Features features_of(text::Csv table, const std::string& file, const std::string& name,
                     const Note& note) {
  return to_features(std::move(table), name, read_sidecars(file), note);
}

}  // namespace mulbul::gis
