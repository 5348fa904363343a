#include <nanobind/stl/string_view.h>

#include <bit>
#include <chrono>
#include <numeric>

#include "io/text/columns.hpp"
#include "python/binding/binding.hpp"

namespace mulbul::python {

BitGrid bits_of(const Mask& mask) {
  if (!mask) return {};
  // NumPy takes any byte but 0 for true, which a C++ bool may not hold.
  return nonzero_cells(
      {reinterpret_cast<const std::uint8_t*>(mask->data()), mask->shape(0), mask->shape(1)});
}

Frame frame_of(const PlainFrame& frame) {
  const auto& [rows, columns, transform, crs, period] = frame;
  return {rows, columns, transform, crs, period};
}

Sizes::Sizes(std::vector<double> given)
    : numbers(std::move(given)),
      sizes(numbers.size() == 2
                ? CellSizes(numbers[0], numbers[1])
                : CellSizes::between_parallels(std::span(numbers).subspan(3), numbers[0],
                                               {numbers[1], numbers[2]})) {}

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

/// Changes with any one word, and almost surely with several. Its lanes keep up with memory.
std::uint64_t fingerprint(const AnyArray& array) {
  std::array<std::uint64_t, 8> lanes{};
  const auto mix = [](std::uint64_t hash, std::uint64_t word) {
    return std::rotl((hash ^ word) * 0x9e3779b97f4a7c15U, 29);
  };
  const auto add = [&](const char* bytes, std::size_t count) {
    decltype(lanes) words{};
    std::memcpy(words.data(), bytes, count);
    std::ranges::transform(lanes, words, lanes.begin(), mix);
  };
  const auto* bytes = static_cast<const char*>(array.data());
  std::size_t left = array.nbytes();
  for (; left >= sizeof lanes; left -= sizeof lanes, bytes += sizeof lanes)
    add(bytes, sizeof lanes);
  if (left > 0) add(bytes, left);
  return std::accumulate(lanes.begin(), lanes.end(), std::uint64_t{0}, mix);
}

void bind_units(nb::module_& module) {
  nb::class_<Sizes>(module, "CellSizes")
      .def("__init__",
           [](Sizes* self, double width, double height) {
             new (self) Sizes({width, height});
           })
      .def("__getstate__", [](const Sizes& self) { return self.numbers; })
      .def("__setstate__",
           [](Sizes* self, std::vector<double> numbers) { new (self) Sizes(std::move(numbers)); });
  module.def("parse_time", [](std::string_view time, std::string_view what) {
    return text::parse_quantity(time, text::Dimension::time, what);
  });
  module.def("names_heads", text::names_heads);
  module.def("unit_in_heading", [](std::string_view heading, std::string_view stem) {
    const auto dimension = stem == "speed" ? text::Dimension::speed : text::Dimension::time;
    const std::optional<double> unit = text::unit_after(heading, stem, dimension);
    return unit > 0 ? unit : text::unit_in(heading, dimension);
  });
  module.def("start_unit", text::start_unit);
  module.def("arrival_unit", [](std::string_view heading) {
    return text::unit_after(heading, "arrival", text::Dimension::time);
  });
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
  } catch (const Refusal& refusal) {
    // The package words it again, with the caller's units.
    const nb::object error = nb::handle(PyExc_ValueError)(refusal.what());
    error.attr("refusal") = nb::cast(refusal.finding(), nb::rv_policy::copy);
    PyErr_SetObject(PyExc_ValueError, error.ptr());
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
  module.attr("walking_speed") = mulbul::kWalkingSpeed;
  module.def("fingerprint", fingerprint, nb::call_guard<nb::gil_scoped_release>());
  bind_units(module);
  bind_results(module);
  bind_places(module);
  bind_earth(module);
  bind_puzzles(module);
  bind_blocks(module);
  bind_fill(module);
  bind_drainage(module);
  bind_flood(module);
  bind_inundation(module);
  bind_wildfire(module);
  bind_site(module);
  bind_escape(module);
  bind_network(module);
}
