#include "mulbul/fire.hpp"

#include <fmt/core.h>
#include <tbb/info.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <algorithm>
#include <exception>
#include <memory>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "io/text/plan_reader.hpp"

namespace mulbul::cli {
namespace {

constexpr const char* kHelp =
    R"(The input is a case count, then for each case "width height" and the rows, as in
BOJ 5427:  . floor   # wall   @ the person   * fire
With J and F for person and fire, the header is "rows columns" (UVa 11624,
BOJ 4179). The count may be left out, and for a single plan the header too.

Examples:
  mulbul fire examples/office.txt
  printf '####\n#*@.\n####\n' | mulbul fire      prints 2)";

struct Arguments {
  std::string file = "-";
  CommonOptions common;
};

using Plans = std::vector<Plan>;
using Answers = std::vector<std::optional<std::int64_t>>;

/// Hands out cases in batches that are worth a thread's while. An error is held back, so that the
/// cases before it are still answered.
class Batches {
 public:
  explicit Batches(text::TextInput& input) : input_(input), reader_(input) {}

  Plans next() {
    Plans plans;
    try {
      for (const std::size_t full = work_ + kBatchWork; work_ < full && !ended_;) {
        std::optional<Plan> plan = reader_.next();
        ended_ = !plan;
        if (ended_) break;
        work_ += plan->open.rows() * plan->open.columns() + kWorkPerCase;
        plans.push_back(std::move(*plan));
        if (input_.may_wait()) break;  // no answer is held up by a case still to come
      }
    } catch (const std::exception&) {
      error_ = std::current_exception();
      ended_ = true;
    }
    return plans;
  }

  /// Whether enough has come to repay starting threads.
  [[nodiscard]] bool are_large() const { return work_ >= kBatchWork; }
  [[nodiscard]] bool ended() const { return ended_; }
  [[nodiscard]] std::exception_ptr error() const { return error_; }

 private:
  // Work is counted in cells.
  static constexpr std::size_t kBatchWork = 200'000;
  static constexpr std::size_t kWorkPerCase = 500;

  text::TextInput& input_;
  text::PlanReader reader_;
  std::size_t work_ = 0;
  bool ended_ = false;
  std::exception_ptr error_;
};

/// Prints answers as they come, so the JSON is written in pieces.
class Printer {
 public:
  explicit Printer(bool json) : json_(json) {}

  void print(const Answers& answers) {
    std::string text;
    for (const auto& seconds : answers) {
      if (json_) {
        text += fmt::format(R"({}{{"seconds": {}}})", started_ ? ", " : R"({"cases": [)",
                            seconds ? std::to_string(*seconds) : "null");
      } else {
        text += seconds ? std::to_string(*seconds) + '\n' : "IMPOSSIBLE\n";
      }
      started_ = true;
    }
    print_result(text);
  }

  void finish(bool failed) const {
    if (json_ && started_) print_result("]}\n");
    if (json_ && !started_ && !failed) print_result("{\"cases\": []}\n");
  }

 private:
  bool json_;
  bool started_ = false;
};

Answers solve(const Plans& plans) {
  Answers answers(plans.size());
  std::ranges::transform(plans, answers.begin(), fire);
  return answers;
}

void solve_side_by_side(Batches& batches, Printer& printer, int threads) {
  const auto read = [&](tbb::flow_control& flow) {
    Plans plans = batches.next();
    if (plans.empty()) flow.stop();
    return plans;
  };
  const auto print = [&](const Answers& answers) { printer.print(answers); };
  tbb::task_arena(threads).execute([&] {
    tbb::parallel_pipeline(
        4 * static_cast<std::size_t>(threads),
        tbb::make_filter<void, Plans>(tbb::filter_mode::serial_in_order, read) &
            tbb::make_filter<Plans, Answers>(tbb::filter_mode::parallel, &solve) &
            tbb::make_filter<Answers, void>(tbb::filter_mode::serial_in_order, print));
  });
}

/// Otherwise each case's memory goes back to the system, and the next case faults it in again.
void keep_freed_memory() {
#ifdef __GLIBC__
  constexpr int kKept = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kKept);  // NOLINT(concurrency-mt-unsafe): no thread has started
  mallopt(M_TRIM_THRESHOLD, kKept);  // NOLINT(concurrency-mt-unsafe)
#endif
}

void run(const Arguments& arguments) {
  keep_freed_memory();
  prompt_for(arguments.file, "a plan of . # @ and *");
  text::TextInput input(arguments.file);
  Batches batches(input);
  Printer printer(arguments.common.json);
  while (!batches.ended() && !batches.are_large()) printer.print(solve(batches.next()));
  if (!batches.ended()) {
    const int cores = tbb::info::default_concurrency();
    const auto asked = static_cast<int>(arguments.common.threads);
    solve_side_by_side(batches, printer, asked == 0 ? cores : std::min(asked, cores));
  }
  printer.finish(batches.error() != nullptr);
  if (batches.error()) std::rethrow_exception(batches.error());
}

}  // namespace

void add_fire(CLI::App& app) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command = *app.add_subcommand("fire", "Seconds to get out of a burning building");
  command.add_option("FILE", arguments->file, "The cases (default: standard input)")->type_name("");
  arguments->common.add_to(command);
  command.footer(kHelp);
  command.callback([arguments] { run(*arguments); });
}

}  // namespace mulbul::cli
