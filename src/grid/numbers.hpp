#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

namespace mulbul::detail {

inline std::vector<std::size_t> numbers_below(std::size_t count) {
  std::vector<std::size_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

}  // namespace mulbul::detail
