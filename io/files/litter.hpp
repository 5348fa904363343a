#pragma once

#include <filesystem>
#include <mutex>
#include <vector>

namespace mulbul::files {

/// What would be left behind if the program ended now. Hold `mutex` to use it.
struct Litter {
  std::mutex mutex;
  std::vector<std::filesystem::path> hidden_folders;
  std::vector<std::filesystem::path> made_folders;  ///< Innermost first; removed only if empty.

  void discard();
};

Litter& litter();

/// Call first, before any thread starts. Ctrl-C and the like then discard the litter before they
/// end the program.
void discard_litter_on_signals();

}  // namespace mulbul::files
