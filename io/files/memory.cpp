#include "io/files/memory.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>

#include "mulbul/error.hpp"

namespace mulbul::files {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

/// The number after `key` in one of the kernel's files, or its first if `key` is empty.
double read_number(const std::filesystem::path& path, std::string_view key, double otherwise) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && file >> word && word != key;) {
  }
  double number = 0;
  return file >> number ? number : otherwise;
}

double container_limit() {
  double limit = read_number("/sys/fs/cgroup/memory/memory.limit_in_bytes", "", kUnlimited);
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
      limit = std::min(limit, read_number("/sys/fs/cgroup" / group / "memory.max", "", kUnlimited));
      if (!group.has_relative_path()) break;
    }
  }
  return limit;
}

double free_memory() {
  const auto kibibytes = [](const char* path, std::string_view key, double otherwise) {
    return 1024 * read_number(path, key, otherwise);
  };
  double bytes = std::min(kibibytes("/proc/meminfo", "MemAvailable:", kUnlimited),
                          container_limit() - kibibytes("/proc/self/status", "VmRSS:", 0));
  for (const auto& [resource, used] : {std::pair{RLIMIT_AS, "VmSize:"}, {RLIMIT_DATA, "VmData:"}}) {
    rlimit limit{};
    if (::getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    bytes = std::min(bytes,
                     static_cast<double>(limit.rlim_cur) - kibibytes("/proc/self/status", used, 0));
  }
  return std::max(bytes, 0.0);
}

std::string readable_size(double bytes) {
  return bytes < 0x1p30 ? fmt::format("{:.0f} MiB", bytes / 0x1p20)
                        : fmt::format("{:.1f} GiB", bytes / 0x1p30);
}

}  // namespace

void require_memory(std::string_view what, double rows, double columns, double cell_bytes) {
  constexpr double kBuffers = 48 * 0x1p20;
  const double needed = rows * columns * cell_bytes + kBuffers;
  const double available = free_memory();
  if (needed <= available) return;
  throw InputError(
      fmt::format("{}: {:.0f} × {:.0f} cells need {} of memory, but {} is free; use a smaller "
                  "area or larger cells",
                  what, columns, rows, readable_size(needed), readable_size(available)));
}

}  // namespace mulbul::files
