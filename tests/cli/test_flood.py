import os
from pathlib import Path

import numpy as np
import pytest
from maps import (
    NORTH,
    WEST,
    Raster,
    assert_equal,
    at,
    between,
    gdal,
    ogr,
    read,
    read_features,
    read_table,
    summary,
    write,
    write_features,
)
from program import EXAMPLES, answer, data, refusal, run

NAN = np.nan
TWO_PONDS = between(9, [9, 5.5, 6, 1, 4, 3])


def numbers(path):
    return [[float(value) if value else None for value in row.values()] for row in read_table(path)]


def test_a_spill_and_its_balance():
    found = summary(
        "flood",
        write("dem.tif", TWO_PONDS),
        "out",
        "--rain",
        "750mm",
        "--rain",
        "10cm",
        "--deeper-than",
        "2m",
        "--intensity",
        "1m/h",
    )
    assert found["ponds"] == 2
    assert found["rains"][0] == {
        "rain_mm": 750,
        "rain_m3": 13.5,
        "loss_m3": 0,
        "stored_m3": 3,
        "outflow_m3": 10.5,
        "flooded_m2": 2,
    }
    assert_equal(read("out/depth.tif")[1], [0, 0.5, 0, 2.5, 0, 0])
    assert_equal(read("out/depth.tif", 2)[1], [0, 0.1, 0, 0.3, 0, 0], 1e-7)
    assert Raster("out/depth.tif", 2).band.GetDescription() == "depth after 100mm"
    assert_equal(read("out/onset.tif")[1], [NAN, NAN, NAN, 625, NAN, NAN])
    assert_equal(read("out/arrival.tif")[1, 3], 2250, 1e-12)
    assert [
        Raster(f"out/{name}.tif").band.GetUnitType() for name in ("depth", "onset", "arrival")
    ] == ["m", "mm", "s"]
    assert_equal(read("out/catchments.tif"), between(0, [0, 1, 2, 2, 2, 0]))
    assert list(read_table("out/ponds.csv")[0])[:10] == [
        "id",
        "area_m2",
        "capacity_m3",
        "deepest_m",
        "spill_height_m",
        "catchment_m2",
        "spills_into",
        "full_at_mm",
        "volume_m3_750mm",
        "spilled_in_m3_750mm",
    ]
    assert [row[:10] for row in numbers("out/ponds.csv")] == [
        [1, 1, 0.5, 0.5, 6, 1, 2, 500, 0.5, 0],
        [2, 1, 3, 3, 4, 3, 0, 875, 2.5, 0.25],
    ]
    assert [
        points[0][0] - WEST for points, _ in read_features("out/ponds.gpkg", "spill_points")
    ] == [2.5, 4.5]
    assert (
        sum(
            fields["outflow_m3_750mm"]
            for _, fields in read_features("out/ponds.gpkg", "outflow_points")
        )
        == 10.5
    )


def test_onset_needs_no_rain_and_a_rain_needs_its_unit():
    assert summary("flood", write("dem.tif", TWO_PONDS), "out")["rains"] == []
    assert sorted(os.listdir("out")) == [
        ".written-by-mulbul",
        "catchments.tif",
        "onset.tif",
        "ponds.csv",
        "ponds.gpkg",
        "report.html",
    ]
    assert "needs its unit: mm" in refusal("flood", "dem.tif", "new", "--rain", "60")


def test_stored_units_become_metres():
    dem = write("dem.tif", (TWO_PONDS * 10 - 20).astype(np.int16), scale=10, offset=200, unit="cm")
    summary("flood", dem, "out", "--rain", "750mm", "--deeper-than", "2m")
    assert_equal(read("out/depth.tif")[1], [0, 0.5, 0, 2.5, 0, 0], 1e-7)
    assert_equal(read("out/onset.tif")[1, 3], 625, 1e-12)
    assert_equal(numbers("out/ponds.csv")[1][:8], [2, 1, 3, 3, 4, 3, 0, 875], 1e-12)


@pytest.mark.parametrize("hide", [("--min-depth", "1m"), ("--min-volume", "600L")])
def test_hidden_ponds_are_skipped_but_still_store_their_water(hide):
    dem = write("dem.tif", between(20, [20, 8, 10, 7.5, 8, 1, 4, 3]))
    assert summary("flood", dem, "out", "--rain", "9m", *hide)["rains"][0]["stored_m3"] == 5.5
    assert [(row["id"], row["spills_into"]) for row in read_table("out/ponds.csv")] == [
        ("1", "3"),
        ("3", "0"),
    ]


