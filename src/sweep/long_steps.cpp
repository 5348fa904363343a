#include "src/sweep/long_steps.hpp"

#include "src/grid/workers.hpp"
#include "src/sweep/window.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "src/sweep/long_steps.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#ifndef MULBUL_LONG_TILE
#define MULBUL_LONG_TILE
namespace mulbul::sweep {

/// A tile in a worker's hands.
template <class Value>
struct LongTile {
  const detail::Stencil& stencil;
  StepCosts<Value>& rule;
  /// For each row, what `fill_row` gives. A margin either side may be read, and holds no NaN.
  Value* costs = nullptr;
  Value* floors = nullptr;
  std::ptrdiff_t stride = 0;
  Value* values = nullptr;  // at its corner
  Value* told = nullptr;
};

}  // namespace mulbul::sweep
#endif

HWY_BEFORE_NAMESPACE();
namespace mulbul::sweep::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr auto kSide = static_cast<std::ptrdiff_t>(kLongTile);

template <class Value>
class TileSweep {
 public:
  explicit TileSweep(const LongTile<Value>& tile) : tile_(tile) {
    lowered_.fill(kUnreached<Value>);
    for (std::size_t k = 0; k < tile.stencil.size(); ++k) {
      const detail::Direction way = tile.stencil[k].way;
      if (way.down == 0) along_.at(way.right > 0 ? 1 : 0) = k;
      reach_ = {std::max(reach_.down, std::abs(way.down)),
                std::max(reach_.right, std::abs(way.right))};
    }
  }

  /// Goes down and up the rows by turns, starting from the half that the front enters.
  void settle(TileTask& task) {
    bool is_downward = lowest_in(0, kSide / 2, 0, kSide) <= lowest_in(kSide / 2, kSide, 0, kSide);
    for (bool any = true; any; is_downward = !is_downward) {
      any = false;
      for (std::ptrdiff_t i = 0; i < kSide; ++i) any = tell(is_downward ? i : kSide - 1 - i) || any;
    }
    const std::array<std::ptrdiff_t, 4> rows{-reach_.down, 0, kSide, kSide + reach_.down};
    const std::array<std::ptrdiff_t, 4> columns{-whole(reach_.right), 0, kSide,
                                                kSide + whole(reach_.right)};
    for (std::size_t place = 0; place < 9; ++place) {
      if (place == 4) continue;
      const Value lowest = lowest_in(rows[place / 3], rows[place / 3 + 1], columns[place % 3],
                                     columns[place % 3 + 1]);
      if (lowest != kUnreached<Value>) task.outgoing[place].add({}, lowest);
    }
  }

 private:
  using Tag = hn::CappedTag<Value, kMargin>;
  static constexpr auto kLanes = static_cast<std::ptrdiff_t>(hn::MaxLanes(Tag()));

  static std::ptrdiff_t whole(std::ptrdiff_t cells) {
    return (cells + kLanes - 1) / kLanes * kLanes;
  }

  /// The values that have yet to be offered, and infinity for the others.
  [[nodiscard]] hn::Vec<Tag> untold(std::ptrdiff_t at) const {
    const auto value = hn::Load(Tag(), tile_.values + at);
    return hn::IfThenElse(hn::Lt(value, hn::Load(Tag(), tile_.told + at)), value,
                          hn::Set(Tag(), kUnreached<Value>));
  }

  static bool is_any_reached(hn::Vec<Tag> values) {
    return !hn::AllFalse(Tag(), hn::Lt(values, hn::Set(Tag(), kUnreached<Value>)));
  }

  [[nodiscard]] Value lowest_in(std::ptrdiff_t top, std::ptrdiff_t bottom, std::ptrdiff_t left,
                                std::ptrdiff_t right) const {
    auto lowest = hn::Set(Tag(), kUnreached<Value>);
    for (std::ptrdiff_t row = top; row < bottom; ++row) {
      for (std::ptrdiff_t column = left; column < right; column += kLanes)
        lowest = hn::Min(lowest, untold(row * tile_.stride + column));
    }
    // Highway 1.0's portable `MinOfLanes` of infinities is the largest finite number.
    return is_any_reached(lowest) ? hn::GetLane(hn::MinOfLanes(Tag(), lowest)) : kUnreached<Value>;
  }

