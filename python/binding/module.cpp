#include <nanobind/stl/string_view.h>

#include <chrono>

#include "io/text/quantity.hpp"
#include "mulbul/cell_sizes.hpp"
#include "mulbul/error.hpp"
#include "python/binding/binding.hpp"
#include "src/grid/regions.hpp"

namespace mulbul::python {

BitGrid bits_of(const Mask& mask) {
  if (!mask) return {};
  BitGrid bits(mask->shape(0), mask->shape(1));
  // NumPy takes any byte but 0 for true, which a C++ bool may not hold.
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(mask->data());
  for (std::size_t row = 0; row < bits.rows(); ++row, bytes += bits.columns()) {
    detail::mark_where(bits.row(row), bits.columns(),
                       [bytes](std::size_t column) { return bytes[column] != 0; });
  }
  return bits;
}

std::vector<Cell> cells_of(const Array<std::int64_t>& places) {
  std::vector<Cell> cells(places.shape(0));
  for (std::size_t i = 0; i < cells.size(); ++i)
    cells[i] = {static_cast<std::size_t>(places(i, 0)), static_cast<std::size_t>(places(i, 1))};
  return cells;
}

Execution heeding_signals(unsigned threads) {
  using Clock = std::chrono::steady_clock;
  // Taking the GIL from a busy thread costs 5 ms.
  static constexpr std::chrono::milliseconds kPause{100};
  return {threads, [due = Clock::now() + kPause](double) mutable {
            if (Clock::now() < due) return true;
            const nb::gil_scoped_acquire held;
            due = Clock::now() + kPause;
            return !held.is_valid() || PyErr_CheckSignals() == 0;
          }};
}

namespace {

void bind_units(nb::module_& module) {
  nb::class_<CellSizes>(module, "CellSizes")
      .def(nb::init<double, double>())
      .def_static("between_parallels",
                  [](const List<double>& edges, double step, double semi_major, double flattening) {
                    return CellSizes::between_parallels({edges.data(), edges.size()}, step,
                                                        {semi_major, flattening});
                  })
      .def("width", &CellSizes::width)
      .def("height", &CellSizes::height);
  module.def("metres_in",
             [](std::string_view unit) { return text::unit_size(unit, text::Dimension::length); });
  module.def("seconds_in",
             [](std::string_view unit) { return text::unit_size(unit, text::Dimension::time); });
  module.def("speed_in",
             [](std::string_view unit) { return text::unit_size(unit, text::Dimension::speed); });
}

void translate(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  }
}

}  // namespace
}  // namespace mulbul::python

NB_MODULE(_core, module) {
  using namespace mulbul::python;
  // Daemon threads, such as Dask's, may rightly hold objects at exit.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.attr("version") = MULBUL_VERSION;
  bind_units(module);
  bind_puzzles(module);
  bind_fill(module);
  bind_flood(module);
  bind_travel(module);
}
