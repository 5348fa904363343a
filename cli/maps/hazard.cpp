#include "cli/maps/hazard.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>

#include "cli/description.hpp"
#include "io/files/memory.hpp"
#include "io/gis/layer_name.hpp"
#include "io/gis/roads.hpp"
#include "io/gis/warp.hpp"
#include "io/text/characters.hpp"
#include "mulbul/error.hpp"

namespace mulbul::cli {
namespace {

using text::Dimension;

double unit_of(const gis::RasterFile& file, std::optional<double> given) {
  const std::string declared = file.meaning().unit_is_vertical ? "" : file.band().unit;
  const std::optional<double> own = text::unit_size(declared, Dimension::time);
  if (text::unit_size(declared, Dimension::length)) {
    throw InputError(fmt::format(
        "{}: its values are in {}, so they are heights or depths, but --hazard takes arrival times",
        file.name(), declared));
  }
  if (text::unit_size(declared, Dimension::speed) ||
      file.band_labels()[0].description == kHazardClassLabel) {
    throw InputError(fmt::format(
        "{}: it says how bad the hazard is, but --hazard takes when it comes, as in arrival.tif",
        file.name()));
  }
  if (own && given && *own != *given) {
    throw InputError(
        fmt::format("{}: it declares its unit as {}, and --hazard-unit says otherwise; leave that "
                    "out, or mend the file",
                    file.name(), declared));
  }
  if (own || given) return own ? *own : *given;
  throw InputError(fmt::format(
      "{}: {}, and its times' unit is never guessed; give --hazard-unit s, min or h", file.name(),
      declared.empty()
          ? "it declares no unit"
          : fmt::format("its unit {} is not one of time", text::describe_text(declared))));
}

/// A raster of arrivals, or with --hazard-at of where the hazard comes.
class HazardRaster {
 public:
  HazardRaster(const HazardArguments& arguments, bool is_first, Job& job)
      : at_(arguments.at),
        file_(open(arguments, is_first, job)),
        unit_(at_ ? 1 : unit_of(file_, arguments.unit)) {
    job.name_input("hazard",
                   {file_.name(), file_.band().scale * unit_, file_.band().offset * unit_});
  }

  [[nodiscard]] const gis::RasterFile& file() const { return file_; }
  [[nodiscard]] Tags tags() const { return file_.band_labels()[0].metadata; }

  Grid<double> seconds_in(const Window& window) {
    Grid<double> times = file_.read_values(window);
    for (double& time : times) time = !at_ ? time * unit_ : std::abs(time) > 0 ? *at_ : NAN;
    return times;
  }

  Resampled onto(const Frame& frame, const Note& note) {
    return gis::warp([&](const Window& window) { return seconds_in(window); }, file_.frame(), frame,
                     Resampling::minimum, file_.name(), note);
  }

  /// Once it has been read.
  void note_gaps(Job& job) const {
    if (file_.has_gaps())
      job.note(fmt::format("the hazard is taken never to reach the gaps in {}", file_.name()));
  }

 private:
  static gis::RasterFile open(const HazardArguments& arguments, bool is_first, Job& job) {
    const std::optional<double> never =
        arguments.never || !is_first ? arguments.never : job.options().nodata;
    if (is_first && arguments.never && job.options().nodata && never != job.options().nodata)
      throw InputError("--never and --nodata both describe the hazard here; give one");
    return job.open(is_first ? job.options().first_grid(arguments.name) : arguments.name,
                    is_first ? job.options().band : 0, never, "--never");
  }

