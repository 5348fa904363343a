// What a study assumed, moved or doubts, as data; and the words for it.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "mulbul/error.hpp"
#include "mulbul/frame.hpp"
#include "mulbul/grid.hpp"

namespace mulbul {

struct Finding {
  /// Each says what it has besides its `input`. Later releases may add kinds.
  enum class Kind {
    off_the_map,            ///< `places` that are left out.
    no_geometry,            ///< `places` that are nowhere, and their `heads`.
    moved,                  ///< `places`, the `cells` that they moved to, and the snap as `size`.
    unplaced,               ///< `places` and `heads` beyond a snap of `size`; the snap `needed`.
    closed,                 ///< `places`: exits that a block covers.
    no_effect,              ///< `places` to open or block that change nothing.
    road_not_cut,           ///< `places` to block that leave a way past on some road.
    shared_people,          ///< `places` of several parts, and their `heads`.
    worse_nearby,           ///< `places` of people with ground worse off than where they start.
    block_stops_fire,       ///< It reaches `count` cells that are blocked.
    no_hazard,              ///< Everyone with a way out is safe.
    edges_not_joined,       ///< The map goes round the earth.
    distorted,              ///< A metre of the map is, at worst, `size` metres of ground.
    unknown_heights,        ///< `count` open cells, taken as level.
    unlikely_heights,       ///< `count` cells that are taken as ground, the first at `size` metres.
    unknown_runoff,         ///< `count` cells, from which all the rain runs off.
    stranded,               ///< `count` cells on islands in held holes.
    outlet_under_building,  ///< It drains only the roof.
    enclosed_buildings,     ///< `places` with no ground beside them, but beside their block.
    courtyards,             ///< `count` ponds that buildings enclose.
    short_culverts,         ///< `places` within one cell.
    unlikely_rain,          ///< Of `size` metres.
    unlikely_intensity,     ///< Of `size` metres a second.
    hazard_mostly_zero,     ///< It is at `count` cells from the start.
    outside_hazard,         ///< `count` open cells, which it is taken never to reach.
    fire_walled_in,         ///< It reaches a share `size` of the open ground.
    edge_of_roads,          ///< The edge is an exit, and is only the box around the roads.
    small_refuges,          ///< `count` under a hectare, the `heads` bound for them, and as
                            ///< `size` the heads that get out no other way.
    no_refuge,              ///< None is unreached, or none of `size` square metres.

    // These end the study.
    none_on_the_map,  ///< The first of `places`, like all that came with it.
    on_a_wall,        ///< The same, with no open ground within `size` metres.
    no_place,         ///< The input has none on open ground.
    sheared,
    rows_off_parallels,
    not_on_earth,      ///< As `places`, what it spans.
    no_overlap,        ///< As `places`, what it and the map span.
    negative_speed,    ///< Of `size`, at the first of `cells`.
    negative_cost,     ///< The same.
    negative_arrival,  ///< The same.
    runoff_range,      ///< A share of `size`.
    unknown_classes,   ///< As `places`, those that the speed table lacks.
    rain_twice,        ///< As `places`, its name.
    fire_on_roads,
    refuge_without_hazard,

    // Of floods.
    unknown_loss,         ///< `count` cells, which lose nothing.
    holes_drain,          ///< `count` enclosed holes, to which `size` square metres drain.
    holes_take_water,     ///< The same, with the cubic metres of the heaviest rain.
    culvert_slid,         ///< `places` with a mouth more than three cells from its end.
    culvert_idle,         ///< `places` that pass nothing.
    endless_rain,         ///< `count` cells arrive after the heaviest rain, which `places` names.
    sea_in_nodata,        ///< `count` cells of it join the sea.
    sea_stops_at_nodata,  ///< `count` cells of it do not.
    buildings_in_nodata,  ///< `places` with no ground beside them or their block.
    unlisted_ponds,       ///< `places` that those would reach, with up to `size` metres.
    small_ponds,          ///< `count` of the ten buildings first reached, by under `size` m³.
    wide_cut_outs,        ///< `count` cells of nodata around footprints, which count as theirs.
    low_floors,           ///< `places`, the lowest `size` metres down.
    sea_too_low,          ///< At `size` metres it covers nothing.
    high_floors,          ///< `places`, the highest `size` metres up.
    no_sea,               ///< These three end the study.
    loss_range,           ///< Of `size` metres.
    curve_number_range,   ///< Of `size`.