def test_outlines_are_valid_and_have_the_ponds_areas():
    answer(
        "flood", write("dem.tif", np.random.default_rng(1).integers(0, 9, (40, 40)), size=2), "out"
    )
    layers = ogr.Open("out/ponds.gpkg")
    outlines = [
        (f["id"], f.GetGeometryRef().GetArea(), f.GetGeometryRef().IsValid())
        for f in layers.GetLayer("ponds")
    ]
    assert len(outlines) > 30
    assert outlines == [(row[0], row[1], True) for row in numbers("out/ponds.csv")]


def test_runoff():
    words = ("flood", write("dem.tif", TWO_PONDS), "out", "--rain", "200mm")
    for share in ("0.5", "50%", write("half.tif", [[0.5]], size=6)):
        found = summary(*words, "--runoff", share)["rains"][0]
        assert_equal([found["loss_m3"], found["stored_m3"]], [1.8, 0.4], 1e-12)
    summary(*words, "--runoff", write("some.tif", between(1, [1, 0, 1, 1, 1, 1])))
    assert read_table("out/ponds.csv")[0]["full_at_mm"] == ""
    assert "from 0 to 1" in refusal(*words, "--overwrite", "--runoff", "60")
    assert "from 0 to 1" in refusal(
        *words, "--overwrite", "--runoff", write("percent.tif", TWO_PONDS)
    )


def footprint(first, last):
    west, east, south, north = WEST + first, WEST + last + 1, NORTH - 2, NORTH - 1
    ring = f"{west} {south}, {east} {south}, {east} {north}, {west} {north}, {west} {south}"
    return f"POLYGON (({ring}))"


def test_buildings_hold_no_water_turn_it_aside_and_shed_their_rain():
    dem = write("dem.tif", between(9, [9, 3, 2, 1, 0.5, 0.25, 0]))
    houses = write_features(
        Path("b.geojson"), [(footprint(5, 5), {"name": "dry"}), (footprint(3, 3), {"name": "=dam"})]
    )
    assert summary("flood", dem, "out", "--rain", "300mm")["rains"][0]["stored_m3"] == 0
    dam = write_features(Path("d.geojson"), [(footprint(3, 3), {"name": "=dam"})])
    found = summary("flood", dem, "out", "--rain", "300mm", "--rain", "99m", "--buildings", dam)
    assert_equal(read("out/depth.tif")[1], [0, 0, 0.6, 0, 0, 0, 0], 1e-7)
    assert_equal(read("out/depth.tif", 2)[1], [0, 6, 7, 0, 0, 0, 0])
    assert found["rains"][0]["buildings_reached"] == 1
    [row] = read_table("out/buildings.csv")
    assert float(row.pop("onset_mm")) == pytest.approx(50)
    assert [row] == [
        {
            "name": "'=dam",
            "depth_m_300mm": "0.6",
            "depth_m_99000mm": "7",
            "rank": "1",
            "x": "300003.5",
            "y": "4099998.5",
            "pond": "1",
            "flow_m3_300mm": "0.6",
            "flow_m3_99000mm": "198",
        }
    ]
    summary("flood", dem, "out", "--rain", "300mm", "--buildings", houses)
    assert_equal(read("out/depth.tif")[1], [0, 0, 0.6, 0, 0.6, 0, 0], 1e-7)


def test_a_culvert_passes_water_under_a_road_that_stays_dry():
    dem = write("dem.tif", between(20, [20, 5, 4, 9, 9, 3, 2, 3.5, 0]))
    ends = at(1, 1), at(6, 1)
    line = write_features(
        Path("c.geojson"),
        [(f"LINESTRING ({', '.join(end.replace(',', ' ') for end in ends)})", {})],
    )
    summary("flood", dem, "out", "--rain", "100mm")
    assert_equal(read("out/depth.tif")[1, [2, 6]], [0.3, 0.3], 1e-7)
    halves = [
        (f"LINESTRING ({at(end, 1).replace(',', ' ')}, {WEST + 3.5} {NORTH - 1.5})", {})
        for end in (1, 6)
    ]
    for culvert in (line, ",".join(ends), write_features(Path("halves.geojson"), halves)):
        summary("flood", dem, "out", "--rain", "100mm", "--rain", "99m", "--culverts", culvert)
        assert_equal(read("out/depth.tif")[1], [0, 0, 0, 0, 0, 0, 0.6, 0, 0], 1e-7)
        assert_equal(read("out/depth.tif", 2)[1], [0, 0, 0, 0, 0, 0.5, 1.5, 0, 0])
    point = write_features(Path("p.geojson"), [(f"POINT ({WEST + 3} {NORTH - 1})", {})])
    assert "must be a line" in refusal("flood", dem, "new", "--culverts", point)


