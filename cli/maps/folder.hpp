// The DIR of a command that writes several files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/options.hpp"

namespace mulbul::cli {

/// A file that a command can write in its DIR.
struct FolderFile {
  std::string_view name;
  bool can_be_made = true;       ///< By this run.
  std::string_view otherwise{};  ///< Why it cannot be, such as "needs --rain".
  /// Whether it is left out if the user has a file of its name. A release that gains a file must
  /// not refuse a folder that the one before took.
  bool gives_way = false;
};

struct FolderArguments {
  std::string path;
  std::vector<std::string> only;

  /// Adds DIR as the next positional, and --only.
  void add_to(CLI::App& command);

  /// The names of the files to write. Throws `InputError` if --only asks for one that is not among
  /// them, or cannot be made.
  [[nodiscard]] std::vector<std::string> choose(const std::vector<FolderFile>& files) const;
};

struct ReportArguments {
  bool is_left_out = false;
  std::string basemap;

  /// Adds --no-report and --basemap.
  void add_to(CLI::App& command);
  [[nodiscard]] FolderFile file() const {
    return {"report.html", !is_left_out, "is ruled out by --no-report"};
  }
};

}  // namespace mulbul::cli
