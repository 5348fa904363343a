#include "io/files/outputs.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <list>
#include <mutex>
#include <set>
#include <system_error>

#include "io/files/litter.hpp"
#include "io/text/characters.hpp"
#include "mulbul/error.hpp"

namespace mulbul::files {
namespace {

/// GDAL would apply an old file's sidecars to the new one.
constexpr std::array kSidecars{".aux.xml", ".ovr", ".msk", "-wal", "-shm"};

void remove_sidecars(const fs::path& path) {
  for (const char* ending : kSidecars) fs::remove(fs::path(path) += ending);
}

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

/// Hold the litter's mutex.
fs::path make_hidden_folder(const fs::path& parent, const std::string& failure) {
  std::string hidden = fs::absolute(parent / ".mulbul-XXXXXX").string();
  if (::mkdtemp(hidden.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), failure);
  return litter().hidden_folders.emplace_back(hidden);
}

/// Keeps other runs from committing to a folder. Where it cannot be locked, as on some network
/// file systems, the run goes on without.
class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder)
      : file_(::open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    while (file_ >= 0 && ::flock(file_, LOCK_EX) != 0 && errno == EINTR) {
    }
  }
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock() {
    if (file_ >= 0) ::close(file_);
  }

 private:
  int file_;
};

}  // namespace

Outputs::~Outputs() {
  const std::scoped_lock lock(litter().mutex);
  litter().discard();
}

void Outputs::protect(const std::vector<fs::path>& inputs) {
  inputs_.insert(inputs_.end(), inputs.begin(), inputs.end());
  for (const auto& [path, staged] : staged_) check_replaceable(path);
}

bool Outputs::is_input(const fs::path& path) const {
  std::error_code unknown;
  return std::ranges::any_of(
      inputs_, [&](const fs::path& input) { return fs::equivalent(input, path, unknown); });
}

void Outputs::check_replaceable(const fs::path& path) const {
  check_removable(path);
  for (const char* ending : kSidecars) check_removable(fs::path(path) += ending);
}

void Outputs::check_removable(const fs::path& path) const {
  std::error_code unknown;
  if (!fs::exists(fs::symlink_status(path, unknown))) return;
  if (is_input(path)) {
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
  // This fails before the work if nothing can be written there, and keeps another run that made
  // the folder from removing it as empty.
  make_hidden_folder(folder, fmt::format("{}: cannot write in this folder", folder.string()));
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
  const std::string failure = fmt::format("{}: cannot write in its folder", path.string());
  return staged_[path] = make_hidden_folder(folder, failure) / path.filename();
}

bool Outputs::is_leftover(const fs::path& path) const {
  return fs::is_regular_file(path) && !is_input(path);
}

void Outputs::check_folder() const {
  for (const fs::path& path : stale_) {
    if (is_leftover(path)) check_replaceable(path);
  }
}

void Outputs::commit() {
  // Every run locks in the same order, so none waits for one that waits for it.
  std::set<fs::path> folders;
  for (const auto& [path, staged] : staged_) folders.insert(fs::canonical(folder_of(path)));
  const std::list<FolderLock> locks(folders.begin(), folders.end());
  // Taken second, so that Ctrl-C can end the wait but not the moves.
  const std::scoped_lock lock(litter().mutex);
  // Another run may have finished meanwhile.
  for (const auto& [path, staged] : staged_) check_replaceable(path);
  check_folder();

  for (const fs::path& path : stale_) {
    if (!is_leftover(path)) continue;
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

std::string destination_of(const fs::path& staged) {
  return (staged.parent_path().parent_path() / staged.filename()).lexically_normal().string();
}

void write_file(const fs::path& path, std::string_view bytes) {
  const auto failure = [&](int cause) {
    return std::system_error(cause, std::generic_category(),
                             fmt::format("{}: cannot write", destination_of(path)));
  };
  std::FILE* const file = std::fopen(path.c_str(), "wbe");
  if (file == nullptr) throw failure(errno);
  const int cause = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() ? 0 : errno;
  if (std::fclose(file) != 0 || cause != 0) throw failure(cause != 0 ? cause : errno);
}

}  // namespace mulbul::files
