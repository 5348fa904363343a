#include "cli/maps/fill_outputs.hpp"

#include "io/draw/water_picture.hpp"
#include "io/gis/nodata.hpp"

namespace mulbul::cli {
namespace {

bool is_whole(const Frame& frame, const Dem& band) { return band.terrain.rows() == frame.rows; }

/// Gives voids the marker. Unless `all`, one that is NaN or that GDAL would mask keeps its bits.
template <class Level>
void mark_voids(Grid<Level>& levels, const BitGrid& nodata, Level marker, bool all) {
  for_each_cell(nodata, [&](Cell cell) {
    if (all || (!gis::is_marked(levels[cell], marker) && !std::isnan(levels[cell])))
      levels[cell] = marker;
  });
}

/// Whether a slope has raised some ground to the marker.
bool has_reached(const Grid<double>& levels, const BitGrid& nodata, double marker) {
  for (std::size_t cell = 0; cell < levels.size(); ++cell) {
    if (gis::is_marked(levels[cell], marker) && !nodata[levels.view().cell_at(cell)]) return true;
  }
  return false;
}

}  // namespace

FillOutputs::FillOutputs(const std::string& levels, const std::string& depth,
                         const std::string& picture, Job& job)
    : job_(job), levels_path_(job.add_raster(levels)) {
  if (!depth.empty()) depth_path_ = job.add_raster(depth);
  if (!picture.empty()) picture_path_ = job.outputs().add(picture, {".png"});
}

void FillOutputs::survey(const TerrainFile& file, const Dem& band) {
  has_voids_ = has_voids_ || count_cells(band.terrain.nodata) > 0;
  std::visit(
      [&]<class T>(const Grid<T>& heights) {
        if (const auto declared = gis::as_stored<T>(file.band().nodata)) {
          nodata_ = declared;
        } else if constexpr (std::is_floating_point_v<T>) {
          // An undeclared marker keeps its bits, and becomes the nodata value.
          for_each_cell(band.terrain.nodata, [&](Cell cell) {
            if (std::isnan(*nodata_) && std::abs(heights[cell]) >= static_cast<T>(gis::kHuge))
              nodata_ = heights[cell];
          });
        } else if (nodata_) {
          nodata_ = gis::spare_value(heights.view());
        }
      },
      band.cells);
}

bool FillOutputs::needs_mask(const TerrainFile& file) const {
  return file.file().is_masked() || (has_voids_ && !nodata_);
}

void FillOutputs::open(const TerrainFile& file, bool is_whole, gis::CellType held, bool sloped) {
  const auto writing = [&](const files::fs::path& path) {
    gis::WriteOptions options = job_.writing(path);
    if (!is_whole) options.progress = nullptr;
    return options;
  };
  gis::RasterLayout layout{.bands = {file.band()}, .type = sloped ? held : file.file().type()};
  layout.bands[0].nodata = nodata_;
  layout.masked = needs_mask(file);
  levels_.emplace(levels_path_, file.file().frame(), layout, writing(levels_path_), held);
  if (!depth_path_.empty()) {
    layout = {.bands = {{gis::kNodata, "m", "water depth"}}, .smooth = false};
    depth_.emplace(depth_path_, file.file().frame(), layout, writing(depth_path_),
                   gis::CellType::float32);
  }
}

template <class Level>
void FillOutputs::write_levels(const TerrainFile& file, const Dem& band, Grid<Level>& levels,
                               bool sloped) {
  const BitGrid& nodata = band.terrain.nodata;
  if (band.first_row == 0)
    open(file, is_whole(file.file().frame(), band), gis::cell_type_of<Level>(), sloped);
  if (nodata_ && (sloped || !file.file().is_masked())) {
    const bool is_converted = sloped || file.file().type() > gis::CellType::float64;
    mark_voids(levels, nodata, static_cast<Level>(*nodata_), is_converted);
  }
  levels_->write_rows(band.first_row, levels.rows(), [&](Cell first, std::size_t count, void* out) {
    std::copy_n(&levels[first], count, static_cast<Level*>(out));
  });
  if (needs_mask(file)) levels_->mask_rows(band.first_row, nodata);
}

void FillOutputs::add(const TerrainFile& file, const Dem& band, AnyGrid levels, bool sloped) {
  const Terrain& terrain = band.terrain;
  const AnyView water = view_of(levels);
  if (sloped && (!file.band().nodata || !nodata_ ||
                 has_reached(std::get<Grid<double>>(levels), terrain.nodata, *nodata_)))
    nodata_ = NAN;
  tally_.add(terrain, water, {.threads = job_.options().common.threads});
  std::visit([&](auto& own) { this->write_levels(file, band, own, sloped); }, levels);

  const gis::CellSource depths = [&](Cell first, std::size_t count, void* out) {
    terrain.depths_under(water, first, {static_cast<float*>(out), count}, gis::kNodata);
  };
  if (depth_) depth_->write_rows(band.first_row, terrain.rows(), depths);
  if (picture_path_.empty()) return;
  draw(file.file().frame(), band, [&](Cell cell) {
    float depth = 0;
    depths(cell, 1, &depth);
    return depth;
  });
}

void FillOutputs::draw(const Frame& frame, const Dem& band, const draw::Field& depth) {
  const Terrain& terrain = band.terrain;
  const auto height = [&](Cell cell) { return terrain.height_at(cell); };
  if (is_whole(frame, band))
    return write_picture(job_.shape_of(frame, terrain.sizes), height, depth);
  if (!sample_) {
    constexpr std::size_t kMostPixels = 2000;
    const std::size_t step = (std::max(frame.rows, frame.columns) - 1) / kMostPixels + 1;
    const std::size_t rows = (frame.rows - 1) / step + 1;
    const std::size_t columns = (frame.columns - 1) / step + 1;
    const CellSizes sizes(terrain.sizes.width(frame.rows / 2) * static_cast<double>(step),
                          terrain.sizes.height(frame.rows / 2) * static_cast<double>(step));
    draw::MapShape shape = job_.shape_of(frame, sizes);
    shape.rows = rows;
    shape.columns = columns;
    sample_ = {step, std::move(shape), {rows, columns}, {rows, columns}};
  }
  const std::size_t step = sample_->step;
  const std::size_t end = band.first_row + terrain.rows();
  for (std::size_t row = (band.first_row + step - 1) / step; row * step < end; ++row) {
    for (std::size_t column = 0; column < sample_->shape.columns; ++column) {
      const Cell cell{row * step - band.first_row, column * step};
      sample_->heights[Cell{row, column}] = static_cast<float>(height(cell));
      sample_->depths[Cell{row, column}] = static_cast<float>(depth(cell));
    }
  }
}

void FillOutputs::write_picture(const draw::MapShape& shape, const draw::Field& height,
                                const draw::Field& depth) const {
  gis::write_png(picture_path_, draw::draw_water(shape, height, depth).canvas());
}

FillSummary FillOutputs::finish() {
  levels_->close();
  if (depth_) depth_->close();
  if (sample_) {
    write_picture(
        sample_->shape, [&](Cell cell) { return sample_->heights[cell]; },
        [&](Cell cell) { return sample_->depths[cell]; });
  }
  return tally_.summary();
}

}  // namespace mulbul::cli
