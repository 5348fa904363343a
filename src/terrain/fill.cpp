#include "mulbul/fill.hpp"

#include <functional>

#include "src/terrain/fill_rule.hpp"
#include "src/terrain/height_types.hpp"

namespace mulbul {

template <Height T>
Grid<T> fill(GridView<const T> heights, const FillOptions& options) {
  return detail::fill_by<T>(heights, options, std::identity{});
}

template <Height T>
std::size_t count_stranded(GridView<const T> heights, const FillOptions& options) {
  if (options.holes == Holes::drain) return 0;
  return detail::find_boundary(detail::find_nodata(heights, options), options).stranded;
}

#define MULBUL_INSTANTIATE(T)                                   \
  template Grid<T> fill(GridView<const T>, const FillOptions&); \
  template std::size_t count_stranded(GridView<const T>, const FillOptions&);
MULBUL_EACH_HEIGHT(MULBUL_INSTANTIATE)
#undef MULBUL_INSTANTIATE

}  // namespace mulbul
