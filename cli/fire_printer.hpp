// What `fire` prints.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "mulbul/fire.hpp"

namespace mulbul::cli {

/// Prints answers as they come, so the JSON is written in pieces.
class FirePrinter {
 public:
  FirePrinter(bool json, bool explain);

  /// The text for some cases. Any thread may call this, and the texts go to `print` in order.
  [[nodiscard]] std::string solve(std::span<const Plan> plans) const;
  void print(const std::string& answers);
  void finish(bool failed) const;

 private:
  [[nodiscard]] const char* separator() const;
  [[nodiscard]] std::string answer(std::optional<std::int64_t> seconds) const;
  [[nodiscard]] std::string explained(const Plan& plan) const;

  bool json_;
  bool explain_;
  bool colour_;
  bool started_ = false;
};

}  // namespace mulbul::cli
