#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mulbul/flood.hpp"
#include "mulbul/ground.hpp"
#include "mulbul/storm.hpp"
#include "mulbul/table.hpp"
#include "mulbul/terrain.hpp"

namespace mulbul {

namespace detail {
class Surroundings;
}

struct FloodStudyOptions {
  /// In metres. The tables have columns or a row for each. The study adds the total of a storm that
  /// ends; and if there is then none, 0 for a sea level.
  std::vector<double> rains{};
  std::optional<Storm> storm{};
  Flow flow = Flow::steepest;
  /// These are as in `FloodOptions`, but a cell that is NaN loses nothing.
  double runoff = 1;
  GridView<const double> runoff_by_cell{};
  double initial_loss = 0;
  GridView<const double> initial_loss_by_cell{};
  std::optional<double> curve_number{};
  GridView<const double> curve_number_by_cell{};
  Places sea{};
  std::optional<double> sea_level{};
  /// The metres from the ground beside a building up to its floor: none, one for all, or one for
  /// each. NaN is 0.
  std::vector<double> floors{};
  std::vector<bool> diverts{};  ///< Empty, or for each of the terrain's culverts.
  /// Ponds that are shallower or hold less are left out of the tables. They still store water, but
  /// reach no building.
  double min_depth = 0;
  double min_volume = 0;
  Execution execution{};
};

struct FlowPaths {
  /// A row for each line: `id` from 1, its last own `point`, its `length`, and what passes that
  /// point in each rain, such as `flow_60mm`.
  Table table;
  /// Each runs down to where others join it, or to a pit, an outlet or a culvert.
  std::vector<std::optional<Route>> lines;
};

struct DeepWater {
  /// A row for each pond that has some, listed or not: `id` from 1, the `rain`, the `pond` (0 for
  /// the sea), and that water's `area` and `deepest`.
  Table table;
  SparseGrid<std::int32_t> ids;  ///< Of each cell's row, or 0.
};

struct CulvertFlows {
  /// A row for each culvert: `inlet_point` and `outlet_point`, where its mouths came to lie; and
  /// for each rain such as `passed_60mm`. One of several parts has those of its busiest.
  Table table;
  Findings findings;
};

/// Rain on a town: the ponds, the water balance, and the exposure of each building.
///
/// A building's water is that of the cells beside it, and it is reached when that is `deeper_than`
/// some metres above its floor. One amid others has the water beside their block. Ponds that are
/// not listed do not count; nor do those that are only the stair-steps of a footprint on a slope.
class FloodStudy {
 public:
  /// Costs what a `Flood` does, and keeps no view of its arguments. Throws `InputError`.
  explicit FloodStudy(const Terrain& terrain, const FloodStudyOptions& options = {});

  /// Depths, onsets, flows and catchments.
  [[nodiscard]] const Flood& model() const { return model_; }
  [[nodiscard]] const Findings& findings() const { return findings_; }
  [[nodiscard]] const std::vector<double>& rains() const { return rains_; }
  /// With the nodata around them, where they are cut out of the terrain.
  [[nodiscard]] const Places& footprints() const { return footprints_; }
  /// The cells of all the footprints.
  [[nodiscard]] const BitGrid& roofs() const { return roofs_; }
  /// In metres; NaN for nodata and under a building.
  [[nodiscard]] double ground_at(Cell cell) const;

  /// The ids of the ponds that are deep and large enough for the tables, rising.
  [[nodiscard]] const std::vector<std::int32_t>& listed() const { return listed_; }
  /// A row for each listed pond: `id`, `area`, `capacity`, `deepest`, `deepest_point`,
  /// `spill_height`, `spill_point`, `catchment`, `spills_into` (the next listed pond, or 0 for off
  /// the map), `full_at`; for each rain such as 60 mm, `volume_60mm` and `spilled_in_60mm`; the
  /// area `upstream` once all are full; and `touches_edge`, 1 if that may go on past the map or
  /// into nodata.
  [[nodiscard]] Table ponds() const;
  /// The id of the listed pond that covers a cell when full, or 0.
  [[nodiscard]] std::int32_t pond_at(Cell cell) const;
  /// The id of the first listed pond that a cell drains or spills to, or 0.
  [[nodiscard]] std::int32_t catchment_at(Cell cell) const;
  /// A row for each listed pond: its `id`, and the `area` of the cells that have it.
  [[nodiscard]] Table catchments() const;
  /// A row for each cell by which water leaves: `point`, `catchment`, `outflow_60mm`, `upstream`
  /// and `touches_edge`.
  [[nodiscard]] Table outflows() const;

  [[nodiscard]] DeepWater water(double rain, double deeper_than) const;

  /// The lines that carry at least `min_flow` cubic metres in the heaviest rain. By default that is
  /// what falls on 2,000 m², or on 200 cells if they are more.
  [[nodiscard]] FlowPaths flow_paths(std::optional<double> min_flow = {}) const;
  [[nodiscard]] CulvertFlows culverts() const;

