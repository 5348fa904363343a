// The sizes here are measured, and rounded up.
#include "cli/maps/estimates.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>

#include "io/files/memory.hpp"
#include "mulbul/wording.hpp"

namespace mulbul::cli {
namespace {

constexpr std::string_view kSmallerMap =
    "leave outputs out with --only, or use a smaller area or larger cells";

double times(std::size_t count, double bytes) { return static_cast<double>(count) * bytes; }

/// A report's map has a pixel for each cell, up to a limit.
double report_bytes(const Frame& frame, double pixel_bytes, const Job& job) {
  constexpr std::size_t kMostPixels = 1'500'000;
  if (!job.wants("report.html")) return 0;
  return times(std::min(frame.rows * frame.columns, kMostPixels), pixel_bytes);
}

}  // namespace

void require_memory_to_read(const std::string& argument) {
  constexpr double kRowBytes = 800;
  constexpr double kCopies = 4;  // of its text
  const std::string extension = lower_case(files::fs::path(argument).extension().string());
  std::error_code not_a_file;
  const std::uintmax_t size = files::fs::file_size(argument, not_a_file);
  if (not_a_file || (extension != ".csv" && extension != ".tsv")) return;
  std::ifstream table(argument);
  const auto rows = static_cast<std::size_t>(std::count(std::istreambuf_iterator(table), {}, '\n'));
  files::require_memory(argument, {rows, "lines", times(rows, kRowBytes) + times(size, kCopies)},
                        "give fewer places");
}

void require_memory_to_write(const FloodStudy& study, const Frame& frame, const Job& job) {
  constexpr double kPixelBytes = 80;
  constexpr double kMapBytes = 5.5;
  constexpr double kReplayBytes = 200;  // for each pond, with the hollows in it
  const std::size_t cells = frame.rows * frame.columns;
  files::require_memory(
      "writing the maps",
      {cells, "cells", times(cells, kMapBytes) + report_bytes(frame, kPixelBytes, job)},
      kSmallerMap);
  if (!job.wants("ponds.gpkg")) return;

  const std::size_t listed = study.listed().size();
  const std::size_t rains = study.rains().size();
  const double tables = times(listed * (24 + 2 * rains), sizeof(double)) +
                        times(study.model().outlets().size() * (6 + rains), sizeof(double));
  files::require_memory(
      "listing the ponds",
      {listed, "ponds", tables + times(study.model().pond_count(), kReplayBytes)},
      "list fewer with --min-depth or --min-volume, or leave them out with --only");
}

void require_memory_to_evacuate(const EvacuationOptions& options, const Frame& frame) {
  constexpr double kPersonBytes = 80;  // their rows mostly take the room of their places
  if (options.people.empty()) return;
  // Two results and the load, one more to search around a hazard, and a fire's arrival.
  const double fields = options.fire_speed ? 5 : options.hazard.size() > 0 ? 4 : 3;
  files::require_memory("--people",
                        {options.people.size(), "places",
                         times(frame.rows * frame.columns, fields * sizeof(double)) +
                             times(options.people.size(), kPersonBytes)},
                        "use fewer, with head counts in --weight, or larger cells");
}

void require_memory_to_write(const Evacuation& study, const Frame& frame, const Job& job) {
  constexpr double kPixelBytes = 48;
  const std::size_t cells = frame.rows * frame.columns;
  const double trials = job.wants("speed_needed.tif") ? times(cells, 2 * sizeof(double)) : 0;
  files::require_memory("writing the maps",
                        {cells, "cells", std::max(trials, report_bytes(frame, kPixelBytes, job))},
                        kSmallerMap);
  if (!job.wants("people.csv") && !job.wants("routes.gpkg")) return;

  constexpr double kRowBytes = 104;  // a copy of the study's
  const std::size_t rows = study.people.rows();
  files::require_memory("writing the people", {rows, "rows", times(rows, kRowBytes)},
                        "use fewer --people, or leave outputs out with --only");
}

void require_memory_to_draw(const Frame& frame, const Job& job) {
  constexpr double kCellBytes = 36;
  constexpr double kPixelBytes = 32;
  const std::size_t cells = frame.rows * frame.columns;
  files::require_memory(
      "drawing the roads",
      {cells, "pixels", times(cells, kCellBytes) + report_bytes(frame, kPixelBytes, job)},
      "leave outcome and report out with --only");
}

}  // namespace mulbul::cli
