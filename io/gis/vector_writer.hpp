#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "mulbul/frame.hpp"
#include "mulbul/ground.hpp"
#include "mulbul/places.hpp"
#include "mulbul/table.hpp"

class GDALDataset;
class OGRGeometry;
class OGRLayer;

namespace mulbul::gis {

class MemoryFile;

/// Writes tables as layers on a grid's map, in a GeoPackage or, by its name, GeoJSON. A table's
/// headings must differ in more than case. A number that is not finite, or is `kNoInteger`,
/// is written as null.
class VectorWriter {
 public:
  VectorWriter(std::filesystem::path path, Frame frame);

  /// Each row that has a cell in the column called `point`.
  void add_points(const std::string& layer, const Table& table, std::string_view point);
  /// Each row that has a route, through the centres of the cells where it turns.
  void add_routes(const std::string& layer, const Table& table,
                  std::span<const std::optional<Route>> routes);
  /// Each row whose line, in the map's coordinates, has any points.
  void add_lines(const std::string& layer, const Table& table,
                 const std::function<std::span<const Point>(std::size_t)>& line_of);
  /// Each row as the outline of the cells that have its `key`, which rises from row to row. Given
  /// the last layer's name again, it adds to that.
  void add_outlines(const std::string& layer, const Table& table,
                    const std::function<std::int32_t(Cell)>& id_at, std::string_view key = "id");
  /// Each row that has cells: as its own `shapes` if those are areas, else as the cells' outline.
  void add_footprints(const std::string& layer, const Table& table, const Places& places,
                      std::span<const Geometry> shapes);
  /// The file is not whole until this returns.
  void close();

 private:
  void start_layer(const std::string& name, Shape::Kind kind, const Table& table);
  void add(std::unique_ptr<OGRGeometry> geometry, const Table& table, std::size_t row);

  std::filesystem::path path_;
  Frame frame_;
  std::shared_ptr<MemoryFile> memory_;  // for GeoJSON
  std::shared_ptr<GDALDataset> dataset_;
  OGRLayer* layer_ = nullptr;
};

}  // namespace mulbul::gis
