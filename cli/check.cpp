#include "check/check.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "io/draw/terminal.hpp"
#include "io/files/outputs.hpp"
#include "io/text/quantity.hpp"
#include "mulbul/error.hpp"

namespace mulbul::cli {
namespace {

using check::Judge;
using check::Puzzle;
using check::Report;
using check::Verdict;
using End = check::Run::End;

constexpr const char* kHelp =
    R"(Runs your program on valid judge inputs: edge cases, random ones, and at last
one of the largest size. On a wrong answer, a crash or a hang, it shrinks the
input until nothing more can go, prints it, and exits with status 1.

Examples:
  mulbul check fire -- ./solution
  mulbul check fire --format boj4179 --save failing.txt -- java Main
  mulbul check rain --time-limit 1s -- python3 solution.py)";

struct Arguments {
  std::string puzzle;
  std::string format;
  std::string time_limit = "5s";
  std::string save;
  bool overwrite = false;
  check::Options options;
  CommonOptions common;
};

const Judge& choose_judge(const Arguments& arguments) {
  const Puzzle puzzle = arguments.puzzle == "fire" ? Puzzle::fire : Puzzle::rain;
  std::string names;
  for (const Judge& judge : check::kJudges) {
    if (judge.puzzle != puzzle) continue;
    if (arguments.format.empty() || arguments.format == judge.name) return judge;
    names += fmt::format("{}{}", names.empty() ? "" : " or ", judge.name);
  }
  throw InputError(fmt::format("--format: {} takes {}, but found \"{}\"", arguments.puzzle, names,
                               arguments.format));
}

const char* name_of(Verdict verdict) {
  constexpr std::array kNames{"agrees", "wrong", "crash", "timeout", "slow"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

bool is_failure(Verdict verdict) { return verdict != Verdict::agrees && verdict != Verdict::slow; }

/// Why the run ended, unless that was in the ordinary way.
std::string ending_of(const check::Run& run, check::Seconds limit) {
  if (run.end == End::overran) return "still running after " + text::readable_time(limit.count());
  if (run.end == End::overflowed)
    return fmt::format("over {} MiB of output", check::kMostOutput >> 20);
  if (run.end == End::signalled) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): there is one thread
    return fmt::format("signal {} ({})", run.code, ::strsignal(run.code));
  }
  return run.code == 0 ? "" : fmt::format("exit status {}", run.code);
}

/// A titled block that fits a screen. Bytes that could upset a terminal, or hide why two outputs
/// differ, are spelt out.
std::string section(std::string_view title, const std::string& text, std::size_t most_bytes) {
  std::string shown;
  for (const unsigned char byte : text.substr(0, most_bytes)) {
    const bool plain = (byte >= ' ' && byte <= '~') || byte == '\n' || byte == '\t';
    shown += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("\\x{:02x}", byte);
  }
  if (shown.empty()) shown = "(nothing)";
  if (!shown.ends_with('\n')) shown += '\n';
  if (text.size() > most_bytes) shown += fmt::format("({} more bytes)\n", text.size() - most_bytes);
  return fmt::format("\n{}:\n{}", title, shown);
}

std::string as_text(const Judge& judge, const Report& report, const Arguments& arguments) {
  constexpr std::size_t kShownInput = 20'000;
  constexpr std::size_t kShownOutput = 1200;
  const auto& [verdict, input, expected, run] = report.trial;
  const std::string ending = ending_of(run, arguments.options.time_limit);
  if (!is_failure(verdict)) {
    return fmt::format(
        "{0}: {1} cases right; on the largest, {2} by {2}, {3}\n", name_of(verdict), report.cases,
        judge.longest_side,
        ending.empty() ? "it took " + text::readable_time(run.time.count()) : ending);
  }
  std::string text =
      fmt::format("{}: {}\n", name_of(verdict), ending.empty() ? "the output differs" : ending);
  const std::string sent = judge.write(input);
  text +=
      sent.size() <= kShownInput
          ? section("Input", sent, kShownInput)
          : fmt::format("\nInput: {} bytes, too long to show; --save FILE keeps it\n", sent.size());
  text += section("Expected", expected, kShownOutput) + section("Got", run.output, kShownOutput);
  if (!run.errors.empty()) text += section("Standard error", run.errors, run.errors.size());
  // Any case after the one at fault would have been shrunk away.
  text += input.size() > 1 ? "\nThe last case:\n" : "\n";
  return text + (judge.puzzle == Puzzle::fire
                     ? draw::draw_fire(check::plan_of(input.back()), wants_colour())
                     : draw::draw_rain(check::heights_of(input.back()), wants_colour()));
}

std::string as_json(const Judge& judge, const Report& report, const Arguments& arguments) {
  using Json = nlohmann::ordered_json;
  const auto& [verdict, input, expected, run] = report.trial;
  const auto unless_agreed = [agreed = verdict == Verdict::agrees](const Json& value) {
    return agreed ? Json() : value;
  };
  const Json json{{"verdict", name_of(verdict)},
                  {"input", unless_agreed(judge.write(input))},
                  {"expected", unless_agreed(expected)},
                  {"got", unless_agreed(run.output)},
                  {"stderr", unless_agreed(run.errors)},
                  {"ending", unless_agreed(ending_of(run, arguments.options.time_limit))},
                  {"minimal", unless_agreed(report.minimal)},
                  {"cases", report.cases},
                  {"seconds", run.time.count()}};
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

void run(Arguments& arguments) {
  const Judge& judge = choose_judge(arguments);
  check::Options& options = arguments.options;
  options.time_limit = check::Seconds(
      text::parse_quantity(arguments.time_limit, text::Dimension::time, "--time-limit"));
  if (options.time_limit.count() == 0)
    throw InputError("--time-limit: give more than 0, such as 5s");
  options.on_failure = [&](const check::Trial& trial) {
    constexpr std::size_t kSlowToShrink = 50'000;
    if (judge.write(trial.input).size() < kSlowToShrink) return;
    arguments.common.note("a large input fails; shrinking it takes a while");
  };
  // A bad name is refused before the work, but nothing is staged while Ctrl-C could strand it.
  if (!arguments.save.empty()) files::Outputs(arguments.overwrite).add(arguments.save);

  const Report report = check::check(judge, options);
  const Verdict verdict = report.trial.verdict;
  print_result((arguments.common.json ? as_json : as_text)(judge, report, arguments));
  if (is_failure(verdict) && !report.minimal) {
    arguments.common.note("shrinking stopped early, so a smaller input may fail too");
  }
  if (verdict != Verdict::agrees && !arguments.save.empty()) {
    files::Outputs outputs(arguments.overwrite);
    files::write_file(outputs.add(arguments.save), judge.write(report.trial.input));
    outputs.commit();
  }
  if (is_failure(verdict)) throw CLI::RuntimeError(1);
}

}  // namespace

void add_check(CLI::App& app, std::span<char* const> words) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command =
      *app.add_subcommand("check", "Find an input on which your own fire or rain program fails");
  command.add_option("PUZZLE", arguments->puzzle, "fire or rain")
      ->required()
      ->type_name("")
      ->check(CLI::IsMember({"fire", "rain"}).description(""));
  command
      .add_option("COMMAND", arguments->options.command,
                  "After --: your program, and its arguments")
      ->required()
      ->type_name("");
  command
      .add_option("--format", arguments->format, "For fire: boj5427 (default), boj4179 or uva11624")
      ->type_name("JUDGE");
  command.add_option("--time-limit", arguments->time_limit, "For each run (default: 5s)")
      ->type_name("TIME");
  command.add_option("--seed", arguments->options.seed, "Chooses the random cases (default: 1)")
      ->type_name("N");
  command.add_option("--save", arguments->save, "Keep the failing input")->type_name("FILE");
  command.add_flag("--overwrite", arguments->overwrite, "Replace that file if it exists");
  arguments->common.add_to(command);
  command.footer(kHelp);
  command.callback([arguments, words] {
    // CLI11 would take an argument such as "[a,b]" for a list, so the words are copied as typed.
    const auto mark = std::ranges::find(words, std::string_view("--"));
    std::vector<std::string>& program = arguments->options.command;
    if (words.end() - mark < 2 || program[0] != mark[1]) {
      throw CLI::ValidationError(
          "put -- just before your program, as in: check fire -- ./solution");
    }
    program.assign(mark + 1, words.end());
    run(*arguments);
  });
}

}  // namespace mulbul::cli
