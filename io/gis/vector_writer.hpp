#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "io/gis/frame.hpp"

class GDALDataset;
class OGRGeometry;
class OGRLayer;

namespace mulbul::gis {

class MemoryFile;

/// A number that is not finite is written as null.
using Value = std::variant<std::string, double, std::int64_t>;

struct Column {
  enum class Kind { text, real, whole };

  std::string name;
  Kind kind = Kind::text;
};

/// Writes layers of features on a grid's map, as a GeoPackage or, by its name, GeoJSON.
class VectorWriter {
 public:
  enum class Shape { point, line, area };

  VectorWriter(std::filesystem::path path, Frame frame);

  /// The features that follow go in it. Its columns' names must differ in more than case.
  void start_layer(const std::string& name, Shape shape, const std::vector<Column>& columns);
  void add_point(Cell cell, const std::vector<Value>& values);
  /// Through the cells' centres.
  void add_line(std::span<const Cell> cells, const std::vector<Value>& values);
  /// One feature for each id above 0, in order: the outline of its cells.
  void add_outlines(GridView<const std::int32_t> ids,
                    const std::function<std::vector<Value>(std::int32_t)>& values);
  /// The file is not whole until this returns.
  void close();

 private:
  void add(std::unique_ptr<OGRGeometry> geometry, const std::vector<Value>& values);

  std::filesystem::path path_;
  Frame frame_;
  std::shared_ptr<MemoryFile> memory_;  // for GeoJSON
  std::shared_ptr<GDALDataset> dataset_;
  OGRLayer* layer_ = nullptr;
};

}  // namespace mulbul::gis
