#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/gis/frame.hpp"
#include "mulbul/bit_grid.hpp"

namespace mulbul::gis {

struct Roads {
  Frame frame;  ///< In their own CRS, just large enough to hold them.
  BitGrid open;
  std::vector<std::filesystem::path> files;
};

struct RoadOptions {
  std::optional<CellSizes> cell;  ///< Required.
  std::optional<double> width;    ///< In metres; three cells if not given.
  double cell_bytes = 0;          ///< The memory that the caller will need for each cell.
  Note note;
};

bool holds_vectors(const std::string& name);

/// Draws a vector file's lines as roads, and its areas as they are. However narrow, a road has no
/// gap. Nothing if the file is not one of vectors.
std::optional<Roads> read_roads(const std::string& name, const RoadOptions& options);

}  // namespace mulbul::gis
