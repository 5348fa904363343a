// The two ways in which `escape` runs.
#pragma once

#include "cli/maps/crowd.hpp"
#include "cli/maps/hazard.hpp"
#include "mulbul/network.hpp"

namespace mulbul::cli {

struct EscapeArguments {
  GroundArguments ground;
  HazardArguments hazard;
  CrowdArguments crowd;
  FolderArguments folder;
  std::vector<double> speeds;
  bool no_routes = false;
  ReportArguments report;
  MapOptions map;

  bool is_network = false;
  By by = By::foot;
  std::string speed_field;
  std::optional<double> join, lane_flow, per_car;

  /// Of both ways, since one's files must not be left among the other's.
  [[nodiscard]] std::vector<FolderFile> files(bool has_people) const;
};

void escape_on_grid(const EscapeArguments& arguments, Job& job);
void escape_on_network(const EscapeArguments& arguments, Job& job);

}  // namespace mulbul::cli
