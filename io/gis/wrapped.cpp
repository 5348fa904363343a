#include "io/gis/wrapped.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <vector>

#include "mulbul/error.hpp"
#include "mulbul/wording.hpp"

namespace mulbul::gis {
namespace {

constexpr std::string_view kGunzip = "/vsigzip/";

/// Without those that are parts of another, as overviews and masks are.
std::vector<std::string> rasters_under(const std::string& root) {
  std::vector<std::string> rasters;
  std::set<std::string> parts;
  const CPLStringList members(VSIReadDirRecursive(root.c_str()));
  for (int i = 0; i < members.size(); ++i) {
    std::string member = fmt::format("{}/{}", root, members[i]);
    if (member.ends_with('/')) member.pop_back();
    if (parts.contains(member) || member.find("/__MACOSX") != std::string::npos) continue;
    const GDALDatasetUniquePtr raster(GDALDataset::Open(member.c_str(), GDAL_OF_RASTER));
    if (!raster) continue;
    const CPLStringList files(raster->GetFileList());
    for (int part = 0; part < files.size(); ++part) {
      if (files[part] != member) parts.insert(files[part]);
    }
    rasters.push_back(std::move(member));
  }
  take_failure();
  std::erase_if(rasters, [&](const std::string& raster) { return parts.contains(raster); });
  return rasters;
}

}  // namespace

std::optional<std::uint64_t> size_of_file(const std::string& name) {
  VSIStatBufL status{};
  if (VSIStatL(name.c_str(), &status) != 0 || !VSI_ISREG(status.st_mode)) return std::nullopt;
  return status.st_size;
}

std::shared_ptr<VSILFILE> open_bytes(const std::string& name) {
  VSILFILE* const file = VSIFOpenL(name.c_str(), "rb");
  if (file == nullptr) throw InputError(fmt::format("{}: cannot open it", name));
  return {file, VSIFCloseL};
}

text::TextInput open_text(const std::string& name) {
  return {name, [name, file = open_bytes(name)](std::span<char> buffer) {
            take_failure();
            const std::size_t got = VSIFReadL(buffer.data(), 1, buffer.size(), file.get());
            if (const auto failure = take_failure())
              throw InputError(fmt::format("{}: it is truncated or damaged ({})", name, *failure));
            return got;
          }};
}

std::string main_file_of(GDALDataset& dataset) {
  const CPLStringList names(dataset.GetFileList());
  std::string name = names.empty() ? "" : names[0];
  if (name.starts_with(kPastMark)) name.erase(0, kPastMark.size());
  const bool unpacks_itself = std::string_view(dataset.GetDriverName()) == "XYZ" &&
                              lower_case(name).ends_with(".gz") && !name.starts_with(kGunzip);
  return unpacks_itself ? std::string(kGunzip) + name : name;
}

std::string archive_root(const std::string& name) {
  const std::string lower = lower_case(name);
  if (lower.ends_with(".tar") || lower.ends_with(".tar.gz") || lower.ends_with(".tgz"))
    return "/vsitar/" + name;
  return lower.ends_with(".zip") ? "/vsizip/" + name : "";
}

std::string raster_within(const std::string& name) {
  if (name.starts_with("/vsi")) return name;
  const std::string root = archive_root(name);
  if (root.empty()) return lower_case(name).ends_with(".gz") ? std::string(kGunzip) + name : name;
  const std::vector<std::string> rasters = rasters_under(root);
  if (rasters.size() <= 1) return rasters.empty() ? name : rasters[0];
  throw InputError(
      fmt::format("{}: it holds several rasters; name one of these in its place:\n  '{}'", name,
                  fmt::join(rasters, "'\n  '")));
}

}  // namespace mulbul::gis