  /// Copies a row's untold values, and returns whether it has any.
  bool gather(std::ptrdiff_t row) {
    auto lowest = hn::Set(Tag(), kUnreached<Value>);
    for (std::ptrdiff_t column = 0; column < kSide; column += kLanes) {
      const auto value = untold(row * tile_.stride + column);
      hn::StoreU(value, Tag(), lowered_.data() + kSide + column);
      lowest = hn::Min(lowest, value);
    }
    return is_any_reached(lowest);
  }

  /// Runs along a row and back, so that the whole of it is ready to be offered to the others.
  void settle_row(std::ptrdiff_t row, std::size_t first) {
    Value* const values = tile_.values + row * tile_.stride;
    const Value* const told = tile_.told + row * tile_.stride;
    const auto offer = [&](std::ptrdiff_t from, std::ptrdiff_t to, std::size_t k) {
      const std::size_t at = first + k * kLongTile + static_cast<std::size_t>(from);
      Value offered = values[from] + tile_.costs[at];
      if (!(offered < values[to]) || !(values[from] < told[from])) return;
      if (tile_.floors != nullptr) offered = std::max(offered, tile_.floors[at]);
      values[to] = std::min(values[to], offered);
    };
    for (std::ptrdiff_t i = 0; i + 1 < kSide; ++i) offer(i, i + 1, along_[1]);
    for (std::ptrdiff_t i = kSide - 1; i > 0; --i) offer(i, i - 1, along_[0]);
  }

  [[nodiscard]] bool lowers_itself(std::ptrdiff_t row, std::size_t first) const {
    const Value* const values = tile_.values + row * tile_.stride;
    auto lowers = hn::FirstN(Tag(), 0);
    for (std::ptrdiff_t column = 0; column < kSide; column += kLanes) {
      const auto value = untold(row * tile_.stride + column);
      for (const std::size_t side : {0, 1}) {
        const auto cost = hn::Load(Tag(), tile_.costs + first + along_[side] * kLongTile + column);
        const auto next = hn::LoadU(Tag(), values + column + (side == 0 ? -1 : 1));
        lowers = hn::Or(lowers, hn::Lt(hn::Add(value, cost), next));
      }
    }
    return !hn::AllFalse(Tag(), lowers);
  }

  /// Offers a row's untold values along every step. Returns false if it has none.
  bool tell(std::ptrdiff_t row) {
    if (!gather(row)) return false;
    const std::size_t first = static_cast<std::size_t>(row) * tile_.stencil.size() * kLongTile;
    if (!std::exchange(has_costs_[row], true)) {
      tile_.rule.fill_row(row, tile_.costs + first,
                          tile_.floors == nullptr ? nullptr : tile_.floors + first);
    }
    if (lowers_itself(row, first)) {
      settle_row(row, first);
      gather(row);
    }
    std::copy_n(tile_.values + row * tile_.stride, kSide, tile_.told + row * tile_.stride);
    tile_.floors == nullptr ? push<false>(row, first) : push<true>(row, first);
    return true;
  }

  /// Stores stay aligned, since a load that straddles two recent ones would wait for both.
  template <bool kHasFloors>
  void push(std::ptrdiff_t row, std::size_t first) const {
    const Value* costs = tile_.costs + first;
    const Value* floors = kHasFloors ? tile_.floors + first : costs;
    Value* const here = tile_.values + row * tile_.stride;
    const std::ptrdiff_t stride = tile_.stride;
    for (const detail::Step& step : tile_.stencil) {
      const std::ptrdiff_t right = step.way.right;
      const std::ptrdiff_t begin = right & -kLanes;
      Value* const targets = here + step.way.down * stride;
      const auto offer = [&](std::ptrdiff_t column) HWY_ATTR {
        auto offered = hn::Add(hn::LoadU(Tag(), lowered_.data() + kSide + column - right),
                               hn::LoadU(Tag(), costs + column - right));
        if constexpr (kHasFloors)
          offered = hn::Max(offered, hn::LoadU(Tag(), floors + column - right));
        hn::Store(hn::Min(offered, hn::Load(Tag(), targets + column)), Tag(), targets + column);
      };
      for (std::ptrdiff_t column = 0; column < kSide; column += kLanes) offer(begin + column);
      if (begin != right) offer(begin + kSide);
      costs += kLongTile;
      floors += kLongTile;
    }
  }

