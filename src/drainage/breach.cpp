#include "src/drainage/breach.hpp"

#include <fmt/format.h>

#include <atomic>
#include <mutex>

#include "src/drainage/descents.hpp"
#include "src/drainage/ways.hpp"
#include "src/grid/workers.hpp"

namespace mulbul::detail {
namespace {

constexpr std::size_t kMostSteps = UINT16_MAX - 1;

struct Pits {
  std::vector<Index> cells;  // each pit's in row order
  std::vector<std::size_t> ends{0};

  [[nodiscard]] std::size_t size() const { return ends.size() - 1; }
  [[nodiscard]] std::span<const Index> operator[](std::size_t pit) const {
    return std::span(cells).subspan(ends[pit], ends[pit + 1] - ends[pit]);
  }
};

/// A pit is a flat that the search from the ways down does not reach.
Pits find_pits(const Relief& relief, Neighbours neighbours, const Execution& execution) {
  Descents descents = find_descents(relief, {}, 0, neighbours, execution);
  const std::size_t columns = descents.ways.columns();
  BitGrid closed(descents.ways.rows(), columns);
  descents.flats.search_from(Flats::kWayDown, execution);
  for (std::size_t number = 0; number < descents.flats.size(); ++number) {
    const FlatTile tile = descents.flats.tile(number);
    for_each_column(std::array{tile.flat & ~tile.by_way_down}, [&](std::size_t bit) {
      closed.set({tile.row * Flats::kSide + bit / Flats::kSide,
                  tile.column * Flats::kSide + bit % Flats::kSide});
    });
  }
  Pits pits;
  for_each_region(std::move(closed), neighbours, [&](std::size_t pit, Run run) {
    for (std::size_t column = run.begin; column < run.end; ++column)
      pits.cells.push_back(static_cast<Index>(run.row * columns + column));
    pits.ends.resize(pit + 2);
    pits.ends.back() = pits.cells.size();
  });
  for (std::size_t pit = 0; pit < pits.size(); ++pit)
    std::sort(pits.cells.data() + pits.ends[pit], pits.cells.data() + pits.ends[pit + 1]);
  return pits;
}

/// Dijkstra's search by the ground removed. A cell is entered again only by a way of fewer steps,
/// which may go where the cheaper one cannot.
template <class T>
class ChannelSearch {
 public:
  ChannelSearch(const Grid<T>& levels, const BitGrid& outlets, Neighbours neighbours, double depth,
                std::size_t steps)
      : levels_(levels),
        depth_(depth),
        most_steps_(steps),
        marks_(levels.rows(), levels.columns(), kUnseen) {
    for (const Direction way : kDirections) {
      if (way.among(neighbours))
        offsets_.push_back(static_cast<Index>(way.offset(levels.columns())));
    }
    is_outlet_.resize(levels.size());
    for_each_cell(outlets, [&](Cell cell) { is_outlet_[levels.view().index_of(cell)] = true; });
  }

  /// Returns how many ways it tried.
  std::size_t breach(std::span<const Index> pit, std::vector<Lowering>& cuts) {
    floor_ = levels_[pit[0]];
    best_ = {INFINITY, 0};
    ways_.clear();
    queue_.clear();
    for (const Index cell : pit) {
      ways_.push_back({cell, 0});
      marks_[cell] = 0;
    }
    for (Index way = 0; way < pit.size(); ++way) extend({0, pit[way], way});
    while (!queue_.empty() && queue_.front() < best_) {
      std::ranges::pop_heap(queue_, std::greater<>());
      const Entry entry = queue_.back();
      queue_.pop_back();
      extend(entry);
    }
    if (std::isfinite(best_.cost)) {
      for (Index way = best_.way; way >= pit.size(); way = ways_[way].before) {
        if (levels_[ways_[way].cell] > floor_) cuts.push_back({ways_[way].cell, pit[0]});
      }
    }
    for (const Way way : ways_) marks_[way.cell] = kUnseen;
    return ways_.size();
  }

 private:
  static constexpr std::uint16_t kUnseen = UINT16_MAX;

  struct Way {
    Index cell, before;
  };
  struct Entry {
    double cost = 0;
    std::uint64_t steps_and_cell = 0;
    Index way = 0;

    friend bool operator<(const Entry& a, const Entry& b) {
      return a.cost != b.cost ? a.cost < b.cost : a.steps_and_cell < b.steps_and_cell;
    }
    friend bool operator>(const Entry& a, const Entry& b) { return b < a; }
    friend bool operator<=(const Entry& a, const Entry& b) { return !(b < a); }
    friend bool operator>=(const Entry& a, const Entry& b) { return !(a < b); }
  };

