#include "io/gis/pack.hpp"

#include <cpl_conv.h>
#include <cpl_string.h>

#include <memory>
#include <new>

namespace mulbul::gis {

std::string pack(std::string_view bytes) {
  std::size_t size = 0;
  using Buffer = std::unique_ptr<void, decltype(&VSIFree)>;
  const Buffer packed(CPLZLibDeflate(bytes.data(), bytes.size(), -1, nullptr, 0, &size), VSIFree);
  if (!packed) throw std::bad_alloc();
  const Buffer text(
      CPLBase64Encode(static_cast<int>(size), static_cast<const GByte*>(packed.get())), VSIFree);
  return static_cast<const char*>(text.get());
}

}  // namespace mulbul::gis
