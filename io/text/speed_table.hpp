#pragma once

#include <filesystem>

#include "mulbul/grid.hpp"

namespace mulbul::text {

/// Replaces each land-cover class by its relative speed in a CSV of `class,speed`. NaN stays.
/// Throws `InputError` for a class that the table lacks or has twice.
void apply_speed_table(const std::filesystem::path& path, GridView<double> classes);

}  // namespace mulbul::text
