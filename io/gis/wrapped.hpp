// Files as GDAL names them: plain, compressed, in an archive, or past a byte-order mark.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/gis/gdal.hpp"
#include "io/text/text_input.hpp"

namespace mulbul::gis {

/// Before a file's name, makes GDAL start past its byte-order mark.
inline constexpr std::string_view kPastMark = "/vsisubfile/3,";

/// Once unpacked. Nothing if it is no file.
std::optional<std::uint64_t> size_of_file(const std::string& name);

/// Throws `InputError` if it cannot be opened.
std::shared_ptr<VSILFILE> open_bytes(const std::string& name);
text::TextInput open_text(const std::string& name);

/// The file that holds a dataset's cells, from its first byte; empty if there is none.
std::string main_file_of(GDALDataset& dataset);

/// GDAL's name for the folder that a .zip or a tar file holds; empty for any other name.
std::string archive_root(const std::string& name);

/// GDAL's name for the raster in a .gz, a .zip or a tar file; any other name as it is. Throws
/// `InputError`, with their names, if there are several.
std::string raster_within(const std::string& name);

}  // namespace mulbul::gis
