#pragma once

#include <cstddef>
#include <string_view>

namespace mulbul::files {

/// Throws `InputError`, naming `what` and the size needed, unless a grid at that many bytes a cell
/// fits the memory that is free, counting a container's limit and the process's own.
void require_memory(std::string_view what, double rows, double columns, double cell_bytes);

}  // namespace mulbul::files
