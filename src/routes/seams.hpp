// Fields that are kept only where tiles meet. The inside of a tile is worked out again from its
// seams when it is needed, which costs less than fetching it would.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "src/travel/walker.hpp"

namespace mulbul::detail {

inline constexpr std::size_t kWindowSide = sweep::Plane<double>::kSide;

/// Windows that overlap by the longest step, so that every step lies wholly in one of them. A slot
/// is a cell's number in its window, and a seam is the cells that two windows side by side share.
class Tiling {
 public:
  /// One of a tile's seams.
  struct Side {
    std::size_t seam;
    std::size_t beyond;                    ///< The other tile.
    std::span<const std::uint16_t> slots;  ///< In this one, of each of the seam's cells.
  };

  explicit Tiling(const Walker& walker);

  [[nodiscard]] std::size_t size() const { return rows_ * columns_; }
  /// The cells from one window to the next.
  [[nodiscard]] std::size_t pitch() const { return kWindowSide - overlap_; }
  [[nodiscard]] std::size_t seams() const { return 2 * size(); }
  [[nodiscard]] std::size_t seam_cells() const { return overlap_ * kWindowSide; }

  [[nodiscard]] sweep::Extent extent(std::size_t tile) const {
    const Cell origin{tile / columns_ * pitch(), tile % columns_ * pitch()};
    return {origin,
            {},
            std::min(kWindowSide, cell_rows_ - origin.row),
            std::min(kWindowSide, cell_columns_ - origin.column)};
  }

  /// One of those that hold the cell.
  [[nodiscard]] std::size_t tile_of(Cell cell) const {
    return std::min(cell.row / pitch(), rows_ - 1) * columns_ +
           std::min(cell.column / pitch(), columns_ - 1);
  }

  template <class Visit>
  void for_each_side(std::size_t tile, const Visit& visit) const {
    const std::size_t column = tile % columns_;
    if (tile >= columns_) visit(Side{2 * (tile - columns_), tile - columns_, slots_[0]});
    if (tile + columns_ < size()) visit(Side{2 * tile, tile + columns_, slots_[1]});
    if (column > 0) visit(Side{2 * tile - 1, tile - 1, slots_[2]});
    if (column + 1 < columns_) visit(Side{2 * tile + 1, tile + 1, slots_[3]});
  }

 private:
  std::size_t cell_rows_;
  std::size_t cell_columns_;
  std::size_t overlap_;
  std::size_t rows_;
  std::size_t columns_;
  std::array<std::vector<std::uint16_t>, 4> slots_;  // of the top, bottom, left and right seams
};

inline std::size_t slot_of(const sweep::Extent& extent, Cell cell) {
  return (cell.row - extent.origin.row) * kWindowSide + cell.column - extent.origin.column;
}

inline Cell cell_at(const sweep::Extent& extent, std::size_t slot) {
  return {extent.origin.row + slot / kWindowSide, extent.origin.column + slot % kWindowSide};
}

/// A value for each cell of the seams that have been made. Making one may move the others.
template <class T>
class Seams {
 public:
  Seams(const Tiling& tiling, T blank)
      : cells_(tiling.seam_cells()), blank_(blank), places_(tiling.seams()) {}

  [[nodiscard]] std::size_t size() const { return made_.size(); }

  /// Null if it has not been made.
  [[nodiscard]] const T* find(std::size_t seam) const {
    return places_[seam] == 0 ? nullptr : &values_[(places_[seam] - 1) * cells_];
  }

  T* make(std::size_t seam) {
    if (places_[seam] == 0) {
      made_.push_back(seam);
      places_[seam] = made_.size();
      values_.resize(values_.size() + cells_, blank_);
    }
    return &values_[(places_[seam] - 1) * cells_];
  }

  void clear() {
    for (const std::size_t seam : made_) places_[seam] = 0;
    made_.clear();
    values_.clear();
  }

 private:
  std::size_t cells_;
  T blank_;
  std::vector<std::size_t> places_;  // from 1, in `made_`
  std::vector<std::size_t> made_;
  std::vector<T> values_;
};

}  // namespace mulbul::detail
