#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <rapidcheck/gtest.h>

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <random>
#include <thread>
#include <vector>

#include "mulbul/execution.hpp"
#include "mulbul/grid.hpp"

namespace mulbul::test {

/// Runs `body` once for each SIMD target that this processor has.
template <class Body>
void on_every_target(const Body& body) {
  struct Reset {
    ~Reset() { hwy::SetSupportedTargetsForTest(0); }
  } const reset;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    hwy::GetChosenTarget().Update(hwy::SupportedTargets());
    SCOPED_TRACE(hwy::TargetName(target));
    body();
  }
}

/// Real threads, however few the cores, and ones that ThreadSanitizer can see into.
inline Execution on_threads(unsigned threads) {
  return {.threads = threads,
          .launch = [](unsigned count, const std::function<void(unsigned)>& work) {
            std::vector<std::jthread> others;
            for (unsigned worker = 1; worker < count; ++worker) others.emplace_back(work, worker);
            work(0);
          }};
}

/// Runs `body(execution)` on each SIMD target with one thread, and on the best with 2 and 8.
template <class Body>
void in_every_way(const Body& body) {
  on_every_target([&] { body(on_threads(1)); });
  body(on_threads(2));
  body(on_threads(8));
}

template <class T>
Grid<T> grid_of(std::initializer_list<std::initializer_list<T>> rows) {
  Grid<T> grid(rows.size(), rows.begin()->size());
  T* cell = grid.data();
  for (const auto& row : rows) cell = std::copy(row.begin(), row.end(), cell);
  return grid;
}

/// `row` between two rows of `rim`.
template <class T>
Grid<T> between(T rim, const std::vector<T>& row) {
  Grid<T> grid(3, row.size(), rim);
  std::copy(row.begin(), row.end(), grid.row(1).begin());
  return grid;
}

template <class T>
std::vector<T> row_of(const Grid<T>& grid, std::size_t row = 1) {
  return {grid.row(row).begin(), grid.row(row).end()};
}

template <class T>
bool same_bits(const Grid<T>& a, const Grid<T>& b) {
  return a.rows() == b.rows() && a.columns() == b.columns() &&
         std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0;
}

/// Makes a whole input from the one seed that a property is given, and reports if it fails.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  template <class T>
  T between(T low, T high) {
    return std::uniform_int_distribution<T>(low, high)(engine_);
  }
  double real(double low, double high) {
    return std::uniform_real_distribution<double>(low, high)(engine_);
  }
  bool chance(double probability) { return real(0, 1) < probability; }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[between<std::size_t>(0, choices.size() - 1)];
  }

 private:
  std::mt19937_64 engine_;
};

/// RapidCheck's own integers start small, and would repeat.
inline Dice draw_dice() {
  return Dice(
      *rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>())));
}

}  // namespace mulbul::test
