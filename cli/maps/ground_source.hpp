// GROUND: the many things that can be walked on, each brought to a grid of relative speeds.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cli/maps/job.hpp"

namespace mulbul::cli {

struct GroundArguments {
  std::string name;
  std::optional<double> speed;
  std::optional<double> width;
  std::optional<double> snap;
  std::string speed_table;
  std::string dem;
  std::vector<std::string> open;
  std::vector<std::string> block;
  bool cut_corners = false;
  bool is_cost = false;

  /// Adds GROUND as the first positional.
  void add_to(CLI::App& command);
  [[nodiscard]] bool is_open_ground() const { return name == "open"; }
};

enum class GroundKind { plan, moving_ai, drawing, speeds, costs, land_cover, roads, open };

struct GroundSource {
  GroundKind kind;
  Frame frame;
  CellSizes sizes;
  std::variant<Grid<float>, Grid<double>> values;  ///< As a `Site` takes them.
  BitGrid burning{};                               ///< What a text plan brings.
  std::optional<Cell> person{};
  bool needs_network = false;  ///< See `gis::RoadFile`.
};

/// `grid` is the raster whose grid open ground takes. `cell_bytes` is the memory that the command
/// will need for each cell.
GroundSource read_ground(const GroundArguments& arguments, const std::string& grid,
                         double cell_bytes, Job& job);

inline constexpr const char* kGroundHelp =
    R"(GROUND is a text plan as "mulbul fire" reads it, a MovingAI map, a drawing (PNG or
JPEG: dark is wall; needs --cell-size), a raster of relative speeds, a vector
file of roads (needs --cell-size), or the word "open".

)";

}  // namespace mulbul::cli
