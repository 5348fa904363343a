#include "io/gis/vector_writer.hpp"

#include <fmt/format.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/files/memory.hpp"
#include "io/files/outputs.hpp"
#include "io/gis/frame.hpp"
#include "io/gis/gdal.hpp"
#include "io/gis/own_fields.hpp"
#include "io/text/characters.hpp"
#include "io/text/csv_writer.hpp"
#include "mulbul/error.hpp"
#include "mulbul/outlines.hpp"
#include "mulbul/turns.hpp"

namespace mulbul::gis {
namespace {

/// From that grid's coordinates.
std::unique_ptr<OGRGeometry> polygons_of(const Geometry& areas, const Frame& grid) {
  auto polygons = std::make_unique<OGRMultiPolygon>();
  for (const Shape& area : areas) {
    auto polygon = std::make_unique<OGRPolygon>();
    for (const std::vector<Point>& corners : area.rings) {
      auto ring = std::make_unique<OGRLinearRing>();
      ring->setNumPoints(static_cast<int>(corners.size()));
      for (int i = 0; const Point corner : corners) {
        const Point at = grid.to_map(corner);
        ring->setPoint(i++, at.x, at.y);
      }
      polygon->addRingDirectly(ring.release());
    }
    polygons->addGeometryDirectly(polygon.release());
  }
  return polygons;
}

}  // namespace

VectorWriter::VectorWriter(std::filesystem::path path, Frame frame)
    : path_(std::move(path)), frame_(std::move(frame)) {
  if (text::lower_case(path_.extension().string()) != ".gpkg")
    memory_ = std::make_shared<MemoryFile>(path_);
  GDALDriver& driver = driver_named(memory_ ? "GeoJSON" : "GPKG");
  take_failure();
  // Nobody sees the file until it is whole.
  CPLSetConfigOption("OGR_SQLITE_SYNCHRONOUS", "OFF");
  CPLSetConfigOption("OGR_SQLITE_CACHE", "32");  // MiB; its index is built all over
  dataset_ = GDALDatasetUniquePtr(
      driver.Create(memory_ ? memory_->name() : path_.c_str(), 0, 0, 0, GDT_Unknown, nullptr));
  check_written(path_, dataset_ != nullptr);
  if (!memory_) dataset_->StartTransaction();
}

void VectorWriter::start_layer(const std::string& name, Shape::Kind kind, const Table& table) {
  CPLStringList options;
  const bool in_degrees = memory_ && is_on_earth(frame_.crs);
  if (in_degrees) options.AddString("RFC7946=YES");
  if (!memory_) {  // A user's column may have either of the usual names.
    std::vector<std::string> taken;
    for (const Column& column : table.columns) {
      if (!column.holds_cells()) taken.push_back(column.heading);
    }
    constexpr std::size_t kMostFields = 1998;  // SQLite's 2,000, less those two
    if (taken.size() > kMostFields) {
      throw InputError(fmt::format(
          "{}: it would have {} columns, and a GeoPackage holds {} at most; leave out some of your "
          "own fields, or this output",
          files::destination_of(path_), taken.size(), kMostFields));
    }
    const auto names = free_names(std::array<std::string, 2>{"fid", "geom"}, taken);
    options.SetNameValue("FID", names[0].c_str());
    options.SetNameValue("GEOMETRY_NAME", names[1].c_str());
  }
  // An index costs more than its features do, and points draw quickly without.
  if (!memory_ && kind == Shape::Kind::point) options.AddString("SPATIAL_INDEX=NO");
  // With no CRS, GDAL would call a GeoPackage's coordinates degrees.
  OGRSpatialReference crs =
      crs_from(frame_.crs.empty() ? R"(LOCAL_CS["Undefined Cartesian SRS"])" : frame_.crs);
  constexpr std::array kShapes{wkbPoint, wkbLineString, wkbMultiPolygon};
  layer_ = dataset_->CreateLayer(name.c_str(), memory_ && !in_degrees ? nullptr : &crs,
                                 kShapes.at(static_cast<std::size_t>(kind)), options.List());
  check_written(path_, layer_ != nullptr);
  for (const Column& column : table.columns) {
    if (column.holds_cells()) continue;
    constexpr std::array kTypes{OFTReal, OFTReal, OFTInteger64, OFTString};  // as Column::Values
    OGRFieldDefn field(column.heading.c_str(), kTypes.at(column.values.index()));
    check_written(path_, layer_->CreateField(&field) == OGRERR_NONE);
  }
}

void VectorWriter::add(std::unique_ptr<OGRGeometry> geometry, const Table& table, std::size_t row) {
  OGRFeature feature(layer_->GetLayerDefn());
  for (int field = 0; const Column& column : table.columns) {
    const auto set = [&]<class T>(const std::vector<T>& values) {
      if constexpr (std::is_floating_point_v<T>) {
        const double number = text::in_file_units(column, values[row]);
        std::isfinite(number) ? feature.SetField(field++, number) : feature.SetFieldNull(field++);
      } else if constexpr (std::is_integral_v<T>) {
        values[row] == kNoInteger ? feature.SetFieldNull(field++)
                                  : feature.SetField(field++, static_cast<GIntBig>(values[row]));
      } else if constexpr (std::is_same_v<T, std::string>) {
        feature.SetField(field++, values[row].c_str());
      }
    };
    std::visit(set, column.values);
  }
  feature.SetGeometryDirectly(geometry.release());
  check_written(path_, layer_->CreateFeature(&feature) == OGRERR_NONE);
}

void VectorWriter::add_points(const std::string& layer, const Table& table,
                              std::string_view point) {
  start_layer(layer, Shape::Kind::point, table);
  for (std::size_t row = 0; const Cell cell : table.values<Cell>(point)) {
    const Point centre = frame_.centre(cell);
    if (cell != kNoCell) add(std::make_unique<OGRPoint>(centre.x, centre.y), table, row);
    ++row;
  }
}

void VectorWriter::add_routes(const std::string& layer, const Table& table,
                              std::span<const std::optional<Route>> routes) {
  std::vector<Point> line;
  add_lines(layer, table, [&](std::size_t row) {
    line.clear();
    if (const std::optional<Route>& route = routes[row]) {
      for (const Cell cell : turns_of(route->cells)) line.push_back(frame_.centre(cell));
      if (line.size() == 1) line.push_back(line[0]);  // a line needs two ends
    }
    return std::span(line);
  });
}

void VectorWriter::add_lines(const std::string& layer, const Table& table,
                             const std::function<std::span<const Point>(std::size_t)>& line_of) {
  start_layer(layer, Shape::Kind::line, table);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::span<const Point> points = line_of(row);
    if (points.empty()) continue;
    auto line = std::make_unique<OGRLineString>();
    line->setNumPoints(static_cast<int>(points.size()));
    for (int i = 0; const Point point : points) line->setPoint(i++, point.x, point.y);
    add(std::move(line), table, row);
  }
}

