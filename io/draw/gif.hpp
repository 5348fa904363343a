#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "io/draw/canvas.hpp"

struct GifFileType;

namespace mulbul::draw {

/// A looping animation, encoded in memory by giflib. A frame stores only the pixels that changed.
class Gif {
 public:
  Gif(int width, int height);
  Gif(const Gif&) = delete;
  Gif& operator=(const Gif&) = delete;

  /// `frame` is of the animation's size, and has at most 255 colours.
  void add(Canvas frame, std::chrono::milliseconds shown);
  /// The file's bytes.
  [[nodiscard]] std::string finish() &&;

 private:
  struct Close {
    void operator()(GifFileType* file) const;
  };

  void check(int status) const;

  std::string bytes_;  // before `file_`, which writes to it on closing
  std::unique_ptr<GifFileType, Close> file_;
  std::optional<Canvas> before_;
};

}  // namespace mulbul::draw
