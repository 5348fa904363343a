// A user's table of a time and a value.
#pragma once

#include <functional>

#include "io/note.hpp"
#include "io/text/csv_reader.hpp"
#include "io/text/quantity.hpp"
#include "mulbul/storm.hpp"
#include "mulbul/wildfire.hpp"

namespace mulbul::text {

/// Of intensities or of depths, as their unit says. Each column has its unit in its heading or on
/// each number, and clock times count from the first row. `read` gives the table under a header
/// that it is told how to find. Throws `InputError`.
Storm read_storm(const std::function<Csv(const IsHeader&)>& read, std::string_view name,
                 const Note& note);

/// The same for one of discharges, or of lengths, which are levels and may be negative.
Series read_series(const std::function<Csv(const IsHeader&)>& read, std::string_view name,
                   Dimension dimension, const Note& note);

/// The same for one of the share that has left, from 0 to 1 or in per cent.
Series read_shares(const std::function<Csv(const IsHeader&)>& read, std::string_view name,
                   const Note& note);

/// The same for one of the wind's speed, and where it comes from.
std::vector<Wind> read_winds(const std::function<Csv(const IsHeader&)>& read, std::string_view name,
                             const Note& note);

}  // namespace mulbul::text
