#include "mulbul/rain.hpp"

#include <fmt/ranges.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "io/draw/terminal.hpp"
#include "io/text/heights.hpp"
#include "mulbul/error.hpp"

namespace mulbul::cli {
namespace {

constexpr const char* kHelp =
    R"(The input is "H W" and then W heights, as in BOJ 14719, or a bare list: in
brackets, on one line, or one number a line. Heights are whole numbers. A nested
list, such as [[3,3,3],[3,1,3],[3,3,3]], is a terrain that drains at its edges.

Examples:
  mulbul rain examples/skyline.txt --explain
  echo '[3,0,1,4]' | mulbul rain         prints 5)";

struct Arguments {
  std::string file = "-";
  bool explain = false;
  CommonOptions common;
};

GridView<const std::int64_t> terrain_of(const text::Heights& heights) {
  return {heights.values.data(), heights.values.size() / *heights.columns, *heights.columns};
}

bool is_terrain(const text::Heights& heights) { return heights.columns.value_or(0) > 0; }

/// A drawing, or the depths as a JSON list in the shape of the input.
std::string explanation(const text::Heights& heights, const CommonOptions& common) {
  if (!is_terrain(heights)) {
    return common.json ? fmt::format("{}", rain_depths(heights.values))
                       : draw::draw_rain(heights.values, wants_colour());
  }
  const GridView terrain = terrain_of(heights);
  const std::vector<std::uint64_t> cells = rain_depths(terrain, {.threads = common.threads});
  const GridView depths(cells.data(), terrain.rows(), terrain.columns());
  if (!common.json) return draw::draw_depths(depths, wants_colour());
  std::vector<std::span<const std::uint64_t>> rows(depths.rows());
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = depths.row(row);
  return fmt::format("{}", rows);
}

void run(const Arguments& arguments) {
  prompt_for(arguments.file, "heights, such as 3 0 1 4");
  text::TextInput input(arguments.file);
  const text::Heights heights = text::read_heights(input);
  for (const std::string& note : heights.notes) arguments.common.note(note);
  std::int64_t water = 0;
  try {
    water = is_terrain(heights) ? rain(terrain_of(heights), {.threads = arguments.common.threads})
                                : rain(heights.values);
  } catch (const InputError& error) {
    input.fail(heights.line, error.what());
  }
  const std::string more = arguments.explain ? explanation(heights, arguments.common) : "";
  print_result(arguments.common.json ? fmt::format("{{\"water\": {}{}{}}}\n", water,
                                                   arguments.explain ? R"(, "depths": )" : "", more)
                                     : fmt::format("{}\n{}", water, more));
}

}  // namespace

void add_rain(CLI::App& app) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command = *app.add_subcommand("rain", "Water held between columns of blocks");
  command.add_option("FILE", arguments->file, "The heights (default: standard input)")
      ->type_name("");
  command.add_flag("--explain", arguments->explain, "Draw the columns and their water");
  arguments->common.add_to(command);
  command.footer(kHelp);
  command.callback([arguments] { run(*arguments); });
}

}  // namespace mulbul::cli
