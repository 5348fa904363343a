#pragma once

#include <cstdint>

/// Applies a macro to each `Height` but double, for explicit instantiation.
#define MULBUL_EACH_NARROW_HEIGHT(X) \
  X(std::int8_t)                     \
  X(std::uint8_t) X(std::int16_t) X(std::uint16_t) X(std::int32_t) X(std::uint32_t) X(float)

#define MULBUL_EACH_HEIGHT(X) MULBUL_EACH_NARROW_HEIGHT(X) X(double)
