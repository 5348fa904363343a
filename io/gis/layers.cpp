#include "io/gis/layers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "io/gis/open.hpp"
#include "io/gis/wrapped.hpp"
#include "io/text/characters.hpp"
#include "io/text/geojson.hpp"
#include "mulbul/error.hpp"

namespace mulbul::gis {
namespace {

/// Rows come as text, the header among them, so that a sheet is read as a CSV is.
void read_sheets_as_text() {
  for (const char* format : {"XLSX", "XLS", "ODS"}) {
    CPLSetConfigOption(fmt::format("OGR_{}_HEADERS", format).c_str(), "DISABLE");
    CPLSetConfigOption(fmt::format("OGR_{}_FIELD_TYPES", format).c_str(), "STRING");
  }
}

void check_no_feature_is_lost(GDALDataset& dataset, const std::string& name) {
  if (std::string_view(dataset.GetDriverName()) != "GeoJSON" ||
      !size_of_file(dataset.GetDescription()))
    return;
  text::TextInput input = open_text(dataset.GetDescription());
  const std::size_t listed = text::count_listed_features(input);
  const GIntBig read = dataset.GetLayer(0)->GetFeatureCount();
  if (read < 0 || std::cmp_greater_equal(read, listed)) return;
  throw InputError(fmt::format(
      R"({}: it lists {}, but {} can be read; each needs "type": "Feature", spelt just so)", name,
      counted(listed, "feature"), read));
}

}  // namespace

GDALDatasetUniquePtr open_raster_layer(const std::string& name, unsigned threads) {
  const LayerName wanted = split_layer(name);
  if (extension_of(wanted.file) == ".zip" && !wanted.layer.empty())
    return open_raster(fmt::format("/vsizip/{}/{}", wanted.file, wanted.layer), threads);
  GDALDatasetUniquePtr whole = open_raster(wanted.file, threads);
  if (wanted.layer.empty()) return whole;
  std::vector<std::string> known;
  for (int number = 1;; ++number) {
    const char* const part = CSLFetchNameValue(whole->GetMetadata("SUBDATASETS"),
                                               fmt::format("SUBDATASET_{}_NAME", number).c_str());
    if (part == nullptr) break;
    std::string_view own = part;
    own.remove_prefix(own.rfind(':') + 1);
    own.remove_prefix(std::min(own.find_first_not_of('/'), own.size()));
    if (lower_case(own) == lower_case(wanted.layer)) return open_raster(part, threads);
    known.emplace_back(own);
  }
  // A file with only one does not list it.
  if (known.empty() && whole->GetRasterCount() > 0) {
    for (const char* const own : {whole->GetRasterBand(1)->GetMetadataItem("NETCDF_VARNAME"),
                                  whole->GetMetadataItem("IDENTIFIER")}) {
      if (own == nullptr) continue;
      if (lower_case(own) == lower_case(wanted.layer)) return whole;
      known.emplace_back(own);
    }
    // A GeoPackage's table may be called otherwise than it is identified.
    if (std::string_view(whole->GetDriverName()) == "GPKG") {
      CPLStringList options;
      options.SetNameValue("TABLE", wanted.layer.c_str());
      whole.reset(GDALDataset::Open(wanted.file.c_str(), GDAL_OF_RASTER, nullptr, options.List()));
      take_failure();
      if (whole) return whole;
    }
  }
  refuse_layers(wanted, known);
}

std::vector<std::string> members_of(const std::string& archive,
                                    std::initializer_list<std::string_view> extensions) {
  const auto is_wanted = [&](const std::string& member) {
    return std::ranges::find(extensions, extension_of(member)) != extensions.end();
  };
  std::error_code unknown;
  if (!std::filesystem::is_regular_file(archive, unknown)) return {};
  const std::string extension = extension_of(archive);
  if (extension == ".gz" && is_wanted(std::filesystem::path(archive).stem()))
    return {"/vsigzip/" + archive};
  const std::string root = archive_root(archive);
  if (root.empty()) return {};
  start_gdal();
  const CPLStringList names(VSIReadDirRecursive(root.c_str()));
  take_failure();
  if (names.empty())
    throw InputError(
        fmt::format("{}: cannot open: the archive is empty, truncated or damaged", archive));
  std::vector<std::string> members;
  for (int i = 0; i < names.size(); ++i) {
    std::string member = names[i];
    if (member.ends_with('/')) member.pop_back();  // a geodatabase is a folder
    const bool is_apples = member.starts_with("__MACOSX") ||
                           std::filesystem::path(member).filename().string().starts_with("._");
    if (is_wanted(member) && !is_apples) members.push_back(fmt::format("{}/{}", root, member));
  }
  // A tar file with a raster stands for that, whatever footprints and tables come with it.
  if (extension != ".zip" && !members.empty()) {
    const std::string raster = raster_within(archive);
    if (raster != archive && !is_wanted(raster)) return {};
  }
  return members;
}

std::vector<std::string> vector_members_of(const std::string& archive) {
  return members_of(archive,
                    {".shp", ".gpkg", ".geojson", ".gdb", ".fgb", ".kml", ".gml", ".tab", ".osm"});
}

LayerFile::LayerFile(LayerName name) : name_(std::move(name)) {
  read_sheets_as_text();
  std::vector<std::string> members = vector_members_of(name_.file);
  if (members.empty()) members = {name_.file};
  for (const std::string& member : members) {
    GDALDatasetUniquePtr dataset = open_vectors(member);
    if (!dataset) continue;
    check_no_feature_is_lost(*dataset, name_.file);
    for (OGRLayer* layer : dataset->GetLayers()) layers_.push_back(layer);
    datasets_.push_back(std::move(dataset));
  }
  const std::string extension = extension_of(name_.file);
  if (layers_.empty() && (extension == ".xlsx" || extension == ".xls" || extension == ".ods")) {
    throw InputError(fmt::format(
        "{}: cannot open: the spreadsheet is truncated, has a password, or is of a kind that this "
        "GDAL does not read; save it as CSV",
        name_.file));
  }
  if (!name_.layer.empty() && !layers_.empty()) keep_named();
}

void LayerFile::keep_named() {
  const std::vector<std::string> known = layer_names(layers_);
  const auto is_exact = [&](OGRLayer* layer) { return layer->GetName() == name_.layer; };
  const bool has_exact = std::ranges::any_of(layers_, is_exact);
  std::erase_if(layers_, [&](OGRLayer* layer) {
    return has_exact ? !is_exact(layer) : lower_case(layer->GetName()) != lower_case(name_.layer);
  });
  if (layers_.empty() && !has_rasters()) refuse_layers(name_, known);
  if (layers_.size() > 1) {
    throw InputError(
        fmt::format("{}: several of its layers are called {}; unpack it, or rename one", name_.file,
                    text::describe_text(name_.layer)));
  }
}

bool LayerFile::is_open_street_map() const {
  return datasets_.size() == 1 && std::string_view(datasets_[0]->GetDriverName()) == "OSM";
}

bool LayerFile::has_rasters() const {
  const GDALDatasetUniquePtr rasters(GDALDataset::Open(name_.file.c_str(), GDAL_OF_RASTER));
  take_failure();
  return rasters != nullptr;
}

std::vector<std::filesystem::path> LayerFile::files() const {
  std::vector<std::filesystem::path> all{name_.file};
  for (const GDALDatasetUniquePtr& dataset : datasets_)
    std::ranges::move(files_of(*dataset), std::back_inserter(all));
  return all;
}

std::vector<OGRLayer*> LayerFile::layers(const Test& test) const {
  std::vector<OGRLayer*> passed = layers_;
  if (name_.layer.empty()) std::erase_if(passed, [&](OGRLayer* layer) { return !test(*layer); });
  return passed;
}

void LayerFile::focus_on(OGRLayer& layer) {
  // Otherwise the other layers' features pile up unread, until the driver gives up.
  if (!is_open_street_map()) return;
  const std::string request = fmt::format("SET interest_layers = {}", layer.GetName());
  datasets_[0]->ExecuteSQL(request.c_str(), nullptr, nullptr);
}

std::vector<std::string> layer_names(std::span<OGRLayer* const> layers) {
  std::vector<std::string> names;
  for (OGRLayer* const layer : layers) names.emplace_back(layer->GetName());
  return names;
}

void refuse_layers(const LayerName& name, const std::vector<std::string>& known) {
  if (name.layer.empty()) {
    throw InputError(fmt::format(
        "{0}: it has several layers ({1}); name one, as in {0}:{2}, or with --layer for "
        "the first input",
        name.file, fmt::join(known, ", "), known.at(0)));
  }
  throw InputError(fmt::format("{}: it has no layer {}; it has: {}", name.file,
                               text::describe_text(name.layer),
                               known.empty() ? "none" : fmt::format("{}", fmt::join(known, ", "))));
}

}  // namespace mulbul::gis
