// What the parts of the extension share. The package checks and converts the arguments, so arrays
// come here in row order and in a type that the library takes.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>

#include "mulbul/crowd.hpp"
#include "mulbul/site.hpp"
#include "mulbul/table.hpp"
#include "mulbul/terrain.hpp"

namespace mulbul::python {

namespace nb = nanobind;

template <class T>
using Array = nb::ndarray<const T, nb::ndim<2>, nb::c_contig, nb::device::cpu>;
template <class T>
using List = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
template <class T>
using Result = nb::ndarray<nb::numpy, T, nb::ndim<2>>;
using Mask = std::optional<Array<bool>>;
using Field = std::optional<Array<double>>;
using AnyArray = nb::ndarray<nb::ro, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

/// The package's `Frame`: rows, columns, transform, CRS and period.
using PlainFrame =
    std::tuple<std::size_t, std::size_t, std::optional<std::array<double, 6>>, std::string, double>;

/// Cell sizes, with the numbers that made them, so that they pickle.
struct Sizes {
  /// A width and a height; or a step, a semi-major axis, a flattening and the rows' edges.
  explicit Sizes(std::vector<double> given);

  std::vector<double> numbers;
  CellSizes sizes;
};

/// Wrapped, so that nanobind does not turn them into a list.
struct PlaceList {
  Places places;
  std::size_t sources = 0;
  /// For a network: each one's, in the map's coordinates. They then have no cells.
  std::optional<std::vector<Geometry>> shapes{};
};

/// With the array that it has a view of.
struct HeldTerrain {
  AnyArray heights;
  Terrain terrain;
};

struct HeldSite {
  Field heights;
  Site site;
};

template <class T>
GridView<const T> view_of(const Array<T>& array) {
  return {array.data(), array.shape(0), array.shape(1)};
}

template <class T>
GridView<const T> view_of(const std::optional<Array<T>>& array) {
  return array ? view_of<T>(*array) : GridView<const T>();
}

BitGrid bits_of(const Mask& mask);
Frame frame_of(const PlainFrame& frame);
PlainFrame plain_of(const Frame& frame);

/// For each part, its dimension and its rings, with an x and a y in each row.
using PlainGeometry = std::vector<std::pair<int, std::vector<Array<double>>>>;
Geometry geometry_of(const PlainGeometry& plain);

/// Takes an x and a y, and gives another. It may be None.
using Convert = std::function<std::pair<double, double>(double, double)>;
Conversion conversion_of(const Convert& convert);

/// From an array with a row and a column in each of its rows.
std::vector<Cell> cells_of(const Array<std::int64_t>& places);

/// Hands the cells over to NumPy, with no copy.
template <class T>
Result<T> give(Grid<T> grid) {
  auto owned = std::make_unique<Grid<T>>(std::move(grid));
  const nb::capsule owner(owned.get(),
                          [](void* cells) noexcept { delete static_cast<Grid<T>*>(cells); });
  Grid<T>& kept = *owned.release();
  return {kept.data(), {kept.rows(), kept.columns()}, owner};
}

/// A read-only view, for a property of the object that owns the cells.
template <class T>
Result<const T> lend(GridView<const T> grid) {
  return {grid.data(), {grid.rows(), grid.columns()}};
}

Result<bool> give(const BitGrid& cells);
/// With a row and a column in each row, and -1 for `kNoCell`.
Result<std::int64_t> give(std::span<const Cell> cells);
/// The name and the values of each column.
nb::list give(const Table& table);
/// As the package's `Crowd`.
nb::tuple give(const Crowd& crowd);
/// The cells and the seconds of each, or None.
nb::list give(std::vector<std::optional<Route>> routes);

template <class T>
nb::bytes pack(const std::vector<T>& items) {
  return nb::bytes(items.data(), items.size() * sizeof(T));
}

template <class T>
std::vector<T> unpack(const nb::bytes& bytes) {
  std::vector<T> items(bytes.size() / sizeof(T));
  if (!items.empty()) std::memcpy(items.data(), bytes.data(), items.size() * sizeof(T));
  return items;
}

template <class Work>
auto without_gil(const Work& work) {
  const nb::gil_scoped_release released;
  return work();
}

/// Runs Python's signal handlers now and then, and cancels if one raises.
Execution heeding_signals(unsigned threads);

/// Calls `work(execution)` without the GIL, and passes on what a signal handler raises meanwhile.
template <class Work>
auto interruptibly(unsigned threads, const Work& work) {
  try {
    return without_gil([&] { return work(heeding_signals(threads)); });
  } catch (const Cancelled&) {
    throw nb::python_error();
  }
}

void bind_results(nb::module_& module);
void bind_places(nb::module_& module);
void bind_earth(nb::module_& module);
void bind_puzzles(nb::module_& module);
void bind_blocks(nb::module_& module);
void bind_fill(nb::module_& module);
void bind_drainage(nb::module_& module);
void bind_flood(nb::module_& module);
void bind_inundation(nb::module_& module);
void bind_wildfire(nb::module_& module);
void bind_site(nb::module_& module);
void bind_escape(nb::module_& module);
void bind_network(nb::module_& module);

}  // namespace mulbul::python
