#pragma once

#include <cstdint>
#include <vector>

#include "check/judge.hpp"

namespace mulbul::check {

/// Inputs within the judge's limits: edge cases, then random and built ones by size, so that the
/// first to fail is small already, and last one case of the largest size. A seed gives the same
/// inputs on every machine.
std::vector<Input> make_inputs(const Judge& judge, std::uint64_t seed);

}  // namespace mulbul::check
