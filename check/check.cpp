#include "check/check.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <sstream>
#include <utility>

#include "check/cases.hpp"
#include "check/shrinker.hpp"

namespace mulbul::check {
namespace {

// For all the shrinking in a check. Runs that outlast patience have a smaller budget of their own:
// a search that explodes is slow at every step, and many such steps gain little.
constexpr Seconds kShrinkingBudget{30};
constexpr Seconds kLeastWaitingBudget{1};
constexpr Seconds kMostWaitingBudget{10};

// A run is suspected of hanging once it takes several times as long as the program is known to need
// to start, plus far longer for each byte than even an interpreter should.
constexpr Seconds kLeastPatience{0.1};
constexpr double kPatienceInStarts = 4;
constexpr Seconds kPatiencePerByte{20e-6};
constexpr double kHangsToWaitFor = 30;

bool same_tokens(const std::string& left, const std::string& right) {
  using Tokens = std::istream_iterator<std::string>;
  std::istringstream lefts(left);
  std::istringstream rights(right);
  return std::equal(Tokens(lefts), Tokens(), Tokens(rights), Tokens());
}

Verdict verdict_on(const Run& run, const std::string& expected) {
  if (run.end == Run::End::overran) return Verdict::timeout;
  if (run.end == Run::End::overflowed) return Verdict::wrong;
  if (run.end != Run::End::exited || run.code != 0) return Verdict::crash;
  return same_tokens(run.output, expected) ? Verdict::agrees : Verdict::wrong;
}

class Checker {
 public:
  Checker(const Judge& judge, const Options& options) : judge_(judge), options_(options) {}

  Report check() {
    const std::vector<Input> inputs = make_inputs(judge_, options_.seed);
    Report report;
    for (const Input& input : inputs) {
      const bool largest = &input == &inputs.back();
      const Seconds limit = largest ? options_.time_limit : patience(input);
      report.trial = attempt(input, limit);
      Verdict& verdict = report.trial.verdict;
      if (verdict == Verdict::timeout && largest) verdict = Verdict::slow;
      if (verdict == Verdict::timeout) shrink_hang(report, limit);
      if (verdict == Verdict::wrong || verdict == Verdict::crash) shrink_failure(report);
      if (verdict != Verdict::agrees) break;
      report.cases += input.size();
    }
    return report;
  }

 private:
  [[nodiscard]] Seconds patience(const Input& input) const {
    if (!least_patience_) return options_.time_limit;
    const Seconds for_size = kPatiencePerByte * judge_.write(input).size();
    return std::min(options_.time_limit, *least_patience_ + for_size);
  }

  Trial attempt(const Input& input, Seconds limit) {
    Trial trial{.input = input,
                .expected = judge_.answer(input),
                .run = run(options_.command, judge_.write(input), limit)};
    trial.verdict = verdict_on(trial.run, trial.expected);
    if (trial.verdict == Verdict::agrees && !least_patience_) {
      least_patience_ = std::max(kLeastPatience, kPatienceInStarts * trial.run.time);
      waiting_left_ = std::min(kMostWaitingBudget, kHangsToWaitFor * *least_patience_);
    }
    return trial;
  }

  /// The same, out of the budgets.
  Trial attempt_smaller(const Input& input, Seconds limit) {
    const auto start = Clock::now();
    Trial trial = attempt(input, limit);
    shrinking_left_ -= Clock::now() - start;
    if (trial.run.time > patience(input)) waiting_left_ -= trial.run.time;
    return trial;
  }

  [[nodiscard]] bool in_time() const {
    return std::min(shrinking_left_, waiting_left_).count() > 0;
  }

  void shrink_failure(Report& report) {
    options_.on_failure(report.trial);
    const Seconds twice_as_long = 2 * report.trial.run.time;
    const auto fails = [&](const Input& input) {
      const Seconds limit = std::max(patience(input), twice_as_long);
      Trial trial = attempt_smaller(input, std::min(limit, options_.time_limit));
      if (trial.verdict != report.trial.verdict) return false;
      report.trial = std::move(trial);
      return true;
    };
    report.minimal = shrink(judge_, report.trial.input, fails, [&] { return in_time(); });
  }

  /// To wait out the time limit at every step would take minutes. So a suspected hang is shrunk on
  /// suspicion alone, and only the result is given the whole limit. If it ends after all, larger
  /// steps are tried, back to the input itself, which may well agree.
  void shrink_hang(Report& report, Seconds limit) {
    if (!std::exchange(has_suspected_, true)) options_.on_failure(report.trial);
    std::vector<Input> steps{report.trial.input};
    const auto hangs = [&](const Input& input) {
      Trial trial = attempt_smaller(input, patience(input));
      if (trial.verdict != Verdict::timeout) return false;
      steps.push_back(input);
      limit = patience(input);
      report.trial = std::move(trial);
      return true;
    };
    report.minimal = shrink(judge_, steps[0], hangs, [&] { return in_time(); });
    if (limit == options_.time_limit) return;

    for (std::size_t step = steps.size() - 1;; step = in_time() ? step / 2 : 0) {
      report.trial = attempt_smaller(steps[step], options_.time_limit);
      if (report.trial.verdict != Verdict::agrees) return;
      report.minimal = false;
      if (step == 0) break;
    }
    // A false alarm leaves a real failure some time to be shrunk in.
    waiting_left_ = std::max(waiting_left_, kLeastWaitingBudget);
    least_patience_ = 2 * std::max(*least_patience_, report.trial.run.time);
  }

  const Judge& judge_;
  const Options& options_;
  std::optional<Seconds> least_patience_;  // unknown until a run has agreed
  Seconds shrinking_left_ = kShrinkingBudget;
  Seconds waiting_left_ = kMostWaitingBudget;
  bool has_suspected_ = false;
};

}  // namespace

Report check(const Judge& judge, const Options& options) { return Checker(judge, options).check(); }

}  // namespace mulbul::check
