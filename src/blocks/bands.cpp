#include "mulbul/fill_bands.hpp"

#include <cmath>

#include "src/grid/regions.hpp"
#include "src/grid/workers.hpp"
#include "src/terrain/height_types.hpp"

namespace mulbul {
namespace {

BitGrid columns_of(const BitGrid& cells, std::size_t first, std::size_t count) {
  if (cells.empty()) return {};
  BitGrid part(cells.rows(), count);
  for (std::size_t row = 0; row < cells.rows(); ++row) {
    const std::span<std::uint64_t> words = part.row(row);
    for (std::size_t i = 0; i < words.size(); ++i)
      words[i] = detail::bits_from(cells, {row, first + 64 * i});
    words.back() &= ~std::uint64_t{0} >> (64 * words.size() - count);
  }
  return part;
}

template <class T>
struct Block {
  Block(GridView<const T> band, const FillOptions& whole, std::size_t first, std::size_t side)
      : heights(band.rows(), std::min(side, band.columns() - first)),
        options{.neighbours = whole.neighbours,
                .holes = whole.holes,
                .nodata = columns_of(whole.nodata, first, heights.columns()),
                .outlets = columns_of(whole.outlets, first, heights.columns()),
                .execution = {.threads = 1}} {
    for (std::size_t row = 0; row < band.rows(); ++row)
      std::copy_n(&band[Cell{row, first}], heights.columns(), heights.row(row).begin());
  }

  Grid<T> heights;
  FillOptions options;
};

/// The bytes for each cell are those of the worst terrain: a pit in every other cell.
double bytes_needed(double rows, double columns, double cell_bytes, double side, double threads) {
  const double across = std::ceil(columns / side);
  const double rim = 2 * (rows * across + columns * std::ceil(rows / side));
  const double band = std::min(side, rows) * columns;
  const double blocks = std::min(threads, across) * std::min(side, rows) * std::min(side, columns);
  const double reducing = band * (cell_bytes + 1.5) + blocks * (80 + 6 * cell_bytes) + rim * 20;
  const double joining = rim * 60;
  const double raising = band * (2 * cell_bytes + 1.5) + blocks * (3 * cell_bytes + 2) + rim * 8;
  return std::max({reducing, joining, raising});
}

}  // namespace

BandPlan plan_bands(std::size_t rows, std::size_t columns, std::size_t cell_bytes, std::size_t tile,
                    unsigned threads, double bytes) {
  BandPlan least{.bytes = INFINITY};
  for (; threads > 0; --threads) {
    // Past four tiles a block is slower, but a vast terrain needs the shorter rims.
    for (const std::size_t tiles : {4, 2, 3, 1, 6, 8, 12, 16, 24, 32, 48, 64}) {
      const BandPlan plan{tiles * tile, threads,
                          bytes_needed(static_cast<double>(rows), static_cast<double>(columns),
                                       static_cast<double>(cell_bytes),
                                       static_cast<double>(tiles * tile), threads)};
      if (plan.bytes <= bytes) return plan;
      if (plan.bytes < least.bytes) least = plan;
    }
  }
  return least;
}

template <Height T>
void BandFill::reduce(GridView<const T> band, const FillOptions& options) {
  across_ = (band.columns() + side_ - 1) / side_;
  const std::size_t before = graphs_.size();
  graphs_.resize(before + across_);
  detail::for_each_task(execution_, across_, [&](std::size_t i) {
    const Block<T> block(band, options, i * side_, side_);
    graphs_[before + i] = reduce_block(block.heights.view(), block.options);
  });
}

void BandFill::join() { rims_ = join_blocks(std::exchange(graphs_, {}), across_); }

template <Height T>
Grid<T> BandFill::raise(GridView<const T> band, const FillOptions& options) {
  Grid<T> levels(band.rows(), band.columns());
  detail::for_each_task(execution_, across_, [&](std::size_t i) {
    const Block<T> block(band, options, i * side_, side_);
    const Grid<T> raised = raise_block(block.heights.view(), rims_[raised_ + i], block.options);
    for (std::size_t row = 0; row < band.rows(); ++row)
      std::ranges::copy(raised.row(row), &levels[Cell{row, i * side_}]);
  });
  raised_ = (raised_ + across_) % rims_.size();
  return levels;
}

#define MULBUL_INSTANTIATE(T)                                            \
  template void BandFill::reduce(GridView<const T>, const FillOptions&); \
  template Grid<T> BandFill::raise(GridView<const T>, const FillOptions&);
MULBUL_EACH_HEIGHT(MULBUL_INSTANTIATE)
#undef MULBUL_INSTANTIATE

}  // namespace mulbul
