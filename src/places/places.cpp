#include "mulbul/places.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/grid/directions.hpp"
#include "src/grid/regions.hpp"
#include "src/places/describe.hpp"
#include "src/places/parts.hpp"

namespace mulbul {

using detail::centre_of;

Cell Place::cell() const {
  Cell nearest;
  double least = INFINITY;
  for_each_cell([&](Cell own) {
    const double distance = std::hypot(centre_of(own).x - anchor.x, centre_of(own).y - anchor.y);
    if (distance < least) std::tie(nearest, least) = std::pair(own, distance);
  });
  return nearest;
}

std::vector<std::vector<Cell>> Place::stretches() const {
  std::vector<std::vector<Cell>> found;
  for_each_cell([&](Cell own) {
    if (found.empty() || detail::rings_apart(found.back().back(), own) > 1) found.emplace_back();
    found.back().push_back(own);
  });
  return found;
}

Place place_at(Cell cell, std::string name) { return place_over(cell, cell, std::move(name)); }

Place place_over(Cell first, Cell last, std::string name) {
  const auto [top, bottom] = std::minmax(first.row, last.row);
  const auto [left, right] = std::minmax(first.column, last.column);
  Place place{.anchor = centre_of({(top + bottom + 1) / 2, (left + right + 1) / 2}),
              .name = std::move(name)};
  for (std::size_t row = top; row <= bottom; ++row) place.runs.push_back({row, left, right + 1});
  return place;
}

Place line_through(std::span<const Cell> cells, std::string name) {
  Frame frame;
  std::vector<Point> centres;
  for (const Cell cell : cells) {
    frame.rows = std::max(frame.rows, cell.row + 1);
    frame.columns = std::max(frame.columns, cell.column + 1);
    centres.push_back(centre_of(cell));
  }
  Place place = locate({{Shape::Kind::line, {std::move(centres)}}}, frame);
  place.name = std::move(name);
  return place;
}

Place place_of(const BitGrid& cells) {
  Place place{.source = std::nullopt};
  for (std::size_t row = 0; row < cells.rows(); ++row) {
    detail::for_each_run(cells.row(row), cells.columns(), [&](std::size_t begin, std::size_t end) {
      place.runs.push_back({row, begin, end});
    });
  }
  if (!place.runs.empty()) place.anchor = centre_of({place.runs[0].row, place.runs[0].begin});
  return place;
}

Places patches_of(BitGrid cells) {
  Places patches;
  detail::for_each_region(std::move(cells), Neighbours::eight, [&](std::size_t patch, Run run) {
    if (patch == patches.size())
      patches.push_back({.anchor = centre_of({run.row, run.begin}), .source = std::nullopt});
    patches.back().runs.push_back(run);
  });
  return patches;
}

BitGrid cells_of(const Places& places, std::size_t rows, std::size_t columns) {
  detail::check_fit(places, rows, columns);
  BitGrid cells(rows, columns);
  for (const Place& place : places) {
    for (const Run run : place.runs) detail::add(cells, run);
  }
  return cells;
}

Places in_rows(const Places& places, std::size_t first, std::size_t rows) {
  Place part{.source = std::nullopt};
  for (const Place& place : places) {
    for (const Run run : place.runs) {
      if (run.row - first < rows) part.runs.push_back({run.row - first, run.begin, run.end});
    }
  }
  return part.runs.empty() ? Places() : Places{std::move(part)};
}

void check_on_map(const Places& places, std::string_view input, Findings& findings) {
  detail::SourceCheck sources;
  std::vector<std::string> outside;
  std::vector<std::string> nowhere;
  for (const Place& place : places) {
    if (!place.source) continue;
    if (place.runs.empty()) {
      sources.leave_out(place.source, [&] {
        return detail::about(Finding::Kind::none_on_the_map, input,
                             {detail::describe(place, input)});
      });
    } else {
      sources.use(place.source);
    }
    const auto note = [&](const Place& part) {
      if (part.runs.empty())
        (detail::is_nowhere(part) ? nowhere : outside).push_back(detail::describe(part, input));
    };
    place.runs.empty() ? note(place) : detail::for_each_part(place, input, note);
  }
  sources.finish();
  detail::add_if_any(findings, Finding::Kind::no_geometry, input, std::move(nowhere));
  detail::add_if_any(findings, Finding::Kind::off_the_map, input, std::move(outside));
}

std::string label_of(const Places& places, std::size_t index) {
  return places[index].name.empty() ? std::to_string(index + 1) : places[index].name;
}

namespace detail {

void check_fit(const Places& places, std::size_t rows, std::size_t columns) {
  for (const Place& place : places) {
    for (const Run run : place.runs) {
      if (run.row < rows && run.begin < run.end && run.end <= columns) continue;
      throw InputError(fmt::format(
          "a place at ({}, {}) is off the grid, which has {} rows and {} columns; a cell is a row "
          "and then a column, from 0",
          run.row, run.end - 1, rows, columns));
    }
  }
}

std::string describe(const Place& place, std::string_view input) {
  if (!place.where.empty()) return place.where;
  if (!place.name.empty()) return fmt::format("{}: {}", input, place.name);
  return fmt::format("{}: {}({:.0f}, {:.0f})", input,
                     is_one_cell(place) || place.runs.empty() ? "" : "the patch at ",
                     std::floor(place.anchor.y), std::floor(place.anchor.x));
}

Finding about(Finding::Kind kind, std::string_view input, std::vector<std::string> places,
              double size) {
  return {kind, std::string(input), places.size(), std::move(places), {}, size};
}

void add_if_any(Findings& findings, Finding::Kind kind, std::string_view input,
                std::vector<std::string> places, double size) {
  if (!places.empty()) findings.push_back(about(kind, input, std::move(places), size));
}

void add_counted(Findings& findings, Finding finding) {
  finding.count = finding.places.size();
  if (finding.count > 0) findings.push_back(std::move(finding));
}

void SourceCheck::use(std::optional<std::size_t> source) {
  if (source) usable_.insert(*source);
}

void SourceCheck::leave_out(std::optional<std::size_t> source,
                            const std::function<Finding()>& fault) {
  if (source && !first_faults_.contains(*source)) first_faults_.emplace(*source, fault());
}

void SourceCheck::finish() const {
  for (const auto& [source, fault] : first_faults_) {
    if (!usable_.contains(source)) throw Refusal(fault);
  }
}

}  // namespace detail
}  // namespace mulbul
