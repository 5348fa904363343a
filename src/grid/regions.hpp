// Sets of cells as bits, and their connected regions.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "mulbul/bit_grid.hpp"

namespace mulbul::detail {

/// The first column from `begin` whose bit is `wanted`, or `end`.
inline std::size_t find(std::span<const std::uint64_t> row, std::size_t begin, std::size_t end,
                        bool wanted) {
  for (std::size_t column = begin; column < end; column = column / 64 * 64 + 64) {
    const std::uint64_t bits = (wanted ? row[column / 64] : ~row[column / 64]) >> (column % 64);
    if (bits != 0) return std::min(end, column + static_cast<std::size_t>(std::countr_zero(bits)));
  }
  return end;
}

/// Calls `visit(begin, end)` for each run of set bits in the first `columns` of a row.
template <class Visit>
void for_each_run(std::span<const std::uint64_t> row, std::size_t columns, const Visit& visit) {
  for (std::size_t begin = 0, end = 0; (begin = find(row, end, columns, true)) < columns;) {
    end = find(row, begin, columns, false);
    visit(begin, end);
  }
}

/// Sets the bits of a row where `test(column)` holds. Testing into bytes lets the loop vectorise.
template <class Test>
void mark_where(std::span<std::uint64_t> row, std::size_t columns, const Test& test) {
  for (std::size_t word = 0; word < row.size(); ++word) {
    std::array<std::uint8_t, 64> passed{};
    const std::size_t size = std::min<std::size_t>(64, columns - word * 64);
    for (std::size_t i = 0; i < size; ++i) passed[i] = test(word * 64 + i) ? 1 : 0;
    const auto eights = std::bit_cast<std::array<std::uint64_t, 8>>(passed);
    constexpr std::uint64_t kGather = 0x0102040810204080;  // brings each byte's bit to the top byte
    for (std::size_t i = 0; i < 8; ++i) row[word] |= (eights[i] * kGather) >> 56U << (8 * i);
  }
}

/// The 64 cells from `first` rightward; 0 past the row's end.
inline std::uint64_t bits_from(const BitGrid& cells, Cell first) {
  const auto words = cells.row(first.row).subspan(first.column / 64);
  const std::size_t shift = first.column % 64;
  return words[0] >> shift | (shift > 0 && words.size() > 1 ? words[1] << (64 - shift) : 0);
}

bool any(const BitGrid& cells);
void add(BitGrid& cells, Run run);
void add(BitGrid& cells, const BitGrid& more);
void remove(BitGrid& cells, const BitGrid& unwanted);
BitGrid complement(BitGrid cells);
BitGrid edge_cells(std::size_t rows, std::size_t columns);
/// The cells, and their neighbours.
BitGrid dilate(const BitGrid& cells, Neighbours neighbours);

/// Removes from `cells` every region that holds one of `seeds`.
void remove_regions(BitGrid& cells, const BitGrid& seeds, Neighbours neighbours);
/// Those regions alone.
BitGrid regions_with(const BitGrid& cells, const BitGrid& seeds, Neighbours neighbours);

/// Numbers the regions from 0, in the row order of their first cells, and returns how many there
/// are. Calls `visit(region, run)`, if given, for all of one region before the next.
std::size_t for_each_region(BitGrid cells, Neighbours neighbours,
                            const std::function<void(std::size_t, Run)>& visit = {});

/// Counts the regions of a set whose rows come one at a time, and keeps only the last.
class RegionCounter {
 public:
  explicit RegionCounter(Neighbours neighbours) : reach_(neighbours == Neighbours::eight ? 1 : 0) {}

  void add_row(std::span<const std::uint64_t> row, std::size_t columns);
  [[nodiscard]] std::size_t count() const { return count_; }

 private:
  struct Member {
    std::size_t begin, end;
    std::size_t joined;  // itself, or a later run of its region
  };

  std::size_t last_of(std::size_t run);

  std::size_t reach_;
  std::size_t count_ = 0;
  std::vector<Member> runs_;
};

}  // namespace mulbul::detail
