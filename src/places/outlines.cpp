#include "mulbul/outlines.hpp"

#include <algorithm>
#include <map>

#include "src/grid/directions.hpp"
#include "src/grid/sets.hpp"

namespace mulbul {
namespace {

using detail::Direction;
using detail::Index;
using IdAt = std::function<std::int32_t(Cell)>;
using Ring = std::vector<Point>;

/// A cell's sides, clockwise from its top: the way along each, and its last corner.
constexpr std::array<Direction, 4> kAlong{{{0, 1}, {1, 0}, {0, -1}, {-1, 0}}};
constexpr std::array<Direction, 4> kEnds{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}};
constexpr std::size_t kTop = 0;
constexpr std::size_t kLeft = 3;

struct Start {
  std::int32_t id;
  Index cell;
  Index corners = 0;
};

double twice_area(const Ring& ring) {
  double sum = 0;
  for (std::size_t i = 1; i + 1 < ring.size(); ++i) {
    sum += (ring[i].x - ring[0].x) * (ring[i + 1].y - ring[0].y) -
           (ring[i + 1].x - ring[0].x) * (ring[i].y - ring[0].y);
  }
  return sum;
}

class Tracer {
 public:
  Tracer(std::size_t rows, std::size_t columns, const IdAt& id_at)
      : walked_(rows, columns), id_at_(id_at) {}

  /// One for each border, in the row order of their first cells.
  std::vector<Start> find_starts() {
    std::vector<Start> starts;
    std::vector<std::int32_t> above(walked_.columns());
    for (std::size_t row = 0; row < walked_.rows(); ++row) {
      for (std::size_t column = 0; column < above.size(); ++column) {
        const Cell cell{row, column};
        const std::int32_t id = id_at_(cell);
        if (std::exchange(above[column], id) == id || id <= 0 || walked_[cell]) continue;
        starts.push_back({id, static_cast<Index>(row * above.size() + column)});
        walk(
            cell, id,
            [&](Cell on, std::size_t side) {
              if (side == kTop) walked_.set(on);
            },
            [&](Cell, bool) { ++starts.back().corners; });
      }
    }
    return starts;
  }

  /// Of the starts of one id.
  [[nodiscard]] Geometry areas_from(std::span<const Start> starts) const {
    Geometry areas;
    std::vector<std::pair<Index, Ring>> holes;
    std::vector<std::size_t> area_of(starts.size(), SIZE_MAX);  // by border
    std::vector<std::pair<std::size_t, Index>> left_sides;      // with their borders
    for (Index border = 0; border < starts.size(); ++border) {
      const auto add_side = [&](Cell on, std::size_t side) {
        if (side == kLeft && starts.size() > 1) left_sides.emplace_back(index_of(on), border);
      };
      for (Ring& ring : rings_from(starts[border], add_side)) {
        if (twice_area(ring) < 0) {
          holes.emplace_back(border, std::move(ring));
        } else {
          area_of[border] = areas.size();
          areas.push_back({Shape::Kind::area, {std::move(ring)}});
        }
      }
    }
    // The cell to the left of a hole is in its area, and that cell's run starts at a border that is
    // further left.
    std::ranges::sort(left_sides);
    std::ranges::stable_sort(holes, {}, [](const auto& hole) { return hole.second[0].x; });
    for (auto& [border, ring] : holes) {
      if (area_of[border] == SIZE_MAX) {
        const Point corner = ring[0];
        const std::size_t beside =
            index_of({static_cast<std::size_t>(corner.y), static_cast<std::size_t>(corner.x) - 1});
        const auto run = std::ranges::upper_bound(left_sides, std::pair(beside, detail::kNone)) - 1;
        area_of[border] = area_of[run->second];
      }
      areas[area_of[border]].rings.push_back(std::move(ring));
    }
    return areas;
  }

 private:
  [[nodiscard]] std::size_t index_of(Cell cell) const {
    return cell.row * walked_.columns() + cell.column;
  }

