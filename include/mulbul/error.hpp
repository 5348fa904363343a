#pragma once

#include <stdexcept>

namespace mulbul {

/// The input cannot be answered as given. The message names the cause and, if any, the remedy.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace mulbul
