#pragma once

#include <CLI/App.hpp>
#include <array>

namespace mulbul::cli {

/// A command that works on maps. Loading GDAL takes many times longer than a small puzzle, so these
/// are a program of their own, which `mulbul` hands over to.
struct MapCommand {
  const char* name;
  const char* summary;
};

inline constexpr MapCommand kFill{"fill", "Fill a terrain's hollows to where they spill"};
inline constexpr std::array kMapCommands{kFill};

void add_fill(CLI::App& app);
void add_fire(CLI::App& app);
void add_rain(CLI::App& app);

}  // namespace mulbul::cli
