#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>

struct tiff;

namespace mulbul::gis {

/// Fills in a DEFLATE GeoTIFF that GDAL has described and left sparse. Each tile is made and
/// compressed on one thread, while it is in that core's cache.
class DeflatedTiles {
 public:
  DeflatedTiles(std::filesystem::path path, unsigned threads);
  DeflatedTiles(const DeflatedTiles&) = delete;
  DeflatedTiles& operator=(const DeflatedTiles&) = delete;

  /// `make(i, cells)` gives tile `first + i`, on any thread. Tiles count by band, row and column.
  void write(std::size_t first, std::size_t count,
             const std::function<void(std::size_t, std::span<std::byte>)>& make);
  /// Writes where the tiles are.
  void flush();

 private:
  void check(bool succeeded) const;

  std::filesystem::path path_;
  unsigned threads_;
  std::string failure_;  // libtiff has its address
  std::unique_ptr<tiff, void (*)(tiff*)> file_;
};

}  // namespace mulbul::gis
