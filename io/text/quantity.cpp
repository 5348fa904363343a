#include "io/text/quantity.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <span>

#include "io/text/characters.hpp"
#include "mulbul/error.hpp"

namespace mulbul::text {
namespace {

struct Unit {
  double size;
  std::string_view names;  // each between bars
};

constexpr std::array kLengths{
    Unit{1, "|m|metre|meter|masl|m asl|m a.s.l.|m above sea level|"},
    Unit{1e-3, "|mm|millimetre|millimeter|"},
    Unit{1e-2, "|cm|centimetre|centimeter|"},
    Unit{1e-1, "|dm|decimetre|decimeter|"},
    Unit{1e3, "|km|kilometre|kilometer|"},
    Unit{0.0254, "|in|inch|inches|"},
    Unit{0.3048, "|ft|foot|feet|international foot|international feet|"},
    Unit{1200.0 / 3937, "|us-ft|ftus|foot_us|us survey foot|us survey feet|"},
    Unit{20.1168, "|ch|chain|"},
    Unit{1609.344, "|mi|mile|"}};
constexpr std::array kTimes{Unit{1e-3, "|ms|millisecond|"}, Unit{1, "|s|sec|second|"},
                            Unit{60, "|min|minute|"}, Unit{3600, "|h|hr|hour|"},
                            Unit{86400, "|d|day|"}};
constexpr std::array kSpeeds{Unit{1609.344 / 3600, "|mph|"}, Unit{1 / 3.6, "|kph|kmh|"}};
constexpr std::array kAreas{Unit{1e4, "|ha|hectare|"}, Unit{4046.8564224, "|ac|acre|"}};
constexpr std::array kVolumes{Unit{1e-3, "|l|litre|liter|"}};
constexpr std::array kMemory{
    Unit{1, "|b|byte|"},     Unit{1e3, "|kb|"},       Unit{1e6, "|mb|"},
    Unit{1e9, "|gb|"},       Unit{1e12, "|tb|"},      Unit{0x1p10, "|kib|k|"},
    Unit{0x1p20, "|mib|m|"}, Unit{0x1p30, "|gib|g|"}, Unit{0x1p40, "|tib|t|"}};

std::optional<double> look_up(std::string_view name, std::span<const Unit> units) {
  if (name.find('|') != std::string_view::npos) return std::nullopt;
  for (const Unit& unit : units) {
    const auto has = [&](std::string_view word) {
      return unit.names.find(fmt::format("|{}|", word)) != std::string_view::npos;
    };
    if (has(name) ||
        (name.size() > 2 && name.ends_with('s') && has(name.substr(0, name.size() - 1)))) {
      return unit.size;
    }
  }
  return std::nullopt;
}

std::string_view examples_of(Dimension dimension) {
  switch (dimension) {
    case Dimension::length: return "mm, cm, m, km, in or ft";
    case Dimension::time: return "s, min or h";
    case Dimension::speed: return "m/s, km/h, mph, ft/min or mm/h";
    case Dimension::volume: return "m3, L or ft3";
    case Dimension::memory: return "MiB, GiB, MB or GB";
    default: return "m2, ha, km2, ft2 or acre";
  }
}

}  // namespace

std::optional<double> unit_size(std::string_view unit, Dimension dimension) {
  const std::string lower = lower_case(trim(unit));
  const std::string_view name = lower;
  if (dimension == Dimension::length) return look_up(name, kLengths);
  if (dimension == Dimension::time) return look_up(name, kTimes);
  if (dimension == Dimension::memory) return look_up(name, kMemory);
  if (dimension == Dimension::speed) {
    const bool is_power = name.ends_with("-1");  // "m s-1", as netCDF has it
    const std::size_t over = is_power ? name.rfind(' ') : name.find('/');
    if (over == std::string_view::npos) return look_up(name, kSpeeds);
    const auto length = look_up(trim(name.substr(0, over)), kLengths);
    const auto time =
        look_up(trim(name.substr(0, name.size() - (is_power ? 2 : 0)).substr(over + 1)), kTimes);
    return length && time ? std::optional(*length / *time) : std::nullopt;
  }
  const bool is_area = dimension == Dimension::area;
  for (const std::string_view power :
       {is_area ? "^2" : "^3", is_area ? "2" : "3", is_area ? "²" : "³"}) {
    if (!name.ends_with(power)) continue;
    const auto side = look_up(name.substr(0, name.size() - power.size()), kLengths);
    return side ? std::optional(std::pow(*side, is_area ? 2 : 3)) : std::nullopt;
  }
  return is_area ? look_up(name, kAreas) : look_up(name, kVolumes);
}

double parse_unit(std::string_view unit, Dimension dimension, std::string_view what) {
  if (const auto size = unit_size(unit, dimension)) return *size;
  throw InputError(fmt::format("{}: {} is not a unit that would do; use {}", what,
                               describe_text(unit), examples_of(dimension)));
}

double parse_quantity(std::string_view text, Dimension dimension, std::string_view what) {
  text = trim(text);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  const std::string_view unit = trim({end, text.end()});
  if (error != std::errc{} || !std::isfinite(number) || std::signbit(number) ||
      unit.starts_with(',')) {
    throw InputError(
        fmt::format("{}: expected a number of 0 or more, with a decimal point if any, and "
                    "its unit ({}), but found {}",
                    what, examples_of(dimension), describe_text(text)));
  }
  if (unit.empty() && number == 0) return 0;
  if (unit.empty()) {
    throw InputError(fmt::format("{}: {} needs its unit: {}", what, text, examples_of(dimension)));
  }
  const double amount = number * parse_unit(unit, dimension, what);
  if (std::isinf(amount)) throw InputError(fmt::format("{}: {} is too large", what, text));
  return amount;
}

}  // namespace mulbul::text
