#include "io/gis/deflate.hpp"

#include <isa-l/igzip_lib.h>

#include <memory>
#include <stdexcept>

namespace mulbul::gis {

Deflater::Deflater() : tables_(ISAL_DEF_LVL2_DEFAULT) {}

std::vector<std::uint8_t> Deflater::operator()(std::span<const std::uint8_t> bytes) {
  // What does not compress is stored, at five bytes more for each 64 kB.
  room_.resize(bytes.size() + bytes.size() / 1024 + 1024);
  // Zeroed, since ISA-L 2.30 leaves the window's size as it finds it.
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->level = 2;  // no slower than 1
  stream->level_buf = tables_.data();
  stream->level_buf_size = static_cast<std::uint32_t>(tables_.size());
  stream->gzip_flag = IGZIP_ZLIB;
  stream->end_of_stream = 1;
  stream->next_in = const_cast<std::uint8_t*>(bytes.data());
  stream->avail_in = static_cast<std::uint32_t>(bytes.size());
  stream->next_out = room_.data();
  stream->avail_out = static_cast<std::uint32_t>(room_.size());
  if (isal_deflate_stateless(stream.get()) != COMP_OK) throw std::logic_error("cannot compress");
  return {room_.data(), stream->next_out};
}

}  // namespace mulbul::gis
