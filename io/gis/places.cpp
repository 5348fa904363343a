#include "io/gis/places.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/gis/features.hpp"
#include "io/gis/layer_name.hpp"
#include "io/gis/marks.hpp"
#include "io/gis/place_fields.hpp"
#include "io/gis/reproject.hpp"
#include "io/gis/shapes.hpp"
#include "io/text/characters.hpp"
#include "mulbul/error.hpp"

namespace mulbul::gis {
namespace {

using text::Fields;
using text::FieldType;

/// What one argument gave.
struct Argument {
  PlaceTable table;
  text::Decimals decimals{};
  std::vector<std::optional<FieldType>> types{};  // as `Features` has them
};

/// The numbers of "X,Y" or "X1,Y1,X2,Y2"; none if the text is anything but numbers and commas.
std::vector<double> numbers_in(std::string_view argument) {
  std::vector<double> numbers;
  for (const std::string_view piece : text::split(argument, ',')) {
    const std::optional<double> number = text::to_number(text::trim(piece));
    if (!number || !std::isfinite(*number)) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

OGRGeometryUniquePtr box(double left, double top, double right, double bottom) {
  OGRLinearRing ring;
  for (const Point corner :
       {Point{left, top}, {right, top}, {right, bottom}, {left, bottom}, {left, top}}) {
    ring.addPoint(corner.x, corner.y);
  }
  if (left == right || top == bottom) return OGRGeometryUniquePtr(new OGRLineString(ring));
  auto area = std::make_unique<OGRPolygon>();
  area->addRing(&ring);
  return OGRGeometryUniquePtr(area.release());
}

Features typed_feature(const std::vector<double>& n, const Frame& frame, bool as_line,
                       std::string where) {
  OGRGeometryUniquePtr geometry;
  if (n.size() == 2) {
    geometry.reset(new OGRPoint(n[0], n[1]));
  } else if (n.size() == 4 && as_line) {
    const double middle = frame.transform ? 0 : 0.5;
    auto line = std::make_unique<OGRLineString>();
    line->addPoint(n[0] + middle, n[1] + middle);
    line->addPoint(n[2] + middle, n[3] + middle);
    geometry.reset(line.release());
  } else if (n.size() == 4 && frame.transform) {
    geometry = box(n[0], n[1], n[2], n[3]);
    // From west to east within the map, it is as wide as it says, and does not go by the seam.
    const auto is_within = [&](double x) {
      return frame.cell_at(frame.to_grid({x, frame.centre({}).y})).has_value();
    };
    if (frame.period > 0 && n[0] < n[2] && is_within(n[0]) && is_within(n[2]))
      geometry->segmentize(std::max(frame.period / 2, std::abs(n[3] - n[1])));
  } else if (n.size() == 4) {  // columns and rows, the last included
    geometry = box(std::floor(std::min(n[0], n[2])), std::floor(std::min(n[1], n[3])),
                   std::floor(std::max(n[0], n[2])) + 1, std::floor(std::max(n[1], n[3])) + 1);
  } else {
    throw InputError(
        fmt::format("{}: expected X,Y or X1,Y1,X2,Y2, with decimal points, or a file", where));
  }
  Features features;
  features.columns = {"x", "y"};
  const text::Fields middle{fmt::format("{}", (n[0] + n[n.size() - 2]) / 2),
                            fmt::format("{}", (n[1] + n.back()) / 2)};
  features.features.push_back({std::move(where), middle, std::move(geometry)});
  return features;
}

Argument place_features(Features features, const Frame& frame, const PlaceOptions& options) {
  const Reprojection onto_map = reprojection_of(features, frame, options.note);
  PlaceTable table{{}, {}, features.files};
  table.places.reserve(features.features.size());
  for (const std::string& name : features.columns)
    text_of(table.fields.columns.emplace_back(name, "", Fields()))
        .reserve(features.features.size());
  for (Feature& feature : features.features) {
    const bool is_empty = feature.is_nowhere();
    if (options.as_lines && !is_empty && feature.geometry->getDimension() != 1)
      throw InputError(fmt::format("{}: for {} it must be a line", feature.where, options.option));
    Geometry shapes = is_empty ? Geometry() : onto_map(shapes_of(*feature.geometry));
    if (options.with_shapes) table.shapes.push_back(shapes);
    table.places.push_back(is_empty ? Place{.anchor = {NAN, NAN}}
                                    : locate(std::move(shapes), frame, options.cover, rasterise));
    table.places.back().where = std::move(feature.where);
    for (std::size_t i = 0; i < feature.fields.size(); ++i)
      text_of(table.fields.columns[i]).push_back(std::move(feature.fields[i]));
    feature = {};
  }
  return {std::move(table), features.decimals, std::move(features.types)};
}

Argument place_raster(const std::string& name, const Frame& frame, const PlaceOptions& options) {
  if (options.as_lines)
    throw InputError(fmt::format("{}: {} needs a file of lines", name, options.option));
  RasterFile file(name, {.note = options.note});
  Argument marks = options.by_cell
                       ? place_features(marked_points(file, frame, options.note), frame, options)
                       : Argument{marked_patches(file, frame, options.note)};
  if (marks.table.places.empty())
    throw InputError(fmt::format("{}: it has no cell on the map that is not 0 or nodata", name));
  return marks;
}

FeatureOptions feature_options(const PlaceOptions& options) {
  const std::string_view role = options.option.substr(options.option.find_first_not_of('-'));
  // A wrong guess at these would make the ground look safer than it is.
  const bool eases = role == "exits" || role == "open" || role == "outlets";
  return {.role = role, .of_lines = options.as_lines, .of_areas = !eases, .note = options.note};
}

Argument read_argument(const std::string& argument, const Frame& frame,
                       const PlaceOptions& options) {
  if (is_typed_place(argument)) {
    return place_features(typed_feature(numbers_in(argument), frame, options.as_lines,
                                        fmt::format("{} {}", options.option, argument)),
                          frame, options);
  }
  // Tables first: one of regular points would also open as a raster.
  const std::string name = input_name(argument);
  if (std::optional<Features> features = read_features(name, feature_options(options)))
    return place_features(std::move(*features), frame, options);
  return place_raster(name, frame, options);
}

/// Columns of the same name, in any case, become one.
void append(PlaceTable& all, std::vector<FieldType>& types, Argument argument, std::size_t source) {
  PlaceTable& more = argument.table;
  argument.types.resize(more.fields.columns.size());
  const Fields earlier = names_of(all.fields);
  const std::size_t before = all.places.size();
  for (auto declared = argument.types.begin(); Column & column : more.fields.columns) {
    const std::size_t slot =
        text::find_column(earlier, {lower_case(column.name)}).value_or(all.fields.columns.size());
    if (slot == all.fields.columns.size())
      all.fields.columns.emplace_back(column.name, "", Fields());
    types.resize(all.fields.columns.size());
    const std::optional<FieldType> type = *declared++;
    types[slot] =
        std::max(types[slot], type ? *type : text::type_of(text_of(column), argument.decimals));
    Fields& fields = text_of(all.fields.columns[slot]);
    if (before == 0)
      std::swap(fields, text_of(column));
    else
      fields.resize(before);
    std::ranges::move(text_of(column), std::back_inserter(fields));
  }
  for (Place& place : more.places) place.source = source;
  if (!more.shapes.empty()) all.shapes.resize(before);
  std::ranges::move(more.shapes, std::back_inserter(all.shapes));
  if (all.places.empty()) std::swap(all.places, more.places);
  std::ranges::move(more.places, std::back_inserter(all.places));
  for (Column& column : all.fields.columns) text_of(column).resize(all.places.size());
  all.files.insert(all.files.end(), more.files.begin(), more.files.end());
}

}  // namespace

bool is_typed_place(const std::string& argument) {
  const bool is_mistyped =
      argument != "-" && argument.find_first_not_of("0123456789.,; +-()") == std::string::npos;
  std::error_code unknown;
  return (!numbers_in(argument).empty() || is_mistyped) &&
         !std::filesystem::exists(argument, unknown);
}

MapPlaces take_map_places(PlaceTable& table, std::string_view option) {
  MapPlaces taken;
  taken.reserve(table.places.size());
  for (Place& place : std::exchange(table.places, {})) {
    Geometry& shapes = table.shapes[taken.size()];
    if (shapes.empty() && !place.runs.empty())
      throw InputError(
          fmt::format("{}: on a network it takes points, lines or areas, and no raster", option));
    taken.push_back({std::move(shapes), std::move(place.name), std::move(place.where), place.source,
                     place.heads, place.start});
  }
  return taken;
}

PlaceTable read_places(const std::vector<std::string>& arguments, const Frame& frame,
                       const PlaceOptions& options) {
  PlaceTable all;
  std::vector<text::Decimals> decimals;
  std::vector<FieldType> types;
  for (const std::string& given : arguments) {
    Argument argument = read_argument(given, frame, options);
    decimals.push_back(argument.decimals);
    append(all, types, std::move(argument), decimals.size() - 1);
  }
  if (options.with_starts) read_starts(all, decimals);
  if (!options.weight.empty()) {
    FieldType& type = types.at(read_heads(all, decimals, options));
    type = std::min(type, FieldType::real);
  }
  if (!options.floor.empty()) read_floors(all, decimals, options);
  if (options.with_diverts) read_diverts(all);
  if (options.with_discharges) read_discharges(all, decimals, options);
  if (options.with_roughness && !all.places.empty()) read_roughness(all, decimals, options);
  if (options.with_person_fields) read_person_fields(all, decimals, options);
  if (options.with_capacities) read_capacities(all, decimals);
  if (options.with_arrivals) read_arrivals(all, decimals, options);
  if (options.with_shapes) all.shapes.resize(all.places.size());
  read_names(all);
  if (!options.weight.empty()) note_totals(all.places, options.note);
  all.numbers = take_numbers(all.fields, types);
  return all;
}

}  // namespace mulbul::gis
