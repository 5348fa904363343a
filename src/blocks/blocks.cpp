// The two steps that look at a block's cells.
#include <cmath>
#include <numeric>

#include "mulbul/error.hpp"
#include "mulbul/fill_blocks.hpp"
#include "src/flood/hollows.hpp"
#include "src/terrain/height_types.hpp"
#include "src/terrain/outlets.hpp"

namespace mulbul {
namespace {

using detail::Index;
using detail::kNone;

std::vector<Cell> rim_of(std::size_t rows, std::size_t columns) {
  std::vector<Cell> rim;
  for (const std::size_t row : {std::size_t{0}, rows - 1}) {
    for (std::size_t column = 0; column < columns; ++column) rim.push_back({row, column});
  }
  for (const std::size_t column : {std::size_t{0}, columns - 1}) {
    for (std::size_t row = 0; row < rows; ++row) rim.push_back({row, column});
  }
  return rim;
}

void check_block(std::size_t cells, const FillOptions& options) {
  if (options.holes == Holes::hold)
    throw InputError("holes cannot be held block by block: no block can tell which reach the edge");
  if (cells == 0 || cells > Flood::kMaxCells)
    throw InputError("a block must have at least one cell, and fewer than 2^31");
}

/// Joins a block's basins over their saddles, from the lowest up, and keeps only the joins that
/// bring parts of the rim together. Most rim cells join a lower one at their own height, and need
/// no spill: they share its basin.
class Reducer {
 public:
  /// The last of `basins` is the ground that drains.
  explicit Reducer(Index basins) : set_of_(basins), shares_(basins), sets_(basins) {
    std::iota(set_of_.begin(), set_of_.end(), 0);
    std::iota(shares_.begin(), shares_.end(), 0);
    sets_.back().on_rim = basins - 1;
  }

  void put_on_rim(Index basin, double height) { sets_[basin] = {basin, height}; }

  void join(Index first, Index second, double height) {
    first = detail::find_end(set_of_, first);
    second = detail::find_end(set_of_, second);
    if (first == second) return;
    Set kept = sets_[first];
    Set other = sets_[second];
    if (kept.on_rim == kNone || (other.on_rim != kNone && kept.alone_at == height))
      std::swap(kept, other);
    if (other.on_rim != kNone) {
      if (other.alone_at == height)
        shares_[other.on_rim] = kept.on_rim;
      else
        spills_.push_back({kept.on_rim, other.on_rim, height});
      kept.alone_at = NAN;
    }
    set_of_[std::min(first, second)] = std::max(first, second);
    sets_[std::max(first, second)] = kept;
  }

  /// Numbers the basins afresh.
  void finish(SpillGraph& graph) {
    std::vector<Index> numbers(shares_.size(), kNone);
    numbers.back() = 0;
    Index count = 0;
    const auto renumber = [&](Index& basin) {
      Index& number = numbers[shares_[basin]];
      basin = number = number == kNone ? ++count : number;
    };
    for (Index& basin : graph.basins) renumber(basin);
    for (SpillGraph::Spill& spill : spills_) {
      renumber(spill.first);
      renumber(spill.second);
    }
    graph.spills.assign(spills_.begin(), spills_.end());  // with no spare room
  }

 private:
  struct Set {
    Index on_rim = kNone;   // the basin that stands for its part of the rim
    double alone_at = NAN;  // that cell's height, while it is the only one
  };

  detail::LargeVector<Index> set_of_;
  std::vector<Index> shares_;
  std::vector<Set> sets_;
  std::vector<SpillGraph::Spill> spills_;
};

/// `draining` are the surface's outlets that are more than just rim.
template <class T>
SpillGraph reduce(const detail::Surface<T>& surface, const BitGrid& draining,
                  const FloodOptions& options) {
  const Grid<T>& heights = surface.heights;
  detail::Basins basins = detail::find_basins(surface, options);
  const Index drained = basins.nodata();
  basins.pits = drained;  // so that each outlet's basin keeps its own saddles
  basins.outlets.clear();
  detail::LargeVector<detail::Saddle<T>> saddles =
      detail::find_saddles(surface, basins, options.drainage);
  const auto add_saddle = [&](Cell cell, Index other, T height) {
    saddles.push_back({height, height, 0, 0, basins.of_cell[cell], other});
  };
  for_each_cell(draining, [&](Cell cell) {
    if (!std::isnan(heights[cell])) add_saddle(cell, drained, heights[cell]);
  });

  SpillGraph graph{heights.rows(), heights.columns(), options.drainage.neighbours, {}, {}, {}};
  graph.heights.reserve(2 * (graph.rows + graph.columns));
  graph.basins.reserve(2 * (graph.rows + graph.columns));
  Reducer reducer(drained + 1);
  for (const Cell cell : rim_of(graph.rows, graph.columns)) {
    graph.heights.push_back(heights[cell]);
    graph.basins.push_back(basins.of_cell[cell]);
    if (std::isnan(heights[cell])) continue;
    reducer.put_on_rim(basins.of_cell[cell], heights[cell]);
    // `find_saddles` does not look along the last row and column.
    for (const Cell next : {Cell{cell.row + 1, cell.column}, Cell{cell.row, cell.column + 1}}) {
      if (next.row < graph.rows && next.column < graph.columns && !std::isnan(heights[next]))
        add_saddle(cell, basins.of_cell[next], std::max(heights[cell], heights[next]));
    }
  }
  detail::for_each_rising(saddles, [&](const detail::Saddle<T>& saddle) {
    reducer.join(saddle.first_basin, saddle.second_basin, saddle.height);
  });
  reducer.finish(graph);
  return graph;
}

}  // namespace

template <Height T>
SpillGraph reduce_block(GridView<const T> heights, const FillOptions& options) {
  using Wide = detail::FloatFor<T>;
  check_block(heights.size(), options);
  const BitGrid nodata = detail::find_nodata(heights, options);
  detail::Surface<Wide> surface{
      {heights.rows(), heights.columns()}, nodata, detail::find_boundary(nodata, options).outlets};
  std::ranges::transform(heights, surface.heights.begin(),
                         [](T height) { return static_cast<Wide>(height) + Wide{0}; });
  for_each_cell(nodata, [&](Cell cell) { surface.heights[cell] = NAN; });
  BitGrid draining = detail::dilate(nodata, options.neighbours);
  if (!options.outlets.empty()) detail::add(draining, options.outlets);
  return reduce(surface, draining,
                {.drainage = {.neighbours = options.neighbours, .execution = options.execution},
                 .flow = Flow::lowest});
}

template <Height T>
Grid<T> raise_block(GridView<const T> heights, std::span<const double> rim_levels,
                    const FillOptions& options) {
  check_block(heights.size(), options);
  const std::vector<Cell> rim = rim_of(heights.rows(), heights.columns());
  if (rim_levels.size() != rim.size())
    throw InputError("the levels are for the rim of another block");
  Grid<T> dammed(heights.rows(), heights.columns());
  std::ranges::copy(heights, dammed.begin());
  for (std::size_t i = 0; i < rim.size(); ++i) {
    if (rim_levels[i] > heights[rim[i]]) dammed[rim[i]] = static_cast<T>(rim_levels[i]);
  }
  return fill(dammed, options);
}

#define MULBUL_INSTANTIATE(T)                                              \
  template SpillGraph reduce_block(GridView<const T>, const FillOptions&); \
  template Grid<T> raise_block(GridView<const T>, std::span<const double>, const FillOptions&);
MULBUL_EACH_HEIGHT(MULBUL_INSTANTIATE)
#undef MULBUL_INSTANTIATE

}  // namespace mulbul
