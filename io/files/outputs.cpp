#include "io/files/outputs.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <system_error>
#include <thread>

#include "io/text/characters.hpp"
#include "mulbul/error.hpp"

namespace mulbul::files {
namespace {

/// What would be left behind if the program ended now.
struct Litter {
  std::mutex mutex;
  std::vector<fs::path> hidden_folders;
  std::vector<fs::path> made_folders;  // innermost first

  void discard() {
    constexpr int kTries = 100;  // another thread may still be making files
    std::error_code ignored;
    for (const fs::path& folder : hidden_folders) {
      for (int i = 0; i < kTries && fs::exists(folder, ignored); ++i)
        fs::remove_all(folder, ignored);
    }
    for (const fs::path& folder : made_folders) fs::remove(folder, ignored);  // only if empty
    hidden_folders.clear();
    made_folders.clear();
  }
};

Litter& litter() {
  static auto* const kept = new Litter;  // never destroyed, since a signal may come at exit
  return *kept;
}

/// GDAL would apply an old file's sidecars to the new one.
void remove_sidecars(const fs::path& path) {
  for (const char* ending : {".aux.xml", ".ovr", ".msk", "-wal", "-shm"})
    fs::remove(fs::path(path) += ending);
}

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

}  // namespace

void discard_outputs_on_signals() {
  std::signal(SIGXFSZ, SIG_IGN);  // so that a write fails, and can be reported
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

Outputs::~Outputs() {
  const std::scoped_lock lock(litter().mutex);
  litter().discard();
}

void Outputs::protect(const std::vector<fs::path>& inputs) {
  inputs_.insert(inputs_.end(), inputs.begin(), inputs.end());
  for (const auto& [path, staged] : staged_) check_replaceable(path);
}

void Outputs::check_replaceable(const fs::path& path) const {
  std::error_code unknown;
  if (!fs::exists(fs::symlink_status(path, unknown))) return;
  if (std::ranges::any_of(
          inputs_, [&](const fs::path& input) { return fs::equivalent(input, path, unknown); })) {
    throw InputError(fmt::format("{}: this is an input, and is never replaced; name another output",
                                 path.string()));
  }
  if (fs::exists(path, unknown) && !fs::is_regular_file(path, unknown)) {
    throw InputError(
        fmt::format("{}: this exists and is not a file; name another output", path.string()));
  }
  if (!overwrite_)
    throw InputError(fmt::format("{}: this exists; pass --overwrite to replace it", path.string()));
}

void Outputs::use_folder(const fs::path& folder, const std::vector<std::string_view>& own) {
  const std::scoped_lock lock(litter().mutex);
  std::error_code error;
  for (fs::path made = folder; made.has_relative_path() && !fs::exists(made, error);
       made = made.parent_path()) {
    litter().made_folders.push_back(made);
  }
  fs::create_directories(folder, error);
  if (error)
    throw InputError(
        fmt::format("{}: cannot make this folder: {}", folder.string(), error.message()));
  for (const std::string_view name : own) stale_.push_back(folder / name);
}

fs::path Outputs::add(const fs::path& path, const std::vector<std::string_view>& extensions) {
  const std::string extension = text::lower_case(path.extension().string());
  if (!extensions.empty() && std::ranges::find(extensions, extension) == extensions.end()) {
    throw InputError(fmt::format("{}: this output's name must end in {}", path.string(),
                                 fmt::join(extensions, " or ")));
  }
  const fs::path folder = folder_of(path);
  std::error_code unknown;
  if (!fs::is_directory(folder, unknown)) {
    throw InputError(fmt::format("{}: the folder {} does not exist; make it first", path.string(),
                                 folder.string()));
  }
  check_replaceable(path);
  for (const auto& [other, staged] : staged_) {
    if (other.filename() == path.filename() && fs::equivalent(folder_of(other), folder)) {
      throw InputError(fmt::format("{}: two outputs have this name", path.string()));
    }
  }
  std::erase(stale_, path);

  const std::scoped_lock lock(litter().mutex);
  std::string hidden = fs::absolute(folder / ".mulbul-XXXXXX").string();
  if (::mkdtemp(hidden.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(),
                            fmt::format("{}: cannot write in its folder", path.string()));
  }
  litter().hidden_folders.emplace_back(hidden);
  return staged_[path] = hidden / path.filename();
}

void Outputs::commit() {
  const std::scoped_lock lock(litter().mutex);
  // Another run may have finished meanwhile.
  for (const auto& [path, staged] : staged_) check_replaceable(path);
  std::error_code unknown;
  std::erase_if(stale_, [&](const fs::path& path) {
    return !fs::is_regular_file(path, unknown) ||
           std::ranges::any_of(inputs_, [&](const fs::path& input) {
             return fs::equivalent(input, path, unknown);
           });
  });
  for (const fs::path& path : stale_) check_replaceable(path);

  for (const fs::path& path : stale_) {
    remove_sidecars(path);
    fs::remove(path);
  }
  for (const auto& [path, staged] : staged_) {
    remove_sidecars(path);
    const fs::path sidecar = fs::path(staged) += ".aux.xml";
    if (fs::exists(sidecar)) fs::rename(sidecar, fs::path(path) += ".aux.xml");
    fs::rename(staged, path);
  }
  litter().made_folders.clear();
  litter().discard();
}

void write_file(const fs::path& path, std::string_view bytes) {
  const auto failure = [&](int cause) {
    return std::system_error(cause, std::generic_category(),
                             fmt::format("{}: cannot write", path.filename().string()));
  };
  std::FILE* const file = std::fopen(path.c_str(), "wbe");
  if (file == nullptr) throw failure(errno);
  const int cause = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() ? 0 : errno;
  if (std::fclose(file) != 0 || cause != 0) throw failure(cause != 0 ? cause : errno);
}

}  // namespace mulbul::files
