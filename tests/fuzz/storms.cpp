// Tables of rain, of discharges, of levels and of the share that has left.
#include <algorithm>
#include <cmath>

#include "io/text/series.hpp"
#include "tests/fuzz/fuzz.hpp"

void mulbul::fuzz::try_text(std::string_view text) {
  const auto read = table_in(text);
  if (text.size() % 4 == 3) {
    const auto [times, shares] = text::read_shares(read, "left.csv", check_message);
    return require(!times.empty() && times.size() == shares.size(), "each time has a share");
  }
  if (text.size() % 4 > 0) {
    const auto of = text.size() % 4 == 1 ? text::Dimension::discharge : text::Dimension::length;
    const auto [times, values] = text::read_series(read, "series.csv", of, check_message);
    require(!times.empty() && times.size() == values.size(), "each time has a value");
    return require(std::ranges::is_sorted(times), "time goes forward");
  }
  const Storm storm = text::read_storm(read, "storm.csv", check_message);
  const double total = storm.total().value_or(NAN);
  require(total >= 0, "a storm from a table ends");
  require(!(storm.time_of(total / 4) > storm.time_of(total / 2)), "more rain takes no less time");
}
