#include <nanobind/stl/string_view.h>

#include "mulbul/plan_text.hpp"
#include "mulbul/rain.hpp"
#include "python/binding/binding.hpp"

namespace mulbul::python {

void bind_puzzles(nb::module_& module) {
  module.def("fire", [](std::string_view text) {
    return without_gil([&] { return fire(parse_plan(text)); });
  });
  module.def("rain_on_row", [](const List<std::int64_t>& heights) {
    return without_gil([&] { return rain({heights.data(), heights.size()}); });
  });
  module.def("rain_on_grid", [](const Array<std::int64_t>& heights, unsigned threads) {
    return interruptibly(
        threads, [&](const Execution& execution) { return rain(view_of(heights), execution); });
  });
}

}  // namespace mulbul::python
