#include "io/gis/xyz.hpp"

#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <vector>

#include "io/files/memory.hpp"
#include "io/gis/table_sidecars.hpp"
#include "io/gis/text_numbers.hpp"
#include "io/gis/wrapped.hpp"
#include "io/text/quantity.hpp"
#include "mulbul/wording.hpp"

namespace mulbul::gis {
namespace {

using XyzPoint = std::array<double, 3>;

/// The decimal mark that GDAL takes for a whole XYZ file from its first line with a point or a
/// comma; 0 if this has neither.
char xyz_mark(std::string_view line) {
  if (line.find_first_of(".,") == std::string_view::npos) return 0;
  const bool parted = line.find_first_of(" \t;") != std::string_view::npos;
  return parted && line.find('.') == std::string_view::npos ? ',' : '.';
}

class XyzScanner {
 public:
  XyzScanner(const std::string& name, XyzColumns columns)
      : input_(open_text(name)), columns_(std::move(columns)) {}

  void scan(std::size_t least_points, const std::function<void(const XyzPoint&)>& take) {
    std::size_t points = 0;
    std::size_t named = 0;  // the most words in a line of a header that is not understood
    std::size_t width = columns_.suits_gdal ? 0 : columns_.count;
    while (const auto line = input_.next_line(text_numbers::kLongestGridLine)) {
      if (input_.last_line() <= columns_.header_line) continue;
      split(*line, " \t;,");
      if (values_.empty()) continue;
      if (points == 0 && std::ranges::none_of(values_, is_number)) {
        if (columns_.header_line > 0) refuse_units(*line);
        named = std::max(named, values_.size());
        continue;
      }
      const XyzPoint point = read_point(*line);
      named = std::max(named, columns_.count);
      if (width == 0) width = named >= 3 ? std::min(named, values_.size()) : values_.size();
      if (values_.size() != width) {
        fail(
            fmt::format("the line has {} numbers, where {} are expected; if commas part them, "
                        "use decimal points and no thousands marks",
                        values_.size(), width));
      }
      ++points;
      take(point);
    }
    commas_.check(input_);
    if (points >= least_points) return;
    fail(
        fmt::format("its grid of {} cells has {}, and the gaps would read as 0; give each gap a "
                    "line, with a value for --nodata",
                    least_points, counted(points, "point")));
  }

 private:
  static bool is_number(double value) { return std::isfinite(value); }

  [[noreturn]] void fail(std::string_view message) const {
    input_.fail(input_.last_line(), message);
  }

  /// Passed over, a row of units would leave feet to be taken for metres.
  void refuse_units(std::string_view line) const {
    text_numbers::for_each_word(line, " \t;,\"()[]", [&](std::string_view word) {
      if (word != "in" && text::unit_size(word, text::Dimension::length).value_or(1) != 1)
        fail(fmt::format("a row of units is not read; delete it, and head the values as in z ({})",
                         text::as_seen(word)));
    });
  }

  /// Into `values_`, with NaN for a word.
  void split(std::string_view line, const char* separators) {
    values_.clear();
    const auto add = [&](std::string_view word) {
      values_.push_back(text_numbers::with_either_mark(word).value_or(NAN));
      if (is_number(values_.back())) commas_.see(word);
    };
    if (line.find('"') == std::string_view::npos)
      return text_numbers::for_each_word(line, separators, add);
    const CPLStringList words(
        CSLTokenizeString2(std::string(line).c_str(), " \t;,", CSLT_HONOURSTRINGS));
    for (int i = 0; i < words.size(); ++i) add(text::trim(words[i]));
  }

  XyzPoint read_point(std::string_view line) {
    if (line.find('"') == std::string_view::npos) {
      if (mark_ == 0) mark_ = xyz_mark(line);
      if (mark_ == ',') split(line, " \t;");
      if (mark_ == ',' && line.find('.') != std::string_view::npos) {
        fail(
            "this line has a decimal point, but the commas above it read as decimal marks; use one "
            "decimal mark, and no space after a comma that parts numbers");
      }
    }
    XyzPoint point{};
    std::ranges::transform(columns_.places, point.begin(), [&](std::size_t place) {
      return place < values_.size() ? values_[place] : NAN;
    });
    // Only a header can tell that a word is in a column of its own.
    if (std::ranges::all_of(point, is_number) &&
        (!columns_.suits_gdal || columns_.count > 3 || std::ranges::all_of(values_, is_number)))
      return point;
    fail(
        fmt::format("expected the numbers x, y and z, but found {}; a missing z needs a number "
                    "too, for --nodata",
                    text::describe_text(line)));
  }

  text::TextInput input_;
  XyzColumns columns_;
  std::vector<double> values_;
  char mark_ = 0;
  text_numbers::Commas commas_;
};

void copy_xyz_columns(const std::string& name, const XyzColumns& columns, const std::string& copy) {
  // A file in memory is moved as it grows.
  constexpr double kCopies = 2;
  files::require_memory(name, 1, static_cast<double>(size_of_file(name).value_or(0)), kCopies);
  const std::unique_ptr<VSILFILE, decltype(&VSIFCloseL)> file(VSIFOpenL(copy.c_str(), "wb"),
                                                              VSIFCloseL);
  XyzScanner(name, columns).scan(0, [&](const XyzPoint& point) {
    const std::string line = fmt::format("{} {} {}\n", point[0], point[1], point[2]);
    if (!file || VSIFWriteL(line.data(), line.size(), 1, file.get()) != 1) throw std::bad_alloc();
  });
  if (size_of_file(name + ".aux.xml"))
    CPLCopyFile((copy + ".aux.xml").c_str(), (name + ".aux.xml").c_str());
}

}  // namespace

GDALDatasetUniquePtr open_xyz_columns(const std::string& name, const XyzColumns& columns) {
  const std::string copy = fmt::format("/vsimem/{:x}.xyz", std::hash<std::string>()(name));
  if (!size_of_file(copy)) copy_xyz_columns(name, columns, copy);
  take_failure();
  GDALDatasetUniquePtr dataset(GDALDataset::Open(copy.c_str(), GDAL_OF_RASTER));
  if (!dataset) return nullptr;
  if (!columns.unit.empty()) dataset->GetRasterBand(1)->SetUnitType(columns.unit.c_str());
  if (columns.in_degrees && dataset->GetSpatialRef() == nullptr && crs_beside(name).empty())
    dataset->SetProjection(SRS_WKT_WGS84_LAT_LONG);
  dataset->FlushCache(false);  // so that nothing is written beside the user's file
  dataset->SetDescription(name.c_str());
  return dataset;
}

void check_xyz(const std::string& name, std::size_t least_points) {
  XyzScanner(name, xyz_columns(name)).scan(least_points, [](const XyzPoint&) {});
}

}  // namespace mulbul::gis
