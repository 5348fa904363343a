// The output of `fire --gif`.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <vector>

#include "cli/options.hpp"
#include "io/files/outputs.hpp"
#include "mulbul/fire.hpp"

namespace mulbul::cli {

/// Keeps the first few cases as they stream by, and animates them once all are answered.
class FireGif {
 public:
  static constexpr std::size_t kMostCases = 8;

  /// Checks now, and not after the work, that `path` may be written.
  FireGif(std::filesystem::path path, const std::filesystem::path& input, bool overwrite);

  void offer(std::span<const Plan> plans);
  void write(const CommonOptions& common) const;

 private:
  std::filesystem::path stage(files::Outputs& outputs) const;

  std::filesystem::path path_;
  std::filesystem::path input_;
  bool overwrite_;
  std::vector<Plan> plans_;
  std::size_t offered_ = 0;
};

}  // namespace mulbul::cli