  LongTile<Value> tile_;
  std::array<Value, 3 * kLongTile> lowered_;  // a row, with infinity either side
  std::array<bool, kLongTile> has_costs_{};
  std::array<std::size_t, 2> along_{};  // the steps left and right
  detail::Direction reach_;
};

void settle_floats(const LongTile<float>& tile, TileTask& task) {
  TileSweep<float>(tile).settle(task);
}
void settle_doubles(const LongTile<double>& tile, TileTask& task) {
  TileSweep<double>(tile).settle(task);
}

}  // namespace mulbul::sweep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mulbul::sweep {

HWY_EXPORT(settle_floats);
HWY_EXPORT(settle_doubles);

template <class Value>
LongField<Value>::LongField(std::size_t rows, std::size_t columns, const Execution& execution)
    : rows_(rows),
      columns_(columns),
      values_((long_tiles(rows) + 1) * kLongTile, (long_tiles(columns) + 1) * kLongTile),
      told_(values_.rows(), values_.columns()),
      scheduler_(std::make_unique<Scheduler>(rows, columns, kLongTile)),
      visited_(long_tiles(rows), long_tiles(columns), false) {
  detail::for_each_row(execution, values_.rows(), values_.columns(), [&](std::size_t row) {
    std::ranges::fill(values_.row(row), kUnreached<Value>);
    std::ranges::fill(told_.row(row), kUnreached<Value>);
  });
}

template <class Value>
void LongField<Value>::seed(Cell cell, Value value) {
  if (!(value < values_[padded(cell)])) return;
  values_[padded(cell)] = value;
  scheduler_->seed(cell, value);
  visited_[Cell{cell.row / kLongTile, cell.column / kLongTile}] = true;
}

template <class Value>
std::pair<Cell, Cell> LongField<Value>::reach() const {
  Cell first{rows_, columns_};
  Cell last;
  for (std::size_t i = 0; i < visited_.size(); ++i) {
    if (!visited_[i]) continue;
    const auto [row, column] = visited_.view().cell_at(i);
    first = {std::min(first.row, row * kLongTile), std::min(first.column, column * kLongTile)};
    last = {std::max(last.row, (row + 1) * kLongTile),
            std::max(last.column, (column + 1) * kLongTile)};
  }
  return {
      {first.row - std::min(first.row, kMargin), first.column - std::min(first.column, kMargin)},
      {std::min(last.row + kMargin, rows_) - 1, std::min(last.column + kMargin, columns_) - 1}};
}

template <class Value>
void LongField<Value>::run(const LongRule<Value>& rule, const Execution& execution, double limit) {
  scheduler_->run(execution, limit, [&](const Scheduler::Work& work) {
    const std::size_t count = (kLongTile * rule.stencil.size() + 2) * kLongTile;
    Grid<Value> buffers(rule.has_floors ? 2 : 1, count, 0);
    const auto buffer = [&](std::size_t index) { return buffers.row(index).data() + kLongTile; };
    const std::unique_ptr<StepCosts<Value>> costs = rule.make_costs();
    LongTile<Value> tile{rule.stencil, *costs, buffer(0), rule.has_floors ? buffer(1) : nullptr,
                         static_cast<std::ptrdiff_t>(values_.columns())};
    work([&](TileTask& task) {
      const Cell corner{task.tile.row * kLongTile, task.tile.column * kLongTile};
      visited_[task.tile] = true;
      costs->start_tile(corner);
      tile.values = &values_[padded(corner)];
      tile.told = &told_[padded(corner)];
      if constexpr (std::is_same_v<Value, float>) {
        HWY_DYNAMIC_DISPATCH(settle_floats)(tile, task);
      } else {
        HWY_DYNAMIC_DISPATCH(settle_doubles)(tile, task);
      }
    });
  });
  scheduler_ = std::make_unique<Scheduler>(rows_, columns_, kLongTile);
}

template <class Value>
Grid<Value> LongField<Value>::take(Value limit, const Execution& execution) {
  told_ = {};
  Grid<Value> field(rows_, columns_);
  detail::for_each_row(execution, rows_, columns_, [&](std::size_t row) {
    std::ranges::transform(values_.row(row + kMargin).subspan(kMargin, columns_),
                           field.row(row).begin(),
                           [&](Value value) { return value > limit ? kUnreached<Value> : value; });
  });
  values_ = {};
  return field;
}

template class LongField<float>;
template class LongField<double>;

}  // namespace mulbul::sweep
#endif
