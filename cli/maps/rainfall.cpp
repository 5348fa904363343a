#include "cli/maps/rainfall.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <algorithm>
#include <array>
#include <cmath>

#include "io/files/memory.hpp"
#include "io/gis/warp.hpp"
#include "io/text/characters.hpp"
#include "io/text/series.hpp"
#include "mulbul/error.hpp"

namespace mulbul::cli {
namespace {

using text::Dimension;

/// For an input that has a unit, the one that it gets if its raster declares none. That of a loss
/// is the smallest that is likely, so that a wrong guess loses too little.
struct Measure {
  std::string_view input;
  Dimension dimension;
  std::string_view values, assumed;
};

constexpr std::array kMeasures{Measure{"initial_loss", Dimension::length, "losses", "mm"},
                               Measure{"infiltration", Dimension::speed, "rates", "mm/h"},
                               Measure{"water", Dimension::length, "depths", "m"}};

double unit_of_values(const gis::RasterFile& file, const Measure& measure, Job& job) {
  // A depth is in the unit of the heights, but a loss seldom is.
  const bool is_own = !file.meaning().unit_is_vertical || measure.input == "water";
  const std::string declared = is_own ? file.band().unit : "";
  if (!declared.empty()) return text::parse_unit(declared, measure.dimension, file.name());
  job.note(fmt::format("{} declares no unit, so its {} are taken to be in {}", file.name(),
                       measure.values, measure.assumed));
  return text::parse_unit(measure.assumed, measure.dimension, file.name());
}

double volume_of(const Grid<double>& depths, const Frame& frame) {
  const CellSizes sizes = gis::cell_sizes(frame, "--water", [](std::string_view) {});
  double volume = 0;
  for (std::size_t row = 0; row < depths.rows(); ++row) {
    for (const double depth : depths.row(row)) volume += depth > 0 ? depth * sizes.area(row) : 0;
  }
  return volume;
}

/// Water on another grid may lie off the map, or between the centres of its cells.
void compare_volumes(gis::RasterFile& file, const Grid<double>& on_map, double unit,
                     const Frame& frame, Job& job) {
  if (!frame.transform || !file.frame().transform || gis::lies_on(file.frame(), frame)) return;
  files::require_memory(file.name(), static_cast<double>(file.frame().rows),
                        static_cast<double>(file.frame().columns), 2 * sizeof(double));
  const double given = volume_of(file.read_values(), file.frame()) * unit;
  const double kept = volume_of(on_map, frame);
  if (std::abs(kept - given) <= 0.01 * given) return;
  job.note(Findings{
      {.kind = Finding::Kind::water_resampled, .input = "water", .size = kept, .needed = given}});
}

}  // namespace

Grid<double> read_by_cell(const std::string& name, const std::string& input, const Frame& frame,
                          Job& job) {
  constexpr double kCellBytes = 40;  // with its copy, the terrain, and what is made of it
  gis::RasterFile file = job.open(name);
  files::require_memory(file.name(), static_cast<double>(frame.rows),
                        static_cast<double>(frame.columns), kCellBytes);
  job.name_input(input, {file.name()});
  Grid<double> values = job.read_onto(file, frame, Resampling::nearest).values;
  const auto* const measure = std::ranges::find(kMeasures, input, &Measure::input);
  if (measure == kMeasures.end()) return values;
  const double unit = unit_of_values(file, *measure, job);
  for (double& value : values) value *= unit;
  if (input == "water") compare_volumes(file, values, unit, frame, job);
  return values;
}

void StormArguments::add_to(CLI::App& command, const std::string& intensity_help) {
  CLI::Option* const steady =
      add_quantity(command, "--intensity", Dimension::speed, intensity, intensity_help)
          ->type_name("RATE");
  add_quantity(command, "--duration", Dimension::time, duration, "How long that rain lasts")
      ->needs(steady);
  add_path(command, "--storm", "SERIES", table, "Or a table of times, and intensities or depths")
      ->excludes(steady);
}

void RainArguments::add_to(CLI::App& command) {
  command.option_defaults()->group("The rain");
  const auto take_rains = [this](const std::vector<std::string>& given) {
    for (const std::string& rain : given)
      rains.push_back(text::parse_quantity(rain, Dimension::length, "--rain"));
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--rain", take_rains, "A rainfall to map the depths of, such as 60mm; may repeat")
      ->allow_extra_args(false)
      ->option_text("LENGTH");
  storm.add_to(command, "Such as 40mm/h: also write arrival times");
  CLI::Option* const share = add_path(command, "--runoff", "FRACTION|RASTER", runoff,
                                      "The share of the rain that runs off (default: 1)");
  CLI::Option* const loss = add_path(command, "--initial-loss", "LENGTH|RASTER", initial_loss,
                                     "What sewers or soil take before any runs off");
  add_path(command, "--curve-number", "N|RASTER", curve_number, "Or the SCS curve number")
      ->excludes(share)
      ->excludes(loss);
  command.option_defaults()->group("Options");
}

std::optional<Storm> read_storm(const StormArguments& arguments, Job& job) {
  if (arguments.intensity == 0.0) throw InputError("--intensity: it must be above 0");
  if (arguments.duration == 0.0) throw InputError("--duration: it must be above 0");
  if (arguments.intensity) return Storm::steady(*arguments.intensity, arguments.duration);
  if (arguments.table.empty()) return std::nullopt;
  const TableFile table = job.open_table(arguments.table);
  return text::read_storm(table, table.name, job.notes());
}

std::vector<Grid<double>> read_losses(const RainArguments& arguments, const Frame& frame,
                                      FloodStudyOptions& options, Job& job) {
  std::vector<Grid<double>> grids;
  const auto by_cell = [&](const std::string& name, const std::string& input) {
    if (name.empty()) return GridView<const double>();
    return grids.emplace_back(read_by_cell(name, input, frame, job)).view();
  };
  if (is_amount(arguments.runoff))
    options.runoff = parse_ratio(arguments.runoff, "--runoff");
  else
    options.runoff_by_cell = by_cell(arguments.runoff, "runoff");
  if (!(options.runoff >= 0 && options.runoff <= 1))
    throw InputError("--runoff: it must be from 0 to 1, or 0% to 100%");

  job.name_input("initial_loss", {"--initial-loss"});
  if (is_amount(arguments.initial_loss)) {
    options.initial_loss =
        text::parse_quantity(arguments.initial_loss, Dimension::length, "--initial-loss");
  } else {
    options.initial_loss_by_cell = by_cell(arguments.initial_loss, "initial_loss");
  }

  if (is_amount(arguments.curve_number))
    options.curve_number = parse_number(arguments.curve_number, "--curve-number");
  else
    options.curve_number_by_cell = by_cell(arguments.curve_number, "curve_number");
  if (const double number = options.curve_number.value_or(100); !(number >= 1 && number <= 100))
    throw InputError("--curve-number: it must be from 1 to 100");
  return grids;
}

std::vector<std::string> describe_losses(const RainArguments& arguments) {
  std::vector<std::string> lines;
  const auto add = [&](std::string_view what, const std::string& given) {
    if (!given.empty()) lines.push_back(fmt::format("{}: {}.", what, given));
  };
  add("What is lost before any rain runs off", arguments.initial_loss);
  add("The share of the rain that runs off", arguments.runoff);
  add("The SCS curve number", arguments.curve_number);
  if (lines.empty()) lines.emplace_back("All of the rain runs off: none soaks in.");
  return lines;
}

}  // namespace mulbul::cli
