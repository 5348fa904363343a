#include "mulbul/wildfire.hpp"

#include <fmt/format.h>

#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/description.hpp"
#include "cli/maps/fire_weather.hpp"
#include "cli/maps/landscape_file.hpp"
#include "io/draw/wildfire_picture.hpp"
#include "io/files/memory.hpp"
#include "io/gis/vector_writer.hpp"
#include "io/report/wildfire_report.hpp"
#include "mulbul/wording.hpp"

namespace mulbul::cli {
namespace {

constexpr const char* kWildfireExamples = R"( An ignition may have a "start" field, in seconds.

Examples:
  mulbul wildfire landscape.lcp out --from 496000,4364000 --weather day.wxs --moisture dry.fms
  mulbul wildfire fuel.tif out --dem dem.tif --wind 30km/h --wind-from 270 \
      --moisture 6,7,8,60,90 --protect homes.csv --trigger 90min)";

struct WildfireArguments {
  LandscapeArguments landscape;
  FolderArguments folder;
  std::vector<std::string> from;
  std::optional<double> until;
  std::optional<double> every;
  WeatherArguments weather;
  std::vector<std::string> protect;
  std::optional<double> trigger;
  ReportArguments report;
  MapOptions map;
};

std::vector<FolderFile> files_of(const WildfireArguments& arguments,
                                 const WildfireOptions& options) {
  const bool burns = options.has_ignitions();
  const bool has_scenarios = !options.scenarios.empty();
  return {{"arrival.tif", burns, "needs --from"},
          {"arrival.png", burns, "needs --from"},
          {"rate.tif"},
          {"heading.tif"},
          {"flame.tif"},
          {"intensity.tif"},
          {"fire_type.tif"},
          {"lead_time.tif", !arguments.protect.empty(), "needs --protect"},
          {"probability.tif", has_scenarios && burns, "needs --scenarios, and ignitions"},
          {"fire.gpkg", burns || arguments.trigger, "needs --from or --trigger"},
          arguments.report.file()};
}

void choose_files(const WildfireArguments& arguments, WildfireOptions& options, Job& job) {
  job.use_folder(arguments.folder, files_of(arguments, options));
  options.behaviour =
      std::ranges::any_of(std::array{"rate.tif", "heading.tif", "flame.tif", "intensity.tif",
                                     "fire_type.tif", "report.html"},
                          [&](const char* name) { return job.wants(name); });
}

void write_maps(const Wildfire& fire, double until, const Frame& frame, Job& job) {
  const auto write = [&](const char* name, const Grid<float>& cells, const char* unit,
                         const char* what, const Tags& tags = {}) {
    if (job.wants(name))
      job.write_floats(name, frame, cells,
                       {.nodata = gis::kNodata, .unit = unit, .description = what, .tags = tags});
  };
  const FireBehaviour& head = fire.behaviour;
  write("arrival.tif", fire.arrival, "s", "arrival of the fire", hazard_tags(fire.findings, until));
  write("lead_time.tif", fire.lead_time, "s", "time for a fire to reach a protected place");
  write("probability.tif", fire.probability, "", "burn probability");
  write("rate.tif", head.rate, "m/s", "head fire's rate of spread");
  write("heading.tif", head.heading, "degrees", "head fire's direction, from grid north");
  write("flame.tif", head.flame, "m", "head fire's flame length");
  write("intensity.tif", head.intensity, "kW/m", "head fire's intensity");
  if (!job.wants("fire_type.tif")) return;
  constexpr std::uint8_t kUnknown = 255;
  const files::fs::path path = job.in_folder("fire_type.tif");
  gis::write_raster<std::uint8_t>(
      path, frame,
      {.bands = {{kUnknown, "", "fire type"}}, .smooth = false, .classes = draw::fire_types()},
      job.writing(path), [&](Cell cell) {
        return std::isnan(head.rate[cell]) ? kUnknown : static_cast<std::uint8_t>(head.type[cell]);
      });
}

void write_outlines(const Wildfire& fire, const Frame& frame, Job& job) {
  gis::VectorWriter writer(job.in_folder("fire.gpkg"), frame);
  const auto add = [&](const char* layer, const Table& table, const Grid<float>& field) {
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const double time = table.values<double>(table.columns[1].name)[row];
      const auto id = static_cast<std::int32_t>(row + 1);
      writer.add_outlines(layer, table, [&](Cell cell) { return field[cell] <= time ? id : 0; });
    }
  };
  add("perimeters", fire.perimeters, fire.arrival);
  add("trigger", fire.trigger, fire.lead_time);
  writer.close();
}

