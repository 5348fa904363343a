#include "src/water/flood/storage.hpp"

#include <numeric>

#include "src/water/flood/by_height.hpp"

namespace mulbul::detail {

Climber::Climber(const Hollows& hollows) : hollows_(hollows), passed_(hollows.all.size()) {
  std::iota(passed_.begin(), passed_.end(), 0);
}

template <class T>
Storage::Storage(const Grid<T>& heights, const Basins& basins, const Hollows& hollows,
                 const std::vector<double>& spills, CellSizes sizes)
    : sizes_(std::move(sizes)), layers_(hollows.all.size()), starts_(hollows.all.size() + 2) {
  ByHeight<T> cells(heights.size() + 1);  // only the pages that it fills take memory
  const T* const ground = heights.data();
  const Index* const basin = basins.of_cell.data();
  const double* const spill = spills.data();
  cells.add_all(
      static_cast<Index>(heights.size()), [=](Index cell) { return ground[cell]; },
      [=](Index cell) { return ground[cell] < spill[basin[cell]]; });
  cells.sort();

  // `rising_` holds each cell's hollow until the cells have been dealt out.
  rising_ = {1, cells.size()};
  for (std::size_t i = 0; i < cells.size(); ++i) rising_[i] = basins.of_cell[cells.number(i)];
  Climber climber(hollows);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    rising_[i] = climber.holder(rising_[i], cells.height(i));
    ++starts_[rising_[i] + 2];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  heights_ = {1, cells.size()};
  rows_ = {1, cells.size()};
  const auto columns = static_cast<Index>(heights.columns());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Index place = starts_[rising_[i] + 1]++;
    heights_[place] = cells.height(i);
    rows_[place] = cells.number(i) / columns;
    layers_[rising_[i]].first_cell = std::min(layers_[rising_[i]].first_cell, cells.number(i));
    rising_[i] = cells.number(i);
  }

  for (Index index = 0; index < hollows.all.size(); ++index) {
    const Hollow& hollow = hollows.all[index];
    // A culvert can leave a pit with no room at all.
    if (index < basins.pits)
      layers_[index].bottom =
          starts_[index] < starts_[index + 1] ? heights_[starts_[index]] : hollow.spill;
    Gauge gauge = empty(index);
    raise(index, gauge, hollow.spill);
    layers_[index].capacity = gauge.volume;
    layers_[index].full_area = gauge.area;
    if (hollow.parent == kNone) continue;
    layers_[hollow.parent].bottom = hollow.spill;
    layers_[hollow.parent].area_below += gauge.area;
  }
}

void Storage::raise(Index hollow, Gauge& gauge, double level) const {
  Gauge risen = gauge;
  for (; risen.next < starts_[hollow + 1] && heights_[risen.next] < level; ++risen.next) {
    risen.volume += risen.area * (heights_[risen.next] - risen.level);
    risen.level = heights_[risen.next];
    risen.area += sizes_.area(rows_[risen.next]);
  }
  gauge = {level, risen.area, risen.volume + risen.area * (level - risen.level), risen.next};
}

double Storage::level_holding(Index hollow, double volume) const {
  Gauge gauge = empty(hollow);
  for (; gauge.next < starts_[hollow + 1]; ++gauge.next) {
    const double up_to_next = gauge.volume + gauge.area * (heights_[gauge.next] - gauge.level);
    if (up_to_next > volume)
      return std::min(gauge.level + (volume - gauge.volume) / gauge.area, heights_[gauge.next]);
    gauge = {heights_[gauge.next], gauge.area + sizes_.area(rows_[gauge.next]), up_to_next,
             gauge.next};
  }
  return gauge.level + (volume - gauge.volume) / gauge.area;
}

template Storage::Storage(const Grid<float>&, const Basins&, const Hollows&,
                          const std::vector<double>&, CellSizes);
template Storage::Storage(const Grid<double>&, const Basins&, const Hollows&,
                          const std::vector<double>&, CellSizes);

}  // namespace mulbul::detail
