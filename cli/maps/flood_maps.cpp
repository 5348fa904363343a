#include "cli/maps/flood_maps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/draw/water_picture.hpp"
#include "mulbul/hazard_tags.hpp"

namespace mulbul::cli {
namespace {

void draw_depths(const Grid<float>& depths, const FloodStudy& study, const FlowPaths& paths,
                 std::optional<double> sea_level, const draw::MapShape& shape, Job& job) {
  const auto depth = [&](Cell cell) { return depths[cell]; };
  gis::write_png(job.in_folder("depth.png"),
                 draw::draw_flood(shape, study, depth, paths, sea_level).canvas());
}

/// `make(rain)` gives each band.
void write_for_rains(const files::fs::path& path, const FloodStudy& study, const gis::Band& band,
                     const Frame& frame, Job& job, const std::function<Grid<float>(double)>& make) {
  gis::RasterLayout layout{.bands = {}, .smooth = false};
  for (const double rain : study.rains())
    layout.bands.emplace_back(band).description += rain_name(rain);
  gis::RasterWriter writer(path, frame, layout, job.writing(path), gis::CellType::float32);
  for (std::size_t number = 0; const double rain : study.rains()) {
    const Grid<float> values = make(rain);
    const auto marked = [&](Cell cell) {
      return std::isnan(values[cell]) ? static_cast<float>(gis::kNodata) : values[cell];
    };
    writer.write_rows(0, frame.rows, gis::cells_from<float>(marked), number++);
  }
  writer.close();
}

void write_threshold(const files::fs::path& path, const SparseGrid<double>& field, double factor,
                     const gis::Band& band, const Frame& frame, Job& job) {
  gis::write_raster<double>(path, frame, {.bands = {band}, .smooth = false}, job.writing(path),
                            [&](Cell cell) {
                              const double value = field[cell];
                              return std::isfinite(value) ? value * factor : gis::kNodata;
                            });
}

gis::Band threshold_band(const char* unit, std::string_view what, double deeper_than) {
  return {gis::kNodata, unit,
          fmt::format("{} past which the water is deeper than {:g} m", what, deeper_than)};
}

}  // namespace

void write_depths(const FloodStudy& study, const FlowPaths& paths, std::optional<double> sea_level,
                  const Frame& frame, const CellSizes& sizes, Job& job) {
  write_for_rains(job.in_folder("depth.tif"), study, {gis::kNodata, "m", "depth after "}, frame,
                  job, [&](double rain) {
                    Grid<float> depths = study.model().depth(rain);
                    if (rain == std::ranges::max(study.rains()))
                      draw_depths(depths, study, paths, sea_level, job.shape_of(frame, sizes), job);
                    return depths;
                  });
}

void write_flows(const FloodStudy& study, const Frame& frame, Job& job) {
  write_for_rains(job.in_folder("flow.tif"), study, {gis::kNodata, "m3", "volume passing in "},
                  frame, job, [&](double rain) { return study.model().flow(rain); });
}

void write_onset(const SparseGrid<double>& onsets, double deeper_than, const Frame& frame,
                 Job& job) {
  write_threshold(job.in_folder("onset.tif"), onsets, 1000,
                  threshold_band("mm", "rainfall", deeper_than), frame, job);
}

void write_arrival(const SparseGrid<double>& arrival, double deeper_than, const Frame& frame,
                   Job& job) {
  gis::Band band = threshold_band("s", "time", deeper_than);
  band.tags = pond_tags();
  write_threshold(job.in_folder("arrival.tif"), arrival, 1, band, frame, job);
}

void write_catchments(const Flood& flood, const Frame& frame, Job& job) {
  const files::fs::path path = job.in_folder("catchments.tif");
  gis::write_raster<std::int32_t>(
      path, frame, {.bands = {{-1, "id", "the pond that the cell drains to"}}}, job.writing(path),
      [&](Cell cell) { return flood.catchment_at(cell); });
}

}  // namespace mulbul::cli
