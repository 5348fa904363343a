#include "cli/maps/stream_outputs.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <nlohmann/json.hpp>
#include <numeric>

#include "cli/description.hpp"
#include "io/draw/drainage_picture.hpp"
#include "io/gis/vector_writer.hpp"
#include "io/report/drainage_report.hpp"
#include "mulbul/wording.hpp"

namespace mulbul::cli {
namespace {

template <class T>
void write_numbers(std::string_view name, const Frame& frame, GridView<const T> cells,
                   const gis::Band& band, Job& job) {
  if (!job.wants(name)) return;
  const files::fs::path path = job.in_folder(name);
  gis::write_raster<T>(path, frame, {.bands = {band}, .smooth = false}, job.writing(path),
                       [&](Cell cell) { return cells[cell]; });
}

void write_layers(const StreamLinks& links, const Watersheds* watersheds,
                  const gis::PlaceTable& points, const Frame& frame, Job& job) {
  gis::VectorWriter writer(job.in_folder("drainage.gpkg"), frame);
  writer.add_routes("streams", links.table, links.lines);
  if (watersheds != nullptr) {
    Table results = watersheds->table;
    std::vector<std::int64_t> numbers(results.rows());
    std::iota(numbers.begin(), numbers.end(), 1);
    results.columns.emplace_back("number", "", std::move(numbers));
    const Table table =
        gis::with_numbers(gis::beside_own(points.fields, std::move(results)), points.numbers);
    writer.add_outlines(
        "watersheds", table, [&](Cell cell) { return watersheds->numbers[cell]; }, "number");
    writer.add_points("pour_points", table, "point");
  }
  writer.close();
}

std::string summarise(const Streams& streams, const StreamLinks& links, Json& json) {
  const auto lengths = links.table.values<double>("length");
  const auto orders = links.table.values<std::int64_t>("order");
  const double length = std::accumulate(lengths.begin(), lengths.end(), 0.0);
  const std::int64_t highest = orders.empty() ? 0 : std::ranges::max(orders);
  json.update({{"streams_m2", streams.threshold()},
               {"links", lengths.size()},
               {"stream_length_m", length},
               {"highest_order", highest}});
  return summary_line("streams from", readable_area(streams.threshold())) +
         summary_line("streams",
                      fmt::format("{}, {} km, up to order {}", counted(lengths.size(), "link"),
                                  readable(length / 1000), highest));
}

std::string summarise(const Watersheds& watersheds, const Places& points, Json& json) {
  constexpr std::size_t kMostListed = 20;
  Json rows = rows_of(watersheds.table);
  std::string text;
  for (std::size_t row = 0; row < points.size(); ++row) {
    rows[row]["name"] = label_of(points, row);
    const double area = watersheds.table.values<double>("total_area")[row];
    if (points.size() <= kMostListed)
      text += summary_line("above " + label_of(points, row),
                           std::isnan(area) ? "unplaced" : readable_area(area));
  }
  json.update({{"watersheds", std::move(rows)}, {"unplaced", watersheds.unplaced}});
  if (!text.empty()) return text;
  return summary_line("watersheds",
                      fmt::format("{}, and {} unplaced", points.size() - watersheds.unplaced.size(),
                                  watersheds.unplaced.size()));
}

}  // namespace

void StreamArguments::add_to(CLI::App& command) {
  add_quantity(command, "--streams", text::Dimension::area, threshold,
               "The least area of a stream (default: 1/1000 of the map)");
  CLI::Option* const points = add_places(command, "--pour-points", pour_points,
                                         "Gauges or outlets, whose watersheds to find");
  describe_value(command, "--pour-points", "PLACES|POINT");
  add_quantity(command, "--snap", text::Dimension::length, snap,
               "How far they may move to a stream (default: ten cells)")
      ->needs(points);
}

bool wants_streams(const Job& job) {
  return std::ranges::any_of(
      std::array{"order.tif", "hand.tif", "watersheds.tif", "drainage.gpkg", "report.html"},
      [&](const char* name) { return job.wants(name); });
}

std::string write_streams(const StreamArguments& arguments, const DrainedMap& map,
                          const gis::PlaceTable& pour_points, Json& json, Job& job) {
  const Frame& frame = map.frame;
  const Streams streams(map.drainage, arguments.threshold, job.execution("finding streams"));
  job.note(streams.findings());
  std::optional<Watersheds> found;
  if (!pour_points.places.empty()) {
    found = streams.watersheds(pour_points.places, arguments.snap);
    job.note(found->findings);
    write_numbers("watersheds.tif", frame, found->numbers.view(), {0, "number", "watershed"}, job);
    if (job.wants("watersheds.csv"))
      job.write_table("watersheds.csv", gis::beside_own(pour_points.fields, found->table));
  }
  const Watersheds* const watersheds = found ? &*found : nullptr;
  write_numbers("order.tif", frame, streams.order(), {0, "order", "Strahler order"}, job);
  if (job.wants("hand.tif")) {
    job.note(streams.check_hand());
    const Grid<float> hand = streams.hand();
    job.write_floats("hand.tif", frame, hand, {gis::kNodata, "m", "height above nearest drainage"});
  }

  const StreamLinks links = streams.links(job.execution("tracing streams", "raise --streams"));
  if (job.wants("drainage.gpkg")) {
    write_layers(links, watersheds, pour_points, frame, job);
    gis::write_png(job.in_folder("drainage.png"),
                   draw::draw_drainage(job.shape_of(frame, map.drainage.sizes()), links, map.height,
                                       watersheds)
                       .canvas());
  }
  if (job.wants("report.html")) {
    const report::Subject subject =
        job.subject(map.name, frame, map.drainage.sizes(), map.assumptions);
    files::write_file(
        job.in_folder("report.html"),
        report::drainage_page(subject, streams, map.height, watersheds, pour_points.fields));
  }
  std::string text = summarise(streams, links, json);
  if (found) text += summarise(*found, pour_points.places, json);
  return text;
}

}  // namespace mulbul::cli
