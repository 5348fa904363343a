#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "src/fire/searches.hpp"
#include "src/fire/ways.hpp"
#include "src/grid/regions.hpp"

namespace mulbul::detail {
namespace {

constexpr std::uint32_t kLeap = sizeof(std::uint64_t);

/// The head of the fire, or of the person's possible routes, in one passage.
struct Runner {
  std::uint32_t cell = 0;
  std::uint32_t ahead = ~0U;  // every way but the one it came by

  /// For `kLeft` or `kRight`.
  [[nodiscard]] bool heads(Way way) const { return ~ahead == ((kLeft | kRight) ^ way); }
};

class Passages {
 public:
  explicit Passages(const BitGrid& open) : ways_(ways_of(open)) {
    const auto down = static_cast<std::uint32_t>(open.columns());
    moves_[kLeft] = {0U - 1, ~std::uint32_t{kRight}};
    moves_[kRight] = {1, ~std::uint32_t{kLeft}};
    moves_[kUp] = {0U - down, ~std::uint32_t{kDown}};
    moves_[kDown] = {down, ~std::uint32_t{kUp}};
  }

  /// Each runner takes its cell, if no other has, and goes on by every way from there. Returns the
  /// number of exits taken.
  std::int64_t advance(std::vector<Runner>& runners) {
    std::uint8_t* const cells = ways_.get();
    std::int64_t exits = 0;
    Runner* kept = runners.data();
    for (const Runner runner : runners) {
      const std::uint32_t ways = cells[runner.cell] & runner.ahead;
      cells[runner.cell] = 0;
      // A bend costs no branch: only forks, dead ends and exits do.
      if (const Runner move = moves_[ways]; move.cell != 0) [[likely]] {
        *kept++ = {runner.cell + move.cell, move.ahead};
      } else if (ways != 0) {
        exits += (ways & kOut) != 0 ? 1 : 0;
        fork(runner.cell, ways & ~std::uint32_t{kOut});
      }
    }
    runners.resize(static_cast<std::size_t>(kept - runners.data()));
    if (!forked_.empty()) {
      runners.insert(runners.end(), forked_.begin(), forked_.end());
      forked_.clear();
    }
    return exits;
  }

  /// Whether each runner's next `kLeap` cells are a straight passage along a row.
  [[nodiscard]] bool can_leap(const std::vector<Runner>& runners) const {
    return std::ranges::all_of(runners, [&](Runner runner) {
      constexpr std::uint64_t kStraight = 0x0101010101010101U * (kLeft | kRight);
      if (runner.cell < kLeap || !(runner.heads(kRight) || runner.heads(kLeft))) return false;
      return std::memcmp(&ways_[leap_start(runner)], &kStraight, kLeap) == 0;
    });
  }

  /// `kLeap` seconds at once. Runners that pass each other land on taken cells, and end there.
  void leap(std::vector<Runner>& runners) {
    for (Runner& runner : runners) {
      std::memset(&ways_[leap_start(runner)], 0, kLeap);
      runner.cell += runner.heads(kRight) ? kLeap : 0U - kLeap;
    }
  }

 private:
  static std::uint32_t leap_start(Runner runner) {
    return runner.heads(kRight) ? runner.cell : runner.cell + 1 - kLeap;
  }

  void fork(std::uint32_t cell, std::uint32_t ways) {
    for (; ways != 0; ways &= ways - 1) {
      const Runner move = moves_[ways & (0U - ways)];
      forked_.push_back({cell + move.cell, move.ahead});
    }
  }

  std::unique_ptr<std::uint8_t[]> ways_;  // 0 once a cell is taken
  std::array<Runner, 32> moves_{};        // by set of ways: the step, if there is just one way
  std::vector<Runner> forked_;
};

}  // namespace

std::optional<std::int64_t> search_passages(const Plan& plan) {
  const auto runner_at = [columns = plan.open.columns()](Cell cell) {
    return Runner{static_cast<std::uint32_t>(cell.row * columns + cell.column)};
  };
  std::vector<Runner> person{runner_at(plan.person)};
  std::vector<Runner> fire;
  for_each_cell(plan.burning, [&](Cell cell) { fire.push_back(runner_at(cell)); });

  Passages passages(plan.open);
  std::int64_t exits = count_exits(plan);
  for (std::int64_t second = 0; exits > 0 && !person.empty(); ++second) {
    while (second % kLeap == 0 && passages.can_leap(person) && passages.can_leap(fire)) {
      passages.leap(fire);
      passages.leap(person);
      second += kLeap;
    }
    exits -= passages.advance(fire);
    if (passages.advance(person) > 0) return second + 1;
  }
  return std::nullopt;
}

}  // namespace mulbul::detail
