#include "check/process_tree.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <utility>

#include "mulbul/error.hpp"

namespace mulbul::check {
namespace {

struct Process {
  pid_t id = 0;
  pid_t parent = 0;
  std::size_t resident_pages = 0;
};

/// Not every kernel lists a process's children, so all are read.
std::vector<Process> all_processes() {
  constexpr int kFieldsFromParentToPages = 19;
  std::vector<Process> processes;
  std::error_code unknown;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", unknown)) {
    Process process;
    std::string line;
    if (!(std::istringstream(entry.path().filename()) >> process.id)) continue;
    if (!std::getline(std::ifstream(entry.path() / "stat"), line, '\0')) continue;
    std::istringstream fields(line.substr(line.rfind(')') + 1));  // a name may hold anything
    std::string skipped;
    fields >> skipped >> process.parent;
    for (int i = 0; i < kFieldsFromParentToPages; ++i) fields >> skipped;
    if (fields >> process.resident_pages) processes.push_back(process);
  }
  return processes;
}

/// Starts a process group, and returns 0 or the cause of failure.
int spawn(pid_t& leader, std::vector<std::string> command, const std::array<int, 3>& streams) {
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
  const int cause = posix_spawnp(&leader, words[0], &files, &settings, words.data(), environ);
  posix_spawnattr_destroy(&settings);
  posix_spawn_file_actions_destroy(&files);
  return cause;
}

/// Returns on SIGTERM, or when the leader ends. It is not reaped, so its number is not reused.
void await(pid_t leader) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  sigaddset(&signals, SIGTERM);
  siginfo_t ended{};
  while (ended.si_pid == 0 && ::sigwaitinfo(&signals, nullptr) != SIGTERM) {
    ::waitid(P_PID, leader, &ended, WEXITED | WNOHANG | WNOWAIT);
  }
}

/// Those that left the group come to the keeper as orphans, a generation at a time.
void end_orphans() {
  for (bool any = true; any && ::waitpid(-1, nullptr, WNOHANG) >= 0;) {
    any = false;
    for (const Process& process : all_processes()) {
      if (process.parent != ::getpid() || ::kill(process.id, SIGKILL) != 0) continue;
      ::waitpid(process.id, nullptr, 0);
      any = true;
    }
  }
}

struct Outcome {
  int cause = 0;  // of a failure to start
  int status = 0;
};

/// The keeper's life, with every signal blocked.
Outcome keep(pid_t parent, std::vector<std::string> command, const std::array<int, 3>& streams,
             double cpu_seconds) noexcept {
  ::setpgid(0, 0);  // to outlive a signal to the parent's whole group
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  ::prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (::getppid() != parent) return {};
  std::signal(SIGCHLD, SIG_DFL);  // if ignored, the exit status would be lost
  const rlimit no_core{};         // shrinking a crash would write hundreds
  ::setrlimit(RLIMIT_CORE, &no_core);
  const auto seconds = static_cast<rlim_t>(std::ceil(std::min(cpu_seconds, 1e9)));
  const rlimit cpu{seconds, seconds};
  ::setrlimit(RLIMIT_CPU, &cpu);

  pid_t leader = 0;
  Outcome outcome{.cause = spawn(leader, std::move(command), streams)};
  if (outcome.cause != 0) return outcome;
  await(leader);
  ::kill(-leader, SIGKILL);
  ::kill(leader, SIGKILL);  // it may have joined another group
  ::waitpid(leader, &outcome.status, 0);
  end_orphans();
  return outcome;
}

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

}  // namespace

ProcessTree::ProcessTree(std::vector<std::string> command, const std::array<int, 3>& streams,
                         double cpu_seconds)
    : program_(command[0]) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  const pid_t parent = ::getpid();
  keeper_ = ::fork();
  if (keeper_ == 0) {
    const Outcome outcome = keep(parent, std::move(command), streams, cpu_seconds);
    ::_exit(::write(news_.writer.descriptor, &outcome, sizeof outcome) < 0 ? 1 : 0);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  checked(keeper_);
}

ProcessTree::~ProcessTree() {
  if (!status_) ::kill(keeper_, SIGTERM);
  ::waitpid(keeper_, nullptr, 0);
}

std::optional<int> ProcessTree::status() {
  Outcome outcome;
  if (::read(news(), &outcome, sizeof outcome) > 0) status_ = outcome.status;
  if (outcome.cause != 0) refuse(program_, outcome.cause);
  return status_;
}

std::size_t ProcessTree::resident_bytes() const {
  std::vector<Process> others = all_processes();
  std::vector<pid_t> tree{keeper_};
  std::size_t pages = 0;
  for (std::size_t i = 0; i < tree.size(); ++i) {
    for (Process& process : others) {
      if (process.parent != tree[i]) continue;
      process.parent = 0;  // the list is no snapshot, so it could hold a cycle
      tree.push_back(process.id);
      pages += process.resident_pages;
    }
  }
  return pages * static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
}

}  // namespace mulbul::check
