#include "cli/maps/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "cli/maps/estimates.hpp"
#include "io/files/folder_record.hpp"
#include "io/files/memory.hpp"
#include "io/gis/layer_name.hpp"
#include "io/gis/tables.hpp"
#include "io/gis/warp.hpp"
#include "io/text/characters.hpp"
#include "io/text/csv_writer.hpp"
#include "mulbul/wording.hpp"

namespace mulbul::cli {

void Job::run(const MapOptions& options, const std::function<void(Job&)>& work) {
  Job job(options);
  try {
    work(job);
  } catch (const Refusal& refusal) {
    throw InputError(describe(refusal.finding(), job.vocabulary_));
  }
}

void Job::use_folder(const FolderArguments& folder, const std::vector<FolderFile>& files) {
  folder_ = folder.path;
  wanted_ = folder.choose(files);
  std::vector<std::string> others;
  for (const FolderFile& file : files) {
    // The folder's notes then say that it is left as it is.
    if (file.gives_way && folder.only.empty() &&
        files::FolderRecord(folder_).origin_of(std::string(file.name)) == files::Origin::theirs)
      std::erase(wanted_, file.name);
    if (!wants(file.name)) others.emplace_back(file.name);
  }
  outputs_.use_folder(folder_, wanted_, std::move(others));
}

bool Job::wants(std::string_view name) const { return std::ranges::count(wanted_, name) > 0; }

void Job::tell(Notice notice) {
  bar_.clear();
  notice.message = text::printable(notice.message);
  options_.common.note(notice.message);
  notes_.push_back(std::move(notice));
}

void Job::note(const Findings& findings) {
  for (const Finding& finding : findings) tell({describe(finding, vocabulary_), finding});
}

void Job::note(std::string_view message) { tell({std::string(message), std::nullopt}); }

Execution Job::execution(std::string stage, std::string_view remedy) {
  const auto show = [this, stage](double share) {
    bar_.show(stage, share);
    return true;  // Ctrl-C ends the process, and does not come through here
  };
  return {.threads = options_.common.threads,
          .progress = show,
          .make_room = [stage = std::move(stage), remedy](const Demand& demand) {
            files::require_memory(stage, demand, remedy);
          }};
}

Execution Job::simulating(double until) {
  using Clock = std::chrono::steady_clock;
  struct Mark {
    Clock::time_point when;
    double share;
  };
  // A flood slows as it spreads, so the pace is that of the last ten or twenty seconds.
  const Mark start{Clock::now(), 0};
  const auto show = [this, until, older = start, newer = start](double share) mutable {
    const Mark now{Clock::now(), share};
    if (now.when - newer.when > std::chrono::seconds(10)) older = std::exchange(newer, now);
    const double left = std::chrono::duration<double>(now.when - older.when).count() * (1 - share) /
                        (share - older.share);
    bar_.show(fmt::format("{} of {}, about {} left", readable_time(std::round(share * until)),
                          readable_time(until), readable_time(std::ceil(left))),
              share);
    return true;
  };
  return {.threads = options_.common.threads, .progress = show};
}

gis::WriteOptions Job::writing(const files::fs::path& path) {
  return {options_.compression, options_.common.threads,
          [this, stage = "writing " + path.filename().string()](double share) {
            bar_.show(stage, share);
          }};
}

gis::RasterFile Job::open(const std::string& name, int band, std::optional<double> nodata,
                          std::string_view nodata_option) {
  gis::RasterFile file(gis::input_name(name),
                       {band, nodata, options_.common.threads, notes(),
                        [this](double share) { bar_.show("reading", share); }, nodata_option});
  outputs_.protect(file.files());
  return file;
}

text::Csv TableFile::operator()(const text::IsHeader& is_header) const {
  return gis::read_table(name, is_header);
}

TableFile Job::open_table(const std::string& given, const std::string& input) {
  TableFile table{gis::input_name(given)};
  outputs_.protect({gis::split_layer(table.name).file});
  if (!input.empty()) name_input(input, {table.name});
  return table;
}

Resampled Job::read_onto(gis::RasterFile& file, const Frame& frame, Resampling resampling) {
  const auto read = [&](const Window& window) { return file.read_values(window); };
  return gis::warp(read, file.frame(), frame, resampling, file.name(), notes());
}

gis::PlaceTable Job::read_places(const std::vector<std::string>& arguments, const Frame& frame,
                                 gis::PlaceOptions how) {
  std::ranges::for_each(arguments, require_memory_to_read);
  how.note = notes();
  vocabulary_.extent = frame.describe_extent();
  if (gis::is_on_earth(frame.crs)) {
    vocabulary_.extent +=
        "; if it is in another CRS, its file must say so, as a .prj or the columns lon,lat do";
  }
  gis::PlaceTable places = gis::read_places(arguments, frame, how);
  outputs_.protect(places.files);
  return places;
}

void Job::write_field(const files::fs::path& path, const Frame& frame, GridView<const double> field,
                      const gis::Band& band) {
  gis::write_field(path, frame, {.bands = {band}}, writing(path), field);
}

void Job::write_floats(std::string_view name, const Frame& frame, GridView<const float> field,
                       const gis::Band& band) {
  const files::fs::path path = in_folder(name);
  const auto nodata = static_cast<float>(band.nodata.value());
  gis::write_raster<float>(path, frame, {.bands = {band}}, writing(path), [&](Cell cell) {
    return std::isfinite(field[cell]) ? field[cell] : nodata;
  });
}

void Job::write_table(std::string_view name, const Table& table) {
  files::write_pieces(in_folder(name),
                      [&](const files::Write& write) { text::write_csv(table, write); });
}

CellSizes Job::cell_sizes(const Frame& frame, std::string_view name) {
  vocabulary_.frame = frame;
  if (!options_.cell_sizes) return own_cell_sizes(frame, name);
  note(check_frame(frame));
  return *options_.cell_sizes;
}

CellSizes Job::own_cell_sizes(const Frame& frame, std::string_view name) {
  CellSizes sizes = gis::cell_sizes(frame, name, notes());
  note(check_frame(frame, gis::facts_of(frame.crs)));
  return sizes;
}

void Job::read_basemap(const std::string& name, const Frame& frame) {
  if (name.empty()) return;
  const gis::BasemapFile file(gis::input_name(name), options_.common.threads);
  outputs_.protect(file.files());
  if (!wants("report.html")) return note("--basemap is not used, since no report is written");
  basemap_ = file.onto(frame, report::kMostBasemapBytes, notes());
}

report::Subject Job::subject(const std::string& name, const Frame& frame, const CellSizes& sizes,
                             std::vector<std::string> assumptions) const {
  constexpr std::size_t kMostNotes = 30;
  std::vector<std::string> warnings;
  std::size_t others = 0;
  for (const auto& [message, finding] : notes_) {
    if (finding && is_warning(finding->kind)) {
      warnings.push_back(fmt::format("Note: {}.", message));
    } else if (++others <= kMostNotes) {
      assumptions.push_back(fmt::format("Note: {}.", message));
    }
  }
  if (others > kMostNotes)
    assumptions.push_back(fmt::format("And {} more notes.", others - kMostNotes));
  return {files::fs::path(name).filename(),
          frame,
          sizes,
          options_.command_line,
          std::move(assumptions),
          std::move(warnings),
          basemap_};
}

void Job::finish(Json json, std::string_view text) {
  constexpr std::size_t kMostPlaces = 100;
  Json& findings = json["findings"] = Json::array();
  for (const auto& [message, finding] : notes_) {
    findings.push_back(
        {{"kind", finding ? name_of(finding->kind) : "reading"}, {"message", message}});
    if (!finding) continue;
    const std::span places(finding->places.data(), std::min(finding->places.size(), kMostPlaces));
    findings.back().update({{"input", finding->input},
                            {"count", finding->count},
                            {"places", std::vector(places.begin(), places.end())},
                            {"size", finding->size},
                            {"people", finding->heads},
                            {"needed", finding->needed}});
  }
  bar_.clear();
  for (const std::string& message : outputs_.commit()) {
    options_.common.note(message);
    findings.push_back({{"kind", "outputs"}, {"message", message}});
  }
  print_result(options_.common.json
                   ? json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'
                   : std::string(text));
}

std::array<Column, 2> coordinates_of(const std::string& stem, std::span<const Cell> cells,
                                     const Frame& frame) {
  const double shift = frame.transform ? 0 : 0.5;
  std::vector<double> xs;
  std::vector<double> ys;
  for (const Cell cell : cells) {
    const Point centre = cell == kNoCell ? Point{NAN, NAN} : frame.centre(cell);
    xs.push_back(centre.x - shift);
    ys.push_back(centre.y - shift);
  }
  return {Column(stem + "x", "", std::move(xs)), Column(stem + "y", "", std::move(ys))};
}

Json rows_of(const Table& table) {
  Json rows = Json::array();
  for (const Column& column : table.columns) {
    const auto add = [&]<class T>(const std::vector<T>& values) {
      for (std::size_t row = 0; row < values.size(); ++row) {
        if constexpr (std::is_floating_point_v<T>) {
          rows[row][column.heading] = text::in_file_units(column, values[row]);
        } else if constexpr (!std::is_same_v<T, Cell>) {
          rows[row][column.heading] = values[row];
        }
      }
    };
    std::visit(add, column.values);
  }
  return rows;
}

}  // namespace mulbul::cli
