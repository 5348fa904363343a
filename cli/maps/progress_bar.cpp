#include "cli/maps/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace mulbul::cli {

using namespace std::chrono_literals;

ProgressBar::ProgressBar(bool wanted)
    : enabled_(wanted && ::isatty(STDERR_FILENO) != 0),
      next_(std::chrono::steady_clock::now() + 300ms) {}

void ProgressBar::show(std::string_view stage, double share) {
  constexpr int kWidth = 30;
  const auto now = std::chrono::steady_clock::now();
  if (!enabled_ || now < next_) return;
  next_ = now + 100ms;
  shown_ = true;
  const int done = std::clamp(static_cast<int>(share * kWidth), 0, kWidth);
  const std::string line = fmt::format("\r[{:#<{}}{:<{}}] {:3.0f}% {}\x1B[K", "", done, "",
                                       kWidth - done, 100 * share, stage);
  static_cast<void>(std::fputs(line.c_str(), stderr));
}

void ProgressBar::clear() {
  if (shown_) static_cast<void>(std::fputs("\r\x1B[K", stderr));
  shown_ = false;
}

}  // namespace mulbul::cli
