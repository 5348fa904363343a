// Lowers a field, from its seeds, to the fixed point of
//
//     value(c) = min over neighbours n of max(floor(c), value(n) + step(n, c))
//
// docs/architecture.md explains how. A rule holds the field and says what floor and step are:
//
//     using Value = float or double
//     size_t columns()
//     Value value(index)
//     Value offer(from, index, value, direction)  what `from`, at `value`, offers its neighbour
//     bool  lower(cell, index, value)             false if the cell takes no value
//     void  load(extent, workspace)                and `store`, the other way
//     struct Workspace                            a `window`, and `settle(neighbours, few)`
#pragma once

#include <bit>
#include <memory>
#include <utility>

#include "mulbul/execution.hpp"
#include "src/grid/directions.hpp"
#include "src/grid/regions.hpp"
#include "src/grid/workers.hpp"
#include "src/sweep/scheduler.hpp"
#include "src/sweep/window.hpp"

namespace mulbul::sweep {

/// Settles one tile after another. A wide front is swept with vectors in a window; a narrow one,
/// as in a maze or at the end of a sweep, is followed cell by cell in the grid itself.
template <class Rule, Neighbours kNeighbours>
class Worker {
 public:
  using Value = typename Rule::Value;
  static constexpr std::size_t kSide = Window<Value>::kSide;
  static constexpr std::size_t kTileSide = kSide - 2;

  Worker(const Rule& rule, std::size_t rows, std::size_t columns)
      : rule_(rule), rows_(rows), columns_(columns) {}

  void settle(TileTask& task) {
    task_ = &task;
    corner_ = {task.tile.row * kTileSide - 1, task.tile.column * kTileSide - 1};
    if (task.active.count <= ActiveCells::kListed) {
      for (std::size_t i = 0; i < task.active.count; ++i) push(task.active.cells[i]);
      if (follow_front()) return;
    }
    do {
      sweep_window();
    } while (!follow_front());
  }

 private:
  static constexpr std::size_t kWideFront = 40;
  static constexpr std::size_t kFewUnsettled = 8;

  static bool is_in_tile(WindowCell at) {
    return at.row - 1U < kTileSide && at.column - 1U < kTileSide;
  }
  static WindowCell window_cell(std::size_t row, std::size_t column) {
    return {static_cast<std::uint8_t>(row), static_cast<std::uint8_t>(column)};
  }

  void push(WindowCell at) { front_[front_size_++] = at; }

  /// Tells the tile that owns a cell of the ring that it has been lowered.
  void pass_on(WindowCell at, Value value) {
    const auto side = [](std::size_t line) -> std::size_t {
      return (line + kTileSide - 1) / kTileSide;
    };
    const std::size_t down = side(at.row);
    const std::size_t right = side(at.column);
    task_->outgoing[3 * down + right].add(window_cell(at.row + kTileSide - down * kTileSide,
                                                      at.column + kTileSide - right * kTileSide),
                                          value);
  }

  /// Returns false if the front grows wide first.
  bool follow_front() {
    const Rule rule = rule_;  // a local copy stays in registers across the stores
    const std::size_t rows = rows_;
    const std::size_t columns = rule.columns();  // so that its offsets are these
    const Cell corner = corner_;
    for (std::size_t head = 0, tail = std::exchange(front_size_, 0); head != tail; ++head) {
      if (tail - head > kWideFront) return false;
      const WindowCell at = front_[head % front_.size()];
      const Cell cell{corner.row + at.row, corner.column + at.column};
      const std::size_t index = cell.row * columns + cell.column;
      const Value value = rule.value(index);

      const auto tell_neighbours = [&](auto inner) {
#pragma GCC unroll 8
        for (const detail::Direction way : detail::kDirections) {
          const Cell next = way.from(cell);
          if (!way.among(kNeighbours) || (!inner && (next.row >= rows || next.column >= columns)))
            continue;
          const Value offer = rule.offer(cell, index, value, way);
          const std::size_t next_index = index + way.offset(columns);
          if (offer < rule.value(next_index) && rule.lower(next, next_index, offer)) [[unlikely]] {
            const WindowCell lowered = window_cell(at.row + way.down, at.column + way.right);
            if (is_in_tile(lowered)) {
              front_[tail++ % front_.size()] = lowered;
            } else {
              pass_on(lowered, offer);
            }
          }
        }
      };
      if (cell.row > 0 && cell.column > 0 && cell.row + 1 < rows && cell.column + 1 < columns) {
        tell_neighbours(std::true_type{});
      } else {
        tell_neighbours(std::false_type{});
      }
    }
    return true;
  }

