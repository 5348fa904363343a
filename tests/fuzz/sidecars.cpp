// What describes other data: a netCDF header, a .prj, a .csvt, a folder's list of outputs, and the
// count of GeoJSON's features.
#include <iomanip>
#include <sstream>

#include "io/files/folder_record.hpp"
#include "io/gis/completeness.hpp"
#include "io/gis/table_sidecars.hpp"
#include "io/text/geojson.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace mulbul::fuzz {
namespace {

void try_netcdf(std::string_view bytes) {
  const std::uint64_t needed = gis::netcdf_bytes_needed(saved(bytes, ".nc"));
  if (!bytes.starts_with("CDF")) return require(needed == 0, "another kind of file needs nothing");
  if (bytes.size() < 4) return;
  const std::string longer = saved(std::string(bytes) + "more cells", ".nc");
  require(accepted([&] { return gis::netcdf_bytes_needed(longer); }) == needed,
          "what follows a header does not change it");
}

void try_sidecar(std::string_view text, const char* extension) {
  // A table of its own for each kind, so that the other's last file is not beside it.
  std::filesystem::path path = saved(text, extension);
  const gis::Sidecars found = gis::read_sidecars(path.replace_extension(".csv"));
  require(found.files.size() == 1, "the file beside the table is found");
  require(found.field_types().size() == found.types.size(), "each column has its type");
}

void try_record(std::string_view text) {
  const std::filesystem::path folder = "folder";
  if (std::filesystem::create_directory(folder)) std::ofstream(folder / "a.csv") << "mine\n";
  std::filesystem::rename(saved(text, ".list"), folder / files::FolderRecord::kName);
  const files::FolderRecord record(folder);
  require(record.origin_of("b.tif") == files::Origin::absent, "a list makes no file");
  require(record.origin_of("a.csv") == files::Origin::theirs ||
              text.find("a.csv") != std::string_view::npos,
          "a file that is not listed is the user's");
  std::filesystem::remove(folder / files::FolderRecord::kName);
  std::filesystem::rename(saved(record.text(), ".list"), folder / files::FolderRecord::kName);
  require(files::FolderRecord(folder).text() == record.text(), "a list survives writing");
  std::filesystem::remove(folder / files::FolderRecord::kName);
}

/// Counts the text itself, and then two features of which one has it for a name.
void try_features(std::string_view text) {
  text::TextInput input("features", text);
  require(
      text::count_listed_features(input) <= static_cast<std::size_t>(std::ranges::count(text, '{')),
      "a feature is an object");
  std::ostringstream json;
  json << R"({"name": )" << std::quoted(text) << R"(, "features": [{"name": )" << std::quoted(text)
       << "}, {}]}";
  text::TextInput two("features", json.str());
  require(text::count_listed_features(two) == 2, "what is in a string does not count");
}

}  // namespace

/// The first byte picks the format.
void try_text(std::string_view text) {
  if (text.empty()) return;
  gis::start_gdal();
  const int format = text[0] & 7;
  text.remove_prefix(1);
  switch (format) {
    case 0: return try_netcdf(text);
    case 1: return try_sidecar(text, "-crs.prj");
    case 2: return try_sidecar(text, "-types.csvt");
    case 3: return try_record(text);
    case 4: return try_features(text);
    default: return;
  }
}

}  // namespace mulbul::fuzz
