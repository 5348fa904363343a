#include "src/grid/regions.hpp"

#include <algorithm>
#include <deque>

namespace mulbul::detail {
namespace {

constexpr std::uint64_t kAll = ~std::uint64_t{0};

void clear_past_last_column(BitGrid& cells) {
  if (cells.columns() % 64 == 0) return;
  for (std::size_t row = 0; row < cells.rows(); ++row) {
    cells.row(row).back() &= ~(kAll << (cells.columns() % 64));
  }
}

/// Takes regions out of a set, a run at a time. Going breadth first keeps few runs waiting.
class RegionTaker {
 public:
  RegionTaker(BitGrid& cells, Neighbours neighbours)
      : cells_(cells), reach_(neighbours == Neighbours::eight ? 1 : 0) {}

  template <class Visit>
  void take(Cell start, const Visit& visit) {
    for (waiting_.push_back(take_run(start)); !waiting_.empty(); waiting_.pop_front()) {
      const Run run = waiting_.front();
      visit(run);
      if (run.row > 0) take_touching(run, run.row - 1);
      if (run.row + 1 < cells_.rows()) take_touching(run, run.row + 1);
    }
  }

 private:
  void take_touching(Run run, std::size_t row) {
    const std::size_t end = std::min(run.end + reach_, cells_.columns());
    std::size_t column = run.begin - std::min(run.begin, reach_);
    while ((column = find(cells_.row(row), column, end, true)) < end) {
      column = waiting_.emplace_back(take_run({row, column})).end;
    }
  }

  Run take_run(Cell cell) {
    const std::span<std::uint64_t> row = cells_.row(cell.row);
    Run run{cell.row, cell.column + 1, find(row, cell.column, cells_.columns(), false)};
    for (bool more = true; more;) {
      const std::size_t last = run.begin - 1;
      run.begin -= static_cast<std::size_t>(std::countl_one(row[last / 64] << (63 - last % 64)));
      more = run.begin > 0 && run.begin == last / 64 * 64;
    }
    for (std::size_t word = run.begin / 64; word * 64 < run.end; ++word) {
      const std::uint64_t from = run.begin > word * 64 ? kAll << (run.begin % 64) : kAll;
      const std::uint64_t until = run.end < word * 64 + 64 ? ~(kAll << (run.end % 64)) : kAll;
      row[word] &= ~(from & until);
    }
    return run;
  }

  BitGrid& cells_;
  std::size_t reach_;
  std::deque<Run> waiting_;
};

}  // namespace

bool any(const BitGrid& cells) {
  return std::ranges::any_of(cells.words(), [](std::uint64_t word) { return word != 0; });
}

void add(BitGrid& cells, Run run) {
  for (std::size_t column = run.begin; column < run.end; ++column) cells.set({run.row, column});
}

void add(BitGrid& cells, const BitGrid& more) {
  std::ranges::transform(cells.words(), more.words(), cells.words().begin(), std::bit_or{});
}

void remove(BitGrid& cells, const BitGrid& unwanted) {
  std::ranges::transform(cells.words(), unwanted.words(), cells.words().begin(),
                         [](std::uint64_t a, std::uint64_t b) { return a & ~b; });
}

BitGrid complement(BitGrid cells) {
  for (std::uint64_t& word : cells.words()) word = ~word;
  clear_past_last_column(cells);
  return cells;
}

BitGrid edge_cells(std::size_t rows, std::size_t columns) {
  BitGrid edge(rows, columns);
  if (rows == 0 || columns == 0) return edge;
  for (std::size_t row = 0; row < rows; ++row) {
    edge.set({row, 0});
    edge.set({row, columns - 1});
  }
  std::ranges::fill(edge.row(0), kAll);
  std::ranges::fill(edge.row(rows - 1), kAll);
  clear_past_last_column(edge);
  return edge;
}

BitGrid dilate(const BitGrid& cells, Neighbours neighbours) {
  BitGrid grown(cells.rows(), cells.columns());
  for (std::size_t row = 0; row < cells.rows(); ++row) {
    const auto here = cells.row(row);
    for (std::size_t word = 0; word < here.size(); ++word) {
      const std::uint64_t wide = here[word] | here[word] << 1U | here[word] >> 1U |
                                 (word > 0 ? here[word - 1] >> 63U : 0) |
                                 (word + 1 < here.size() ? here[word + 1] << 63U : 0);
      const std::uint64_t across = neighbours == Neighbours::eight ? wide : here[word];
      grown.row(row)[word] |= wide;
      if (row > 0) grown.row(row - 1)[word] |= across;
      if (row + 1 < cells.rows()) grown.row(row + 1)[word] |= across;
    }
  }
  clear_past_last_column(grown);
  return grown;
}

void remove_regions(BitGrid& cells, const BitGrid& seeds, Neighbours neighbours) {
  RegionTaker taker(cells, neighbours);
  for_each_cell(seeds, [&](Cell seed) {
    if (cells[seed]) taker.take(seed, [](Run) {});
  });
}

BitGrid regions_with(const BitGrid& cells, const BitGrid& seeds, Neighbours neighbours) {
  BitGrid apart = cells;
  remove_regions(apart, seeds, neighbours);
  BitGrid joined = cells;
  remove(joined, apart);
  return joined;
}

std::size_t for_each_region(BitGrid cells, Neighbours neighbours,
                            const std::function<void(std::size_t, Run)>& visit) {
  RegionTaker taker(cells, neighbours);
  std::size_t regions = 0;
  const std::size_t end = cells.columns();
  for (std::size_t row = 0; row < cells.rows(); ++row) {
    for (std::size_t column = 0; (column = find(cells.row(row), column, end, true)) < end;
         ++regions) {
      taker.take({row, column}, [&](Run run) {
        if (visit) visit(regions, run);
      });
    }
  }
  return regions;
}

std::size_t RegionCounter::last_of(std::size_t run) {
  while (runs_[run].joined != run) run = runs_[run].joined = runs_[runs_[run].joined].joined;
  return run;
}

void RegionCounter::add_row(std::span<const std::uint64_t> row, std::size_t columns) {
  const std::size_t above = runs_.size();
  std::size_t first = 0;
  for_each_run(row, columns, [&](std::size_t begin, std::size_t end) {
    const std::size_t run = runs_.size();
    runs_.push_back({begin, end, run});
    ++count_;
    while (first < above && runs_[first].end + reach_ <= begin) ++first;
    for (std::size_t other = first; other < above && runs_[other].begin < end + reach_; ++other) {
      const std::size_t last = last_of(other);
      count_ -= last != run ? 1 : 0;
      runs_[last].joined = run;
    }
  });
  runs_.erase(runs_.begin(), runs_.begin() + static_cast<std::ptrdiff_t>(above));
  for (Member& run : runs_) run.joined -= above;
}

}  // namespace mulbul::detail

namespace mulbul {

std::size_t count_cells(const BitGrid& cells) {
  std::size_t total = 0;
  for (const std::uint64_t word : cells.words()) {
    if (word != 0) total += static_cast<std::size_t>(std::popcount(word));
  }
  return total;
}

BitGrid nonzero_cells(GridView<const std::uint8_t> bytes) {
  BitGrid cells(bytes.rows(), bytes.columns());
  for (std::size_t row = 0; row < bytes.rows(); ++row) {
    detail::mark_where(cells.row(row), bytes.columns(),
                       [line = bytes.row(row)](std::size_t column) { return line[column] != 0; });
  }
  return cells;
}

}  // namespace mulbul
