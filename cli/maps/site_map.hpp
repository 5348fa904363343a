#pragma once

#include <optional>
#include <string>
#include <utility>

#include "cli/maps/ground_source.hpp"
#include "mulbul/site.hpp"

namespace mulbul::cli {

/// The site of `spread` or `escape`, with where it lies and what it was read from.
class SiteMap {
 public:
  /// `grid` and `cell_bytes` are those of `read_ground`.
  SiteMap(const GroundArguments& arguments, const std::string& grid, double cell_bytes, Job& job)
      : SiteMap(arguments,
                read_ground(arguments, grid, cell_bytes + (arguments.dem.empty() ? 0 : 8), job),
                job) {}

  [[nodiscard]] const Site& site() const { return site_; }
  [[nodiscard]] GroundKind kind() const { return kind_; }
  [[nodiscard]] bool needs_network() const { return needs_network_; }
  [[nodiscard]] const Frame& frame() const { return frame_; }
  [[nodiscard]] draw::MapShape shape(const Job& job) const {
    return job.shape_of(frame_, site_.ground().sizes);
  }

  /// What a text plan marks; none on other ground.
  [[nodiscard]] Places plan_fire() const;
  [[nodiscard]] gis::PlaceTable plan_person() const;

  /// The kind of ground and its range of speeds.
  [[nodiscard]] std::string describe() const;
  [[nodiscard]] Json to_json() const;

 private:
  SiteMap(const GroundArguments& arguments, GroundSource&& source, Job& job);

  GroundKind kind_;
  Frame frame_;
  Grid<double> heights_;
  Site site_;
  std::pair<double, double> range_;
  BitGrid burning_;
  std::optional<Cell> person_;
  bool needs_network_;
};

}  // namespace mulbul::cli
