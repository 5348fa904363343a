#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/maps/site_map.hpp"
#include "mulbul/evacuation.hpp"
#include "mulbul/network_evacuation.hpp"

namespace mulbul::cli {

struct HazardArguments {
  std::string name;
  std::optional<double> at;    ///< One time for all that it covers.
  std::optional<double> unit;  ///< In seconds.
  std::optional<double> never;
  std::vector<std::string> fire;
  std::optional<double> fire_speed;

  void add_to(CLI::App& command);
  /// Whether it is given, and is no raster.
  [[nodiscard]] bool is_areas() const;
};

/// Gives the options their hazard or their fire, and returns the cells that a hazard is a view of.
/// `is_first` says that the raster gives open ground its grid.
[[nodiscard]] Grid<double> read_hazard(const HazardArguments& arguments, const SiteMap& map,
                                       bool is_first, EvacuationOptions& options, Job& job);

struct NetworkHazard {
  Grid<double> cells;  ///< That the options have a view of.
  Grid<double> drawn;  ///< On the network's frame.
};

/// The same for a network with that frame.
[[nodiscard]] NetworkHazard read_hazard(const HazardArguments& arguments, const Frame& frame,
                                        bool is_drawn, NetworkEvacuationOptions& options, Job& job);

}  // namespace mulbul::cli
