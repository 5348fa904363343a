// Sizes on the ground, and one grid brought onto another. The package asks pyproj.
#include "mulbul/earth.hpp"

#include <nanobind/stl/function.h>

#include "mulbul/outlines.hpp"
#include "mulbul/resample.hpp"
#include "python/binding/binding.hpp"

namespace mulbul::python {
namespace {

/// The metres in its unit, its semi-major axis and flattening, and its conversion to degrees.
using PlainCrs = std::tuple<double, double, double, std::optional<Convert>>;

Crs crs_of(const PlainCrs& plain) {
  const auto& [metres, semi_major, flattening, to_degrees] = plain;
  return {metres, {semi_major, flattening}, conversion_of(to_degrees.value_or(Convert()))};
}

Sizes sizes_of(const PlainFrame& frame, const PlainCrs& crs, const std::string& input) {
  const auto [width, height, parallels, ellipsoid] =
      spacing_of(frame_of(frame), crs_of(crs), input);
  if (parallels.empty()) return Sizes({width, height});
  std::vector<double> numbers = parallels;
  numbers.insert(numbers.begin(), {width, ellipsoid.semi_major, ellipsoid.flattening});
  return Sizes(std::move(numbers));
}

/// Takes a window's corner and shape.
using Read = std::function<Array<double>(std::size_t, std::size_t, std::size_t, std::size_t)>;

auto resample_onto(const Read& read, const PlainFrame& source, const PlainFrame& target,
                   bool by_minimum, const Convert& convert, const std::string& input) {
  const auto read_window = [&](const Window& window) {
    Grid<double> values(window.rows, window.columns);
    const nb::gil_scoped_acquire held;
    const Array<double> given =
        read(window.first.row, window.first.column, window.rows, window.columns);
    std::copy_n(given.data(), std::min(given.size(), values.size()), values.begin());
    return values;
  };
  const Conversion conversion = conversion_of(convert);
  Resampled found = without_gil([&] {
    return resample(read_window, frame_of(source), frame_of(target),
                    by_minimum ? Resampling::minimum : Resampling::bilinear, conversion, input);
  });
  return std::pair(give(std::move(found.values)), give(found.outside));
}

/// As Shapely's ragged arrays: the corners on the map, and where each ring, each area and each id's
/// areas start. Then those ids.
auto outlines_on(const Array<std::int32_t>& ids, const PlainFrame& plain) {
  const Frame frame = frame_of(plain);
  const GridView<const std::int32_t> cells = view_of<std::int32_t>(ids);
  std::vector<Point> corners;
  std::vector<std::size_t> rings{0};
  std::vector<std::size_t> areas{0};
  std::vector<std::size_t> owners{0};
  std::vector<std::int32_t> found;
  const auto take = [&](std::int32_t id, const Geometry& outline) {
    for (const Shape& area : outline) {
      for (const std::vector<Point>& ring : area.rings) {
        for (const Point corner : ring) corners.push_back(frame.to_map(corner));
        rings.push_back(corners.size());
      }
      areas.push_back(rings.size() - 1);
    }
    owners.push_back(areas.size() - 1);
    found.push_back(id);
  };
  Grid<double> points = without_gil([&] {
    trace_outlines(
        cells.rows(), cells.columns(), [&](Cell cell) { return cells[cell]; }, take);
    Grid<double> all(corners.size(), 2);
    for (std::size_t row = 0; row < corners.size(); ++row) {
      all[Cell{row, 0}] = corners[row].x;
      all[Cell{row, 1}] = corners[row].y;
    }
    return all;
  });
  return std::tuple(give(std::move(points)), std::move(rings), std::move(areas), std::move(owners),
                    std::move(found));
}

}  // namespace

Conversion conversion_of(const Convert& convert) {
  if (!convert) return {};
  return [convert](Point point) {
    const auto [x, y] = convert(point.x, point.y);
    return Point{x, y};
  };
}

void bind_earth(nb::module_& module) {
  module.def("period_of", [](const Convert& way) { return period_of(conversion_of(way)); });
  module.def("sizes_of", sizes_of);
  module.def("check_frame", [](const PlainFrame& frame, const PlainCrs& crs) {
    return check_frame(frame_of(frame), crs_of(crs));
  });
  const nb::class_<Compass> compass(module, "Compass");
  module.def(
      "compass_of",
      [](const std::optional<PlainFrame>& frame, const PlainCrs& crs) {
        return frame ? compass_of(frame_of(*frame), crs_of(crs)) : Compass();
      },
      nb::arg().none(), nb::arg());
  module.def("looks_like_degrees",
             [](const PlainFrame& frame) { return looks_like_degrees(frame_of(frame)); });
  module.def("resample", resample_onto, nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none(), nb::arg());
  module.def("trace_outlines", outlines_on);
  module.def("is_same_grid", [](const PlainFrame& one, const PlainFrame& other) {
    return is_same_grid(frame_of(one), frame_of(other));
  });
}

}  // namespace mulbul::python
