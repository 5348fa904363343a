// GDAL's PNG driver takes several times as long, most of it in choosing a filter for each row.
#include <isa-l/crc.h>

#include <string>

#include "io/files/outputs.hpp"
#include "io/gis/deflate.hpp"
#include "io/gis/raster_writer.hpp"

namespace mulbul::gis {
namespace {

std::string big_endian(std::size_t number) {
  return {static_cast<char>(number >> 24U), static_cast<char>(number >> 16U),
          static_cast<char>(number >> 8U), static_cast<char>(number)};
}

std::string png_chunk(const char* kind, std::string_view data) {
  const std::string body = kind + std::string(data);
  const auto* const bytes = reinterpret_cast<const unsigned char*>(body.data());
  return big_endian(data.size()) + body + big_endian(crc32_gzip_refl(0, bytes, body.size()));
}

}  // namespace

void write_png(const std::filesystem::path& path, const draw::Canvas& canvas) {
  using namespace std::string_literals;
  static_assert(sizeof(draw::Colour) == 3);
  constexpr std::uint8_t kFromTheLeft = 1;
  const std::size_t width = 3 * static_cast<std::size_t>(canvas.width());
  const auto* const pixels = reinterpret_cast<const std::uint8_t*>(canvas.pixels().data());
  std::vector<std::uint8_t> rows((width + 1) * canvas.height(), kFromTheLeft);
  for (int y = 0; y < canvas.height(); ++y)
    take_differences(pixels + y * width, width, 3, &rows[y * (width + 1) + 1]);
  std::vector<std::uint8_t> packed = Deflater()(rows);
  packed[1] = '^';  // zlib's mark for fast compression, by which io/files knows our pictures

  const std::string size = big_endian(canvas.width()) + big_endian(canvas.height());
  const std::string rgb_of_8_bits = "\x08\x02\0\0\0"s;
  files::write_file(
      path, "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", size + rgb_of_8_bits) +
                png_chunk("IDAT", {reinterpret_cast<const char*>(packed.data()), packed.size()}) +
                png_chunk("IEND", {}));
}

}  // namespace mulbul::gis
