#include "cli/maps/map_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/App.hpp>
#include <algorithm>
#include <array>

#include "io/gis/layer_name.hpp"
#include "io/text/characters.hpp"
#include "io/text/columns.hpp"
#include "mulbul/error.hpp"

namespace mulbul::cli {
namespace {

CellSizes parse_cell_size(std::string_view text) {
  const auto length = [](std::string_view part) {
    const double metres = text::parse_quantity(part, text::Dimension::length, "--cell-size");
    if (metres == 0)
      throw InputError("--cell-size: each length must be above 0, and have a decimal point if any");
    return metres;
  };
  const std::size_t comma = text.find(',');
  const double width = length(text.substr(0, comma));
  return {width, comma == std::string_view::npos ? width : length(text.substr(comma + 1))};
}

}  // namespace

double parse_number(std::string_view text, std::string_view option) {
  if (const auto number = text::to_number(text::trim(text))) return *number;
  throw InputError(
      fmt::format("{}: expected a number, but found {}", option, text::describe_text(text)));
}

double parse_height(std::string_view text, std::string_view option) {
  const bool has_sign = text.starts_with('-') || text.starts_with('+');
  const double size =
      text::parse_quantity(text.substr(has_sign ? 1 : 0), text::Dimension::length, option);
  return text.starts_with('-') ? -size : size;
}

bool is_amount(std::string_view text) {
  const auto [number, unit] = text::number_and_unit(text);
  return !number.empty() &&
         (unit.empty() || unit == "%" || text::unit_size(unit, text::Dimension::length) ||
          // So that the refusal names the unit.
          text::unit_size(unit, text::Dimension::speed) ||
          text::unit_size(unit, text::Dimension::volume) ||
          text::unit_size(unit, text::Dimension::discharge));
}

double parse_ratio(std::string_view text, std::string_view option) {
  return text.ends_with('%') ? parse_number(text.substr(0, text.size() - 1), option) / 100
                             : parse_number(text, option);
}

CLI::Option* add_value(CLI::App& command, const std::string& name, const std::string& placeholder,
                       const std::string& help,
                       const std::function<void(const std::string&)>& take) {
  return command.add_option_function<std::string>(name, take, help)->type_name(placeholder);
}

CLI::Option* add_path(CLI::App& command, const std::string& name, const std::string& placeholder,
                      std::string& path, const std::string& help) {
  return add_value(command, name, placeholder, help, [name, &path](const std::string& given) {
    if (given.empty()) throw InputError(fmt::format("{}: the name is empty", name));
    path = given;
  });
}

CLI::Option* add_quantity(CLI::App& command, const std::string& name, text::Dimension dimension,
                          std::optional<double>& value, const std::string& help) {
  constexpr std::array kPlaceholders{"LENGTH", "TIME", "SPEED", "AREA", "VOLUME", "SIZE", "RATE"};
  return add_value(command, name, kPlaceholders.at(static_cast<std::size_t>(dimension)), help,
                   [name, dimension, &value](const std::string& text) {
                     value = text::parse_quantity(text, dimension, name);
                   });
}

CLI::Option* add_choice(CLI::App& command, const std::string& name,
                        const std::vector<std::string>& words, const std::string& help,
                        const std::function<void(std::size_t)>& take) {
  return add_value(
      command, name, fmt::format("{}", fmt::join(words, "|")), help, [=](const std::string& word) {
        const auto found = std::ranges::find(words, text::lower_case(word));
        if (found == words.end()) {
          throw InputError(fmt::format("{}: expected {}, but found {}", name,
                                       fmt::join(words, " or "), text::describe_text(word)));
        }
        take(static_cast<std::size_t>(found - words.begin()));
      });
}

CLI::Option* add_places(CLI::App& command, const std::string& name,
                        std::vector<std::string>& places, const std::string& help) {
  return command.add_option(name, places, help)->allow_extra_args(false)->option_text("PLACES");
}

void MapOptions::add_to(CLI::App& command, bool travels) {
  command.option_defaults()->group("Options of every map command");
  std::vector<std::string> counts{"4", "8", "24"};
  if (!travels) counts.pop_back();
  add_choice(command, "--neighbours", counts, "Neighbours of a cell (default: 8)",
             [this, counts](std::size_t choice) {
               neighbours = static_cast<Neighbours>(std::stoi(counts[choice]));
             });
  add_value(command, "--cell-size", "LENGTH[,LENGTH]",
            "Width and height of the first input's cells, such as 2m",
            [this](const std::string& text) { cell_sizes = parse_cell_size(text); });
  add_value(command, "--nodata", "VALUE", "A value that is nodata in the first input",
            [this](const std::string& text) { nodata = parse_number(text, "--nodata"); });
  in_decimal(command.add_option("--band", band, "The band to read of the first input"))
      ->type_name("N")
      ->check(CLI::Range(1, 65535).description(""));
  add_path(command, "--layer", "NAME", layer,
           "The layer or netCDF variable to read of the first input");
  add_value(command, "--where", "SQL", "Which features to read, if that is roads: \"lanes > 1\"",
            [this](const std::string& condition) {
              if (text::trim(condition).empty()) throw InputError("--where: it is empty");
              where = condition;
            });
  add_value(command, "--height-unit", "UNIT", "The unit of heights, if the DEM declares none",
            [this](const std::string& unit) {
              text::parse_unit(unit, text::Dimension::length, "--height-unit");
              height_unit = unit;
            });
  add_choice(command, "--compress", {"none", "deflate", "zstd"},
             "Compression of rasters (default: deflate)",
             [this](std::size_t choice) { compression = static_cast<gis::Compression>(choice); });
  command.add_flag("--overwrite", overwrite, "Replace outputs that exist");
  common.add_to(command);
}

std::string MapOptions::first_input(const std::string& given) const {
  gis::LayerName name = gis::split_layer(gis::input_name(given));
  if (layer.empty()) return name.joined();
  if (!name.layer.empty() && name.layer != layer)
    throw InputError(fmt::format("--layer: {} names its layer already; give one", given));
  name.layer = layer;
  if (gis::split_layer(name.joined()).layer != layer)
    throw InputError(fmt::format("--layer: {} is no file that has layers", given));
  return name.joined();
}

std::string MapOptions::first_grid(const std::string& given) const {
  if (where.empty()) return first_input(given);
  throw InputError(fmt::format(
      "--where chooses among the features of the first input, but {} is a grid, and has none",
      given));
}

}  // namespace mulbul::cli
