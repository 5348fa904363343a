#include "check/runner.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "mulbul/error.hpp"

namespace mulbul::check {
namespace {

constexpr std::size_t kKeptErrors = 2000;

template <typename Result>
Result checked(Result result) {
  if (result >= 0) return result;
  throw std::system_error(errno, std::generic_category(), "cannot run the command");
}

struct File {
  explicit File(int opened) : descriptor(checked(opened)) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { ::close(descriptor); }

  int descriptor;
};

struct Pipe {
  File reader, writer;

  static Pipe open() {
    std::array<int, 2> ends{};
    checked(::pipe2(ends.data(), O_CLOEXEC));
    checked(::fcntl(ends[0], F_SETFL, O_NONBLOCK));
    return {File(ends[0]), File(ends[1])};
  }

  /// Appends some of what is waiting, and tells whether there was any.
  bool read_into(std::string& text) const {
    std::array<char, 1 << 14> buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    const ssize_t size = ::read(reader.descriptor, buffer.data(), buffer.size());
    if (size > 0) text.append(buffer.data(), size);
    return size > 0;
  }
};

/// Holds back the signals that would end this process, until the command's group is ended: being a
/// group of its own, it does not get the terminal's Ctrl-C.
class HeldSignals {
 public:
  HeldSignals() {
    pthread_sigmask(SIG_BLOCK, nullptr, &before_);
    sigemptyset(&held_);
    for (const int ending : kEndings) {
      struct sigaction present {};
      sigaction(ending, nullptr, &present);
      const bool fatal = present.sa_handler == SIG_DFL && sigismember(&before_, ending) == 0;
      if (fatal) sigaddset(&held_, ending);
    }
    pthread_sigmask(SIG_BLOCK, &held_, nullptr);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

  [[nodiscard]] bool any_came() const {
    sigset_t pending;
    sigpending(&pending);
    return std::ranges::any_of(kEndings, [&](int ending) {
      return sigismember(&held_, ending) == 1 && sigismember(&pending, ending) == 1;
    });
  }

 private:
  static constexpr std::array kEndings{SIGINT, SIGTERM, SIGHUP, SIGQUIT};

  sigset_t before_{};
  sigset_t held_{};
};

[[noreturn]] void refuse(const std::string& program, int cause) {
  const char* remedy = "compile it first, or name its interpreter, as in: -- python3 solution.py";
  if (cause == ENOENT) {
    remedy = program.find(' ') == std::string::npos
                 ? "give its path, such as ./solution for one in this folder"
                 : "no shell reads the command, so give its words without quotes around them all";
  }
  throw InputError(fmt::format("cannot start \"{}\": {}; {}", program,
                               std::generic_category().message(cause), remedy));
}

/// A process that leads its own group, which ends with this object.
class Group {
 public:
  Group(std::vector<std::string> command, const std::array<int, 3>& streams) {
    std::vector<char*> words(command.size() + 1);
    std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&files, streams[i], i);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t settings;
    posix_spawnattr_init(&settings);
    posix_spawnattr_setsigmask(&settings, &none);
    posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    const int cause = posix_spawnp(&leader_, words[0], &files, &settings, words.data(), environ);
    posix_spawnattr_destroy(&settings);
    posix_spawn_file_actions_destroy(&files);
    if (cause != 0) refuse(command[0], cause);
  }
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;
  ~Group() {
    ::kill(-leader_, SIGKILL);
    ::kill(leader_, SIGKILL);  // it may have joined another group
    ::waitpid(leader_, nullptr, 0);
  }

  /// `si_pid` is 0 while the leader runs. It is not reaped, so no other group can get its number.
  [[nodiscard]] siginfo_t status() const {
    siginfo_t status{};
    checked(::waitid(P_PID, leader_, &status, WEXITED | WNOHANG | WNOWAIT));
    return status;
  }

 private:
  pid_t leader_ = 0;
};

}  // namespace

Run run(const std::vector<std::string>& command, std::string_view input, Seconds limit) {
  std::signal(SIGCHLD, SIG_DFL);  // if ignored, the exit status would be lost
  const rlimit no_core{};         // shrinking a crash would write hundreds
  ::setrlimit(RLIMIT_CORE, &no_core);

  // A file, as at the judges: it can be mapped, and nothing waits on a program that never reads.
  const File in(::memfd_create("input", MFD_CLOEXEC));
  for (std::size_t done = 0; done < input.size();) {
    done += checked(
        ::pwrite(in.descriptor, &input[done], input.size() - done, static_cast<off_t>(done)));
  }
  const Pipe out = Pipe::open();
  const Pipe errors = Pipe::open();
  std::array<pollfd, 2> pipes{
      {{out.reader.descriptor, POLLIN, 0}, {errors.reader.descriptor, POLLIN, 0}}};

  const HeldSignals signals;
  const auto start = Clock::now();
  const Group group(command, {in.descriptor, out.writer.descriptor, errors.writer.descriptor});
  Run result;
  while (true) {
    // The end of the output is no sign of the exit, since a child may hold the pipe open.
    const siginfo_t status = group.status();
    const bool printed = out.read_into(result.output);
    const bool complained = errors.read_into(result.errors);
    result.errors.erase(0, result.errors.size() - std::min(result.errors.size(), kKeptErrors));
    result.time = Clock::now() - start;
    const bool late = result.time > limit || signals.any_came();

    if (result.output.size() > kMostOutput) {
      result.output.resize(kMostOutput);
      result.end = Run::End::overflowed;
    } else if (status.si_pid != 0 && !printed && (!complained || late)) {
      result.end = status.si_code == CLD_EXITED ? Run::End::exited : Run::End::signalled;
      result.code = status.si_status;
    } else if (status.si_pid == 0 && late) {
      result.end = Run::End::overran;
    } else {
      if (!printed && !complained) ::poll(pipes.data(), pipes.size(), 1);
      continue;
    }
    return result;
  }
}

}  // namespace mulbul::check
