#pragma once

#include <gdal.h>

#include <array>

#include "io/gis/raster.hpp"

namespace mulbul::gis {

/// How GDAL stores each `CellType`. Before 3.7, a signed byte is a byte with a flag.
inline constexpr std::array kStoredTypes {
#if GDAL_VERSION_NUM >= GDAL_COMPUTE_VERSION(3, 7, 0)
  GDT_Int8,
#else
  GDT_Byte,
#endif
      GDT_Byte, GDT_Int16, GDT_UInt16, GDT_Int32, GDT_UInt32, GDT_Float32, GDT_Float64, GDT_Int64,
      GDT_UInt64
};

inline GDALDataType stored_type(CellType type) {
  return kStoredTypes.at(static_cast<std::size_t>(type));
}

inline CellType held_type(CellType type) { return std::min(type, CellType::float64); }

}  // namespace mulbul::gis
