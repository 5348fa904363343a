// Finds a small input on which someone's program goes wrong.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "check/judge.hpp"
#include "check/runner.hpp"

namespace mulbul::check {

enum class Verdict { agrees, wrong, crash, timeout, slow };

constexpr bool is_failure(Verdict verdict) {
  return verdict != Verdict::agrees && verdict != Verdict::slow;
}

/// One run of the program, judged.
struct Trial {
  Verdict verdict = Verdict::agrees;
  Input input;
  std::string expected;
  Run run;
};

struct Report {
  Trial trial;            ///< The failure, or with `agrees` and `slow` the largest case.
  bool minimal = false;   ///< Whether it was shrunk until nothing more could go.
  std::size_t cases = 0;  ///< How many were answered rightly before it.
};

struct Options {
  std::vector<std::string> command;
  Seconds time_limit{5};  ///< For each run.
  std::uint64_t seed = 1;
  /// Told of a wrong answer, a crash or the first suspected hang, before it is shrunk.
  std::function<void(const Trial&)> on_failure = [](const Trial&) {};
};

/// Runs the command on the judge's inputs up to its first failure, and shrinks that to an input
/// with the same verdict. Throws `InputError` if the command cannot be started.
Report check(const Judge& judge, const Options& options);

}  // namespace mulbul::check