    // Of drainage.
    unknown_weights,    ///< `count` cells, which add nothing.
    breached,           ///< Some bank is cut.
    hand_over_hollows,  ///< Filling has raised some ground, by up to `size` metres.
    rotated_codes,
    no_streams,            ///< The largest area is `size`.
    no_stream_near,        ///< `places` with none within `size` metres. It may end the study.
    larger_stream,         ///< `places` that have one ten times their own within `size` metres.
    shared_pour_point,     ///< `places` in the cell of an earlier one, which has their watershed.
    pour_point_on_nodata,  ///< `places` that may not move. It may end the study.
    hand_over_cuts,        ///< Some stream lies under the given ground, by up to `size` metres.
    idle_culverts,         ///< `places` that cut nothing.
    forks,                 ///< `places`: lines that are taken to flow out of their network.
    heights_like_codes,    ///< As `places`, the schemes of directions that it could be in.
    outsize_weight,        ///< Of `size`, at the first of `cells`. It ends the study.
    watershed_at_edge,     ///< `places` whose area may be too small.

    // Of moving water.
    default_roughness,   ///< Manning's n is `size`.
    unknown_roughness,   ///< `count` cells, where it is `size`.
    water_in_buildings,  ///< `count` cells, which start dry.
    gauges_on_walls,     ///< `places`.
    edges_on_nodata,     ///< No open edge has any ground.
    water_at_edge,       ///< `size` m³ drain from a source, the most at the first of `cells`.
    edge_holds_water,    ///< `count` cells; the first is in `cells`.
    water_at_nodata,     ///< The same, of flooded cells beside it.
    unsafe_but_shallow,  ///< The same, of cells above H1 that have no arrival.
    water_on_nodata,     ///< `count` cells, which start dry.
    sea_on_high_ground,  ///< `count` cells of it that it never covers.
    water_resampled,     ///< It has `size` m³ on the map, and `needed` on its own grid.
    narrow_sea,          ///< Of `count` cells.
    sudden_release,      ///< Some of the water at the start is not at rest.
    still_rising,        ///< `count` cells were first reached in the last tenth of the run.
    ends_early,          ///< As `places`, the inputs that have more to come.
    short_steps,         ///< Of `size` seconds, at the first of `cells`.
    step_collapsed,      ///< The same. This and the rest end the study.
    no_water,
    no_ground,
    inflow_on_wall,      ///< As `places`, which.
    height_range,        ///< Of `size`, at the first of `cells`.
    roughness_range,     ///< Of `size`.
    infiltration_range,  ///< The same.
    depth_range,         ///< The same.

    // Of wildfire.
    level_ground,            ///< There is no terrain.
    calm,                    ///< No wind is given.
    unknown_slopes,          ///< `count` cells of fuel, taken as level.
    unknown_canopy,          ///< `count` cells of it, whose crowns do not burn.
    no_crown_fire,           ///< There is a canopy, but too little is known of it.
    no_spotting,             ///< There is a canopy.
    ignitions_without_fuel,  ///< `places`, which start no fire.
    protected_off_fuel,      ///< `places`, reached with fuel up to `size` metres off.
    protected_enclosed,      ///< `places` whose fuel no fire from outside gets to.
    late_on_oblong_cells,    ///< By a share of up to `size`.
    protected_on_slow_fuel,  ///< `places` that count as reached up to `size` minutes late.
    hazard_cut_short,        ///< As `places`, when.
    hazard_spares_roads,
    first_wind,  ///< The weather changes.
    first_scenario,
    weather_ends,  ///< Its last row starts after `size` hours.
    trigger_at_edge,
    still_burning,
    too_wet,
    fire_at_bare_ground,  ///< The first such cell is in `cells`.
    fire_at_nodata,       ///< The same.
    unknown_fuels,        ///< As `places`, their numbers. This and the rest end the study.
    layer_range,          ///< Of `size`, at the first of `cells`; as `places`, the range.
    layer_alone,          ///< The input is missing, and `places` needs it.
    cover_as_fraction,
    no_moisture,
    fuels_without_moisture,  ///< As `places`, their numbers.
    nothing_to_ignite,       ///< `places`.

