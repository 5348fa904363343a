#pragma once

#include <chrono>
#include <string_view>

namespace mulbul::cli {

/// One line on stderr, shown only on a terminal and only once the work has taken a while.
class ProgressBar {
 public:
  explicit ProgressBar(bool wanted);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  void show(std::string_view stage, double share);
  /// Before anything else is printed.
  void clear();

 private:
  bool enabled_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace mulbul::cli