  /// Goes round with the id's cells on its right, and never from one to another by a corner. It
  /// tells `turn(corner, is_pinch)` of each, and whether two of those cells meet there.
  template <class Pass, class Turn>
  void walk(Cell first, std::int32_t id, const Pass& pass, const Turn& turn) const {
    const auto has = [&](Cell cell) {
      return detail::contains(walked_, cell) && id_at_(cell) == id;
    };
    Cell cell = first;
    std::size_t side = kTop;
    do {
      pass(cell, side);
      const Cell ahead = kAlong.at(side).from(cell);
      const Cell outward = kAlong.at((side + 3) % 4).from(ahead);
      const bool goes_on = has(ahead);
      const bool has_outward = has(outward);
      if (!goes_on || has_outward) turn(kEnds.at(side).from(cell), !goes_on && has_outward);
      cell = !goes_on ? cell : has_outward ? outward : ahead;
      side = (side + (!goes_on ? 1 : has_outward ? 3 : 0)) % 4;
    } while (cell != first || side != kTop);
  }

  /// A border, cut into closed rings where it comes to a corner twice. Each starts at its leftmost
  /// corner, and of those the highest.
  template <class Pass>
  [[nodiscard]] std::vector<Ring> rings_from(Start start, const Pass& pass) const {
    std::vector<Ring> rings;
    Ring open;
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> pinches;  // their places in `open`
    const auto close_from = [&](std::size_t place) {
      Ring& ring =
          rings.emplace_back(open.begin() + static_cast<std::ptrdiff_t>(place), open.end());
      open.resize(place);
      const auto first =
          std::ranges::min_element(ring, {}, [](Point at) { return std::pair(at.x, at.y); });
      // NOLINTNEXTLINE(modernize-use-ranges): Clang 14 cannot compile that one
      std::rotate(ring.begin(), first, ring.end());
      ring.push_back(ring[0]);
    };
    const Cell first{start.cell / walked_.columns(), start.cell % walked_.columns()};
    walk(first, start.id, pass, [&](Cell corner, bool is_pinch) {
      if (is_pinch) {
        const auto [found, is_new] = pinches.try_emplace({corner.row, corner.column}, open.size());
        if (!is_new) close_from(found->second);
      }
      open.push_back({static_cast<double>(corner.column), static_cast<double>(corner.row)});
    });
    close_from(0);
    return rings;
  }

  BitGrid walked_;  // the cells whose top is on a border that has been found
  const IdAt& id_at_;
};

}  // namespace

void trace_outlines(std::size_t rows, std::size_t columns, const IdAt& id_at,
                    const std::function<void(std::int32_t, Geometry)>& take,
                    const std::function<void(std::size_t)>& foresee) {
  if (rows * columns > UINT32_MAX) throw InputError("outlines take under 2^32 cells");
  Tracer tracer(rows, columns, id_at);
  std::vector<Start> starts = tracer.find_starts();
  std::ranges::sort(starts, {}, [](Start start) { return std::pair(start.id, start.cell); });
  std::size_t most = 0;
  for (std::size_t corners = 0, i = 0; i < starts.size(); ++i) {
    corners = starts[i].corners + (i > 0 && starts[i - 1].id == starts[i].id ? corners : 0);
    most = std::max(most, corners);
  }
  if (foresee) foresee(most);
  for (auto first = starts.begin(); first != starts.end();) {
    const auto end = std::ranges::upper_bound(first, starts.end(), first->id, {}, &Start::id);
    take(first->id, tracer.areas_from({first, end}));
    first = end;
  }
}

Geometry outline_of(const Place& place) {
  if (place.runs.empty()) return {};
  const auto [top, bottom] = std::ranges::minmax(place.runs, {}, &Run::row);
  const Cell corner{top.row, std::ranges::min(place.runs, {}, &Run::begin).begin};
  BitGrid cells(bottom.row + 1 - corner.row,
                std::ranges::max(place.runs, {}, &Run::end).end - corner.column);
  place.for_each_cell([&](Cell at) {
    cells.set({at.row - corner.row, at.column - corner.column});
  });
  Geometry outline;
  trace_outlines(
      cells.rows(), cells.columns(), [&](Cell cell) { return cells[cell] ? 1 : 0; },
      [&](std::int32_t, Geometry areas) { outline = std::move(areas); });
  for (Shape& area : outline) {
    for (Ring& ring : area.rings) {
      for (Point& at : ring)
        at = {at.x + static_cast<double>(corner.column), at.y + static_cast<double>(corner.row)};
    }
  }
  return outline;
}

}  // namespace mulbul
