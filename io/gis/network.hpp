#pragma once

#include "io/gis/own_fields.hpp"
#include "io/note.hpp"
#include "mulbul/network.hpp"

namespace mulbul::gis {

struct NetworkFile {
  Network network;  ///< In the file's own CRS.
  Table fields;     ///< A row for each road, with their own types.
  std::vector<std::filesystem::path> files;
};

struct NetworkFileOptions {
  NetworkOptions network;  ///< But for the CRS.
  std::string where;       ///< An SQL condition that chooses among the roads.
  std::string speed_field;
  Note note;
};

/// `name` is FILE or FILE:LAYER. Throws `InputError`.
NetworkFile read_network(const std::string& name, NetworkFileOptions options);

}  // namespace mulbul::gis
