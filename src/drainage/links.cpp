#include "src/drainage/links.hpp"

#include "src/drainage/ways.hpp"
#include "src/grid/workers.hpp"

namespace mulbul::detail {

std::vector<StreamLink> trace_links(const Directions& directions, const BitGrid& network,
                                    const CellSizes& sizes, const Execution& execution) {
  const GridView<const std::uint8_t> ways = directions.ways();
  std::vector<std::size_t> starts;
  BitGrid is_start(ways.rows(), ways.columns());
  for_each_cell(network, [&](Cell cell) {
    int donors = 0;
    for (std::size_t way = 0; way < 8; ++way) {
      const Cell donor = kDirections[way].from(cell);
      donors += contains(ways, donor) && network[donor] && ways[donor] == 7 - way ? 1 : 0;
    }
    if (donors == 1) return;
    starts.push_back(ways.index_of(cell));
    is_start.set(cell);
  });
  const std::size_t bytes = 200 * starts.size() + 2 * sizeof(Cell) * count_cells(network);
  make_room(execution, {starts.size(), "links", static_cast<double>(bytes)});
  std::vector<StreamLink> links;
  links.reserve(starts.size());
  for (const std::size_t start : starts) {
    StreamLink& link = links.emplace_back(StreamLink{{ways.cell_at(start)}, ways.cell_at(start)});
    while (link.drains_to == 0 && is_step(ways[link.last])) {
      const Direction step = kDirections[ways[link.last]];
      link.length += step.length(sizes, link.last.row);
      const Cell next = link.cells.emplace_back(step.from(link.last));
      if (is_start[next])
        link.drains_to = std::ranges::lower_bound(starts, ways.index_of(next)) - starts.begin() + 1;
      else
        link.last = next;
    }
  }
  return links;
}

}  // namespace mulbul::detail
