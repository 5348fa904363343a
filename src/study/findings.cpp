#include "mulbul/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "mulbul/wording.hpp"

namespace mulbul {
namespace {

using Kind = Finding::Kind;

/// In `text`, {name} is a part of the finding, and <name> or <name value> is an option.
struct Wording {
  Kind kind;
  std::string_view name;
  std::string_view text;
};

#define MULBUL_KIND(name) Kind::name, #name
constexpr std::array kWordings{
    Wording{MULBUL_KIND(off_the_map), "left out, for being off the map: {places}"},
    Wording{MULBUL_KIND(no_geometry), "{who}left out, for having no coordinates: {places}"},
    Wording{MULBUL_KIND(moved), "moved to open ground within {size} m: {places}"},
    Wording{MULBUL_KIND(unplaced),
            "{who}not placed, with no open ground within {size} m{larger_snap}: {places}"},
    Wording{MULBUL_KIND(closed), "closed by <block>: {places}"},
    Wording{MULBUL_KIND(no_effect), "{option} changes nothing at: {places}"},
    Wording{MULBUL_KIND(road_not_cut),
            "{option} covers part of a road without cutting it in two, so people may still get "
            "past: {places}"},
    Wording{MULBUL_KIND(shared_people),
            "the people of these places are shared among their parts, and each row is that of the "
            "part with the least time: {places}"},
    Wording{MULBUL_KIND(worse_nearby),
            "{who}counted in the middle of their places, but some of that ground is worse off; to "
            "count it, pass <scatter>, or give them as points or a raster: {places}"},
    Wording{MULBUL_KIND(block_stops_fire),
            "<block> stops the fire as a wall does; if it stops only people, work out the fire "
            "with spread, and give that as <hazard>"},
    Wording{MULBUL_KIND(no_hazard), "with no <hazard> or <fire>, everyone with a way out is safe"},
    Wording{MULBUL_KIND(edges_not_joined),
            "the map goes round the earth, but its east and west edges are not joined: nothing "
            "crosses there or over a pole, and each is a way out like any edge; shift the map's "
            "longitudes so that the edges lie far from what matters"},
    Wording{MULBUL_KIND(distorted),
            "the projection's scale is off by over 1%: a metre of the map, which is taken as one "
            "of ground, is in places {value:.3g} m; warp it to a local CRS, such as UTM"},
    Wording{MULBUL_KIND(unknown_heights),
            "{input} has no height for {cells} of open ground, taken as level"},
    Wording{MULBUL_KIND(unlikely_heights),
            "{input} has {cells} of a height such as {stored:g}, which is unlike any terrain's and "
            "which it does not declare as nodata; check its unit or, if that is a void, declare it "
            "(for the first input, pass <nodata {stored:g}>)"},
    Wording{MULBUL_KIND(unknown_runoff),
            "{input} has no share for {cells} of the terrain, where all the rain is taken to run "
            "off"},
    Wording{MULBUL_KIND(stranded),
            "{cells} on islands in held holes have no way to an outlet, and are left as they are"},
    Wording{MULBUL_KIND(outlet_under_building),
            "an outlet under a building drains only its roof; put it beside the wall to drain the "
            "ground"},
    Wording{MULBUL_KIND(enclosed_buildings),
            "these buildings have no ground beside them, so each has the worst water beside its "
            "block: {places}"},
    Wording{MULBUL_KIND(courtyards),
            "buildings enclose {ponds}, whose water has no way out and whose capacity means "
            "nothing; <outlets> can drain one"},
    Wording{MULBUL_KIND(short_culverts),
            "these culverts lie within one cell, and so do nothing: {places}"},
    Wording{MULBUL_KIND(unlikely_rain),
            "a rain of {size} m is more than has ever fallen in a day; check its unit: {size} mm "
            "is {thousandth:g} m"},
    Wording{MULBUL_KIND(unlikely_intensity),
            "an intensity of {size} m/s is more than has ever been measured; check its unit: "
            "{size} mm/h is {hourly:.3g} m/s"},
    Wording{MULBUL_KIND(hazard_mostly_zero),
            "most of {input} is 0, so the hazard is there from the start; if 0 means never, pass "
            "<never 0>"},
    Wording{MULBUL_KIND(outside_hazard),
            "the ground has {open_cells} outside the extent of {input}; the hazard is taken never "
            "to get there"},
    Wording{MULBUL_KIND(fire_walled_in),
            "the fire is walled in, and reaches only {percent:.2g}% of the open ground; move it, "
            "or give it a way out with <open>"},
    Wording{MULBUL_KIND(edge_of_roads),
            "the edge is the box around the roads, so each road that touches it is a way out, even "
            "a dead end; name the real ones in <exits>"},
    Wording{
        MULBUL_KIND(small_refuges),
        "{relying}the refuges include {patches} under a hectare; <refuge {hectare}> would leave "
        "out ground so small"},
    Wording{MULBUL_KIND(no_refuge), "there is no unreached ground to take refuge on{as_large}"},
    Wording{MULBUL_KIND(none_on_the_map), "{places}: this is off the map{extent}"},
    Wording{MULBUL_KIND(on_a_wall),
            "{places}: this is on a wall, with no open ground within {size} m; move it, or raise "
            "<snap>"},
    Wording{MULBUL_KIND(no_place), "{option} has no place on open ground; give one"},
    Wording{MULBUL_KIND(sheared),
            "{input}: its grid is sheared, so its cells are not rectangles; warp it north-up"},
    Wording{MULBUL_KIND(rows_off_parallels),
            "{input}: it is in degrees or a cylindrical projection, but is rotated, so a row has "
            "no one cell size; warp or transpose it north-up, or give <cell_size>"},
    Wording{MULBUL_KIND(not_on_earth),
            "{input}: it spans {places}, which in its CRS is not on Earth; mend the CRS, or give "
            "<cell_size>"},
    Wording{MULBUL_KIND(no_overlap),
            "{input}: it does not overlap the map: it spans {places}; check their CRSs"},
    Wording{MULBUL_KIND(negative_speed),
            "{input}: {cell} has a negative speed of {value:g}; if that marks a wall or no data, "
            "pass <nodata {stored:g}>"},
    Wording{MULBUL_KIND(negative_cost),
            "{input}: {cell} has a negative cost of {value:g}; if that marks a wall or no data, "
            "pass <nodata {stored:g}>"},
    Wording{MULBUL_KIND(negative_arrival),
            "{input}: it has an arrival of {stored:g}, before the start; if that means never, pass "
            "<never {stored:g}>"},
    Wording{MULBUL_KIND(runoff_range),
            "{input}: it has a runoff of {value:g}, but each must be a share from 0 to 1, not a "
            "percentage or a curve number"},
    Wording{MULBUL_KIND(unknown_classes),
            "{input} lacks the classes {places}; give each a speed, 0 for a wall"},
    Wording{MULBUL_KIND(rain_twice), "the rain of {places} is given twice"},
    Wording{MULBUL_KIND(fire_on_roads),
            "<fire> would burn only along the roads; work out its arrival with spread on a raster "
            "of spread rates, and give that as <hazard>"},
    Wording{MULBUL_KIND(refuge_without_hazard), "<exits {unreached}> needs a <hazard> or a <fire>"},
    Wording{MULBUL_KIND(unknown_loss),
            "{input} has no value for {cells} of the terrain, where nothing is taken to be lost"},
    Wording{MULBUL_KIND(holes_drain),
            "{input} has {holes} of nodata, to which {size} m² drain; if that is no drain, fill it "
            "in, or pass <holes {hold}>"},
    Wording{MULBUL_KIND(holes_take_water),
            "{input} has {holes} of nodata, by which {size} m³ of the heaviest rain leave the map; "
            "if that is no drain, fill it in, or pass <holes {hold}>"},
    Wording{MULBUL_KIND(culvert_slid),
            "a mouth lies more than three cells from its end, where the ground stops falling; "
            "check that it is meant, or mark the line to divert: {places}"},
    Wording{MULBUL_KIND(culvert_idle),
            "these culverts pass no rain; draw each from the foot of its bank, or on a running "
            "ditch mark it to divert: {places}"},
    Wording{MULBUL_KIND(endless_rain),
            "the rain never ends, so {input} has {cells} that only more than {places} reaches; "
            "<duration> ends it"},
    Wording{MULBUL_KIND(sea_in_nodata),
            "the sea is taken to fill the {cells} of nodata that join it, and to come in wherever "
            "those meet the ground"},
    Wording{
        MULBUL_KIND(sea_stops_at_nodata),
        "the sea does not cross the {cells} of nodata that do not join it; if some are a canal or "
        "a gap in a dike, fill them in, or name them in <sea>"},
    Wording{
        MULBUL_KIND(buildings_in_nodata),
        "these buildings have no ground beside them, so no rain is known to reach them: {places}"},
    Wording{
        MULBUL_KIND(unlisted_ponds),
        "these buildings count as dry only because <min_depth> or <min_volume> leaves out their "
        "ponds, which are up to {size} m deep there: {places}"},
    Wording{MULBUL_KIND(small_ponds),
            "ponds of under {size} m³ reach {count} of the ten highest-ranked buildings; "
            "<min_volume> leaves such ponds out"},
    Wording{MULBUL_KIND(wide_cut_outs),
            "the buildings are cut out of the terrain wider than their footprints, so {cells} of "
            "nodata beside them count as building"},
    Wording{MULBUL_KIND(low_floors),
            "these floors are up to {size} m below the ground, so any water reaches them; if that "
            "marks an unknown floor, leave it empty: {places}"},
    Wording{MULBUL_KIND(sea_too_low),
            "at {size} m the sea covers no ground; check that <sea> is on open water, and that the "
            "level has the terrain's datum"},
    Wording{MULBUL_KIND(high_floors),
            "these floors are up to {size} m above the ground, and so are hardly ever reached; "
            "<floor> is a height above the ground, and no storey or elevation: {places}"},
    Wording{MULBUL_KIND(no_sea), "<sea> has no cell on the map; give one"},
    Wording{
        MULBUL_KIND(loss_range),
        "{input}: it has a loss of {value:g} m, but each must be from 0 to 1 m; check its unit"},
    Wording{MULBUL_KIND(curve_number_range),
            "{input}: it has a curve number of {value:g}, but each must be from 1 to 100; if that "
            "marks no data, declare it"},
    Wording{MULBUL_KIND(unknown_weights),
            "{input} has no weight for {cells} of the terrain, which count as 0"},
    Wording{MULBUL_KIND(breached),
            "a breach takes each bank that it cuts to have a culvert; where there is none, water "
            "would stand, so judge no flooding by this terrain"},
    Wording{MULBUL_KIND(hand_over_hollows),
            "HAND is of the filled terrain, so the floor of a hollow shows up to {size} m higher "
            "than it is; take off the depth that fill gives before judging ground by it"},
    Wording{MULBUL_KIND(rotated_codes),
            "the grid is rotated, so codes of directions follow its rows and columns, and not the "
            "compass"},
    Wording{MULBUL_KIND(no_streams),
            "there are no streams, since the most that drains through a cell is {size} m²; lower "
            "<streams>"},
    Wording{MULBUL_KIND(no_stream_near),
            "{places}: no stream is within {size} m, so not placed; raise <snap> or lower "
            "<streams>, or with <snap 0> take a point's own cell"},
    Wording{MULBUL_KIND(larger_stream),
            "a stream over ten times as large is also within {size} m; if that one is meant, move "
            "these onto it: {places}"},
    Wording{
        MULBUL_KIND(shared_pour_point),
        "these are in the same cell as an earlier pour point, which has their watershed: {places}"},
    Wording{MULBUL_KIND(pour_point_on_nodata),
            "{places}: on nodata, so not placed; move onto the terrain, or raise <snap>"},
    Wording{MULBUL_KIND(hand_over_cuts),
            "HAND is measured from the cut bed, which is up to {size} m under the given ground, so "
            "land beside a stream may show that much higher above it than it is; before judging "
            "ground by it, compare a run with no <burn>, <culverts> or <breach>"},
    Wording{MULBUL_KIND(idle_culverts),
            "these culverts cut nothing, since the ground along them never rises; extend each to "
            "the low ground on both sides of its bank: {places}"},
    Wording{MULBUL_KIND(forks),
            "these lines fall away from those that they join, and so are taken to flow out of "
            "them; if one flows in, extend it upstream to higher ground: {places}"},
    Wording{MULBUL_KIND(heights_like_codes),
            "{input} is taken as heights, but its values are just the codes of flow directions "
            "({places}); if that is what it holds, give it to drainage, and its scheme as "
            "<directions>"},
    Wording{MULBUL_KIND(outsize_weight),
            "{input}: {cell} of the terrain has a weight of {value:g}, beside which most of the "
            "others would be rounded away; if it marks nodata, declare it, and otherwise "
            "accumulate the large and the small apart"},
    Wording{MULBUL_KIND(watershed_at_edge),
            "these watersheds meet the map's edge or nodata, so they may be larger than they show: "
            "{places}"},
    Wording{MULBUL_KIND(default_roughness),
            "where none is given, Manning's n is taken as {value:g}, that of pasture; on smoother "
            "ground water comes sooner, and on rougher it is deeper; <manning> gives another"},
    Wording{
        MULBUL_KIND(unknown_roughness),
        "{input} has no value for {cells} of the terrain, where Manning's n is taken as {value:g}"},
    Wording{MULBUL_KIND(water_in_buildings),
            "{input} has water in {cells} of the buildings, which hold none, so that is left out"},
    Wording{MULBUL_KIND(gauges_on_walls),
            "these gauges are on a building or nodata, and have no readings: {places}"},
    Wording{MULBUL_KIND(edges_on_nodata),
            "no ground lies on the open edges, so no water leaves; only with all the edges open "
            "does it leave into nodata"},
    Wording{MULBUL_KIND(water_at_edge),
            "{size} m³ leave by open edges straight from the starting water or the sea, or near an "
            "inflow, the most at {cell}{on_map}; if they should not, leave that edge out of "
            "<open_edges>"},
    Wording{MULBUL_KIND(edge_holds_water),
            "water ponds against an open edge in {cells}, such as {cell}{on_map}, since the ground "
            "does not fall toward it; if it should run on, end the map where the ground falls"},
    Wording{MULBUL_KIND(water_at_nodata),
            "the flood meets nodata in {cells}, such as {cell}{on_map}; nodata drains it if that "
            "reaches open edges, and else dams it, so ground beyond may show as dry; fill in any "
            "that is a gap"},
    Wording{MULBUL_KIND(unsafe_but_shallow),
            "the water is above hazard class H1 but never arrives in {cells}, such as "
            "{cell}{on_map}; to count those, lower <deeper_than>"},
    Wording{
        MULBUL_KIND(water_on_nodata),
        "{input} has water in {cells} where the terrain has no height, so that is left out; give "
        "the terrain a bed there"},
    Wording{MULBUL_KIND(sea_on_high_ground),
            "<sea> has {cells} above its highest level, which stay dry and drain any water that "
            "comes to them; keep it to open water"},
    Wording{MULBUL_KIND(water_resampled),
            "{input} holds {needed} m³, but {size} m³ on the map's grid; extend the map, or "
            "resample it "
            "by its average"},
    Wording{MULBUL_KIND(narrow_sea),
            "only <sea> itself, of {cells}, follows its level, and all the rest must fill through "
            "there, "
            "which "
            "holds a tide or a wave back; give a line or an area along the whole open side"},
    Wording{
        MULBUL_KIND(sudden_release),
        "the front of a sudden release may come sooner than it does here: for the Malpasset dam, "
        "arrivals are up to a quarter late; allow that margin, and try a lower <manning>"},
    Wording{MULBUL_KIND(still_rising),
            "the water is still rising or spreading at the end, so ground that stays dry here may "
            "flood later; raise <until>"},
    Wording{MULBUL_KIND(ends_early), "the run ends before the worst of {places}; raise <until>"},
    Wording{MULBUL_KIND(short_steps),
            "steps are as short as {value:.2g} s, for very deep or fast water at {cell}{on_map}; "
            "if the terrain has a spike or a pit there, mend it"},
    Wording{MULBUL_KIND(step_collapsed),
            "the time step has collapsed to {value:.2g} s at {cell}{on_map}; look there for a "
            "spike or a pit in the terrain, a roughness of 0, or too much water for so few cells"},
    Wording{MULBUL_KIND(no_water),
            "there is no water before <until>; give rain, an <inflow>, a <sea> that covers some "
            "ground, or starting <water>"},
    Wording{MULBUL_KIND(no_ground), "{input}: it has no ground that water could be on"},
    Wording{MULBUL_KIND(inflow_on_wall),
            "{places}: this inflow is on a wall (a building or nodata) or in the sea; move it onto "
            "open ground"},
    Wording{MULBUL_KIND(height_range),
            "{input}: {cell} has a height of {stored:g}; if that marks no data, pass <nodata "
            "{stored:g}>"},
    Wording{
        MULBUL_KIND(roughness_range),
        "{input}: it has a roughness of {value:g}, but Manning's n is never negative nor over 5; "
        "for Strickler's number, give 1 over it"},
    Wording{
        MULBUL_KIND(infiltration_range),
        "{input}: it has an infiltration of {value:g} m/s, but each must be from 0 to 0.01 m/s; "
        "check its unit"},
    Wording{MULBUL_KIND(depth_range),
            "{input}: it has a depth of {value:g} m, but each must be from 0 to 11,000 m; if that "
            "marks no data, declare it"},
    Wording{MULBUL_KIND(level_ground),
            "the ground is taken as level, though fire runs much faster uphill; give <dem>"},
    Wording{MULBUL_KIND(calm),
            "the air is taken as calm; give <wind> and <wind_from>, or <weather>"},
    Wording{MULBUL_KIND(unknown_slopes),
            "{input} has no value for {cells} of fuel, taken as level"},
    Wording{MULBUL_KIND(unknown_canopy),
            "the canopy has no cover, height, base or density in {cells} of fuel, so no crown fire "
            "starts there"},
    Wording{MULBUL_KIND(no_crown_fire),
            "the crowns cannot burn here, and a crown fire is many times faster; give "
            "<canopy_height>, <canopy_base> and <canopy_density>"},
    Wording{MULBUL_KIND(no_spotting),
            "there is no spotting: embers from burning trees can start fires far ahead of this "
            "front, and across any break"},
    Wording{MULBUL_KIND(ignitions_without_fuel),
            "these ignitions are on ground that does not burn, and start no fire: {places}"},
    Wording{MULBUL_KIND(protected_off_fuel),
            "these are not all on wildland fuel, and count as reached with fuel up to {size} m "
            "away: {places}"},
    Wording{MULBUL_KIND(protected_enclosed),
            "ground that does not burn encloses these and the fuel around them, so no fire from "
            "outside is counted, though embers would cross; protect that ground too: {places}"},
    Wording{MULBUL_KIND(late_on_oblong_cells),
            "on oblong cells so narrow a fire may come up to {percent:.0f}% late; warp the "
            "landscape to square ones"},
    Wording{MULBUL_KIND(protected_on_slow_fuel),
            "these stand on slow fuel, and count as reached up to {size} min after the ground "
            "beside them burns; give them as areas, with a margin: {places}"},
    Wording{MULBUL_KIND(hazard_cut_short),
            "{input} was still spreading when its run ended, after {places}, so ground that is "
            "safe here may be reached later; run it for longer"},
    Wording{MULBUL_KIND(hazard_spares_roads),
            "{input} has no arrival on roads, towns and other ground that does not burn, so those "
            "count as safe even between flames; give them a fuel in wildfire to count them"},
    Wording{MULBUL_KIND(first_wind),
            "the maps of behaviour, the lead time and the trigger line are for the first row of "
            "{input}; for a worse wind that comes later, give it as <wind>"},
    Wording{MULBUL_KIND(first_scenario),
            "the maps of behaviour, and their highest figures, are for the first row of {input}"},
    Wording{MULBUL_KIND(weather_ends),
            "{input} ends before the fire does: its last row is at {size} h, and that wind is "
            "taken to hold from then on; add rows, or lower <until>"},
    Wording{MULBUL_KIND(trigger_at_edge),
            "the trigger line runs off the map, so a fire beyond the edge may already be too near; "
            "use a larger map"},
    Wording{MULBUL_KIND(still_burning),
            "there is fuel beside the fire at the end, so ground with no arrival may burn later; "
            "raise <until>"},
    Wording{MULBUL_KIND(too_wet),
            "the fire stops at fuel that is too wet to burn, and would go on if that were drier; "
            "check <moisture>"},
    Wording{MULBUL_KIND(fire_at_bare_ground),
            "roads, towns, breaks and other ground that does not burn stop the fire here and have "
            "no arrival, though flames beside them can kill and embers cross them; take none of it "
            "for a refuge"},
    Wording{
        MULBUL_KIND(fire_at_nodata),
        "the fire stops at nodata in {input}, as at {cell}{on_map}, so ground beyond may show as "
        "unburnt; fill in any that is a gap"},
    Wording{MULBUL_KIND(unknown_fuels),
            "{input}: no fuel model has the number {places}; the standard ones are 1 to 13 and "
            "Scott and Burgan's 101 to 204, and 91 to 99 do not burn; define others in "
            "<fuel_models>, or declare one as <nodata>"},
    Wording{MULBUL_KIND(layer_range),
            "{input}: {cell} has {value:g}, but each must be from {places}; check its unit and "
            "scale or, if that marks no data, declare it"},
    Wording{MULBUL_KIND(layer_alone), "{option} is needed too, for {other}"},
    Wording{MULBUL_KIND(cover_as_fraction),
            "{input}: its cover is never above 1, but must be in percent"},
    Wording{MULBUL_KIND(no_moisture),
            "<moisture> is needed, since a fire's rate hangs on it: five percentages such as "
            "6,7,8,60,90"},
    Wording{MULBUL_KIND(fuels_without_moisture),
            "{input} has no moisture for the fuel models {places}; add them, or model 0 for all "
            "others"},
    Wording{MULBUL_KIND(nothing_to_ignite),
            "{places}: this ignition is on ground that does not burn (rock, water, a town, a break "
            "or nodata); move it onto fuel"},
    Wording{MULBUL_KIND(start_in_middle),
            "{who}counted in the middle of their places; <scatter> spreads those of an area over "
            "it: {places}"},
    Wording{MULBUL_KIND(crowded_exit),
            "nobody queues here, but the {who}who are out by {time} at one exit would need until "
            "{time_needed} to pass it; <queues> counts the waiting"},
    Wording{MULBUL_KIND(coarse_gates),
            "people queue at {gates} under 4 cells wide, the worst of {size} m, whose width may be "
            "off by half; use smaller cells, and give each exit as a line or an area of its real "
            "width"},
    Wording{MULBUL_KIND(queues_take_no_space),
            "a queue takes no space here, but a real one reaches back towards the hazard, and "
            "blocks the ways that cross it"},
    Wording{
        MULBUL_KIND(queues_on_drawn_roads),
        "on a grid, every road takes a crowd as if it were {size} m wide; <width> gives another, "
        "and a network takes each road's own"},
    Wording{MULBUL_KIND(scattered_on_roads),
            "<scatter> starts people on the roads, so it counts no walk to them, and no hazard "
            "beside them; give those on a beach or in a park as points"},
    Wording{MULBUL_KIND(what_if_without_queues), "{option} leaves queues out"},
    Wording{MULBUL_KIND(sited_without_capacities),
            "<add_exits> leaves capacities out, so it counts nobody who is turned away"},
    Wording{MULBUL_KIND(no_more_saved),
            "<add_exits> sited {count}, since no further exit would save anyone"},
    Wording{MULBUL_KIND(shares_fall),
            "{input}: its share falls at {time}, but each is of all who have left by then, from 0 "
            "to 1"},
    Wording{
        MULBUL_KIND(shares_short),
        "{input}: its last share is {value:g}, but the shares of those who have left must rise "
        "to 1; add a row for when the last have left, and take any who stay off the head counts"},
    Wording{MULBUL_KIND(far_from_roads),
            "{who}not placed, with no road within {size} m{larger_snap}: {places}"},
    Wording{
        MULBUL_KIND(apart_from_exits),
        "{who}cut off, on roads that lead to no exit ({parts} of the network); a one-way street "
        "may lead only in, and lines that merely cross do not join{gap}: {places}"},
    Wording{MULBUL_KIND(roads_outside_hazard),
            "{size} m of road, or of the walks to it, lie outside the extent of {input}; the "
            "hazard is taken never to get "
            "there"},
    Wording{MULBUL_KIND(unreached_roads),
            "any stretch of road that the hazard never gets to counts as a refuge, even one of "
            "{size} m; name the real ones in <exits>"},
    Wording{MULBUL_KIND(default_width),
            "roads with no width are taken to be {size} m wide ({count} of them); <width> gives "
            "another"},
    Wording{MULBUL_KIND(open_road_flow),
            "cars queue, and a lane is taken to admit {size} an hour, as on the open road; "
            "junctions may pass only 1,200, so try that as <lane_flow>"},
    Wording{MULBUL_KIND(middle_of_area),
            "{who}counted in the middle of their places, but some of that ground may be worse off; "
            "<scatter> spreads them over its roads: {places}"},
    Wording{MULBUL_KIND(not_scattered),
            "these places have no road in them, so their people start in the middle: {places}"},
    Wording{MULBUL_KIND(hazard_off_roads), "{input} covers no road; check its CRS"},
    Wording{MULBUL_KIND(no_road_near),
            "{places}: no road is within {size} m{extent_of_roads}; move it, or raise <snap>"},
    Wording{MULBUL_KIND(roads_without_speed),
            "by car each road needs a speed, and these have no maxspeed or known class of highway: "
            "{places}; name their field in <speed_field>, or give one for all in <speed>"},
    Wording{MULBUL_KIND(no_bridges),
            "no road is marked as a bridge, by a field of that name; give <rank> their places"},
    Wording{MULBUL_KIND(exits_reached),
            "the hazard reaches these exits too, and whoever gets there first counts as out; each "
            "must shelter them or lead on: {places}"},
    Wording{MULBUL_KIND(hazard_leaves_out),
            "{input} leaves out {places}, so ground that is safe here may not be"},
    Wording{MULBUL_KIND(hazard_runs_late),
            "{input} is of a sudden release, whose front may come sooner: for the Malpasset dam, "
            "arrivals are up to a quarter late; allow that margin"},
    Wording{MULBUL_KIND(all_under_water),
            "{input} covers all the ground from the start, so none counts as flooded; it takes "
            "depths, so if it holds levels, subtract the terrain"}};
#undef MULBUL_KIND

static_assert([] {
  for (std::size_t i = 0; i < kWordings.size(); ++i) {
    if (static_cast<std::size_t>(kWordings.at(i).kind) != i) return false;
  }
  return kWordings.back().kind == Kind::all_under_water;
}());

const Wording& wording_of(Kind kind) { return kWordings.at(static_cast<std::size_t>(kind)); }

/// Users' text is put in only afterwards, so none is taken for an option.
std::string with_options_spelt(std::string_view text, bool flags) {
  std::string spelt;
  bool in_option = false;
  for (const char c : text) {
    in_option = c == '<' || (in_option && c != '>');
    if (c == '<') {
      spelt += flags ? "--" : "";
    } else if (in_option && c == '_' && flags) {
      spelt += '-';
    } else if (c != '>') {
      spelt += in_option && c == ' ' && !flags ? '=' : c;
    }
  }
  return spelt;
}

std::string option_of(std::string keyword, bool flags) {
  if (!flags) return keyword;
  std::ranges::replace(keyword, '_', '-');
  return "--" + keyword;
}

std::string list_places(const Finding& finding, bool flags) {
  if (flags || finding.kind == Kind::layer_range || finding.cells.size() != finding.places.size())
    return listed(finding.places);
  // Where places are given by their cells, it helps to be told the new ones.
  std::vector<std::string> moves(finding.places.size());
  for (std::size_t i = 0; i < moves.size(); ++i) {
    moves[i] = fmt::format("{} to ({}, {})", finding.places[i], finding.cells[i].row,
                           finding.cells[i].column);
  }
  return listed(moves);
}

std::string coordinates_of(Cell cell, const Frame& frame) {
  if (!frame.transform) return "";
  const Point centre = frame.centre(cell);
  return fmt::format(" (x {:.9g}, y {:.9g})", centre.x, centre.y);
}

std::string people(double heads) { return readable(heads) + (heads == 1 ? " person" : " people"); }

std::string larger_snap(double needed, bool flags) {
  if (!(needed > 0) || std::isinf(needed)) return "";
  // Rounded up to two digits.
  const double step = std::pow(10, std::floor(std::log10(needed)) - 1);
  return fmt::format(
      fmt::runtime(flags ? " (--snap {:.9g}m would place all)" : " (snap={:.9g} would place all)"),
      std::ceil(needed / step * (1 - 1e-12)) * step);
}

std::string relying(const Finding& finding) {
  if (finding.heads == 0) return "";
  return fmt::format(
      "{} {} on small refuges, and {} cannot get out otherwise: ", people(finding.heads),
      finding.heads == 1 ? "relies" : "rely", readable(finding.size));
}

}  // namespace

bool is_warning(Kind kind) {
  constexpr std::array kWarnings{Kind::off_the_map,
                                 Kind::no_geometry,
                                 Kind::unplaced,
                                 Kind::no_effect,
                                 Kind::road_not_cut,
                                 Kind::outside_hazard,
                                 Kind::fire_walled_in,
                                 Kind::edge_of_roads,
                                 Kind::small_refuges,
                                 Kind::worse_nearby,
                                 Kind::block_stops_fire,
                                 Kind::unlikely_heights,
                                 Kind::no_stream_near,
                                 Kind::larger_stream,
                                 Kind::holes_drain,
                                 Kind::holes_take_water,
                                 Kind::sea_too_low,
                                 Kind::sea_stops_at_nodata,
                                 Kind::buildings_in_nodata,
                                 Kind::unlisted_ponds,
                                 Kind::high_floors,
                                 Kind::culvert_slid,
                                 Kind::watershed_at_edge,
                                 Kind::edges_not_joined,
                                 Kind::distorted,
                                 Kind::hand_over_cuts,
                                 Kind::hand_over_hollows,
                                 Kind::heights_like_codes,
                                 Kind::pour_point_on_nodata,
                                 Kind::water_at_edge,
                                 Kind::sudden_release,
                                 Kind::still_rising,
                                 Kind::ends_early,
                                 Kind::water_at_nodata,
                                 Kind::unsafe_but_shallow,
                                 Kind::water_on_nodata,
                                 Kind::sea_on_high_ground,
                                 Kind::narrow_sea,
                                 Kind::water_resampled,
                                 Kind::protected_enclosed,
                                 Kind::protected_on_slow_fuel,
                                 Kind::hazard_cut_short,
                                 Kind::hazard_spares_roads,
                                 Kind::late_on_oblong_cells,
                                 Kind::level_ground,
                                 Kind::calm,
                                 Kind::unknown_slopes,
                                 Kind::unknown_canopy,
                                 Kind::no_crown_fire,
                                 Kind::no_spotting,
                                 Kind::ignitions_without_fuel,
                                 Kind::first_wind,
                                 Kind::weather_ends,
                                 Kind::trigger_at_edge,
                                 Kind::still_burning,
                                 Kind::too_wet,
                                 Kind::fire_at_bare_ground,
                                 Kind::fire_at_nodata,
                                 Kind::crowded_exit,
                                 Kind::coarse_gates,
                                 Kind::queues_take_no_space,
                                 Kind::far_from_roads,
                                 Kind::roads_outside_hazard,
                                 Kind::unreached_roads,
                                 Kind::hazard_off_roads,
                                 Kind::middle_of_area,
                                 Kind::open_road_flow,
                                 Kind::scattered_on_roads,
                                 Kind::not_scattered,
                                 Kind::queues_on_drawn_roads,
                                 Kind::default_width,
                                 Kind::exits_reached,
                                 Kind::hazard_leaves_out,
                                 Kind::hazard_runs_late,
                                 Kind::all_under_water};
  return std::ranges::count(kWarnings, kind) > 0;
}

std::string_view name_of(Kind kind) { return wording_of(kind).name; }

std::string describe(const Finding& finding, const Vocabulary& vocabulary) {
  const bool flags = vocabulary.flags;
  const auto named = vocabulary.inputs.find(finding.input);
  const bool is_named = named != vocabulary.inputs.end();
  const Vocabulary::Input input = is_named ? named->second : Vocabulary::Input{finding.input};
  const Cell cell = finding.cells.empty() ? Cell{} : finding.cells[0];
  const double size = finding.size;
  return fmt::format(
      fmt::runtime(with_options_spelt(wording_of(finding.kind).text, flags)),
      fmt::arg("input", input.name), fmt::arg("option", option_of(finding.input, flags)),
      fmt::arg("other", option_of(listed(finding.places), flags)),
      fmt::arg("places", list_places(finding, flags)),
      fmt::arg("cell", fmt::format("column {}, row {}", cell.column, cell.row)),
      fmt::arg("on_map", coordinates_of(cell, vocabulary.frame)), fmt::arg("count", finding.count),
      fmt::arg("cells", counted(finding.count, "cell")),
      fmt::arg("open_cells", counted(finding.count, "open cell")),
      fmt::arg("who", finding.heads > 0 ? people(finding.heads) + " " : ""),
      fmt::arg("larger_snap", larger_snap(finding.needed, flags)),
      fmt::arg("needed", readable(finding.needed)), fmt::arg("relying", relying(finding)),
      fmt::arg("patches",
               finding.count == 1 ? "1 patch" : fmt::format("{} patches", finding.count)),
      fmt::arg("holes", counted(finding.count, "enclosed hole")),
      fmt::arg("hold", flags ? "hold" : "\"hold\""),
      fmt::arg("ponds", counted(finding.count, "pond")), fmt::arg("size", readable(size)),
      fmt::arg("value", size), fmt::arg("stored", (size - input.offset) / input.scale),
      fmt::arg("percent", 100 * size), fmt::arg("thousandth", size / 1000),
      fmt::arg("hourly", size / 3.6e6), fmt::arg("hectare", flags ? "1ha" : "10000"),
      fmt::arg("unreached", flags ? "unreached" : "\"unreached\""),
      fmt::arg("as_large", size > 0 ? " as large as " + option_of("refuge", flags) : ""),
      fmt::arg("time", readable_time(size)), fmt::arg("time_needed", readable_time(finding.needed)),
      fmt::arg("gates", counted(finding.count, "gate")),
      fmt::arg("parts", counted(finding.count, "part")),
      fmt::arg(
          "gap",
          finding.needed > 0
              ? fmt::format(
                    ", and the least gap to a road that leads out is {} m, which {} could close",
                    readable(finding.needed), option_of("join", flags))
              : ""),
      fmt::arg("extent_of_roads",
               vocabulary.extent.empty() ? "" : " (the map spans " + vocabulary.extent + ")"),
      fmt::arg("extent", vocabulary.extent.empty() ? "" : ", which spans " + vocabulary.extent));
}

}  // namespace mulbul
