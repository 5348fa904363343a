#pragma once

#include <CLI/App.hpp>

namespace mulbul::cli {

void add_fire(CLI::App& app);
void add_rain(CLI::App& app);

}  // namespace mulbul::cli
