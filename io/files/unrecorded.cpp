#include "io/files/unrecorded.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

namespace mulbul::files {
namespace {

namespace fs = std::filesystem;

/// Bytes near the start of a file that nobody else would put there.
struct Signature {
  std::string_view name, bytes;
};

// A picture has only the way that it was compressed, so it must also stand beside its raster.
constexpr std::string_view kPicture = "IDATx^";
constexpr std::array kSignatures{
    Signature{"arrival.tif", ">time past which the water is deeper than "},
    Signature{"buildings.csv", "onset_mm,rank"},
    Signature{"catchments.tif", ">the pond that the cell drains to<"},
    Signature{"depth.png", kPicture},
    Signature{"depth.tif", R"(role="description">depth after )"},
    Signature{"exits.csv", "name,x,y,people,last_out_s\n"},
    Signature{"flow.tif", R"(role="description">volume passing in )"},
    Signature{"latest_departure.tif", R"(role="description">latest departure<)"},
    Signature{"load.tif", ">people whose route crosses the cell<"},
    Signature{"onset.tif", ">rainfall past which the water is deeper than "},
    Signature{"outcome.png", kPicture},
    Signature{"outcome.tif", R"(role="description">outcome<)"},
    Signature{"people.csv", "outcome,travel_s,latest_departure_s,margin_s,exit"},
    Signature{"ponds.csv", "id,area_m2,capacity_m3,deepest_m,spill_height_m,catchment_m2,"},
    Signature{"ponds.gpkg", R"("spills_into" INTEGER, "full_at_mm" REAL)"},
    Signature{"report.html", "<title>mulbul report</title>"},
    Signature{"routes.gpkg", R"("latest_departure_s" REAL, "margin_s" REAL, "exit" TEXT)"},
    Signature{"sea_onset.tif", ">sea level past which the cell is under water<"},
    Signature{"speed_needed.tif", R"(role="description">speed needed<)"},
    Signature{"walk_time.tif", ">walking time to the nearest exit<"}};

bool has_signature(const fs::path& path) {
  constexpr std::uintmax_t kSearched = 4U << 20U;  // past a TIFF's list of tiles
  std::error_code unknown;
  if (!fs::is_regular_file(fs::symlink_status(path, unknown))) return false;
  std::string start(std::min(fs::file_size(path), kSearched), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start.find(
             std::ranges::find(kSignatures, path.filename().string(), &Signature::name)->bytes) !=
         std::string::npos;
}

/// A picture says too little by itself.
bool is_signed(const fs::path& path) {
  return has_signature(path) &&
         (path.extension() != ".png" || has_signature(fs::path(path).replace_extension(".tif")));
}

}  // namespace

std::vector<Unrecorded> unrecorded_outputs(const fs::path& folder) {
  std::vector<Unrecorded> found;
  std::optional<fs::file_time_type> ended;  // the run, by the files that are seldom edited
  for (const Signature& signature : kSignatures) {
    if (!is_signed(folder / signature.name)) continue;
    found.push_back({std::string(signature.name)});
    if (!signature.name.ends_with(".csv"))
      ended = std::max<decltype(ended)>(ended, fs::last_write_time(folder / signature.name));
  }
  if (!ended) return {};  // a table on its own was put there by hand
  for (Unrecorded& file : found)
    file.is_edited = fs::last_write_time(folder / file.name) > *ended + std::chrono::minutes(1);
  return found;
}

}  // namespace mulbul::files
