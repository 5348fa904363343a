#include "io/gis/completeness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>

#include "io/gis/open.hpp"
#include "io/gis/text_grids.hpp"
#include "io/gis/wrapped.hpp"
#include "io/gis/xyz.hpp"
#include "mulbul/error.hpp"

namespace mulbul::gis {
namespace {

/// The header of a classic netCDF file (versions 1, 2 and 5), read only as far as to know where
/// its last variable ends. libnetcdf tells no offsets, and though `nc_open_mem` refuses to read
/// past the end, it does so in the header of some small files that are whole.
class ClassicNetcdf {
 public:
  explicit ClassicNetcdf(const std::string& name)
      : name_(name), file_(open_bytes(name)), size_(size_of_file(name).value_or(0)) {}

  /// 0 for another kind of file.
  std::uint64_t bytes_needed() {
    constexpr std::uint64_t kMagic = 0x434446;  // "CDF"
    if (size_ < 4 || number(3) != kMagic) return 0;
    const std::uint64_t version = number(1);
    count_bytes_ = version == 5 ? 8 : 4;
    const std::uint64_t records = count();
    std::vector<std::uint64_t> lengths;
    for_each_named([&] { lengths.push_back(count()); });
    skip_attributes();

    std::uint64_t fixed_end = 0;
    std::uint64_t first_record_end = 0;
    std::uint64_t record_bytes = 0;  // without padding, so never too many
    for_each_named([&] {
      std::uint64_t bytes = 1;
      bool repeats = false;
      for (std::uint64_t dimensions = count(); dimensions > 0; --dimensions) {
        const std::uint64_t length = item_of(lengths, count());
        repeats = repeats || length == 0;
        bytes *= std::max<std::uint64_t>(length, 1);
      }
      skip_attributes();
      bytes *= type_bytes();
      count();  // the padded size, which may have overflowed
      std::uint64_t& end = repeats ? first_record_end : fixed_end;
      end = std::max(end, number(version == 1 ? 4 : 8) + bytes);
      record_bytes += repeats ? bytes : 0;
    });
    const bool counted = records > 0 && records < UINT32_MAX;  // a stream gives no count
    return std::max(fixed_end, counted ? first_record_end + (records - 1) * record_bytes : 0);
  }

 private:
  void require(bool holds) const {
    if (!holds) throw InputError(name_ + ": the file is truncated or damaged within its header");
  }
  [[nodiscard]] std::uint64_t item_of(std::span<const std::uint64_t> items,
                                      std::uint64_t index) const {
    require(index < items.size());
    return items[index];
  }
  std::uint64_t number(int bytes) {
    std::uint64_t value = 0;
    for (std::uint8_t byte = 0; bytes > 0; --bytes) {
      require(VSIFReadL(&byte, 1, 1, file_.get()) == 1);
      value = value << 8U | byte;
    }
    return value;
  }
  std::uint64_t count() { return number(count_bytes_); }
  std::uint64_t type_bytes() {
    constexpr std::array<std::uint64_t, 12> kSizes{0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    return item_of(kSizes, number(4));
  }
  void skip(std::uint64_t bytes) {
    require(bytes <= size_ && VSIFSeekL(file_.get(), (bytes + 3) / 4 * 4, SEEK_CUR) == 0);
  }

  template <class Read>
  void for_each_named(const Read& read) {
    number(4);  // what the list is of
    for (std::uint64_t left = count(); left > 0; --left) {
      skip(count());
      read();
    }
  }
  void skip_attributes() {
    for_each_named([&] {
      const std::uint64_t each = type_bytes();
      skip(each * count());
    });
  }

  std::string name_;
  std::shared_ptr<VSILFILE> file_;
  std::uint64_t size_;
  int count_bytes_ = 4;
};

/// 0 if the format reports a short file by itself.
std::uint64_t bytes_needed(GDALDataset& dataset, const std::string& path) {
  const std::string_view format = dataset.GetDriverName();
  if (format == "netCDF") return netcdf_bytes_needed(path);
  if (dataset.GetRasterCount() == 0) return 0;
  GDALRasterBand& band = *dataset.GetRasterBand(1);
  const auto cells = static_cast<std::uint64_t>(dataset.GetRasterXSize()) *
                     dataset.GetRasterYSize() * dataset.GetRasterCount() *
                     GDALGetDataTypeSizeBytes(band.GetRasterDataType());
  const auto envi_number = [&](const char* key) {
    const char* const text = dataset.GetMetadataItem(key, "ENVI");
    return text == nullptr ? 0 : static_cast<std::uint64_t>(CPLAtoGIntBig(text));
  };
  constexpr std::uint64_t kPcRasterHeader = 256;
  constexpr std::uint64_t kPcidskBlock = 512;
  if (format == "ENVI")
    return envi_number("file_compression") == 0 ? envi_number("header_offset") + cells : 0;
  if (format == "EHdr")
    return band.GetMetadataItem("NBITS", "IMAGE_STRUCTURE") == nullptr ? cells : 0;
  if (format == "PCRaster") return kPcRasterHeader + cells;
  if (format != "PCIDSK") return 0;
  constexpr std::size_t kField = 16;  // the second of the header is the file's size
  const std::string size(open_text(path).peek(2 * kField).substr(kField, kField));
  const std::uint64_t blocks = std::strtoull(size.c_str(), nullptr, 10);
  return band.GetMetadataItem("COMPRESSION", "IMAGE_STRUCTURE") == nullptr ? blocks * kPcidskBlock
                                                                           : 0;
}

/// `is_source` says that a mosaic has GDAL read it, with none of the care that is taken here.
void check_file(GDALDataset& dataset, bool is_source) {
  const std::string path = main_file_of(dataset);
  const std::string_view format = dataset.GetDriverName();
  const auto refuse = [&](std::string_view what) {
    throw InputError(fmt::format("{}: {}; name this file itself", path, what));
  };
  VSIStatBufL status{};
  if (VSIStatExL(path.c_str(), &status, VSI_STAT_NATURE_FLAG) != 0 || !VSI_ISREG(status.st_mode))
    return;
  const Frame frame{static_cast<std::size_t>(dataset.GetRasterYSize()),
                    static_cast<std::size_t>(dataset.GetRasterXSize())};
  if (format == "XYZ") {
    int has_nodata = 0;
    dataset.GetRasterBand(1)->GetNoDataValue(&has_nodata);
    check_xyz(path, has_nodata != 0 ? 0 : frame.rows * frame.columns);
    if (is_source && !xyz_columns(path).suits_gdal)
      refuse("a VRT would read another column than its header names");
  }
  if (is_ascii_grid(format) && is_source) {
    const AsciiSurvey survey = survey_ascii_grid(path, frame);
    if (survey.has_words) refuse("it marks nodata with a word, which a VRT would read as 0");
    if (survey.multiplier != 1) refuse("it has a multiplier, which a VRT would not apply");
  }
  const std::uint64_t needed = bytes_needed(dataset, path);
  if (const std::uint64_t size = needed > 0 ? size_of_file(path).value_or(0) : 0; size < needed) {
    throw InputError(fmt::format("{}: the file is truncated: it has {} bytes, but should have {}",
                                 path, size, needed));
  }
}

}  // namespace

std::uint64_t netcdf_bytes_needed(const std::string& name) {
  return ClassicNetcdf(name).bytes_needed();
}

void check_complete(GDALDataset& dataset) {
  check_file(dataset, false);
  for_each_source(dataset, [](GDALDataset& source) { check_file(source, true); });
}

}  // namespace mulbul::gis
