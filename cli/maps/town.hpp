// What a town adds to a terrain: buildings, culverts and the sea.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "cli/maps/job.hpp"
#include "mulbul/flood_study.hpp"

namespace mulbul::cli {

struct TownArguments {
  std::vector<std::string> buildings;
  std::string floor;
  std::string label;
  std::vector<std::string> culverts;
  std::vector<std::string> sea;
  std::optional<double> sea_level;

  void add_to(CLI::App& command);
};

/// The user's own fields and shapes. The places have gone to the terrain.
struct Town {
  gis::PlaceTable buildings;
  gis::PlaceTable culverts;
  std::optional<std::size_t> label{};  ///< Among the buildings' fields.
};

/// Gives the terrain its buildings and culverts.
Town read_town(const TownArguments& arguments, const Frame& frame, Terrain& terrain, Job& job,
               bool is_for_flood = false);
/// The same, and gives the options their floors, diversions and sea.
Town read_town(const TownArguments& arguments, const Frame& frame, Terrain& terrain,
               FloodStudyOptions& options, Job& job);

/// The user's fields, and then the study's table of buildings with their x and y.
Table with_own_fields(const Table& own, const Table& buildings, const Frame& frame);

}  // namespace mulbul::cli
