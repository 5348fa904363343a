#include "io/gis/deflated_tiles.hpp"

#include <cpl_error.h>
#include <tiffio.h>

#include <array>
#include <atomic>
#include <bit>
#include <cerrno>
#include <cstring>
#include <mutex>
#include <system_error>

#include "io/gis/deflate.hpp"
#include "io/gis/gdal.hpp"
#include "io/gis/raster_writer.hpp"
#include "src/grid/workers.hpp"

namespace mulbul::gis {
namespace {

static_assert(std::endian::native == std::endian::little, "the highest byte is taken to be last");

constexpr std::size_t kTileSide = RasterWriter::kTile;

/// Turns a row of a tile into what TIFF compresses of it.
using Predictor = void (*)(const std::byte* cells, std::uint8_t* out);

template <class T>
void predict_integers(const std::byte* cells, std::uint8_t* out) {
  std::array<T, kTileSide> row{};
  std::array<T, kTileSide> differences{};
  std::memcpy(row.data(), cells, sizeof row);
  take_differences(row.data(), kTileSide, 1, differences.data());
  std::memcpy(out, differences.data(), sizeof differences);
}

/// All the highest bytes come first, then all the next (TIFF Technical Note 3).
void predict_doubles(const std::byte* cells, std::uint8_t* out) {
  std::array<std::uint8_t, kTileSide * sizeof(double)> planes{};
  for (std::size_t i = 0; i < kTileSide; ++i) {
    for (std::size_t byte = 0; byte < sizeof(double); ++byte)
      planes[(7 - byte) * kTileSide + i] = static_cast<std::uint8_t>(cells[8 * i + byte]);
  }
  take_differences(planes.data(), planes.size(), 1, out);
}

/// Null for none.
Predictor predictor_of(TIFF* file) {
  std::uint16_t predictor = PREDICTOR_NONE;
  std::uint16_t bits = 0;
  TIFFGetField(file, TIFFTAG_PREDICTOR, &predictor);
  TIFFGetField(file, TIFFTAG_BITSPERSAMPLE, &bits);
  if (predictor == PREDICTOR_NONE) return nullptr;
  if (predictor == PREDICTOR_FLOATINGPOINT) return predict_doubles;
  if (bits == 8) return predict_integers<std::uint8_t>;
  return bits == 16 ? predict_integers<std::uint16_t> : predict_integers<std::uint32_t>;
}

int keep_cause(TIFF*, void* failure, const char*, const char* words, va_list) {
  auto& cause = *static_cast<std::string*>(failure);
  if (cause.empty()) cause = errno != 0 ? std::generic_category().message(errno) : words;
  return 1;
}

/// They are of GeoTIFF's tags, which libtiff alone does not know.
int drop_warning(TIFF*, void*, const char*, const char*, va_list) { return 1; }

}  // namespace

DeflatedTiles::DeflatedTiles(std::filesystem::path path, unsigned threads)
    : path_(std::move(path)), threads_(threads), file_(nullptr, TIFFClose) {
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  if (!options) throw std::bad_alloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_cause, &failure_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), drop_warning, nullptr);
  errno = 0;
  file_.reset(TIFFOpenExt(path_.c_str(), "r+", options.get()));
  check(file_ != nullptr);
}

void DeflatedTiles::write(std::size_t first, std::size_t count,
                          const std::function<void(std::size_t, std::span<std::byte>)>& make) {
  const auto bytes = static_cast<std::size_t>(TIFFTileSize(file_.get()));
  const Predictor predict = predictor_of(file_.get());
  std::vector<std::vector<std::uint8_t>> waiting(count);
  std::atomic<std::size_t> next = 0;
  std::size_t written = 0;
  std::mutex mutex;
  detail::run_workers({.threads = threads_}, count, [&](unsigned) {
    Deflater deflate;
    std::vector<std::byte> cells(bytes);
    std::vector<std::uint8_t> predicted(predict != nullptr ? bytes : 0);
    for (std::size_t i = 0; (i = next++) < count;) {
      make(i, cells);
      for (std::size_t at = 0; at < predicted.size(); at += bytes / kTileSide)
        predict(&cells[at], &predicted[at]);
      std::vector<std::uint8_t> tile = deflate(
          {predict != nullptr ? predicted.data() : reinterpret_cast<std::uint8_t*>(cells.data()),
           bytes});

      // In order, so that the file is laid out alike on any number of threads.
      const std::scoped_lock lock(mutex);
      waiting[i] = std::move(tile);
      for (; written < count && !waiting[written].empty(); ++written) {
        tile = std::move(waiting[written]);
        errno = 0;
        check(TIFFWriteRawTile(file_.get(), static_cast<std::uint32_t>(first + written),
                               tile.data(), std::ssize(tile)) == std::ssize(tile));
      }
    }
  });
}

void DeflatedTiles::flush() {
  errno = 0;
  check(TIFFFlush(file_.get()) == 1);
}

void DeflatedTiles::check(bool succeeded) const {
  if (!failure_.empty()) CPLError(CE_Failure, CPLE_FileIO, "%s", failure_.c_str());
  check_written(path_, succeeded);
}

}  // namespace mulbul::gis
