#include "src/water/flood/basins.hpp"

#include <atomic>
#include <cmath>

#include "src/grid/directions.hpp"
#include "src/grid/regions.hpp"
#include "src/grid/workers.hpp"
#include "src/water/flood/steepest.hpp"

namespace mulbul::detail {
namespace {

// What a cell's way may be, besides a direction or `kNoWayDown`.
constexpr std::uint8_t kOutlet = 9;
constexpr std::uint8_t kNodata = 10;
constexpr std::uint8_t kCulvert = 11;
constexpr std::uint8_t kQueued = 12;

/// The way that water leaves each cell. Every cell with a direction or with none is an inner one.
template <class T>
class Ways {
 public:
  Ways(const Surface<T>& surface, const FloodOptions& options)
      : heights_(surface.heights), options_(options), ways_(heights_.rows(), heights_.columns()) {
    for (std::size_t i = 0; i < 8; ++i)
      offsets_[i] = static_cast<Index>(kDirections[i].offset(heights_.columns()));
    for_each_row(options.drainage.execution, heights_.rows(), heights_.columns(),
                 [&](std::size_t row) { descend(row, surface.outlets); });
    for (const auto [first, second] : surface.links) {
      enter_culvert(first, second);
      enter_culvert(second, first);
    }
    drain_flats();
  }

  /// The cell that each runs to; `end` where that is none.
  [[nodiscard]] Grid<Index> onward(Index end) const {
    Grid<Index> cells(ways_.rows(), ways_.columns());
    for_each_row(options_.drainage.execution, cells.rows(), cells.columns(),
                 [&, offsets = offsets_](std::size_t row) {
                   const auto first = static_cast<Index>(row * cells.columns());
                   std::ranges::transform(ways_.row(row), cells.row(row).begin(),
                                          [&, cell = first](std::uint8_t way) mutable {
                                            const Index next = cell++ + offsets[way % 8];
                                            return next ^ ((next ^ end) & (0U - (way >> 3U)));
                                          });
                 });
    for (const auto& [from, to] : culverts_) cells[from] = to;
    return cells;
  }

  [[nodiscard]] BitGrid with_no_way_down() const {
    BitGrid cells(ways_.rows(), ways_.columns());
    for (std::size_t row = 0; row < ways_.rows(); ++row) {
      mark_where(cells.row(row), ways_.columns(),
                 [line = ways_.row(row)](std::size_t i) { return line[i] == kNoWayDown; });
    }
    return cells;
  }

 private:
  void descend(std::size_t row, const BitGrid& outlets) {
    const std::span<const T> line = heights_.row(row);
    std::uint8_t* const ways = ways_.row(row).data();
    std::fill_n(ways, line.size(), kNodata);
    if (row > 0 && row + 1 < heights_.rows()) {
      std::array<double, 8> lengths{};
      for (std::size_t i = 0; i < 8; ++i) {
        lengths[i] = options_.flow == Flow::lowest ? 1 : kDirections[i].length(options_.sizes, row);
        if (!kDirections[i].among(options_.drainage.neighbours)) lengths[i] = INFINITY;
      }
      find_steepest(line.data(), line.size(), lengths, ways);
    }
    for (std::size_t i = 0; i < line.size(); ++i) ways[i] = std::isnan(line[i]) ? kNodata : ways[i];
    for_each_column(outlets.row(row), [&](std::size_t column) { ways[column] = kOutlet; });
  }

  void enter_culvert(Index from, Index to) {
    if (ways_[from] != kNoWayDown || !(heights_[to] < heights_[from])) return;
    ways_[from] = kCulvert;
    culverts_.emplace_back(from, to);
  }

  /// The first neighbour on the same flat that already has a way on.
  [[nodiscard]] std::uint8_t way_off_flat(Index cell) const {
    for (std::uint8_t i = 0; i < 8; ++i) {
      const Index next = cell + offsets_[i];
      if (heights_[next] == heights_[cell] && ways_[next] != kNoWayDown && ways_[next] != kQueued &&
          kDirections[i].among(options_.drainage.neighbours)) {
        return i;
      }
    }
    return kNoWayDown;
  }

  /// Inward from their ways down, a step at a time.
  void drain_flats() {
    std::vector<std::pair<Index, std::uint8_t>> ring;
    for_each_cell(with_no_way_down(), [&](Cell at) {
      const auto cell = static_cast<Index>(heights_.index_of(at));
      if (const std::uint8_t way = way_off_flat(cell); way != kNoWayDown)
        ring.emplace_back(cell, way);
    });
    for (std::vector<Index> inner; !ring.empty(); inner.clear()) {
      for (const auto& [cell, way] : ring) ways_[cell] = way;
      for (const auto& [cell, way] : ring) {
        for (std::size_t i = 0; i < 8; ++i) {
          const Index next = cell + offsets_[i];
          // Neighbours with no way down are level with each other.
          if (ways_[next] != kNoWayDown || !kDirections[i].among(options_.drainage.neighbours))
            continue;
          ways_[next] = kQueued;
          inner.push_back(next);
        }
      }
      ring.clear();
      for (const Index cell : inner) ring.emplace_back(cell, way_off_flat(cell));
    }
  }

