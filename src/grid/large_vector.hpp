#pragma once

#include <vector>

#include "mulbul/grid.hpp"

namespace mulbul::detail {

template <class T>
struct CellAllocator {
  using value_type = T;

  CellAllocator() = default;
  template <class U>
  CellAllocator(const CellAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(allocate_cells(1, count, sizeof(T)).release());
  }
  void deallocate(T* items, std::size_t /*count*/) { FreeCells()(items); }
  friend bool operator==(CellAllocator, CellAllocator) = default;
};

/// On huge pages, as a `Grid` is: for tables that are read all over.
template <class T>
using LargeVector = std::vector<T, CellAllocator<T>>;

}  // namespace mulbul::detail