void VectorWriter::add_outlines(const std::string& layer, const Table& table,
                                const std::function<std::int32_t(Cell)>& id_at,
                                std::string_view key) {
  if (layer_ == nullptr || layer != layer_->GetName()) start_layer(layer, Shape::Kind::area, table);
  const std::span<const std::int64_t> ids = table.values<std::int64_t>(key);
  const auto take = [&](std::int32_t id, const Geometry& areas) {
    add(polygons_of(areas, frame_), table,
        static_cast<std::size_t>(std::ranges::lower_bound(ids, id) - ids.begin()));
  };
  trace_outlines(frame_.rows, frame_.columns, id_at, take, [&](std::size_t corners) {
    constexpr double kCornerBytes = 200;  // with GDAL's and SQLite's copies, in rings of four
    files::require_memory(fmt::format("outlining the {}", layer),
                          {corners, "corners", kCornerBytes * static_cast<double>(corners)},
                          "leave the layers out with --only, or use a smaller area");
  });
}

void VectorWriter::add_footprints(const std::string& layer, const Table& table,
                                  const Places& places, std::span<const Geometry> shapes) {
  start_layer(layer, Shape::Kind::area, table);
  for (std::size_t row = 0; row < places.size(); ++row) {
    if (places[row].runs.empty()) continue;
    const bool has_areas =
        !shapes[row].empty() && std::ranges::all_of(shapes[row], [](const Shape& part) {
          return part.kind == Shape::Kind::area;
        });
    add(has_areas ? polygons_of(shapes[row], {}) : polygons_of(outline_of(places[row]), frame_),
        table, row);
  }
}

void VectorWriter::close() {
  if (!memory_) check_written(path_, dataset_->CommitTransaction() == OGRERR_NONE);
  dataset_.reset();
  check_written(path_);
  if (memory_) memory_->save();
}

}  // namespace mulbul::gis
