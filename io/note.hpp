#pragma once

#include <functional>
#include <string_view>

namespace mulbul {

/// Tells the user of something that was assumed or changed.
using Note = std::function<void(std::string_view)>;

/// Told the share of a read or a write that is done.
using Progress = std::function<void(double)>;

}  // namespace mulbul
