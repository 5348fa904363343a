// The library and its plain baselines behind a C interface, so that one Python process can time
// them and the peers on the same arrays.
#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <numeric>

#include "mulbul/fill.hpp"
#include "mulbul/rain.hpp"

namespace {

/// Keeps a result for Python to read in place, until the next with as many threads.
template <class T>
const T* keep(mulbul::Grid<T> result, unsigned threads) {
  static std::map<unsigned, mulbul::Grid<T>> kept;
  return (kept[threads] = std::move(result)).data();
}

}  // namespace

extern "C" {

const float* bench_fill(const float* heights, std::size_t rows, std::size_t columns,
                        unsigned threads) {
  const mulbul::GridView<const float> terrain(heights, rows, columns);
  return keep(mulbul::fill(terrain, {.execution = {.threads = threads}}), threads);
}

std::int64_t bench_rain(const std::int64_t* heights, std::size_t count) {
  return mulbul::rain({heights, count});
}

std::int64_t bench_sum(const std::int64_t* heights, std::size_t count) {
  return std::accumulate(heights, heights + count, std::int64_t{0});
}

std::int64_t bench_two_pointers(const std::int64_t* heights, std::size_t count) {
  std::int64_t water = 0;
  std::int64_t level = std::numeric_limits<std::int64_t>::min();
  for (const std::int64_t *left = heights, *right = heights + count - 1; left < right;) {
    const std::int64_t lower = *left < *right ? *left++ : *right--;
    level = std::max(level, lower);
    water += level - lower;
  }
  return water;
}
}
