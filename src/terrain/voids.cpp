#include "src/terrain/voids.hpp"

#include "src/grid/regions.hpp"
#include "src/terrain/outlets.hpp"

namespace mulbul::detail {

BitGrid nodata_of(const Terrain& terrain) {
  return std::visit([&](auto heights) { return find_nodata(heights, {.nodata = terrain.nodata}); },
                    terrain.heights);
}

BitGrid check_sea(const Places& sea, const BitGrid& cells, BitGrid nodata, Neighbours neighbours,
                  Findings& findings) {
  check_on_map(sea, "sea", findings);
  BitGrid joined = regions_with(nodata, cells, neighbours);
  remove(nodata, joined);
  if (any(nodata))
    findings.push_back({Finding::Kind::sea_stops_at_nodata, "sea", count_cells(nodata)});
  BitGrid unnamed = joined;
  remove(unnamed, cells);
  if (any(unnamed)) findings.push_back({Finding::Kind::sea_in_nodata, "sea", count_cells(unnamed)});
  if (!any(cells)) throw Refusal({Finding::Kind::no_sea, "sea"});
  return joined;
}

}  // namespace mulbul::detail