void sum_up(const Wildfire& fire, const WildfireOptions& options, Job& job) {
  constexpr std::size_t kMostListed = 10;
  Json json{{"perimeters", rows_of(fire.perimeters)}, {"protect", rows_of(fire.protect)}};
  for (const Json& row : rows_of(fire.summary)) json.update(row);
  const auto figure = [&](const char* key) { return json[key].get<double>(); };
  std::string text;
  if (!options.scenarios.empty())
    text += summary_line("scenarios", readable(static_cast<double>(options.scenarios.size())));
  if (json.contains("burnt_m2")) {
    text += summary_line("burnt", fmt::format("{} in {}", readable_area(figure("burnt_m2")),
                                              readable_time(figure("time_s"))));
  }
  if (json.contains("highest_rate_m_s")) {
    const char* const when = options.scenarios.size() > 1 ? ", in the first scenario"
                             : fire.winds.size() > 1      ? ", in the first wind"
                                                          : "";
    text += summary_line(
        "fastest", fmt::format("{} m/min{}", readable(60 * figure("highest_rate_m_s")), when));
    text += summary_line("flames",
                         fmt::format("up to {} m{}", readable(figure("longest_flame_m")), when));
  }
  if (options.trigger) {
    text +=
        summary_line("trigger", fmt::format("{} is within {}", readable_area(figure("trigger_m2")),
                                            readable_time(*options.trigger)));
  }
  if (json.contains("protected_reached")) {
    const std::span<const float> arrivals = fire.protect.values<float>("arrival");
    const auto when = [](double time) {
      return std::isnan(time)   ? "not placed"
             : std::isinf(time) ? "not in this run"
                                : readable_time(time);
    };
    text += summary_line("protected",
                         fmt::format("{} of {} reached{}", readable(figure("protected_reached")),
                                     readable(static_cast<double>(arrivals.size())),
                                     figure("protected_reached") > 0
                                         ? ", the first at " + when(figure("first_reached_s"))
                                         : ""));
    for (std::size_t i = 0;
         i < arrivals.size() && arrivals.size() > 1 && arrivals.size() <= kMostListed; ++i)
      text += summary_line("at " + label_of(options.protect, i), when(arrivals[i]));
  }
  job.finish(std::move(json), text);
}

void burn(const WildfireArguments& arguments, Job& job) {
  if (arguments.until == 0.0) throw InputError("--until: it must be above 0");
  if (arguments.every == 0.0) throw InputError("--every: it must be above 0");
  if (arguments.trigger == 0.0) throw InputError("--trigger: it must be above 0");
  files::release_memory_as_freed();
  gis::RasterFile fuel = open_fuel(arguments.landscape, job);
  const Frame& frame = fuel.frame();
  WildfireOptions options{
      .ignitions =
          job.read_places(arguments.from, frame, {.option = "--from", .with_starts = true}).places,
      .until = arguments.until.value_or(INFINITY),
      .every = arguments.every,
      .protect = job.read_places(arguments.protect, frame, {.option = "--protect"}).places,
      .trigger = arguments.trigger,
      .execution = job.execution("burning", "use fewer --threads, or a smaller area")};
  read_weather(arguments.weather, frame, options, job);
  choose_files(arguments, options, job);
  job.read_basemap(arguments.report.basemap, frame);
  const auto [landscape, heights] = read_landscape(arguments.landscape, fuel, job);
  job.outputs().check_folder();

  const Wildfire fire = wildfire(landscape, options);
  job.note(fire.findings);
  write_maps(fire, options.until, frame, job);
  if (job.wants("fire.gpkg")) write_outlines(fire, frame, job);
  const draw::FireScene scene{landscape, heights, options, fire};
  if (job.wants("arrival.png"))
    gis::write_png(job.in_folder("arrival.png"),
                   draw::draw_wildfire(job.shape_of(frame, landscape.sizes()), scene).canvas());
  if (job.wants("report.html")) {
    std::vector<std::string> assumptions = arguments.weather.describe();
    assumptions.insert(assumptions.begin(),
                       "The fire follows Rothermel's model, at its full rate from the start. "
                       "Nobody fights it, and it throws no embers.");
    files::write_file(job.in_folder("report.html"),
                      report::wildfire_page(job.subject(arguments.landscape.fuel, frame,
                                                        landscape.sizes(), std::move(assumptions)),
                                            scene));
  }
  sum_up(fire, options, job);
}

}  // namespace

void add_wildfire(CLI::App& app, const std::string& command_line) {
  using text::Dimension;
  const auto arguments = std::make_shared<WildfireArguments>();
  WildfireArguments& a = *arguments;
  CLI::App& command = *app.add_subcommand(kWildfire.name, kWildfire.summary);
  add_path(command, "FUEL", "", a.landscape.fuel,
           "Numbers of fuel models, or a landscape: an .lcp or LANDFIRE's GeoTIFF")
      ->required();
  a.folder.add_to(command);
  describe_files(command, files_of(a, {}));
  describe_value(command, "FUEL", "RASTER");
  add_places(command, "--from", a.from, "The ignitions; with none, only behaviour is mapped");
  describe_value(command, "--from", "PLACES|POINT");
  add_quantity(command, "--until", Dimension::time, a.until, "Stop at this time, such as 6h");
  add_quantity(command, "--every", Dimension::time, a.every,
               "Outline the fire this often (default: about ten times)");
  CLI::Option* const protect =
      add_places(command, "--protect", a.protect, "Map the time that a fire needs to reach these");
  add_quantity(command, "--trigger", Dimension::time, a.trigger,
               "The time needed to clear them: outline where a fire is that near")
      ->needs(protect);
  a.report.add_to(command);
  a.map.command_line = command_line;
  a.weather.add_to(command);
  a.landscape.add_to(command);
  a.map.add_to(command);
  command.remove_option(command.get_option("--neighbours"));  // its steps are fitted to the wind
  command.footer(std::string(kPlacesHelp) + kWildfireExamples);
  command.callback(
      [arguments] { Job::run(arguments->map, [&](Job& job) { burn(*arguments, job); }); });
}

}  // namespace mulbul::cli
