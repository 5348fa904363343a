#pragma once

#include <string>
#include <vector>

#include "cli/maps/records.hpp"
#include "cli/maps/terrain.hpp"
#include "mulbul/flood.hpp"

namespace mulbul::cli {

/// One `--rain`, and where it went.
struct Rainfall {
  double metres = 0;
  std::string name;  ///< Such as "60mm".
  WaterBalance balance{};
  double flooded_area = 0;
};

/// The ponds that are large enough to list.
class PondTables {
 public:
  PondTables(const Flood& flood, const Terrain& terrain, const std::vector<Rainfall>& rains,
             double least_depth, double least_volume);

  [[nodiscard]] const std::vector<std::size_t>& ids() const { return listed_; }
  void write_table(const files::fs::path& path) const;
  /// Outlines, spill points, and the points where water leaves the map.
  void write_layers(const files::fs::path& path) const;

 private:
  [[nodiscard]] std::vector<gis::Column> columns() const;
  [[nodiscard]] Record record(std::size_t id) const;
  void write_outflows(gis::VectorWriter& writer) const;

  const Flood& flood_;
  const Terrain& terrain_;
  const std::vector<Rainfall>& rains_;
  std::vector<std::size_t> listed_;  // ids
  /// By id: itself if listed, else the first listed pond that it spills down to, or 0.
  std::vector<std::size_t> stand_ins_;
};

}  // namespace mulbul::cli