  void extend(Entry from) {
    const std::uint64_t steps = (from.steps_and_cell >> 32U) + 1;
    for (const Index offset : offsets_) {
      const Index cell = static_cast<Index>(from.steps_and_cell) + offset;
      const double above = levels_[cell] - floor_;
      if (steps >= marks_[cell] || !(above <= depth_)) continue;
      const Entry entry{from.cost + std::max(above, 0.0), steps << 32U | cell,
                        static_cast<Index>(ways_.size())};
      if (entry >= best_) continue;
      const bool is_end = above < 0 || is_outlet_[cell];
      if (!is_end && steps == most_steps_) continue;
      marks_[cell] = static_cast<std::uint16_t>(steps);
      ways_.push_back({cell, from.way});
      if (is_end) {
        best_ = entry;
      } else {
        queue_.push_back(entry);
        std::ranges::push_heap(queue_, std::greater<>());
      }
    }
  }

  const Grid<T>& levels_;
  double depth_;
  std::size_t most_steps_;
  std::vector<Index> offsets_;
  std::vector<bool> is_outlet_;
  Grid<std::uint16_t> marks_;  // the fewest steps in which each cell has been entered
  double floor_ = 0;
  Entry best_{};
  std::vector<Way> ways_;
  std::vector<Entry> queue_;
};

/// Tries an even sample of the pits, and refuses work of over a minute or so, plus 20 µs a cell.
template <class T>
void check_effort(ChannelSearch<T>& search, const Pits& pits, std::size_t cells, std::size_t steps,
                  const Execution& execution) {
  const std::size_t stride = pits.size() / 64 + 1;
  const double allowed = 1e9 + 300 * static_cast<double>(cells);
  std::vector<Lowering> cuts;
  double tried = 0;
  for (std::size_t pit = stride / 2; pit < pits.size(); pit += stride) {
    report(execution, 0);
    tried += static_cast<double>(stride * search.breach(pits[pit], cuts));
    if (tried <= allowed) continue;
    throw InputError(fmt::format(
        "breaching {} pits by channels of up to {} cells would take too long; allow a shorter or a "
        "shallower breach, and what is left will be filled",
        pits.size(), steps));
  }
}

template <class T>
std::vector<Lowering> channels_of(const Grid<T>& levels, const BitGrid& outlets, const Pits& pits,
                                  Neighbours neighbours, double depth, std::size_t steps,
                                  const Execution& execution) {
  constexpr std::size_t kBatch = 256;
  constexpr std::size_t kMostWorkers = 4;  // each holds two bytes a cell
  ChannelSearch<T> first(levels, outlets, neighbours, depth, steps);
  check_effort(first, pits, levels.size(), steps, execution);
  std::vector<Lowering> all;
  std::mutex mutex;
  std::atomic<std::size_t> next = 0;
  run_workers(execution, std::min(kMostWorkers, pits.size() / kBatch + 1), [&](unsigned worker) {
    std::optional<ChannelSearch<T>> own;
    ChannelSearch<T>& search =
        worker == 0 ? first : own.emplace(levels, outlets, neighbours, depth, steps);
    std::vector<Lowering> cuts;
    try {
      for (std::size_t start = 0; (start = next.fetch_add(kBatch)) < pits.size();) {
        if (worker == 0)
          report(execution, static_cast<double>(start) / static_cast<double>(pits.size()));
        for (std::size_t pit = start; pit < std::min(start + kBatch, pits.size()); ++pit) {
          const bool was_long = search.breach(pits[pit], cuts) > 100'000;
          if (was_long && worker == 0)
            report(execution, static_cast<double>(pit) / static_cast<double>(pits.size()));
        }
      }
    } catch (...) {
      next = pits.size();
      throw;
    }
    const std::scoped_lock lock(mutex);
    all.insert(all.end(), cuts.begin(), cuts.end());
  });
  return all;
}

}  // namespace

std::vector<Lowering> find_channels(const Relief& relief, Neighbours neighbours, double depth,
                                    std::size_t steps, const Execution& execution) {
  if (steps > kMostSteps) {
    throw InputError(fmt::format(
        "a breach may be {} cells long at most, and this one is {}; allow a shorter one",
        kMostSteps, steps));
  }
  const Pits pits = find_pits(relief, neighbours, execution);
  const auto find = [&](const auto& levels) {
    return channels_of(levels, relief.boundary.outlets, pits, neighbours, depth, steps, execution);
  };
  return std::visit(find, relief.levels);
}

}  // namespace mulbul::detail
