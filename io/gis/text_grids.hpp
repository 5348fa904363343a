// GDAL reads a word, a gap or a missing value in a text grid as 0, so these are checked here.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "io/gis/frame.hpp"
#include "io/gis/raster.hpp"

namespace mulbul::gis {

/// Whether that GDAL driver's files are ESRI's or GRASS's ASCII grids.
inline bool is_ascii_grid(std::string_view format) {
  return format == "AAIGrid" || format == "GRASSASCIIGrid";
}

/// Before a file's name, makes GDAL start past its byte-order mark.
inline constexpr std::string_view kPastMark = "/vsisubfile/3,";

struct AsciiSurvey {
  /// The narrowest of int32, float32 and float64 that keeps every digit that the grid was written
  /// with.
  CellType type = CellType::int32;
  bool has_words = false;  ///< Its header or its cells spell nodata with no number, such as "*".
  bool numeric_nodata = false;
};

/// Throws `InputError` unless the grid has exactly one unambiguous value for each cell.
AsciiSurvey survey_ascii_grid(const std::filesystem::path& path, const Frame& frame);

/// Calls `take(index, value)` for each cell, with NaN for a word that means nodata.
void read_ascii_grid(const std::filesystem::path& path, const Frame& frame,
                     const std::function<void(std::size_t, double)>& take);

/// Throws `InputError` if a line is not all unambiguous numbers, as many as on the others, or
/// there are fewer lines than `least_points`.
void check_xyz(const std::filesystem::path& path, std::size_t least_points);

}  // namespace mulbul::gis
