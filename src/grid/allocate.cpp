#include <sys/mman.h>

#include <cstdlib>
#include <new>

#include "mulbul/grid.hpp"

namespace mulbul::detail {

void FreeCells::operator()(void* cells) const { std::free(cells); }

Cells allocate_cells(std::size_t rows, std::size_t columns, std::size_t cell_bytes) {
  constexpr std::size_t kCacheLine = 64;
  constexpr std::size_t kHugePage = std::size_t{2} << 20U;
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(rows, columns, &bytes) ||
      __builtin_mul_overflow(bytes, cell_bytes, &bytes)) {
    throw std::bad_alloc();
  }
  // Clearing a huge page costs less than faulting in a quarter of it, a small page at a time.
  constexpr std::size_t kWorthOne = kHugePage / 4;
  const bool huge = bytes >= kWorthOne && bytes < SIZE_MAX - kHugePage;
  if (huge && bytes % kHugePage >= kWorthOne) bytes += kHugePage - bytes % kHugePage;
  void* cells = nullptr;
  if (::posix_memalign(&cells, huge ? kHugePage : kCacheLine, bytes) != 0) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  // Each row of a tile lies in another small page. This is only advice, so a refusal is no matter.
  if (huge) ::madvise(cells, bytes, MADV_HUGEPAGE);
#endif
  return Cells(cells);
}

}  // namespace mulbul::detail
