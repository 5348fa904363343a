// Compression for rasters and pictures, which is most of a command's time. ISA-L's is two to ten
// times as fast as what GDAL has, for files that are mostly a few per cent larger.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace mulbul::gis {

/// Holds the tables that compressing needs, so it serves one thread.
class Deflater {
 public:
  Deflater();

  /// A zlib stream of under 4 GiB of `bytes`. ISA-L hashes an address into its first match, so
  /// about one run in 30,000 packs the same bytes a little differently.
  std::vector<std::uint8_t> operator()(std::span<const std::uint8_t> bytes);

 private:
  std::vector<std::uint8_t> tables_;
  std::vector<std::uint8_t> room_;
};

/// Each item less the one `step` before it, which is how TIFF and PNG make smooth rows compress.
template <class T>
void take_differences(const T* __restrict items, std::size_t count, std::size_t step,
                      T* __restrict out) {
  for (std::size_t i = 0; i < step; ++i) out[i] = items[i];
  for (std::size_t i = step; i < count; ++i) out[i] = static_cast<T>(items[i] - items[i - step]);
}

}  // namespace mulbul::gis