  [[nodiscard]] Extent extent() const {
    const Cell inset{task_->tile.row == 0 ? 1U : 0U, task_->tile.column == 0 ? 1U : 0U};
    const Cell origin{corner_.row + inset.row, corner_.column + inset.column};
    return {origin, inset, std::min(kSide - inset.row, rows_ - origin.row),
            std::min(kSide - inset.column, columns_ - origin.column)};
  }

  template <class Visit>
  void around_ring(const Visit& visit) {
    const Plane<Value>& values = workspace_.window.value;
    const auto at = [&](std::size_t place, std::size_t row, std::size_t column) {
      visit(ring_[place], window_cell(row, column), values.row(row)[column]);
    };
    for (std::size_t i = 0; i < kSide; ++i) at(i, 0, i);
    for (std::size_t i = 0; i < kSide; ++i) at(kSide + i, kSide - 1, i);
    for (std::size_t i = 1; i <= kTileSide; ++i) at(2 * kSide + i, i, 0);
    for (std::size_t i = 1; i <= kTileSide; ++i) at(3 * kSide + i, i, kSide - 1);
  }

  /// Leaves the cells that are still unsettled as the front.
  void sweep_window() {
    rule_.load(extent(), workspace_);
    around_ring([](Value& before, WindowCell, Value value) { before = value; });
    workspace_.settle(kNeighbours, kFewUnsettled);
    around_ring([&](Value before, WindowCell at, Value value) {
      if (value < before) pass_on(at, value);
    });
    rule_.store(extent(), workspace_);

    for (std::size_t row = 1; row <= kTileSide; ++row) {
      for (std::uint64_t bits = workspace_.window.unsettled[row]; bits != 0; bits &= bits - 1) {
        const WindowCell at = window_cell(row, static_cast<std::size_t>(std::countr_zero(bits)));
        if (is_in_tile(at)) push(at);
      }
    }
  }

  typename Rule::Workspace workspace_;
  Rule rule_;
  std::size_t rows_;
  std::size_t columns_;
  TileTask* task_ = nullptr;
  Cell corner_;  // of the window, on the grid; it wraps around above and left of the grid
  std::array<WindowCell, std::bit_ceil(kWideFront + 8)> front_{};
  std::size_t front_size_ = 0;
  std::array<Value, 4 * kSide> ring_{};
};

template <class Rule>
class Engine {
 public:
  /// The rule is copied freely, so it holds only views. Its field starts unreached.
  Engine(const Rule& rule, std::size_t rows, std::size_t columns)
      : rule_(rule), rows_(rows), columns_(columns), scheduler_(rows, columns, kTileSide) {}

  void seed(Cell cell, typename Rule::Value value) {
    const std::size_t index = cell.row * columns_ + cell.column;
    if (value < rule_.value(index) && rule_.lower(cell, index, value)) scheduler_.seed(cell, value);
  }

  /// Seeds each of `cells` with `value_at(cell)`.
  template <class ValueAt>
  void seed(const BitGrid& cells, const ValueAt& value_at, const Execution& execution) {
    detail::for_each_row(execution, (rows_ + kTileSide - 1) / kTileSide, columns_ * kTileSide,
                         [&](std::size_t band) {
                           for (std::size_t row = band * kTileSide;
                                row < std::min(rows_, (band + 1) * kTileSide); ++row) {
                             for_each_column(cells.row(row), [&](std::size_t column) {
                               seed({row, column}, value_at(Cell{row, column}));
                             });
                           }
                         });
  }

  /// Values above `limit` may be left too high. With none, it can be seeded and run again.
  void run(Neighbours neighbours, const Execution& execution, double limit = kUnreached<double>) {
    scheduler_.run(execution, limit, [&](const Scheduler::Work& work) {
      neighbours == Neighbours::eight ? settle<Neighbours::eight>(work)
                                      : settle<Neighbours::four>(work);
    });
  }

 private:
  static constexpr std::size_t kTileSide = Window<typename Rule::Value>::kSide - 2;

  template <Neighbours kNeighbours>
  void settle(const Scheduler::Work& work) const {
    const auto worker = std::make_unique<Worker<Rule, kNeighbours>>(rule_, rows_, columns_);
    work([&](TileTask& task) { worker->settle(task); });
  }

  Rule rule_;
  std::size_t rows_;
  std::size_t columns_;
  Scheduler scheduler_;
};

}  // namespace mulbul::sweep
