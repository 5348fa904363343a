#include "src/routes/seams.hpp"

namespace mulbul::detail {
namespace {

static_assert(2 * std::size_t{kLongestStep} <= kWindowSide, "only neighbours may overlap");

std::size_t count_windows(std::size_t cells, std::size_t overlap) {
  return cells <= kWindowSide ? 1 : (cells - overlap - 1) / (kWindowSide - overlap) + 1;
}

}  // namespace

Tiling::Tiling(const Walker& walker)
    : cell_rows_(walker.pace().rows()),
      cell_columns_(walker.pace().columns()),
      overlap_(
          static_cast<std::size_t>(std::ranges::max(walker.ways(), {}, &Direction::span).span())),
      rows_(count_windows(cell_rows_, overlap_)),
      columns_(count_windows(cell_columns_, overlap_)) {
  for (std::uint16_t slot = 0; slot < kWindowSide * kWindowSide; ++slot) {
    if (slot / kWindowSide < overlap_) slots_[0].push_back(slot);
    if (slot / kWindowSide >= pitch()) slots_[1].push_back(slot);
    if (slot % kWindowSide < overlap_) slots_[2].push_back(slot);
    if (slot % kWindowSide >= pitch()) slots_[3].push_back(slot);
  }
}

}  // namespace mulbul::detail
