#pragma once

#include <cstdint>
#include <span>

namespace mulbul {

/// The water held by a row of columns, each one unit wide. Above a column stands
/// `min(highest to its left, highest to its right) - its height`, if positive; both ends drain.
///
/// Heights may be negative. Time is linear in the columns. Throws `InputError` if the total does
/// not fit the result.
[[nodiscard]] std::int64_t rain(std::span<const std::int64_t> heights);

}  // namespace mulbul
