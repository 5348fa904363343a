"""What an engineer adds to a flood: losses, storms, the sea, floors, and layers for a GIS."""

from pathlib import Path

import numpy as np
import pytest
from maps import (
    NORTH,
    WEST,
    assert_equal,
    at,
    between,
    findings_in,
    ogr,
    read,
    read_table,
    summary,
    write,
    write_features,
)
from program import EXAMPLES, refusal

NAN = np.nan
BOWL = between(9.0, [9, 1, 9])


def layer(name):
    """Pairs of a feature's geometry and its fields."""
    dataset = ogr.Open("out/ponds.gpkg")
    return [(f.GetGeometryRef().Clone(), f.items()) for f in dataset.GetLayerByName(name)]


def kinds(found):
    return set(findings_in(found)) - {"reading"}


def cell(column):
    x, y = WEST + column, NORTH - 1
    return f"POLYGON(({x} {y},{x + 1} {y},{x + 1} {y - 1},{x} {y - 1},{x} {y}))"


def line(first, last):
    return f"LINESTRING({at(first, 1).replace(',', ' ')},{at(last, 1).replace(',', ' ')})"


def test_a_spill_goes_on_from_beyond_its_saddle():
    dem = write("dem.tif", between(9.0, [9, 5.5, 6, 5, 4, 3]))
    summary("flood", dem, "out", "--rain", "100mm", "--rain", "2m", "--min-flow", "4m3")
    assert_equal(read("out/flow.tif")[1], [0.1, 0.1, 0.1, 0.2, 0.3, 0.4], 1e-6)
    assert_equal(read("out/flow.tif", 2)[1], [2, 2, 3.5, 5.5, 7.5, 9.5])
    [(path, fields)] = layer("flow_paths")
    assert [x - WEST for x, _ in path.GetPoints()] == [3.5, 5.5]
    assert (fields["flow_m3_100mm"], fields["flow_m3_2000mm"]) == pytest.approx((0.4, 9.5))


@pytest.mark.parametrize("as_raster", [False, True])
def test_losses(as_raster):
    dem = write("dem.tif", BOWL)
    loss = write("loss.tif", np.array([[0, 0, 0], [0, 1.5, 0], [0, 0, 0]]), unit="cm")
    options = "--rain", "60mm", "--deeper-than", "1cm", "--runoff", "0.5", "--initial-loss"
    summary("flood", dem, "out", *options, loss if as_raster else "15mm")
    assert read("out/depth.tif")[1, 1] == pytest.approx(0.0225)
    assert read("out/onset.tif")[1, 1] == pytest.approx(35)

    # TR-55, table 2-1: 4 inches of rain give 2.04 at a curve number of 80.
    number = write("cn.tif", np.array([[98, 98, 98], [98, 80, 98], [98, 98, 60]]))
    options = "--rain", "4in", "--deeper-than", "2.04in", "--curve-number"
    [rain] = summary("flood", dem, "out", *options, number if as_raster else "80")["rains"]
    assert read("out/depth.tif")[1, 1] / 0.0254 == pytest.approx(2.04, abs=0.005)
    assert 0.99 * 101.6 < read("out/onset.tif")[1, 1] < 101.6
    parts = rain["loss_m3"] + rain["stored_m3"] + rain["outflow_m3"]
    assert parts == pytest.approx(rain["rain_m3"], rel=1e-12)


def test_losses_that_are_out_of_range_or_at_odds_are_refused():
    flood = "flood", write("dem.tif", BOWL), "out"
    assert "needs its unit" in refusal(*flood, "--initial-loss", "15")
    assert "check its unit" in refusal(*flood, "--initial-loss", "15m")
    assert "1 to 100" in refusal(*flood, "--curve-number", "0.8")
    assert "cn.tif" in refusal(*flood, "--curve-number", write("cn.tif", np.zeros((3, 3))))
    assert "excludes" in refusal(*flood, "--curve-number", "80", "--runoff", "0.5")


