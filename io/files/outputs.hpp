#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace mulbul::files {

namespace fs = std::filesystem;

/// A run's output files. Each is written in a hidden folder beside its place, and all are moved
/// into place by `commit`, so an output appears whole or not at all. A process has one at a time.
class Outputs {
 public:
  explicit Outputs(bool overwrite) : overwrite_(overwrite) {}
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;
  ~Outputs();

  /// Inputs, which no output may replace.
  void protect(const std::vector<fs::path>& inputs);

  /// Makes the folder if need be. `own` are the names that the command may write there: those
  /// that this run does not write are stale, and `commit` removes them.
  void use_folder(const fs::path& folder, const std::vector<std::string_view>& own);

  /// Checks now, and not after the work, that those names may be replaced or removed.
  void check_folder() const;

  /// Checks now that `path` can be written, and returns where to write it meanwhile. Throws
  /// `InputError` if it cannot, or is not named with one of `extensions` (if any are given).
  fs::path add(const fs::path& path, const std::vector<std::string_view>& extensions = {});

  /// Waits for any other run that is committing to the same folders.
  void commit();

 private:
  [[nodiscard]] bool is_input(const fs::path& path) const;
  [[nodiscard]] bool is_leftover(const fs::path& path) const;
  void check_removable(const fs::path& path) const;
  /// The same, with its sidecars.
  void check_replaceable(const fs::path& path) const;

  bool overwrite_;
  std::vector<fs::path> inputs_;
  std::vector<fs::path> stale_;
  std::map<fs::path, fs::path> staged_;  // by final path
};

/// The name that the user knows, for a path from `Outputs::add`.
std::string destination_of(const fs::path& staged);

/// Writes the whole file, or throws `std::system_error`.
void write_file(const fs::path& path, std::string_view bytes);

}  // namespace mulbul::files
