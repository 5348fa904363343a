// What the parts of the extension share. The package checks and converts the arguments, so arrays
// come here in row order and in a type that the library takes.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include <cstdint>
#include <memory>
#include <optional>

#include "mulbul/bit_grid.hpp"
#include "mulbul/execution.hpp"

namespace mulbul::python {

namespace nb = nanobind;

template <class T>
using Array = nb::ndarray<const T, nb::ndim<2>, nb::c_contig, nb::device::cpu>;
template <class T>
using List = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
template <class T>
using Result = nb::ndarray<nb::numpy, T, nb::ndim<2>>;
using Mask = std::optional<Array<bool>>;

template <class T>
GridView<const T> view_of(const Array<T>& array) {
  return {array.data(), array.shape(0), array.shape(1)};
}

template <class T>
GridView<const T> view_of(const std::optional<Array<T>>& array) {
  return array ? view_of<T>(*array) : GridView<const T>();
}

BitGrid bits_of(const Mask& mask);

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

void bind_puzzles(nb::module_& module);
void bind_fill(nb::module_& module);
void bind_flood(nb::module_& module);
void bind_travel(nb::module_& module);

}  // namespace mulbul::python