  GridView<const T> heights_;
  const FloodOptions& options_;
  Grid<std::uint8_t> ways_;
  std::array<Index, 8> offsets_{};
  std::vector<std::pair<Index, Index>> culverts_;
};

/// Each cell holds a cell further down its way, or its basin with this bit set.
constexpr Index kArrived = Index{1} << 31U;

/// Threads may shorten the same ways, but whatever one of them reads is further down.
void follow_ways(Grid<Index>& onward, const Execution& execution) {
  constexpr std::size_t kBandCells = std::size_t{1} << 16U;
  const std::size_t bands = (onward.size() + kBandCells - 1) / kBandCells;
  const auto for_each_band = [&](const auto& work) {
    for_each_row(execution, bands, kBandCells, [&](std::size_t band) {
      work(static_cast<Index>(band * kBandCells),
           static_cast<Index>(std::min((band + 1) * kBandCells, onward.size())));
    });
  };
  // A hop forward through the cells ends every way that runs up the grid, and one back every way
  // that runs down it. They need no branch, and leave few ways to be walked.
  for_each_band([&](Index begin, Index end) {
    // Made here, so that the compiler knows that writing a cell leaves the pointer alone.
    const auto read = [cells = onward.data()](Index cell) {
      return std::atomic_ref(cells[cell]).load(std::memory_order_relaxed);
    };
    const auto write = [cells = onward.data()](Index cell, Index value) {
      std::atomic_ref(cells[cell]).store(value, std::memory_order_relaxed);
    };
    const auto hop = [=](Index cell) {
      const Index next = read(cell);
      write(cell,
            read(next ^ ((next ^ cell) & (0U - (next >> 31U)))));  // itself, if it has arrived
    };
    for (Index cell = begin; cell < end; ++cell) hop(cell);
    for (Index cell = end; cell-- > begin;) hop(cell);
    for (Index cell = begin; cell < end; ++cell) hop(cell);
    std::vector<Index> path;
    for (Index start = begin; start < end; ++start) {
      Index next = read(start);
      if (next >= kArrived) continue;
      for (path.assign(1, start); next < kArrived; next = read(next)) path.push_back(next);
      for (const Index cell : path) write(cell, next);
    }
  });
  for_each_band([cells = onward.data()](Index begin, Index end) {
    std::for_each(cells + begin, cells + end, [](Index& cell) { cell &= ~kArrived; });
  });
}

void sum_areas(Basins& basins, const FloodOptions& options) {
  const bool varies = options.runoff_by_cell.size() > 0;
  basins.area.resize(basins.nodata() + 1);
  basins.runoff_area.resize(basins.area.size());
  // Counting is quicker than adding, where all cells are alike.
  const bool is_uniform = options.sizes.is_uniform();
  std::vector<Index> cells(is_uniform ? basins.area.size() : 0);
  for (std::size_t row = 0; row < basins.of_cell.rows(); ++row) {
    const double area = options.sizes.area(row);
    const std::span<const Index> line = basins.of_cell.row(row);
    if (is_uniform) {
      for (const Index basin : line) ++cells[basin];
    } else {
      for (const Index basin : line) basins.area[basin] += area;
    }
    for (std::size_t column = 0; varies && column < line.size(); ++column) {
      basins.runoff_area[line[column]] += area * options.runoff_by_cell[Cell{row, column}];
    }
  }
  std::ranges::transform(cells, basins.area.begin(),
                         [&](Index count) { return count * options.sizes.area(0); });
  for (std::size_t i = 0; i < basins.outlets.size(); ++i)
    basins.outlets[i].catchment = basins.area[basins.pits + i];
  basins.area.back() = basins.runoff_area.back() = 0;
  std::ranges::transform(varies ? basins.runoff_area : basins.area, basins.runoff_area.begin(),
                         [&](double area) { return area * options.runoff; });
}

}  // namespace

template <class T>
Basins find_basins(const Surface<T>& surface, const FloodOptions& options) {
  const Ways ways(surface, options);
  std::vector<std::pair<Run, Index>> pit_runs;
  const auto pits = static_cast<Index>(
      for_each_region(ways.with_no_way_down(), options.drainage.neighbours,
                      [&](std::size_t pit, Run run) { pit_runs.emplace_back(run, pit); }));
  const auto nodata = static_cast<Index>(pits + count(surface.outlets));
  Basins basins{ways.onward(kArrived | nodata), pits, {}, {}, {}};
  for (const auto& [run, pit] : pit_runs)
    std::fill_n(&basins.of_cell[Cell{run.row, run.begin}], run.end - run.begin, kArrived | pit);
  for_each_cell(surface.outlets, [&](Cell cell) {
    basins.of_cell[cell] = kArrived | basins.nodata();
    basins.outlets.push_back({cell});
  });
  follow_ways(basins.of_cell, options.drainage.execution);
  sum_areas(basins, options);
  return basins;
}

template Basins find_basins(const Surface<float>&, const FloodOptions&);
template Basins find_basins(const Surface<double>&, const FloodOptions&);

}  // namespace mulbul::detail
