#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/note.hpp"
#include "mulbul/roads.hpp"

namespace mulbul::gis {

struct RoadFile {
  Roads roads;  ///< In their own CRS.
  std::vector<std::filesystem::path> files;
  bool needs_network = false;  ///< Some are bridges, tunnels or one-way.
};

struct RoadFileOptions {
  std::optional<CellSizes> cell;  ///< Required.
  std::optional<double> width;
  double cell_bytes = 0;  ///< The memory that the caller will need for each cell.
  Note note;
  std::string where{};  ///< An SQL condition that chooses among them.
};

/// `name` is FILE or FILE:LAYER.
bool holds_vectors(const std::string& name);

/// Nothing if the file is not one of vectors.
std::optional<RoadFile> read_roads(const std::string& name, const RoadFileOptions& options);

}  // namespace mulbul::gis
