#include "src/water/flood/saddles.hpp"

#include "src/grid/regions.hpp"
#include "src/grid/workers.hpp"
#include "src/water/flood/borders.hpp"
#include "src/water/flood/by_height.hpp"

namespace mulbul::detail {
namespace {

/// A saddle, packed so that a few integers compare as the rules for ties do.
template <class T>
struct Crossing {
  __extension__ using Heights =
      std::conditional_t<sizeof(T) == 4, std::uint64_t, unsigned __int128>;
  static constexpr unsigned kHalf = 8 * sizeof(T);

  Heights heights;      // the ranks of the higher and of the lower cell
  std::uint64_t cells;  // in row order

  [[nodiscard]] T high() const { return height_of<T>(static_cast<Bits<T>>(heights >> kHalf)); }
  [[nodiscard]] T low() const { return height_of<T>(static_cast<Bits<T>>(heights)); }
  [[nodiscard]] Index first() const { return static_cast<Index>(cells >> 32U); }
  [[nodiscard]] Index second() const { return static_cast<Index>(cells); }
  bool operator<(const Crossing& other) const {
    return heights < other.heights + static_cast<Heights>(cells < other.cells);
  }
};

/// Keeps the lowest crossing of each pair of basins in a table small enough for the cache. A pair
/// that loses its slot is put out early, and may come again: a spare saddle does no harm.
template <class T>
class BandScanner {
 public:
  BandScanner(const Surface<T>& surface, const Basins& basins, std::vector<Crossing<T>>& found)
      : table_{surface.heights.data(), basins.of_cell.data(), basins.pits, slots_.data()},
        nodata_(basins.nodata()),
        found_(found),
        evicted_(surface.heights.columns() + 1) {}

  /// Pairs `count` cells from `start` with those `offset` further on; see `Pairs`.
  void scan(std::size_t start, std::size_t count, std::ptrdiff_t offset, std::ptrdiff_t beside,
            std::ptrdiff_t other_beside) {
    differing_.assign((count + 63) / 64, 0);
    mark_borders(
        table_.heights + start,
        {table_.of_cell + start, count, offset, beside, other_beside, table_.pits, nodata_},
        differing_.data());
    Crossing<T>* out = evicted_.data();
    for_each_column(differing_, [&, table = table_](std::size_t i) {
      out = table.offer(static_cast<Index>(start + i), static_cast<Index>(start + i + offset), out);
    });
    found_.insert(found_.end(), evicted_.data(), out);
  }

  void offer(Link link) {
    const Index first = table_.of_cell[link.first];
    const Index second = table_.of_cell[link.second];
    if (first == second || std::min(first, second) >= table_.pits) return;
    found_.insert(found_.end(), evicted_.data(),
                  table_.offer(link.first, link.second, evicted_.data()));
  }

  void finish() {
    for (const Slot& slot : slots_) {
      if (slot.pair != kEmpty) found_.push_back(slot.lowest);
    }
  }

 private:
  static constexpr unsigned kSlotBits = 13;
  static constexpr std::uint64_t kEmpty = UINT64_MAX;
  struct Slot {
    std::uint64_t pair = kEmpty;
    Crossing<T> lowest{};
  };

  struct Table {
    const T* heights;
    const Index* of_cell;
    Index pits;
    Slot* slots;

    /// Whether a crossing is its pair's lowest cannot be foreseen, so this chooses with masks.
    Crossing<T>* offer(Index first, Index second, Crossing<T>* evicted) const {
      using Heights = typename Crossing<T>::Heights;
      const Index a = std::min(of_cell[first], pits);
      const Index b = std::min(of_cell[second], pits);
      const std::uint64_t pair = std::uint64_t{std::min(a, b)} << 32U | std::max(a, b);
      const Bits<T> p = rank_of(heights[first]);
      const Bits<T> q = rank_of(heights[second]);
      const Bits<T> swap = (p ^ q) & (Bits<T>{0} - static_cast<Bits<T>>(p < q));
      const Crossing<T> crossing{Heights{p ^ swap} << Crossing<T>::kHalf | (q ^ swap),
                                 std::uint64_t{first} << 32U | second};

      Slot& slot = slots[(pair * 0x9E3779B97F4A7C15U) >> (64 - kSlotBits)];
      const Slot old = slot;
      const auto is_new = static_cast<std::uint64_t>(old.pair != pair);
      const Heights take =
          Heights{0} - (is_new | static_cast<std::uint64_t>(crossing < old.lowest));
      slot = {pair,
              {old.lowest.heights ^ ((old.lowest.heights ^ crossing.heights) & take),
               old.lowest.cells ^
                   ((old.lowest.cells ^ crossing.cells) & static_cast<std::uint64_t>(take))}};
      *evicted = old.lowest;
      return evicted + (is_new & static_cast<std::uint64_t>(old.pair != kEmpty));
    }
  };

  std::vector<Slot> slots_{std::size_t{1} << kSlotBits};
  Table table_;
  Index nodata_;
  std::vector<Crossing<T>>& found_;
  std::vector<Crossing<T>> evicted_;
  std::vector<std::uint64_t> differing_;
};

}  // namespace

template <class T>
LargeVector<Saddle<T>> find_saddles(const Surface<T>& surface, const Basins& basins,
                                    const FillOptions& drainage) {
  if (basins.pits == 0) return {};
  constexpr std::size_t kBandCells = std::size_t{1} << 18U;
  const std::size_t rows = surface.heights.rows();
  const std::size_t columns = surface.heights.columns();
  const auto down = static_cast<std::ptrdiff_t>(columns);
  const std::size_t band_rows = kBandCells / columns + 1;
  std::vector<std::vector<Crossing<T>>> bands((rows + band_rows - 1) / band_rows);
  for_each_row(drainage.execution, bands.size(), band_rows * columns, [&](std::size_t band) {
    BandScanner scanner(surface, basins, bands[band]);
    for (std::size_t row = band * band_rows; row < std::min(rows, (band + 1) * band_rows); ++row) {
      // The last row and column are outlets or nodata, with no saddles along them.
      if (row + 1 == rows) break;
      const std::size_t start = row * columns;
      if (drainage.neighbours == Neighbours::four) {
        scanner.scan(start, columns - 1, 1, 0, 0);
        scanner.scan(start, columns - 1, down, 0, 0);
        continue;
      }
      scanner.scan(start, columns - 1, 1, down, down + 1);
      scanner.scan(start, columns - 1, down, 1, down + 1);
      scanner.scan(start + 1, columns - 1, down - 1, -1, down);
      scanner.scan(start, columns - 1, down + 1, 1, down);
    }
    for (std::size_t i = 0; band == 0 && i < surface.links.size(); ++i)
      scanner.offer(surface.links[i]);
    scanner.finish();
  });

  std::size_t count = 0;
  for (const auto& band : bands) count += band.size();
  if (count > UINT32_MAX) throw std::bad_alloc();
  LargeVector<Saddle<T>> saddles;
  saddles.reserve(count);
  for (auto& band : bands) {
    for (const Crossing<T>& c : std::exchange(band, {})) {
      saddles.push_back({c.high(), c.low(), c.first(), c.second(), basins.of_cell[c.first()],
                         basins.of_cell[c.second()]});
    }
  }
  return saddles;
}

template LargeVector<Saddle<float>> find_saddles(const Surface<float>&, const Basins&,
                                                 const FillOptions&);
template LargeVector<Saddle<double>> find_saddles(const Surface<double>&, const Basins&,
                                                  const FillOptions&);

}  // namespace mulbul::detail