@pytest.mark.parametrize(
    "table",
    [
        "time_min,intensity_mm_h\n0,60\n10,120\n20,0\n",
        "Design storm, 100 years\nTime (min);Rain (mm/h)\n0;60,0\n10;120\n20;0\n",
        "minutes,depth_mm,cumulative_mm\n10,10,10\n20,20,30\n",
        "time_s\tcumulative rain (cm)\n0\t0\n600\t1\n1200\t3\n",
        "time,rain\n0,1mm/min\n10 min,2 mm/min\n20min,0\n",
        "10min,10mm\n20min,20mm\n",
        "time,rain_mm\n23:50,0\n00:00,10\n0:10,20\nTotal,30\n",
        "date,rain_mm\n2026-06-30 23:50,0\n2026-07-01T00:00:00,10\n2026-07-01 00:10,20\n",
    ],
)
def test_a_storm_adds_its_total_and_nothing_arrives_after_it(table):
    Path("storm.csv").write_text(table)
    flood = "flood", write("dem.tif", BOWL), "out", "--storm", "storm.csv", "--deeper-than"
    [rain] = summary(*flood, "2cm")["rains"]
    assert rain["rain_mm"] == pytest.approx(30)
    assert read("out/arrival.tif")[1, 1] == pytest.approx(900)
    summary(*flood, "4cm")
    assert np.isnan(read("out/arrival.tif")[1, 1])


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("time_min,intensity_mm_h\n0,60\n10,120\n", "add a row of 0"),
        ("time_min,rain\n0,60\n10,0\n", "no column of rain with a unit"),
        ("time,rain_mm\n0,0\n10,5\n", "no column of times"),
        ("time_min,rain_mm\n10,1\n5,1\n", "storm.csv:3: its time is no later"),
        ("time_min,rain_mm\n5,1\n10,-1\n", "storm.csv:3"),
        ("time_min,rain_mm\n5,1\n10,NA\n", "storm.csv:3"),
        ("time_min,T10_mm,T100_mm\n5,1,2\n", "several columns"),
        ("time_min,intensity_mm\n5,1\n", "is an intensity"),
        ("time_min,rain_mm\n", "expected rows"),
        ("duration_min,intensity_mm_h\n5,120\n10,0\n", "IDF"),
        ("time (mm:ss),rain_mm\n00:00,0\n10:00,5\n", "minutes or hours"),
        ("time_min,rain_mm\n00:00,0\n10:00,5\n", "minutes or hours"),
        ("time_min,depth (0.1 mm)\n0,0\n10,50\n", "no column of rain with a unit"),
        ("time_min,rain (mm/10 min)\n0,0\n10,5\n", "no column of rain with a unit"),
        ("time,rain_mm\n13:30 PM,0\n13:40 PM,5\n", "13:30 PM"),
        ("date,time,rain_mm\n01/07/2026,14:00,0\n02/07/2026,15:00,5\n", "01/07/2026 14:00"),
    ],
)
def test_a_doubtful_storm_is_refused(table, cause):
    Path("storm.csv").write_text(table)
    assert cause in refusal("flood", write("dem.tif", BOWL), "out", "--storm", "storm.csv")


def test_a_column_of_dates_counts():
    Path("storm.csv").write_text("date,time,rain_mm\n2026-07-01,14:00,0\n2026-07-02,15:00,50\n")
    summary("flood", write("dem.tif", BOWL), "out", "--storm", "storm.csv", "--deeper-than", "2cm")
    assert read("out/arrival.tif")[1, 1] == pytest.approx(10 * 3600)


def test_a_rain_that_never_ends_is_noted_and_a_duration_ends_it():
    flood = "flood", write("dem.tif", BOWL), "out", "--intensity", "40mm/h"
    assert kinds(summary(*flood, "--rain", "60mm")) == {"endless_rain"}
    found = summary(*flood, "--duration", "90min", "--rain", "60mm")
    assert (len(found["rains"]), kinds(found)) == (1, set())
    assert np.isnan(read("out/arrival.tif")).all()


