#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/maps/site.hpp"
#include "mulbul/spread.hpp"

namespace mulbul::cli {

struct HazardArguments {
  std::string raster;
  std::optional<double> unit;  ///< In seconds.
  std::optional<double> never;
  std::vector<std::string> fire;
  std::optional<double> fire_speed;

  void add_to(CLI::App& command);
};

/// The hazard's arrival at each cell, in seconds; NaN or infinite where it never comes, and empty
/// if there is no hazard. `is_first` says that the raster gives open ground its grid.
Grid<double> read_hazard(const HazardArguments& arguments, const Site& site, bool is_first,
                         Job& job);

/// Each cell of each place, starting at its `start` field: seconds, or a time with its unit.
std::vector<Source> sources_of(Placed& placed);

}  // namespace mulbul::cli
