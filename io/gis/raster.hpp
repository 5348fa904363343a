#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "mulbul/bit_grid.hpp"
#include "mulbul/grid.hpp"

namespace mulbul::gis {

/// Cells in the type that their file has them.
using AnyGrid =
    std::variant<Grid<std::int8_t>, Grid<std::uint8_t>, Grid<std::int16_t>, Grid<std::uint16_t>,
                 Grid<std::int32_t>, Grid<std::uint32_t>, Grid<float>, Grid<double>>;

/// In the order of `AnyGrid`. 64-bit integers are held as doubles.
enum class CellType { int8, uint8, int16, uint16, int32, uint32, float32, float64, int64, uint64 };

template <class T>
CellType cell_type_of() {
  return static_cast<CellType>(AnyGrid(std::in_place_type<Grid<T>>).index());
}

/// What a band's stored numbers mean.
struct Band {
  std::optional<double> nodata{};
  std::string unit{};
  std::string description{};
  double scale = 1;
  double offset = 0;
};

/// A band as it is stored: not yet scaled.
struct Raster {
  AnyGrid cells;
  BitGrid nodata;
};

}  // namespace mulbul::gis