@pytest.mark.parametrize(
    "lines",
    [
        ["300428,4100209,300476,4100209", "300428,4100210,300476,4100210"],
        ["300428,4100209,300476,4100209", "300428,4100240,300476,4100209"],
        ["300428,4100209,300451.98,4100209", "300452.02,4100209,300476,4100209"],
        ["300428,4100209,300455,4100209", "300449,4100209,300476,4100209"],
    ],
    ids=["twin barrels", "one outfall", "a gap", "an overlap"],
)
def test_culverts_as_people_draw_them(lines):
    options = [word for line in lines for word in ("--culverts", line)]
    found = summary("flood", EXAMPLES / "valley.asc", "out", "--rain", "60mm", *options)
    assert found["rains"][0]["stored_m3"] == pytest.approx(1209, abs=1)


def test_a_building_within_others_gets_a_note():
    whole = f"{WEST},{NORTH - 3},{WEST + 3},{NORTH}"
    words = ("--buildings", whole, "--buildings", at(1, 1))
    done = run("flood", write("dem.tif", TWO_PONDS), "out", *words)
    assert f"worst water beside its block: --buildings {at(1, 1)}\n" in done.stderr


def test_a_house_in_a_pond_is_no_refuge():
    dem = write("dem.tif", between(9, [9, 1, 1, 1, 1, 9]))
    summary("flood", dem, "wet", "--intensity", "1m/h", "--buildings", at(3, 1))
    row = read("wet/arrival.tif")[1]
    assert 0 < row[3] == min(row[2], row[4]) <= 360


def test_a_hollow_over_a_culvert_keeps_its_water():
    dem = write("dem.tif", between(20, [20, 4, 9, 1, 9, 3, 0]))
    summary("flood", dem, "out", "--rain", "99m", "--culverts", f"{at(1, 1)},{at(5, 1)}")
    assert_equal(read("out/depth.tif")[1], [0, 0, 0, 8, 0, 0, 0])


def test_a_geopackages_own_key_is_one_of_the_fields():
    houses = write_features(Path("b.geojson"), [(footprint(2, 2), {"number": 501})])
    gdal.VectorTranslate("b.gpkg", str(houses), layerCreationOptions=["FID=number"])
    summary("flood", write("dem.tif", TWO_PONDS), "out", "--buildings", "b.gpkg")
    assert read_table("out/buildings.csv")[0]["number"] == "501"


def test_a_storm_in_an_earlier_result_is_an_input_and_is_not_replaced():
    dem = write("dem.tif", TWO_PONDS)
    summary("flood", dem, "out", "--rain", "9mm")
    Path("storm.csv").write_text("time_min,rain_mm\n10,5\n20,5\n")
    gdal.VectorTranslate("out/ponds.gpkg", "storm.csv", accessMode="update", layerName="storm")
    words = ("--storm", "out/ponds.gpkg:storm", "--overwrite")
    assert "ponds.gpkg: this is an input" in refusal("flood", dem, "out", *words)


def test_with_no_georeference_a_buildings_place_is_its_column_and_row():
    dem = write("dem.tif", TWO_PONDS, size=None)
    summary("flood", dem, "out", "--cell-size", "1m", "--buildings", "3,1")
    house = read_table("out/buildings.csv")[0]
    assert (house["x"], house["y"]) == ("3", "1")


def test_escape_takes_the_arrival_as_it_is():
    summary("flood", write("dem.tif", TWO_PONDS), "wet", "--intensity", "40mm/h")
    summary("escape", "open", "out", "--hazard", "wet/arrival.tif", "--exits", "edge")
    assert_equal(read("out/latest_departure.tif")[1], [NAN, 9000, NAN, 3000, NAN, NAN], 1e-9)


@pytest.mark.heavy
def test_it_matches_richdem_on_real_lidar():
    found = summary(
        "flood", data("terrain/minnesota_untied.tif"), "out", "--rain", "80mm", "--flow", "lowest"
    )
    assert found["rains"][0]["stored_m3"] == pytest.approx(11116.07, abs=0.005)
    assert (
        np.abs(read("out/depth.tif") - read(data("terrain/minnesota_untied_depth_80mm.tif"))).max()
        < 1e-3
    )


@pytest.mark.parametrize("name", ["srtm3_N44W072.tif", "smithcreek_potholes10m.asc"])
@pytest.mark.heavy
def test_enough_rain_gives_fills_depths(name):
    filled = summary("fill", data(f"terrain/{name}"), "filled.tif", "--depth", "depth.tif")
    found = summary("flood", data(f"terrain/{name}"), "out", "--rain", "1km")
    assert found["ponds"] == filled["ponds"]
    assert found["rains"][0]["stored_m3"] == pytest.approx(filled["volume_m3"], rel=1e-9)
    assert_equal(read("out/depth.tif"), read("depth.tif"))
