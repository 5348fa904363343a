#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/gis/frame.hpp"
#include "io/gis/meaning.hpp"
#include "io/gis/raster.hpp"
#include "io/note.hpp"
#include "io/text/landscape_bands.hpp"

class GDALDataset;
class GDALRasterBand;

namespace mulbul::gis {

struct AxisUnits;

struct ReadOptions {
  int band = 0;  ///< From 1; 0 if the user named none.
  std::optional<double>
      nodata{};  ///< A stored value that is nodata besides those that the file declares.
  unsigned threads = 0;
  Note note{};
  Progress progress{};
  std::string_view nodata_option{};  ///< The option that would give `nodata`, if there is one.
};

/// An open raster, whose cells are not read until asked for. Every fault is an `InputError`.
class RasterFile {
 public:
  RasterFile(std::string name, ReadOptions options);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Frame& frame() const { return frame_; }
  /// Its nodata is the file's own, else that of the options.
  [[nodiscard]] const Band& band() const { return band_; }
  [[nodiscard]] const Meaning& meaning() const { return meaning_; }
  [[nodiscard]] std::vector<std::filesystem::path> files() const;
  /// Of every band but an alpha.
  [[nodiscard]] std::vector<text::BandLabels> band_labels() const;
  /// Of a cell in memory, at most.
  [[nodiscard]] std::size_t cell_bytes() const;
  /// The most that reading holds of tiles or strips, which are decoded whole; a mosaic's sources'
  /// too.
  [[nodiscard]] double decoding_bytes(unsigned threads) const;
  /// For an ASCII grid, it is known only once reading has begun.
  [[nodiscard]] CellType type() const { return type_; }
  /// Whether GDAL masks it by a mask or an alpha band, and not by a value.
  [[nodiscard]] bool is_masked() const;
  /// Whether reading has come on cells that none of a mosaic's sources covers.
  [[nodiscard]] bool has_gaps() const { return has_gaps_; }
  [[nodiscard]] bool has_palette() const;
  [[nodiscard]] bool is_colour() const;

  /// Leaves the note on an undeclared -9999 or the like to a study that will make its own.
  void leave_markers_unnoted() { notes_markers_ = false; }

  /// Nodata is any of: masked, transparent, in a mosaic's gap, equal to a value that is declared as
  /// nodata, outside the valid range, NaN, or 3.4e38 and more in size.
  Raster read();
  /// Takes a band's first row, and its cells.
  using TakeBand = std::function<void(std::size_t, Raster)>;
  /// The same, that many rows at a time from the top. It can be done again.
  void read_bands(std::size_t rows, const TakeBand& take);
  /// Scaled, with NaN for nodata.
  Grid<double> read_values() { return read_values(window_); }
  Grid<double> read_values(const Window& window);
  [[nodiscard]] Grid<double> values_of(const Raster& raster) const;

 private:
  [[noreturn]] void fail(std::string_view message) const;
  /// It follows the file's name.
  void note(std::string_view predicate) const;
  [[nodiscard]] std::string_view format() const;
  void choose_band();
  void describe(const AxisUnits& axes);
  void describe_cells();
  void prepare_to_read();
  void read_rows(GDALRasterBand& band, std::size_t first, std::size_t count, CellType type,
                 void* cells) const;
  [[nodiscard]] std::size_t rows_at_once() const;
  template <class T>
  void read_bands_as(std::size_t rows, const TakeBand& take);
  template <class T>
  Raster with_nodata(Grid<T> cells, std::size_t first_row);
  template <class T>
  [[nodiscard]] BitGrid marked_as_nodata(const Grid<T>& cells) const;
  void read_masks(BitGrid& nodata, std::size_t first_row);
  void read_mask(GDALRasterBand& band, BitGrid& nodata, std::size_t first_row) const;

  std::string name_;
  ReadOptions options_;
  std::shared_ptr<GDALDataset> dataset_;
  GDALRasterBand* source_ = nullptr;
  std::shared_ptr<GDALDataset> coverage_;
  Frame frame_;
  Window window_;  // what is being read
  Band band_;
  Meaning meaning_;
  std::optional<double> own_nodata_;
  CellType type_ = CellType::float64;
  bool prepared_ = false;
  bool has_gaps_ = false;
  bool notes_markers_ = true;
};

}  // namespace mulbul::gis
