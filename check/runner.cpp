#include "check/runner.hpp"

#include <poll.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <optional>
#include <thread>

#include "check/file.hpp"
#include "check/process_tree.hpp"

namespace mulbul::check {
namespace {

constexpr std::size_t kKeptErrors = 2000;

// Memory is sampled, as RLIMIT_AS would refuse the gigabytes that Java reserves and never uses.
constexpr Seconds kBetweenSamples{0.05};

/// Cuts between characters.
void keep_last(std::string& text, std::size_t most) {
  if (text.size() <= most) return;
  std::size_t cut = text.size() - most;
  for (int i = 0; i < 3 && continues_character(text[cut]); ++i) ++cut;
  text.erase(0, cut);
}

/// More than a program can use in that time, with a thread on every core.
double cpu_seconds_beyond(Seconds limit) {
  return limit.count() * std::max(1U, std::thread::hardware_concurrency()) + 1;
}

}  // namespace

Run run(const std::vector<std::string>& command, std::string_view input, Seconds limit) {
  // A file, as at the judges: it can be mapped, and nothing waits on a program that never reads.
  const File in(::memfd_create("input", MFD_CLOEXEC));
  for (std::size_t done = 0; done < input.size();) {
    done += checked(
        ::pwrite(in.descriptor, &input[done], input.size() - done, static_cast<off_t>(done)));
  }
  const Pipe out = Pipe::open();
  const Pipe errors = Pipe::open();

  const auto start = Clock::now();
  ProcessTree tree(command, {in.descriptor, out.writer.descriptor, errors.writer.descriptor},
                   cpu_seconds_beyond(limit));
  std::array<pollfd, 3> pipes{{{out.reader.descriptor, POLLIN, 0},
                               {errors.reader.descriptor, POLLIN, 0},
                               {tree.news(), POLLIN, 0}}};
  Seconds next_sample = kBetweenSamples;
  Run result;
  while (true) {
    const std::optional<int> status = tree.status();
    const bool printed = out.read_into(result.output);
    const bool complained = errors.read_into(result.errors);
    keep_last(result.errors, kKeptErrors);
    result.time = Clock::now() - start;
    const bool late = result.time > limit;
    const bool samples = !status && result.time > next_sample;
    if (samples) next_sample = result.time + kBetweenSamples;

    if (result.output.size() > kMostOutput) {
      result.output.resize(kMostOutput);
      result.end = Run::End::overflowed;
    } else if (status && !printed && (!complained || late)) {
      result.end = WIFEXITED(*status) ? Run::End::exited : Run::End::signalled;
      result.code = WIFEXITED(*status) ? WEXITSTATUS(*status) : WTERMSIG(*status);
    } else if (!status && late) {
      result.end = Run::End::overran;
    } else if (samples && tree.resident_bytes() > kMostMemory) {
      result.end = Run::End::outgrew;
    } else {
      if (!printed && !complained) ::poll(pipes.data(), pipes.size(), 5);
      continue;
    }
    return result;
  }
}

}  // namespace mulbul::check
