#include "src/places/surroundings.hpp"

#include <map>
#include <utility>

#include "src/places/beside.hpp"
#include "src/places/describe.hpp"
#include "src/places/parts.hpp"

namespace mulbul::detail {

Surroundings::Surroundings(const Places& footprints, const BitGrid& roofs, const BitGrid& nodata,
                           Neighbours neighbours, Findings& findings)
    : is_enclosed_(footprints.size()) {
  const auto ground_beside = [&](const Place& place) {
    std::vector<Cell> cells = cells_beside(place, roofs, neighbours);
    std::erase_if(cells, [&](Cell cell) { return nodata[cell]; });
    cells.shrink_to_fit();
    return cells;
  };
  struct Enclosed {
    std::size_t building;
    std::string name;
    std::size_t block = 0;  // its list
  };
  std::vector<Enclosed> parts;
  std::multimap<std::pair<std::size_t, std::size_t>, std::size_t> by_first_cell;
  for (std::size_t i = 0; i < footprints.size(); ++i) {
    list_of_.push_back(i);
    lists_.push_back(ground_beside(footprints[i]));
    if (footprints[i].parts.empty() && !lists_.back().empty()) continue;
    for_each_part(footprints[i], "buildings", [&](const Place& part) {
      if (part.runs.empty() || !ground_beside(part).empty()) return;
      is_enclosed_[i] = true;
      by_first_cell.emplace(std::pair(part.runs[0].row, part.runs[0].begin), parts.size());
      parts.push_back({i, describe(part, "buildings")});
    });
  }
  if (parts.empty()) return;

  for (const Place& block : patches_of(roofs)) {
    const std::size_t list = lists_.size();
    for (const auto [row, begin, end] : block.runs) {
      const auto past = by_first_cell.lower_bound({row, end});
      for (auto at = by_first_cell.lower_bound({row, begin}); at != past; ++at) {
        if (lists_.size() == list) lists_.push_back(ground_beside(block));
        parts[at->second].block = list;
      }
    }
  }
  std::vector<std::string> amid_others;
  std::vector<std::string> unsurveyed;
  for (Enclosed& part : parts) {
    add_block(part.building, part.block);
    (lists_[part.block].empty() ? unsurveyed : amid_others).push_back(std::move(part.name));
  }
  add_if_any(findings, Finding::Kind::enclosed_buildings, "buildings", std::move(amid_others));
  add_if_any(findings, Finding::Kind::buildings_in_nodata, "buildings", std::move(unsurveyed));
}

void Surroundings::add_block(std::size_t building, std::size_t list) {
  std::size_t& own = list_of_[building];
  if (own == list || lists_[own].empty()) {
    own = list;
    return;
  }
  if (own != building) lists_[building] = lists_[std::exchange(own, building)];
  lists_[building].insert(lists_[building].end(), lists_[list].begin(), lists_[list].end());
}

}  // namespace mulbul::detail
