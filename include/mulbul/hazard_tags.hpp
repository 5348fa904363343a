// What a grid of arrivals leaves out, as metadata that goes with it to an evacuation.
#pragma once

#include <map>
#include <string>

#include "mulbul/findings.hpp"

namespace mulbul {

using Tags = std::map<std::string, std::string>;

/// How a grid of hazard classes describes itself, so that it is not taken for arrivals.
inline constexpr const char* kHazardClassLabel = "hazard class";

/// For the arrivals of a study that ran for so many seconds, and had those findings.
[[nodiscard]] Tags hazard_tags(const Findings& findings, double until);

/// For `FloodStudy::arrival`, which is of ponds alone.
[[nodiscard]] Tags pond_tags();

/// What they mean for an evacuation. Other tags are passed over.
[[nodiscard]] Findings check_hazard_tags(const Tags& tags);

}  // namespace mulbul
