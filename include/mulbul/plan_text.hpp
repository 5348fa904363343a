#pragma once

#include <string_view>

#include "mulbul/fire.hpp"

namespace mulbul {

/// Reads one plan in any form that `mulbul fire` takes, such as "####\n#*@.\n####". Throws
/// `InputError`, with the line and the cause, for anything else. Link `mulbul::text`.
[[nodiscard]] Plan parse_plan(std::string_view text);

}  // namespace mulbul
