#include "src/travel/travel.hpp"

#include "src/sweep/copy.hpp"
#include "src/sweep/engine.hpp"
#include "src/sweep/long_steps.hpp"

namespace mulbul::detail {
namespace {

class TravelRule {
 public:
  using Value = double;

  struct Workspace : sweep::SteppedWorkspace {
    Workspace() { window.floor.fill(kNoFloor); }

    sweep::Plane<double> pace;
  };

  TravelRule(const Walker& walker, const Travel& how, GridView<double> field)
      : walker_(&walker),
        pace_(walker.pace().data()),
        heading_(how.heading),
        hazard_(how.hazard.size() > 0 ? how.hazard.data() : nullptr),
        field_(field) {}

  [[nodiscard]] std::size_t columns() const { return field_.columns(); }
  [[nodiscard]] double value(std::size_t index) const { return field_[index]; }

  [[nodiscard]] double offer(Cell from, std::size_t index, double value, Direction way) const {
    const std::size_t next = index + way.offset(field_.columns());
    // No step is negative, and looking is cheaper than working it out. A wall's pace makes this
    // NaN, since a second branch would be mispredicted at every other wall.
    if (!(value + 0 * pace_[next] < field_[next])) [[likely]]
      return kNever;
    const double offered = value + walker_->step(from, index, way, heading_);
    return hazard_ == nullptr ? offered : std::max(offered, floor_of(hazard_[next]));
  }

  [[nodiscard]] bool lower(Cell, std::size_t index, double value) const {
    field_[index] = value;
    return true;
  }

  void load(const sweep::Extent& extent, Workspace& workspace) const {
    sweep::Window<double>& window = workspace.window;
    sweep::load(extent, GridView<const double>(field_), window.value);
    walker_->load_steps(extent, heading_, workspace.pace, workspace.steps);
    if (hazard_ == nullptr) return;
    sweep::load(extent, GridView(hazard_, field_.rows(), field_.columns()), window.floor);
    std::transform(window.floor.row(0), window.floor.row(sweep::Plane<double>::kSide),
                   window.floor.row(0), floor_of);
  }

  void store(const sweep::Extent& extent, Workspace& workspace) const {
    sweep::store(extent, workspace.window.value, field_);
  }

 private:
  const Walker* walker_;
  const double* pace_;
  Heading heading_;
  const double* hazard_;
  GridView<double> field_;
};

class StrideCosts : public sweep::StepCosts<double> {
 public:
  StrideCosts(const Walker& walker, const Travel& how) : walker_(walker), how_(how) {}

  void start_tile(Cell corner) override { corner_ = corner; }

  void fill_row(std::size_t row, double* costs, double* floors) override {
    const Stencil& stencil = walker_.strides().stencil();
    const GridView<const double> pace = walker_.pace();
    std::fill_n(costs, stencil.size() * sweep::kLongTile, kNever);
    for (std::size_t k = 0; k < stencil.size(); ++k) {
      const Direction way = stencil[k].way;
      const Cell first{corner_.row + row,
                       std::max<std::size_t>(corner_.column, way.right < 0 ? -way.right : 0)};
      if (!contains(pace, first) || !contains(pace, way.from(first))) continue;
      const std::size_t end =
          std::min(corner_.column + sweep::kLongTile,
                   pace.columns() - static_cast<std::size_t>(std::max(way.right, 0)));
      const std::size_t at = k * sweep::kLongTile + first.column - corner_.column;
      const std::span seconds(costs + at, end - first.column);
      fill_costs(first, way, seconds);
      if (floors != nullptr) fill_floors(first, way, seconds, {floors + at, seconds.size()});
    }
  }

 private:
  void fill_costs(Cell cell, Direction way, std::span<double> seconds) const {
    if (way.span() > 1) return walker_.strides().time(cell, way, how_.heading, seconds);
    for (double& step : seconds) {
      step = walker_.step(cell, walker_.pace().index_of(cell), way, how_.heading);
      ++cell.column;
    }
  }

  void fill_floors(Cell first, Direction way, std::span<const double> seconds,
                   std::span<double> floors) const {
    if (way.span() == 1) {
      const std::span ends(&how_.hazard[way.from(first)], floors.size());
      std::ranges::transform(ends, floors.begin(), floor_of);
      return;
    }
    walker_.strides().first_hazard(first, way, how_.hazard, floors);
    std::ranges::transform(floors, seconds, floors.begin(),
                           [](double hazard, double step) { return floor_of(hazard) + step; });
  }

  const Walker& walker_;
  const Travel& how_;
  Cell corner_;
};

template <class Field>
void plant(Field& field, const Travel& how, const std::function<void(const Seed&)>& seeds) {
  seeds([&](Cell cell, double value) {
    const double floor = how.hazard.size() == 0 ? kNoFloor : floor_of(how.hazard[cell]);
    field.seed(cell, std::max(value + 0.0, floor));
  });
}

}  // namespace

Grid<double> travel(const Walker& walker, const Travel& how,
                    const std::function<void(const Seed&)>& seeds, const Execution& execution) {
  if (walker.neighbours() == Neighbours::twenty_four) {
    sweep::LongField<double> field(walker.pace().rows(), walker.pace().columns(), execution);
    plant(field, how, seeds);
    field.run({walker.strides().stencil(),
               [&] { return std::make_unique<StrideCosts>(walker, how); }, how.hazard.size() > 0},
              execution, how.limit);
    return field.take(kNever, execution);
  }
  Grid<double> field(walker.pace().rows(), walker.pace().columns());
  for_each_row(execution, field.rows(), field.columns(),
               [&](std::size_t row) { std::ranges::fill(field.row(row), kNever); });

  sweep::Engine engine(TravelRule(walker, how, field.mutable_view()), field.rows(),
                       field.columns());
  plant(engine, how, seeds);
  engine.run(walker.neighbours(), execution, how.limit);
  return field;
}

}  // namespace mulbul::detail
