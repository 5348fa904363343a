// What a town adds to a terrain: runoff, buildings and culverts.
#pragma once

#include <string>
#include <vector>

#include "cli/maps/terrain.hpp"
#include "mulbul/flood.hpp"

namespace mulbul::cli {

struct TownArguments {
  std::string runoff;
  std::vector<std::string> buildings;
  std::vector<std::string> culverts;

  void add_to(CLI::App& command);
};

/// Sets the runoff and the culverts. `shares` keeps the cells that the options then look at.
void apply_town(const TownArguments& arguments, const Terrain& terrain, Grid<double>& shares,
                FloodOptions& options, Job& job);

}  // namespace mulbul::cli
