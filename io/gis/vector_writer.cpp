#include "io/gis/vector_writer.hpp"

#include <fmt/format.h>
#include <gdal_alg.h>
#include <ogrsf_frmts.h>

#include <array>
#include <cmath>
#include <map>

#include "io/gis/gdal.hpp"
#include "io/text/characters.hpp"
#include "io/text/table.hpp"

namespace mulbul::gis {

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

void VectorWriter::start_layer(const std::string& name, Shape shape,
                               const std::vector<Column>& columns) {
  CPLStringList options;
  if (memory_ && !frame_.crs.empty()) options.AddString("RFC7946=YES");
  if (!memory_) {  // A user's column may have either of the usual names.
    text::Fields names;
    for (const Column& column : columns) names.push_back(column.name);
    options.SetNameValue("FID", text::unused_name("fid", names).c_str());
    options.SetNameValue("GEOMETRY_NAME", text::unused_name("geom", names).c_str());
  }
  // An index costs more than its features do, and points draw quickly without.
  if (!memory_ && shape == Shape::point) options.AddString("SPATIAL_INDEX=NO");
  // With no CRS, GDAL would call a GeoPackage's coordinates degrees.
  OGRSpatialReference crs =
      crs_from(frame_.crs.empty() ? R"(LOCAL_CS["Undefined Cartesian SRS"])" : frame_.crs);
  constexpr std::array kShapes{wkbPoint, wkbLineString, wkbMultiPolygon};
  layer_ = dataset_->CreateLayer(name.c_str(), memory_ && frame_.crs.empty() ? nullptr : &crs,
                                 kShapes.at(static_cast<std::size_t>(shape)), options.List());
  check_written(path_, layer_ != nullptr);
  for (const Column& column : columns) {
    constexpr std::array kTypes{OFTString, OFTReal, OFTInteger64};
    OGRFieldDefn field(column.name.c_str(), kTypes.at(static_cast<std::size_t>(column.kind)));
    check_written(path_, layer_->CreateField(&field) == OGRERR_NONE);
  }
}

void VectorWriter::add(std::unique_ptr<OGRGeometry> geometry, const std::vector<Value>& values) {
  OGRFeature feature(layer_->GetLayerDefn());
  for (int i = 0; const Value& value : values) {
    if (const auto* const words = std::get_if<std::string>(&value))
      feature.SetField(i, words->c_str());
    if (const auto* const whole = std::get_if<std::int64_t>(&value))
      feature.SetField(i, static_cast<GIntBig>(*whole));
    if (const auto* const real = std::get_if<double>(&value))
      std::isfinite(*real) ? feature.SetField(i, *real) : feature.SetFieldNull(i);
    ++i;
  }
  feature.SetGeometryDirectly(geometry.release());
  check_written(path_, layer_->CreateFeature(&feature) == OGRERR_NONE);
}

void VectorWriter::add_point(Cell cell, const std::vector<Value>& values) {
  const Point centre = frame_.centre(cell);
  add(std::make_unique<OGRPoint>(centre.x, centre.y), values);
}

void VectorWriter::add_line(std::span<const Cell> cells, const std::vector<Value>& values) {
  auto line = std::make_unique<OGRLineString>();
  // A line needs two points, even for someone who starts where they are going.
  line->setNumPoints(static_cast<int>(std::max<std::size_t>(cells.size(), 2)));
  for (int i = 0; i < line->getNumPoints(); ++i) {
    const Point centre = frame_.centre(cells[std::min<std::size_t>(i, cells.size() - 1)]);
    line->setPoint(i, centre.x, centre.y);
  }
  add(std::move(line), values);
}

void VectorWriter::add_outlines(GridView<const std::int32_t> ids,
                                const std::function<std::vector<Value>(std::int32_t)>& values) {
  const GDALDatasetUniquePtr raster(driver_named("MEM").Create(
      "", static_cast<int>(ids.columns()), static_cast<int>(ids.rows()), 0, GDT_Int32, nullptr));
  const GDALDatasetUniquePtr traced(
      driver_named("Memory").Create("", 0, 0, 0, GDT_Unknown, nullptr));
  check_written(path_, raster && traced);
  CPLStringList shared;
  shared.SetNameValue("DATAPOINTER",
                      fmt::format("{}", static_cast<const void*>(ids.data())).c_str());
  check_written(path_, raster->AddBand(GDT_Int32, shared.List()) == CE_None);
  if (auto transform = frame_.transform) raster->SetGeoTransform(transform->data());
  GDALRasterBand& band = *raster->GetRasterBand(1);
  band.SetNoDataValue(0);
  OGRLayer& parts = *traced->CreateLayer("parts");
  OGRFieldDefn field("id", OFTInteger);
  check_written(path_, parts.CreateField(&field) == OGRERR_NONE);
  // Tracing by eight neighbours gives rings that touch themselves, so parts by four are gathered.
  check_written(path_, GDALPolygonize(&band, band.GetMaskBand(), &parts, 0, nullptr, nullptr,
                                      nullptr) == CE_None);

  std::map<std::int32_t, std::vector<GIntBig>> parts_of;
  for (const OGRFeatureUniquePtr& part : parts)
    parts_of[part->GetFieldAsInteger(0)].push_back(part->GetFID());
  for (const auto& [id, numbers] : parts_of) {
    auto outline = std::make_unique<OGRMultiPolygon>();
    for (const GIntBig number : numbers)
      outline->addGeometryDirectly(OGRFeatureUniquePtr(parts.GetFeature(number))->StealGeometry());
    add(std::move(outline), values(id));
  }
}

void VectorWriter::close() {
  if (!memory_) check_written(path_, dataset_->CommitTransaction() == OGRERR_NONE);
  dataset_.reset();
  check_written(path_);
  if (memory_) memory_->save();
}

}  // namespace mulbul::gis
