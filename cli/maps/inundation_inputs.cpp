#include "cli/maps/inundation_inputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/App.hpp>
#include <algorithm>
#include <cmath>

#include "cli/description.hpp"
#include "io/text/series.hpp"
#include "mulbul/error.hpp"
#include "mulbul/wording.hpp"

namespace mulbul::cli {
namespace {

using text::Dimension;

/// A steady value, or a table's name.
Series series_from(const std::string& given, Dimension dimension, std::string_view option,
                   Job& job) {
  if (is_amount(given)) {
    return {{0},
            {dimension == Dimension::length ? parse_height(given, option)
                                            : text::parse_quantity(given, dimension, option)}};
  }
  const TableFile table = job.open_table(given);
  return text::read_series(table, table.name, dimension, job.notes());
}

void read_inflows(const WaterArguments& arguments, const Frame& frame, InundationOptions& options,
                  Job& job) {
  gis::PlaceTable inflows =
      job.read_places(arguments.inflows, frame, {.option = "--inflow", .with_discharges = true});
  std::optional<Series> common;
  if (!arguments.discharge.empty())
    common = series_from(arguments.discharge, Dimension::discharge, "--discharge", job);
  std::size_t sharers = 0;
  for (const double own : inflows.discharges) {
    if (std::isnan(own) && !common) {
      throw InputError(fmt::format(
          "{}: this inflow has no discharge; give --discharge, or a field called discharge",
          inflows.places[options.discharges.size()].where));
    }
    sharers += std::isnan(own) ? 1 : 0;
    options.discharges.push_back(std::isnan(own) ? common.value_or(Series()) : Series{{0}, {own}});
  }
  if (const std::size_t others = inflows.discharges.size() - sharers; common && others > 0)
    job.note(fmt::format("--discharge is not used for {} with a field of that name",
                         counted(others, "inflow")));
  if (sharers > 1)
    job.note(fmt::format("each of {} inflows has the whole of --discharge", sharers));
  options.inflows = std::move(inflows.places);
}

bool is_raster(const std::string& given) { return !given.empty() && !is_amount(given); }

}  // namespace

void WaterArguments::add_to(CLI::App& command) {
  command.option_defaults()->group("The water");
  storm.add_to(command, "Rain, such as 40mm/h");
  CLI::Option* const river =
      add_places(command, "--inflow", inflows, "Where a river or a pipe brings water in");
  describe_value(command, "--inflow", "PLACES|POINT");
  add_path(command, "--discharge", "RATE|SERIES", discharge,
           "Of each, such as 20m3/s, unless it has a field discharge")
      ->needs(river);
  CLI::Option* const open =
      add_places(command, "--sea", sea, "Open water, which is held at a level");
  open->needs(add_path(command, "--sea-level", "LENGTH|SERIES", sea_level,
                       "That level, or a tide or a wave as a table of times and levels")
                  ->needs(open));
  add_path(command, "--water", "RASTER", water, "The depth at the start, such as of a reservoir");

  command.option_defaults()->group("The ground");
  add_path(command, "--manning", "N|RASTER", manning, "Its roughness (default: 0.04)");
  add_places(command, "--manning-areas", manning_areas, "Polygons with a field n, laid over that");
  add_path(command, "--infiltration", "RATE|RASTER", infiltration,
           "How fast any water on it soaks in, such as 5mm/h");
  add_path(command, "--initial-loss", "LENGTH|RASTER", initial_loss,
           "The rain that is lost before any runs off");
  command
      .add_option("--open-edges", open_edges,
                  "Where water leaves: all (default), none, or as in north,east")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->option_text("EDGE,...");
}

int WaterArguments::count_rasters() const {
  return (is_raster(manning) || !manning_areas.empty() ? 1 : 0) +
         (is_raster(infiltration) ? 1 : 0) + (is_raster(initial_loss) ? 1 : 0) +
         (water.empty() ? 0 : 1);
}

std::vector<Grid<float>> read_water(const WaterArguments& arguments, const Frame& frame,
                                    InundationOptions& options, Job& job) {
  options.open_edges = OpenEdges::named(arguments.open_edges, frame);
  options.storm = read_storm(arguments.storm, job);
  read_inflows(arguments, frame, options, job);
  options.sea = job.read_places(arguments.sea, frame, {.option = "--sea"}).places;
  if (!arguments.sea_level.empty())
    options.sea_level = series_from(arguments.sea_level, Dimension::length, "--sea-level", job);
  gis::PlaceTable areas = job.read_places(
      arguments.manning_areas, frame,
      {.option = "--manning-areas", .cover = Cover::centres, .with_roughness = true});
  options.manning_areas = std::move(areas.places);
  options.manning_of_areas = std::move(areas.roughness);
  job.name_input("manning_areas", {"--manning-areas"});

  std::vector<Grid<float>> grids;
  const auto by_cell = [&](const std::string& given, const std::string& input, const char* option) {
    job.name_input(input, {option});
    if (!is_raster(given)) return GridView<const float>();
    const Grid<double> values = read_by_cell(given, input, frame, job);
    std::ranges::copy(values, grids.emplace_back(values.rows(), values.columns()).begin());
    return grids.back().view();
  };
  if (is_amount(arguments.manning)) options.manning = parse_number(arguments.manning, "--manning");
  if (is_amount(arguments.infiltration))
    options.infiltration =
        text::parse_quantity(arguments.infiltration, Dimension::speed, "--infiltration");
  if (is_amount(arguments.initial_loss))
    options.initial_loss =
        text::parse_quantity(arguments.initial_loss, Dimension::length, "--initial-loss");
  if (is_amount(arguments.water))
    throw InputError(
        "--water: it takes a raster of depths; for a level, give --sea and --sea-level");
  options.manning_by_cell = by_cell(arguments.manning, "manning", "--manning");
  options.infiltration_by_cell = by_cell(arguments.infiltration, "infiltration", "--infiltration");
  options.initial_loss_by_cell = by_cell(arguments.initial_loss, "initial_loss", "--initial-loss");
  options.water = by_cell(arguments.water, "water", "--water");
  if (!arguments.initial_loss.empty() && !options.storm)
    job.note("--initial-loss is not used, since there is no rain");
  return grids;
}

std::vector<std::string> describe_water(const WaterArguments& arguments) {
  std::vector<std::string> lines;
  const auto add = [&](std::string_view what, const std::string& given) {
    if (!given.empty()) lines.push_back(fmt::format("{}: {}.", what, given));
  };
  const StormArguments& storm = arguments.storm;
  add("The rain", storm.intensity ? fmt::format("{:g} mm/h, for {}", *storm.intensity * 3.6e6,
                                                storm.duration ? readable_time(*storm.duration)
                                                               : "the whole run")
                                  : storm.table);
  add("The discharge of each inflow", arguments.discharge);
  add("The sea's level", arguments.sea_level);
  add("The water at the start", arguments.water);
  add("Manning's n", arguments.manning);
  add("The rain that is lost before any runs off", arguments.initial_loss);
  add("Infiltration", arguments.infiltration.empty() ? "none" : arguments.infiltration);
  add("The edges at which water leaves", fmt::format("{}", fmt::join(arguments.open_edges, ", ")));
  return lines;
}

}  // namespace mulbul::cli
