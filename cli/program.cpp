#include "cli/program.hpp"

#include <fmt/format.h>

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <memory>
#include <new>
#include <sstream>
#include <string_view>

#include "cli/console.hpp"
#include "cli/description.hpp"
#include "cli/misspelling.hpp"
#include "mulbul/error.hpp"

namespace mulbul::cli {
namespace {

constexpr int kBadInput = 2;
constexpr int kFailed = 3;

constexpr const char* kExamples = R"(Examples:
  mulbul fill dem.tif filled.tif --depth depth.tif
  mulbul drainage dem.tif out --pour-points gauges.csv
  mulbul flood dem.tif out --rain 60mm
  mulbul inundate dem.tif out --storm design.csv --until 3h
  mulbul wildfire land.lcp out --from 496000,4364000 --weather day.wxs --moisture dry.fms
  mulbul spread speeds.tif arrival.tif --from 300100,4100200
  mulbul escape open out --hazard arrival.tif --exits unreached --delay 10min
  mulbul fire examples/office.txt        seconds to get out of each building
  echo '[3,0,1,4]' | mulbul rain         water held between the columns
  mulbul check fire -- ./solution        an input on which your program fails

Run "mulbul COMMAND --help" for a command's inputs and options.)";

/// From 2.5, CLI11 reflows a footer as prose, which breaks the examples.
class VerbatimFooter : public CLI::Formatter {
 public:
  std::string make_footer(const CLI::App*) const override { return {}; }
  std::string make_help(const CLI::App* app, std::string name,
                        CLI::AppFormatMode mode) const override {
    return Formatter::make_help(app, std::move(name), mode) + Formatter::make_footer(app);
  }
};

/// What "mulbul [COMMAND] --describe" asks about. It is no option, as those need the operands too.
const CLI::App* to_describe(const CLI::App& app, int argc, char** argv) {
  if (argc < 2 || argc > 3 || std::string_view(argv[argc - 1]) != "--describe") return nullptr;
  if (argc == 2) return &app;
  const auto named =
      app.get_subcommands([&](const CLI::App* command) { return command->check_name(argv[1]); });
  return named.empty() ? nullptr : named[0];
}

int parse_and_run(CLI::App& app, int argc, char** argv) {
  if (const CLI::App* const command = to_describe(app, argc, argv)) {
    print_result(describe(*command));
    return 0;
  }
  if (const auto mistake = argc > 1 ? unknown_command(app, argv[1]) : std::nullopt) {
    throw InputError(*mistake + R"(; see "mulbul --help")");
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    print_result(text.str());
    return 0;
  } catch (const CLI::RuntimeError& status) {
    return status.get_exit_code();
  } catch (const CLI::ParseError& error) {
    const auto commands = app.get_subcommands();
    // An unknown option's value is taken for an operand, so the error may be about that instead.
    const std::string cause = unknown_option(app).value_or(error.what());
    print_message(fmt::format("{}; see \"mulbul {}--help\"", cause,
                              commands.empty() ? "" : commands[0]->get_name() + " "));
    return kBadInput;
  }
  if (!app.get_subcommands().empty()) return 0;
  print_message("name a command\n\n" + app.help());
  return kBadInput;
}

}  // namespace

int run_program(int argc, char** argv, const std::function<void(CLI::App&)>& add_commands) {
  try {
    CLI::App app("Where the water or the fire goes, and who gets out.", "mulbul");
    app.formatter(std::make_shared<VerbatimFooter>());
    app.set_version_flag("--version", "mulbul " MULBUL_VERSION);
    app.require_subcommand(0, 1);
    app.footer(kExamples);
    add_commands(app);
    return parse_and_run(app, argc, argv);
  } catch (const InputError& error) {
    print_message(error.what());
    return kBadInput;
  } catch (const std::bad_alloc&) {
    print_message("out of memory");
  } catch (const std::exception& error) {
    print_message(error.what());
  }
  return kFailed;
}

}  // namespace mulbul::cli