  /// A row for each building: `point`, `depth_60mm`, `onset`, `rank` from 1 for the first reached,
  /// the `pond` that reaches it, and `flow_60mm`, the most that passes any cell beside it. All are
  /// NaN for one that is off the map, and the rank and pond for one that is never reached.
  [[nodiscard]] Table buildings(double deeper_than) const;
  /// The deepest water against some buildings, and the most that passes: a row for each of `rains`.
  [[nodiscard]] Grid<float> building_depths(std::span<const double> rains,
                                            std::span<const std::size_t> which) const;
  [[nodiscard]] Grid<double> building_flows(std::span<const double> rains,
                                            std::span<const std::size_t> which) const;
  /// The rainfall past which each is reached: infinite if never, minus infinity by the sea, and
  /// NaN if it is off the map or amid nodata.
  [[nodiscard]] std::vector<double> building_onsets(double deeper_than) const;
  /// Findings if small ponds lead it, or some count as dry only because their pond is not listed.
  [[nodiscard]] Findings check_ranking(double deeper_than) const;

  /// A row for each rain: the rainfall as `rain`; `fallen`, `loss`, `stored` and `outflow` in cubic
  /// metres; the area `flooded`; and with buildings, `buildings_reached`.
  [[nodiscard]] Table balance(double deeper_than) const;
  /// The square metres that each of some rising `rains` takes past the model's `onsets`.
  [[nodiscard]] std::vector<double> areas_past(const SparseGrid<double>& onsets,
                                               std::span<const double> rains) const;

  /// The seconds of a storm past which the water is so deep: a hazard for `evacuate`. So that it
  /// shows no false refuge, a building or an enclosed hole has the earliest beside it, whatever its
  /// floor and whether or not the pond is listed. The model's `onsets` for that depth may be given.
  [[nodiscard]] SparseGrid<double> arrival(double deeper_than, const Storm& storm,
                                           std::optional<SparseGrid<double>> onsets = {}) const;
  /// What to know before that serves as a hazard.
  [[nodiscard]] Findings check_arrival(double deeper_than, const Storm& storm) const;

 private:
  struct Beside;
  struct Reach;
  /// What a building has besides the water beside it.
  struct Alone {
    float depth = 0;  // NaN if nothing is known of its ground
    bool is_in_sea = false;
  };

  Flood model_of(const Terrain& terrain, const FloodStudyOptions& options);
  [[nodiscard]] const detail::FloodModel& core() const { return *model_.model_; }
  void list_ponds(const FloodStudyOptions& options);
  void check_buildings(const BitGrid& outlets);
  void check_surroundings(const Terrain& terrain);
  [[nodiscard]] double depth_to_reach(std::size_t building, double deeper_than) const;
  void check_holes(const Terrain& terrain, const FloodStudyOptions& options);
  [[nodiscard]] Beside beside(std::span<const std::size_t> which, bool only_counted) const;
  [[nodiscard]] std::vector<Reach> reaches(double deeper_than) const;
  [[nodiscard]] Findings check_unlisted(std::span<const Reach> reached, double deeper_than) const;
  [[nodiscard]] bool counts_for_buildings(Cell cell) const;

  Findings findings_;
  std::vector<double> rains_;
  double offset_;
  Neighbours neighbours_;
  Places footprints_;
  std::vector<double> floors_;
  BitGrid roofs_;
  std::vector<std::string> culvert_names_;
  std::vector<std::size_t> culvert_of_line_;
  BitGrid bare_ponds_;  // beside the roofs, while the study is being made
  Flood model_;
  std::vector<std::int32_t> listed_;
  std::vector<std::int32_t> stand_ins_;  // by id: itself if listed, else the next that is, or 0
  std::shared_ptr<const detail::Surroundings> surroundings_;  // null if there are no buildings
  std::vector<Alone> alone_;
  std::vector<bool> is_puddle_;  // by id
};

/// How many of some onsets each of any `rains` is past.
[[nodiscard]] std::vector<std::int64_t> count_past(std::span<const double> onsets,
                                                   std::span<const double> rains);

/// Turns onsets into seconds of a storm. Buildings have none, so with those, take
/// `FloodStudy::arrival` as the hazard.
[[nodiscard]] SparseGrid<double> arrival_of(SparseGrid<double> onsets, const Storm& storm);

/// The level of the sea, in metres, past which each cell is under it: the least, over paths from
/// the sea and through culverts, of the highest ground on the path. It is infinite if there is no
/// path, and NaN for nodata. No building holds the sea back. Throws `InputError`.
[[nodiscard]] Grid<float> sea_onset(const Terrain& terrain, const Places& sea,
                                    const Execution& execution = {});

/// As columns name it: "60mm".
[[nodiscard]] std::string rain_name(double rain);

/// A finding if it is more than has ever fallen in a day, and so is likely in another unit.
[[nodiscard]] Findings check_rain(double rain);

}  // namespace mulbul
