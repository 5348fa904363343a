// What `fill` writes, from the whole terrain or a band of it at a time.
#pragma once

#include <cmath>
#include <optional>

#include "cli/maps/terrain_file.hpp"
#include "io/draw/relief.hpp"

namespace mulbul::cli {

class FillOutputs {
 public:
  /// The most that a picture takes, however large the terrain.
  static constexpr double kPictureBytes = 64 * 0x1p20;

  /// An empty name is an output not asked for.
  FillOutputs(const std::string& levels, const std::string& depth, const std::string& picture,
              Job& job);

  /// Must see every band before any is added, to choose a nodata value that none uses.
  void survey(const TerrainFile& file, const Dem& band);
  /// From the top. The levels are doubles if `sloped`, and otherwise of the heights' type.
  void add(const TerrainFile& file, const Dem& band, AnyGrid levels, bool sloped = false);
  /// The summary is in metres.
  FillSummary finish();

 private:
  /// Every `step`th cell each way, for the picture of a terrain that is never held whole.
  struct Sample {
    std::size_t step;
    draw::MapShape shape;
    Grid<float> heights, depths;
  };

  template <class Level>
  void write_levels(const TerrainFile& file, const Dem& band, Grid<Level>& levels, bool sloped);
  [[nodiscard]] bool needs_mask(const TerrainFile& file) const;
  void open(const TerrainFile& file, bool is_whole, gis::CellType held, bool sloped);
  void draw(const Frame& frame, const Dem& band, const draw::Field& depth);
  void write_picture(const draw::MapShape& shape, const draw::Field& height,
                     const draw::Field& depth) const;

  Job& job_;
  files::fs::path levels_path_, depth_path_, picture_path_;
  /// OUT's: the DEM's if its type has that, else a value that is not in use, if there is one.
  std::optional<double> nodata_ = NAN;
  bool has_voids_ = false;
  FillTally tally_;
  std::optional<gis::RasterWriter> levels_, depth_;
  std::optional<Sample> sample_;
};

}  // namespace mulbul::cli
