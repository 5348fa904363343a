#pragma once

#include <sys/types.h>

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "check/file.hpp"

namespace mulbul::check {

/// A command and all that it starts, which end when it does, or this object, or this process. A
/// forked keeper sees to that, so it holds even after SIGKILL. The caller has no other thread.
class ProcessTree {
 public:
  /// `streams` become standard input, output and error. If the keeper is killed too, each process
  /// still ends after using `cpu_seconds`.
  ProcessTree(std::vector<std::string> command, const std::array<int, 3>& streams,
              double cpu_seconds);
  ProcessTree(const ProcessTree&) = delete;
  ProcessTree& operator=(const ProcessTree&) = delete;
  ~ProcessTree();

  /// The command's status as from `waitpid`, once it has ended. Throws `InputError` if it could not
  /// be started.
  std::optional<int> status();
  /// A descriptor that becomes readable when there is a status.
  [[nodiscard]] int news() const { return news_.reader.descriptor; }
  /// Of all the processes together. It reads all of /proc, which takes milliseconds.
  [[nodiscard]] std::size_t resident_bytes() const;

 private:
  std::string program_;
  Pipe news_ = Pipe::open();
  pid_t keeper_ = 0;
  std::optional<int> status_;
};

}  // namespace mulbul::check