def test_the_sea_comes_over_a_dike_or_through_its_culvert():
    dem = write("dem.tif", between(9.0, [NAN, 0.5, 2.3, 1, 0, 3, 1, 9]).astype(np.float32))
    house = write_features(Path("b.geojson"), [(cell(3), {})])
    flood = "flood", dem, "out", "--sea", at(0, 1), "--buildings", house, "--sea-level"
    [rain] = summary(*flood, "2.3m")["rains"]
    assert_equal(read("out/sea_onset.tif")[1], [NAN, 0.5, 2.3, 2.3, 2.3, 3, 3, 9], 1e-6)
    assert_equal(read("out/depth.tif")[1], [NAN, 1.8, 0, 0, 0, 0, 0, 0], 1e-6)
    assert rain["buildings_reached"] == 0

    pipe = write_features(Path("c.geojson"), [(line(1, 4), {})])
    [rain] = summary(*flood, "2m", "--culverts", pipe)["rains"]
    assert_equal(read("out/depth.tif")[1], [NAN, 1.5, 0, 0, 2, 0, 0, 0])
    assert (rain["rain_mm"], rain["buildings_reached"], read("out/onset.tif")[1, 4]) == (0, 1, 0)
    summary(*flood, "2m", "--culverts", pipe, "--rain", "9m")
    assert_equal(read("out/depth.tif")[1, 4:], [2, 0, 2, 0])
    assert "sea_too_low" in kinds(summary(*flood, "-1m"))


def test_floors_by_a_length_or_a_field():
    dem = write("dem.tif", between(9.0, [9, 1, 1, 9]))
    houses = write_features(Path("b.geojson"), [(cell(2), {"pond": "own", "floor_cm": 30})])
    for floor in "30cm", "FLOOR_CM":
        summary("flood", dem, "out", "--buildings", houses, "--floor", floor)
        [row] = read_table("out/buildings.csv")
        assert (float(row["onset_mm"]), row["pond"], row["pond_2"]) == (200, "own", "1")
    assert "floor_cm" in refusal("flood", dem, "new", "--buildings", houses, "--floor", "sill")


def test_an_enclosed_hole_is_noted_with_what_it_takes():
    heights = np.full((5, 5), 5.0)
    heights[2, 2] = NAN
    found = summary("flood", write("dem.tif", heights), "out", "--rain", "1m")
    assert [f["size"] for f in found["findings"] if f["kind"] == "holes_take_water"] == [8]


def test_a_culvert_on_a_running_ditch_passes_nothing_unless_it_diverts():
    heights = np.array(
        [[9.0] * 7, [9, 5, 4, 3, 2, 1, 0], [9] * 7, [9, 9, 2, 1, 0, -1, -2], [9] * 7]
    )
    dem, course = write("dem.tif", heights), line(2, 2).replace("98.5,", "96.5,")
    for divert in False, True:
        pipe = write_features(Path("c.geojson"), [(course, {"divert": divert})])
        found = summary("flood", dem, "out", "--rain", "1m", "--culverts", pipe)
        [(_, fields)] = layer("culverts")
        assert kinds(found) == (set() if divert else {"culvert_idle"})
        assert fields["passed_m3_1000mm"] == (read("out/flow.tif")[1, 2] if divert else 0)
    assert (fields["inlet_y"], read("out/flow.tif")[1, 3]) == (NORTH - 1.5, 1)


def test_the_layers_of_the_example_valley_agree_with_its_tables():
    town = "--buildings", EXAMPLES / "houses.geojson", "--culverts", EXAMPLES / "culverts.geojson"
    options = "--rain", "20mm", "--rain", "60mm", "--min-volume", "150m3"
    found = summary("flood", EXAMPLES / "valley.asc", "out", *town, *options)
    ponds = read_table("out/ponds.csv")
    assert 0 < len(ponds) < found["ponds"]
    assert [fields["id"] for _, fields in layer("catchments")] == [int(p["id"]) for p in ponds]
    for name in "ponds", "catchments", "water":
        for shape, fields in layer(name):
            assert shape.IsValid()
            assert shape.GetArea() == fields["area_m2"]
    for band, rain in enumerate(found["rains"], 1):
        water = [f["area_m2"] for _, f in layer("water") if f["rain_mm"] == rain["rain_mm"]]
        assert sum(water) == 16 * (read("out/depth.tif", band) > np.float32(0.1)).sum()
        flow = read("out/flow.tif", band).astype(float)
        assert flow.sum() - flow[1:-1, 1:-1].sum() == pytest.approx(rain["outflow_m3"], rel=1e-6)
    assert sum(fields["upstream_m2"] for _, fields in layer("outflow_points")) == 21_600 * 16
    houses = read_table("out/buildings.csv")
    assert [fields["name"] for _, fields in layer("buildings")] == [row["name"] for row in houses]
    [(_, culvert)] = layer("culverts")
    assert 0 < culvert["passed_m3_20mm"] < culvert["passed_m3_60mm"] < found["rains"][1]["rain_m3"]
