#include "mulbul/rain.hpp"

#include <fmt/core.h>

#include <memory>
#include <string>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "io/text/heights.hpp"
#include "mulbul/error.hpp"

namespace mulbul::cli {
namespace {

constexpr const char* kHelp =
    R"(The input is "H W" and then W heights, as in BOJ 14719, or a bare list: in
brackets, on one line, or one number a line. Heights are whole numbers. A nested
list, such as [[3,3,3],[3,1,3],[3,3,3]], is a terrain that drains at its edges.

Examples:
  mulbul rain examples/skyline.txt
  echo '[3,0,1,4]' | mulbul rain         prints 5)";

struct Arguments {
  std::string file = "-";
  CommonOptions common;
};

void run(const Arguments& arguments) {
  prompt_for(arguments.file, "heights, such as 3 0 1 4");
  text::TextInput input(arguments.file);
  const text::Heights heights = text::read_heights(input);
  for (const std::string& note : heights.notes) arguments.common.note(note);
  std::int64_t water = 0;
  try {
    const std::size_t columns = heights.columns.value_or(0);
    water = columns == 0
                ? rain(heights.values)
                : rain(GridView(heights.values.data(), heights.values.size() / columns, columns),
                       {.threads = arguments.common.threads});
  } catch (const InputError& error) {
    input.fail(heights.line, error.what());
  }
  print_result(arguments.common.json ? fmt::format("{{\"water\": {}}}\n", water)
                                     : fmt::format("{}\n", water));
}

}  // namespace

void add_rain(CLI::App& app) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command = *app.add_subcommand("rain", "Water held between columns of blocks");
  command.add_option("FILE", arguments->file, "The heights (default: standard input)")
      ->type_name("");
  arguments->common.add_to(command);
  command.footer(kHelp);
  command.callback([arguments] { run(*arguments); });
}

}  // namespace mulbul::cli