    // Of crowds.
    start_in_middle,  ///< `places` of people that are areas or lines, and their `heads`.
    crowded_exit,     ///< Its `heads` are out by `size` seconds, but would pass it by `needed`.
    coarse_gates,     ///< `count` that cause queues, the worst `size` metres wide.
    queues_take_no_space,
    queues_on_drawn_roads,  ///< Which are `size` metres wide.
    scattered_on_roads,
    what_if_without_queues,
    sited_without_capacities,
    no_more_saved,  ///< After `count` new exits.
    shares_fall,    ///< At `size` seconds. These two end the study.
    shares_short,   ///< They end at `size`.

    // Of networks.
    far_from_roads,        ///< `places` and `heads` beyond a snap of `size`; the snap `needed`.
    apart_from_exits,      ///< `count` parts, with `places` and `heads`; the least gap `needed`.
    roads_outside_hazard,  ///< `size` metres of them.
    unreached_roads,       ///< `count` refuges, the shortest `size` metres long.
    default_width,         ///< Of `size` metres, for `count` roads.
    open_road_flow,        ///< Cars queue, and a lane admits `size` an hour.
    middle_of_area,        ///< `places` of people, and their `heads`.
    not_scattered,         ///< `places` with no road in them.
    hazard_off_roads,
    no_road_near,  ///< The first of `places`, like all with it. This and the rest end the study.
    roads_without_speed,  ///< `places`.
    no_bridges,

    // Of one study's arrivals as another's hazard.
    exits_reached,      ///< `places`, the first after `size` seconds.
    hazard_leaves_out,  ///< As `places`, what.
    hazard_runs_late,   ///< It is of a sudden release.
    all_under_water,    ///< From the start, so there are no arrivals.
  };

  Kind kind;
  std::string input{};  ///< What it is about, as Python's keyword: "exits", "dem".
  std::size_t count = 0;
  std::vector<std::string> places{};
  std::vector<Cell> cells{};
  double size = 0;
  double heads = 0;
  double needed = 0;
};

using Findings = std::vector<Finding>;

/// How a user named things, so that a message can name them alike.
struct Vocabulary {
  struct Input {
    std::string name;  ///< Such as its file's.
    double scale = 1;  ///< The study got each of the user's values times this, plus `offset`.
    double offset = 0;
  };

  bool flags = false;  ///< "--never 0", and not "never=0".
  std::map<std::string, Input, std::less<>> inputs{};
  std::string extent{};  ///< What the map spans, for a place that is off it.
  Frame frame{};         ///< The study's, so that a cell to look at is given with its coordinates.
};

/// As it is spelt in `Finding::Kind`.
[[nodiscard]] std::string_view name_of(Finding::Kind kind);

/// Whether the results may call ground or people safer than they are. A report starts with these.
[[nodiscard]] bool is_warning(Finding::Kind kind);

/// The cause and, if there is one, the remedy.
[[nodiscard]] std::string describe(const Finding& finding, const Vocabulary& vocabulary = {});

/// A finding that leaves no answer.
class Refusal : public InputError {
 public:
  explicit Refusal(Finding finding) : InputError(describe(finding)), finding_(std::move(finding)) {}

  [[nodiscard]] const Finding& finding() const { return finding_; }

 private:
  Finding finding_;
};

}  // namespace mulbul
