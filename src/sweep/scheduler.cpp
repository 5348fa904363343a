#include "src/sweep/scheduler.hpp"

#include <chrono>
#include <mutex>
#include <thread>

namespace mulbul::sweep {

Scheduler::Scheduler(std::size_t rows, std::size_t columns, std::size_t tile_side)
    : side_(tile_side),
      rows_((rows + side_ - 1) / side_),
      columns_((columns + side_ - 1) / side_),
      tiles_(rows_ * columns_) {}

void Scheduler::seed(Cell cell, double value) {
  News& news = tiles_[cell.row / side_ * columns_ + cell.column / side_].news;
  news.add({static_cast<std::uint8_t>(cell.row % side_ + 1),
            static_cast<std::uint8_t>(cell.column % side_ + 1)},
           value);
}

void Scheduler::start(double limit) {
  limit_ = limit;
  for (std::size_t index = 0; index < tiles_.size(); ++index) {
    if (tiles_[index].news.count > 0) queue_.push({tiles_[index].news.lowest, index});
  }
}

double Scheduler::progress() const {
  return static_cast<double>(visited_.load(std::memory_order_relaxed)) /
         static_cast<double>(tiles_.size());
}

template <class Visit>
void Scheduler::around(Cell tile, const Visit& visit) {
  for (std::size_t place = 0; place < 9; ++place) {
    const std::size_t row = tile.row + place / 3 - 1;
    const std::size_t column = tile.column + place % 3 - 1;
    if (row < rows_ && column < columns_) visit(row * columns_ + column, place);
  }
}

void Scheduler::give_back(const Turn& turn) {
  --in_hand_;
  around(turn.tile, [&](std::size_t index, std::size_t place) {
    Tile& tile = tiles_[index];
    News& news = tile.news;
    const News& more = turn.outgoing[place];
    const bool sooner = more.count > 0 && (news.count == 0 || more.lowest < news.lowest);
    if (news.count + more.count <= News::kListed) {
      std::copy_n(more.spots.data(), more.count, news.spots.data() + news.count);
    }
    news.count += more.count;
    news.lowest = std::min(news.lowest, more.lowest);
    --tile.blockers;
    if (tile.parked ? tile.blockers == 0 : sooner) {
      tile.parked = false;
      queue_.push({news.lowest, index});
    }
  });
}

bool Scheduler::take(std::optional<Turn>& turn) {
  while (!queue_.empty() && queue_.top().key <= limit_) {
    const Entry entry = queue_.top();
    queue_.pop();
    Tile& tile = tiles_[entry.tile];
    if (tile.news.count == 0 || tile.news.lowest != entry.key) continue;
    tile.parked = tile.blockers > 0;
    if (tile.parked) continue;
    turn = Turn{{entry.tile / columns_, entry.tile % columns_}, tile.news, {}};
    tile.news = {};
    if (!tile.visited) visited_.fetch_add(1, std::memory_order_relaxed);
    tile.visited = true;
    ++in_hand_;
    around(turn->tile, [&](std::size_t index, std::size_t) { ++tiles_[index].blockers; });
    return true;
  }
  return false;
}

bool Scheduler::exchange(std::optional<Turn>& turn) {
  std::size_t seen = 0;
  {
    const std::scoped_lock lock(mutex_);
    const bool gave = turn.has_value();
    if (gave) give_back(*turn);
    turn.reset();
    if (stopped_) return false;
    const bool took = take(turn);
    if (gave && !queue_.empty()) ++chances_;
    if (took) return true;
    if (in_hand_ == 0) stop();
    seen = chances_;
  }
  // A tile usually comes free within microseconds; behind a single front, none may for a long time.
  constexpr int kYields = 200;
  constexpr int kNaps = 50;
  for (int i = 0; i < kYields && chances_ == seen && !stopped_; ++i) std::this_thread::yield();
  for (int i = 0; i < kNaps && chances_ == seen && !stopped_; ++i)
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  return !stopped_;
}

}  // namespace mulbul::sweep