  std::optional<double> at_;
  gis::RasterFile file_;
  double unit_;
};

gis::PlaceTable read_areas(const HazardArguments& arguments, const Frame& frame, bool with_shapes,
                           Job& job) {
  if (arguments.never)
    throw InputError("--never is for a raster; leave out the areas that are never reached");
  job.name_input("hazard", {arguments.name});
  gis::PlaceTable areas = job.read_places({arguments.name}, frame,
                                          {.option = "--hazard",
                                           .with_shapes = with_shapes,
                                           .with_arrivals = !arguments.at,
                                           .arrival_unit = arguments.unit});
  for (Place& area : areas.places) area.start = arguments.at.value_or(area.start);
  return areas;
}

}  // namespace

void HazardArguments::add_to(CLI::App& command) {
  command.option_defaults()->group("The hazard");
  CLI::Option* const given = add_path(command, "--hazard", "FILE", name,
                                      R"(A raster of arrivals, or areas with a field "arrival")");
  describe_value(command, "--hazard", "RASTER|VECTOR");
  add_quantity(command, "--hazard-at", Dimension::time, at, "Or one time for all that it covers")
      ->needs(given);
  add_value(command, "--hazard-unit", "UNIT", "s, min or h, if the file declares none",
            [this](const std::string& word) {
              unit = text::parse_unit(word, Dimension::time, "--hazard-unit");
            })
      ->needs(given);
  add_value(command, "--never", "VALUE", "Another value that means never",
            [this](const std::string& text) { never = parse_number(text, "--never"); })
      ->needs(given);
  add_places(command, "--fire", fire, "Or a fire that starts here, and crosses all but walls")
      ->excludes(given);
  describe_value(command, "--fire", "PLACES|POINT");
  add_quantity(command, "--fire-speed", Dimension::speed, fire_speed, "Of that fire")
      ->excludes(given);
  command.option_defaults()->group("Options");
}

bool HazardArguments::is_areas() const {
  return !name.empty() && (gis::is_typed_place(name) || gis::holds_vectors(gis::input_name(name)));
}

Grid<double> read_hazard(const HazardArguments& arguments, const SiteMap& map, bool is_first,
                         EvacuationOptions& options, Job& job) {
  if (arguments.is_areas()) {
    options.hazard_areas = read_areas(arguments, map.frame(), false, job).places;
    return {};
  }
  if (!arguments.name.empty()) {
    HazardRaster raster(arguments, is_first, job);
    Resampled arrival = raster.onto(map.frame(), job.notes());
    raster.note_gaps(job);
    options.hazard_tags = raster.tags();
    options.hazard = arrival.values;
    options.outside_hazard = std::move(arrival.outside);
    return std::move(arrival.values);
  }
  if (arguments.fire_speed == 0.0) throw InputError("--fire-speed: it must be above 0");
  if (map.kind() == GroundKind::plan) {
    options.fire = map.plan_fire();
    options.fire_speed = 1;
  } else if (arguments.fire.empty() == arguments.fire_speed.has_value()) {
    throw InputError(arguments.fire_speed
                         ? "--fire-speed needs --fire, to say where the fire starts"
                         : "--fire needs --fire-speed, such as 0.1m/s");
  }
  if (arguments.fire_speed) options.fire_speed = arguments.fire_speed;
  if (!arguments.fire.empty())
    options.fire =
        job.read_places(arguments.fire, map.frame(), {.option = "--fire", .with_starts = true})
            .places;
  return {};
}

NetworkHazard read_hazard(const HazardArguments& arguments, const Frame& frame, bool is_drawn,
                          NetworkEvacuationOptions& options, Job& job) {
  NetworkHazard hazard;
  if (arguments.name.empty()) return hazard;
  if (arguments.is_areas()) {
    gis::PlaceTable areas = read_areas(arguments, frame, true, job);
    if (is_drawn) hazard.drawn = arrival_over(areas.places, frame.rows, frame.columns);
    options.hazard_areas = gis::take_map_places(areas, "--hazard");
    return hazard;
  }
  HazardRaster raster(arguments, false, job);
  const Frame& whole = raster.file().frame();
  if (!whole.transform) {
    throw InputError(fmt::format("{}: it has no georeference, which a hazard needs on a network",
                                 arguments.name));
  }
  if (gis::is_on_earth(whole.crs) != gis::is_on_earth(frame.crs))
    job.note(fmt::format("only one of {} and the roads has a CRS, so both are taken to be in it",
                         arguments.name));
  options.to_hazard = gis::conversion(frame.crs, whole.crs);
  const std::vector<Window> windows = windows_under(whole, frame, options.to_hazard);
  if (windows.empty())
    throw Refusal({Finding::Kind::no_overlap, "hazard", 1, {whole.describe_extent()}});
  const Window window = windows.size() == 1 ? windows[0] : Window{{}, whole.rows, whole.columns};
  files::require_memory(arguments.name, static_cast<double>(window.rows),
                        static_cast<double>(window.columns), 2 * sizeof(double));
  hazard.cells = raster.seconds_in(window);
  raster.note_gaps(job);
  options.hazard = hazard.cells;
  options.hazard_frame = whole.part(window);
  options.hazard_tags = raster.tags();
  if (is_drawn) hazard.drawn = raster.onto(frame, [](std::string_view) {}).values;
  return hazard;
}

}  // namespace mulbul::cli
