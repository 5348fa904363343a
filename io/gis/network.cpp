#include "io/gis/network.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/gis/features.hpp"
#include "io/gis/frame.hpp"
#include "io/gis/reproject.hpp"
#include "io/gis/shapes.hpp"
#include "io/text/road_fields.hpp"
#include "mulbul/error.hpp"
#include "mulbul/wording.hpp"

namespace mulbul::gis {
namespace {

Table take_fields(Features& all) {
  Table fields;
  std::vector<text::FieldType> types;
  all.types.resize(all.columns.size());
  for (std::size_t i = 0; i < all.columns.size(); ++i) {
    text::Fields column;
    column.reserve(all.features.size());
    for (Feature& feature : all.features) column.push_back(std::move(feature.fields[i]));
    types.push_back(all.types[i] ? *all.types[i] : text::type_of(column, all.decimals));
    fields.columns.emplace_back(all.columns[i], "", std::move(column));
  }
  NumberColumns numbers = take_numbers(fields, types);
  return with_numbers(std::move(fields), std::move(numbers));
}

}  // namespace

NetworkFile read_network(const std::string& name, NetworkFileOptions options) {
  std::optional<Features> all = read_features(
      name, {.role = "roads", .of_lines = true, .where = options.where, .note = options.note});
  if (!all) {
    throw InputError(fmt::format(
        "{}: --network needs a vector file or a table of lines, and this is none", name));
  }
  const std::string crs = believable_crs(*all, options.note);
  std::vector<Road> roads;
  roads.reserve(all->features.size());
  text::Fields others;
  for (Feature& feature : all->features) {
    Geometry& shapes = roads.emplace_back(Road{shapes_of(*feature.geometry)}).geometry;
    std::erase_if(shapes, [](const Shape& shape) { return shape.kind != Shape::Kind::line; });
    if (shapes.empty()) others.push_back(feature.where);
    feature.geometry.reset();
  }
  if (others.size() == roads.size())
    throw InputError(fmt::format("{}: it has no lines, which --network needs", name));
  if (!others.empty()) options.note(fmt::format("left out, for being no line: {}", listed(others)));
  text::read_road_fields(
      {all->columns, [&](std::size_t row) { return std::span(all->features[row].fields); },
       [&](std::size_t row) { return all->features[row].where; }},
      {options.network.by, options.speed_field, "--speed-field", options.note}, roads);

  options.network.crs = crs;
  options.network.period = period_of(crs);
  options.network.measure = [&](const Frame& frame) {
    return spacing_of(frame, facts_of(crs), name).sizes();
  };
  NetworkFile file{Network(std::move(roads), options.network), take_fields(*all), all->files};
  if (crs.empty())
    options.note(fmt::format("{} has no CRS, so its coordinates are taken to be in metres", name));
  return file;
}

}  // namespace mulbul::gis
