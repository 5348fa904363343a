// What `check` prints.
#pragma once

#include <string>

#include "check/check.hpp"

namespace mulbul::cli {

/// The verdict and, for a failure, the input, both outputs and a drawing.
std::string report_as_text(const check::Judge& judge, const check::Report& report,
                           check::Seconds time_limit);
std::string report_as_json(const check::Judge& judge, const check::Report& report,
                           check::Seconds time_limit);

/// What to say of a trial while it is being shrunk.
std::string shrinking_note(const check::Judge& judge, const check::Trial& trial);

}  // namespace mulbul::cli
