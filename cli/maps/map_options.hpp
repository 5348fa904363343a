// The options that every map command takes.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/options.hpp"
#include "io/gis/raster_writer.hpp"
#include "io/text/quantity.hpp"
#include "mulbul/cell_sizes.hpp"

namespace mulbul::cli {

struct MapOptions {
  CommonOptions common;
  std::optional<Neighbours> neighbours;
  std::optional<CellSizes> cell_sizes;
  std::optional<double> nodata;
  std::optional<std::string> height_unit;
  int band = 0;
  std::string layer;
  std::string where;
  gis::Compression compression = gis::Compression::deflate;
  bool overwrite = false;
  std::string command_line;  ///< For the report.

  /// Only a command that `travels` may have 24 neighbours.
  void add_to(CLI::App& command, bool travels = false);
  /// The name to read the first input by, with its --layer.
  [[nodiscard]] std::string first_input(const std::string& given) const;
  /// The same for one that is no table or vector layer. Throws `InputError` if there is a --where.
  [[nodiscard]] std::string first_grid(const std::string& given) const;
};

/// An option whose value is read by `take`, which throws `InputError` for a bad one.
CLI::Option* add_value(CLI::App& command, const std::string& name, const std::string& placeholder,
                       const std::string& help,
                       const std::function<void(const std::string&)>& take);

/// An option such as `--delay 10min`, read in metres and seconds.
CLI::Option* add_quantity(CLI::App& command, const std::string& name, text::Dimension dimension,
                          std::optional<double>& value, const std::string& help);

/// An option that takes one of a few words, and is told which by its place among them.
CLI::Option* add_choice(CLI::App& command, const std::string& name,
                        const std::vector<std::string>& words, const std::string& help,
                        const std::function<void(std::size_t)>& take);

/// An option that takes PLACES, and may repeat.
CLI::Option* add_places(CLI::App& command, const std::string& name,
                        std::vector<std::string>& places, const std::string& help);

CLI::Option* add_path(CLI::App& command, const std::string& name, const std::string& placeholder,
                      std::string& path, const std::string& help);

/// A plain number. Throws `InputError`, naming `option`.
double parse_number(std::string_view text, std::string_view option);

/// A length that may be negative.
double parse_height(std::string_view text, std::string_view option);

/// Whether an argument that may also name a file or a field is a number, with or without a unit.
bool is_amount(std::string_view text);

/// A plain number, or a percentage.
double parse_ratio(std::string_view text, std::string_view option);

inline constexpr const char* kPlacesHelp =
    R"(PLACES is X,Y or a box X1,Y1,X2,Y2 in the map's coordinates (column and row if
it has none), a vector file, a CSV with x,y or lon,lat, or a raster's non-zero
cells. FILE:LAYER names one of several layers. Repeat the option to give more.)";

}  // namespace mulbul::cli
