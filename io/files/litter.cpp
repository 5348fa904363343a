#include "io/files/litter.hpp"

#include <csignal>
#include <thread>

namespace mulbul::files {

namespace fs = std::filesystem;

void Litter::discard() {
  constexpr int kTries = 100;  // another thread may still be making files
  std::error_code ignored;
  for (const fs::path& folder : hidden_folders) {
    for (int i = 0; i < kTries && fs::exists(folder, ignored); ++i) fs::remove_all(folder, ignored);
  }
  for (const fs::path& folder : made_folders) fs::remove(folder, ignored);
  hidden_folders.clear();
  made_folders.clear();
}

Litter& litter() {
  static auto* const kept = new Litter;  // never destroyed, since a signal may come at exit
  return *kept;
}

void discard_litter_on_signals() {
  // With these ignored, a write fails and does not end the program.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
  sigset_t endings;
  sigemptyset(&endings);
  for (const int ending : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction present {};
    sigaction(ending, nullptr, &present);
    if (present.sa_handler != SIG_IGN) sigaddset(&endings, ending);  // as under nohup
  }
  pthread_sigmask(SIG_BLOCK, &endings, nullptr);
  std::thread([endings] {
    int ending = 0;
    sigwait(&endings, &ending);
    const std::scoped_lock lock(litter().mutex);
    litter().discard();
    pthread_sigmask(SIG_UNBLOCK, &endings, nullptr);
    std::raise(ending);
  }).detach();
}

}  // namespace mulbul::files
