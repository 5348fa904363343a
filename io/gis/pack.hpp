#pragma once

#include <string>
#include <string_view>

namespace mulbul::gis {

/// Compressed in zlib's format, as base64.
std::string pack(std::string_view bytes);

}  // namespace mulbul::gis
