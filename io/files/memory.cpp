#include "io/files/memory.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>

#include "mulbul/error.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace mulbul::files {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();
constexpr double kBuffers = 48 * 0x1p20;

double own_limit = kUnlimited;

/// The number after `key` in one of the kernel's files, or its first if `key` is empty.
double read_number(const std::filesystem::path& path, std::string_view key, double otherwise) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && file >> word && word != key;) {
  }
  double number = 0;
  return file >> number ? number : otherwise;
}

/// What a version of cgroups calls things.
struct GroupFiles {
  std::string_view entry;  // in /proc/self/cgroup
  const char *root, *limit, *used, *active_cache, *inactive_cache;
};
constexpr std::array kGroupVersions{
    GroupFiles{":memory:/", "/sys/fs/cgroup/memory", "memory.limit_in_bytes",
               "memory.usage_in_bytes", "total_active_file", "total_inactive_file"},
    GroupFiles{"::/", "/sys/fs/cgroup", "memory.max", "memory.current", "active_file",
               "inactive_file"}};

/// The least that any group around this process has left. Its cache of files would give way.
double container_room() {
  double room = kUnlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    for (const GroupFiles& files : kGroupVersions) {
      const std::size_t entry = line.find(files.entry);
      if (entry != line.find(':')) continue;
      for (std::filesystem::path group = line.substr(entry + files.entry.size());;
           group = group.parent_path()) {
        const std::filesystem::path folder = files.root / group;
        room = std::min(room, read_number(folder / files.limit, "", kUnlimited) -
                                  read_number(folder / files.used, "", 0) +
                                  read_number(folder / "memory.stat", files.active_cache, 0) +
                                  read_number(folder / "memory.stat", files.inactive_cache, 0));
        if (!group.has_relative_path()) break;
      }
    }
  }
  return room;
}

double kibibytes(const char* path, std::string_view key, double otherwise) {
  return 1024 * read_number(path, key, otherwise);
}

double resident() { return kibibytes("/proc/self/status", "VmRSS:", 0); }

double free_memory() {
  double bytes = std::min({kibibytes("/proc/meminfo", "MemAvailable:", kUnlimited),
                           container_room(), own_limit - resident()});
  for (const auto& [resource, used] : {std::pair{RLIMIT_AS, "VmSize:"}, {RLIMIT_DATA, "VmData:"}}) {
    rlimit limit{};
    if (::getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    bytes = std::min(bytes,
                     static_cast<double>(limit.rlim_cur) - kibibytes("/proc/self/status", used, 0));
  }
  return std::max(bytes, 0.0);
}

}  // namespace

void limit_memory(double bytes) { own_limit = bytes; }

double spare_memory() { return free_memory() - kBuffers; }

double memory_with(double bytes) { return resident() + kBuffers + bytes; }

void require_memory(std::string_view what, double rows, double columns, double cell_bytes) {
  const double needed = rows * columns * cell_bytes + kBuffers;
  const double available = free_memory();
  if (needed <= available) return;
  if (resident() + needed > own_limit) {
    throw InputError(fmt::format(
        "{}: {:.0f} × {:.0f} cells need {} of memory, which is more than --memory gives", what,
        columns, rows, readable_size(resident() + needed)));
  }
  throw InputError(
      fmt::format("{}: {:.0f} × {:.0f} cells need {} of memory, but {} is free; use a smaller "
                  "area or larger cells",
                  what, columns, rows, readable_size(needed), readable_size(available)));
}

void release_memory() {
#ifdef __GLIBC__
  ::malloc_trim(0);
#endif
}

void release_memory_as_freed() {
#ifdef __GLIBC__
  ::mallopt(M_MMAP_THRESHOLD, 1 << 20);  // NOLINT(concurrency-mt-unsafe): no thread has started
#endif
}

std::string readable_size(double bytes) {
  return bytes < 0x1p30 ? fmt::format("{:.0f} MiB", std::ceil(bytes / 0x1p20))
                        : fmt::format("{:.1f} GiB", std::ceil(bytes / 0x1p30 * 10) / 10);
}

}  // namespace mulbul::files
