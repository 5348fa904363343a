#include "mulbul/ground.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "mulbul/error.hpp"
#include "src/grid/workers.hpp"
#include "src/travel/walker.hpp"

namespace mulbul {
namespace {

template <class T, class ToPace, class IsBad>
Grid<double> pace_of(GridView<const T> values, const Execution& execution, const ToPace& to_pace,
                     const IsBad& is_bad, std::string_view what) {
  Grid<double> pace(values.rows(), values.columns());
  detail::for_each_row(execution, values.rows(), values.columns(), [&](std::size_t row) {
    const std::span<const T> line = values.row(row);
    if (const auto bad = std::ranges::find_if(line, is_bad); bad != line.end()) {
      throw InputError(
          fmt::format("column {}, row {} has a {} of {}", bad - line.begin(), row, what, *bad));
    }
    std::ranges::transform(line, pace.row(row).begin(), [&](double value) {
      const double seconds = to_pace(value + 0.0);  // not -0
      return seconds <= Ground::kSlowestPace ? seconds : detail::kNever;
    });
  });
  return pace;
}

template <class T>
Grid<double> pace_of_speeds(GridView<const T> speeds, const Execution& execution) {
  return pace_of(
      speeds, execution, [](double value) { return 1 / value; },
      [](T value) { return value < 0 || std::isinf(value); }, "speed");
}

template <class T>
Grid<double> pace_of_costs(GridView<const T> costs, const Execution& execution) {
  return pace_of(
      costs, execution, [](double value) { return value; }, [](T value) { return value < 0; },
      "cost");
}

}  // namespace

Ground Ground::of_speeds(GridView<const float> speeds, const Execution& execution) {
  return Ground(pace_of_speeds(speeds, execution));
}

Ground Ground::of_speeds(GridView<const double> speeds, const Execution& execution) {
  return Ground(pace_of_speeds(speeds, execution));
}

Ground Ground::of_costs(GridView<const float> costs, const Execution& execution) {
  return Ground(pace_of_costs(costs, execution));
}

Ground Ground::of_costs(GridView<const double> costs, const Execution& execution) {
  return Ground(pace_of_costs(costs, execution));
}

Ground Ground::walling(const BitGrid& cells) const {
  detail::check_fit(*this, cells.rows(), cells.columns(), "walls");
  Grid<double> own(rows(), columns());
  std::ranges::copy(pace(), own.begin());
  for_each_cell(cells, [&](Cell cell) { own[cell] = detail::kNever; });
  Ground walled = *this;
  walled.pace_ = std::make_shared<const Grid<double>>(std::move(own));
  return walled;
}

}  // namespace mulbul
