import heapq
import os
import random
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
    crs,
    gdal,
    osr,
    read,
    summary,
    write,
    write_features,
)
from program import answer, data, refusal, run

BOWL = between(6, [6, 2, 6])


@pytest.mark.parametrize(
    ("name", "raised", "ponds", "depth_sum", "deepest"),
    [
        ("srtm3_N44W072.tif", 55486, 6456, 182824.00, 20.000),
        ("slovenia_lidar1m.tif", 67184, 19907, 8585.51, 2.470),
        ("minnesota_lidar1m.tif", 72980, 102, 450134.38, 15.461),
        ("smithcreek_potholes10m.asc", 22622, 1433, 5447.75, 1.615),
    ],
)
@pytest.mark.heavy
def test_known_answers(name, raised, ponds, depth_sum, deepest):
    found = summary("fill", data(f"terrain/{name}"), "out.tif", "--depth", "depth.tif")
    assert (found["cells_raised"], found["ponds"]) == (raised, ponds)
    assert found["deepest_m"] == pytest.approx(deepest, abs=5e-4)
    assert np.nansum(read("depth.tif"), dtype=float) == pytest.approx(depth_sum, abs=0.01)


def test_outputs_keep_the_grid_and_have_nodata_and_a_unit():
    found = summary("fill", write("dem.tif", BOWL, size=2), "out.tif", "--depth", "depth.tif")
    assert [finding["kind"] for finding in found.pop("findings")] == ["reading"]
    assert found == {"cells": 9, "cells_raised": 1, "ponds": 1, "volume_m3": 16, "deepest_m": 4}
    for name, expected in (("out.tif", np.full((3, 3), 6)), ("depth.tif", 6 - BOWL)):
        output = Raster(name)
        assert_equal(output.values, expected)
        assert output.dataset.GetGeoTransform() == (WEST, 2, 0, NORTH, 0, -2)
        assert output.dataset.GetSpatialRef().GetAuthorityCode(None) == "32652"
        assert output.band.GetNoDataValue() is not None
        assert output.band.GetUnitType() == "m"
        assert output.band.GetBlockSize() == [256, 256]
    assert sorted(os.listdir()) == ["dem.tif", "depth.tif", "out.tif"]


@pytest.mark.parametrize(
    ("word", "stored"), [("none", None), ("deflate", "DEFLATE"), ("zstd", "ZSTD")]
)
def test_compression(word, stored):
    answer("fill", write("dem.tif", BOWL), "out.tif", "--compress", word)
    assert Raster("out.tif").dataset.GetMetadataItem("COMPRESSION", "IMAGE_STRUCTURE") == stored


@pytest.mark.parametrize("kind", ["u1", "i2", "u4", "f4", "f8"])
def test_deflated_tiles_hold_what_gdal_writes_plainly(kind):
    # Noise that does not compress, beside a flat that does, in tiles that are not full.
    cells = np.random.default_rng(1).uniform(0, 255 ** min(int(kind[1]), 3) / 2, (257, 2305))
    cells[:, 1000:] = 7
    dem = write("dem.tif", cells.astype(kind))
    answer("fill", dem, "plain.tif", "--depth", "plain_depth.tif", "--compress", "none")
    answer("fill", dem, "packed.tif", "--depth", "packed_depth.tif")
    assert_equal(read("packed.tif"), read("plain.tif"))
    assert_equal(read("packed_depth.tif"), read("plain_depth.tif"))
    # In order, whichever thread ends first.
    packed = Raster("packed.tif").dataset
    tiles = [f"BLOCK_OFFSET_{column}_{row}" for row in range(2) for column in range(10)]
    offsets = [int(packed.GetRasterBand(1).GetMetadataItem(tile, "TIFF")) for tile in tiles]
    assert offsets == sorted(offsets)


@pytest.mark.parametrize(
    ("georeference", "cubic_metres"),
    [
        ({"transform": (0, 3, 0, 0, 0, -5)}, 4 * 15),
        ({"transform": (0, 3, -4, 0, -4, -3)}, 4 * 25),
        ({"epsg": 2263, "size": 10, "unit": "m"}, 4 * 3.048006**2),
        ({"epsg": 2263, "size": 10}, 0.4 * 3.048006**3),
        ({"epsg": "32610+8228"}, 4 * 0.3048),
        ({"unit": "ft"}, 4 * 0.3048),
        ({"epsg": 4326, "transform": (10, 0.001, 0, 60.0015, 0, -0.001)}, 4 * 55.8000 * 111.4123),
        ({"epsg": 4326, "transform": (10, 0.001, 0, 59.9985, 0, 0.001)}, 4 * 55.8000 * 111.4123),
        ({"epsg": 3857, "transform": (0, 100, 0, 8399887.89, 0, -100)}, 4 * 50.1260 * 50.0417),
    ],
)
def test_volumes_are_on_the_ground(georeference, cubic_metres):
    found = summary("fill", write("dem.tif", BOWL, **georeference), "out.tif")
    assert found["volume_m3"] == pytest.approx(cubic_metres, rel=1e-5)


@pytest.mark.parametrize(
    ("epsg", "metres"), [("32610+8228", 0.3048), ("2263+5703", 1), ("4269+8228", 0.3048)]
)
def test_a_mosaic_keeps_the_vertical_unit_of_its_crs(epsg, metres):
    tile = write("tile.tif", BOWL, epsg=epsg, transform=(10, 0.001, 0, 60, 0, -0.001))
    gdal.BuildVRT("dem.vrt", [tile]).FlushCache()
    assert summary("fill", "dem.vrt", "out.tif")["deepest_m"] == pytest.approx(4 * metres)


def test_what_is_assumed_is_noted_and_can_be_given():
    dem = write("dem.tif", BOWL, epsg=None)
    notes = run("fill", dem, "a.tif").stderr
    assert "no CRS" in notes
    assert "no unit of height" in notes
    assert run("fill", dem, "b.tif", "--quiet").stderr == ""
    given = ("--cell-size", "2m,10ft", "--height-unit", "cm")
    assert run("fill", dem, "c.tif", *given).stderr == ""
    assert summary("fill", dem, "c.tif", *given)["volume_m3"] == pytest.approx(0.04 * 2 * 3.048)
    assert "mm, cm, m" in refusal("fill", dem, "d.tif", "--cell-size", "2")


def test_a_grid_with_no_georeference_is_given_none():
    assert "1 m is assumed" in run("fill", write("dem.tif", BOWL, size=None), "out.tif").stderr
    assert Raster("out.tif").dataset.GetGeoTransform(can_return_null=True) is None


def test_a_slope_survives_the_file():
    dem = write("dem.tif", between(3009, [3009, 2990, 2990, 2990, 3000]).astype(np.float32))
    answer("fill", dem, "out.tif", "--slope", "0.00001")
    assert Raster("out.tif").band.DataType == gdal.GDT_Float64
    assert_equal(read("out.tif")[1], [3009, 3000.00003, 3000.00002, 3000.00001, 3000], 1e-13)
    assert "too small" in refusal("fill", dem, "tiny.tif", "--slope", "1e-14")
    assert "above 0" in refusal("fill", dem, "flat.tif", "--slope", "0")


def test_a_slope_is_rise_over_run_whatever_the_units():
    dem = write(
        "dem.tif", between(900, [900, 200, 500]).astype(np.int16), size=10, unit="ft", scale=0.01
    )
    answer("fill", dem, "out.tif", "--slope", "1%")
    assert (read("out.tif")[1, 1] - 500) * 0.01 * 0.3048 == pytest.approx(0.1)


def test_nodata_stays_nodata_when_widened_for_a_slope():
    cells = between(8, [8, 1, 3, np.finfo(np.float32).min, 8]).astype(np.float32)
    answer("fill", write("dem.tif", cells, nodata=-3.402823e38), "out.tif", "--slope", "0.5")
    assert_equal(read("out.tif")[1], [8, 3.5, 3, np.nan, 8])


def test_a_cell_raised_to_the_nodata_value_is_still_data():
    answer(
        "fill",
        write("dem.tif", between(1, [1, -1, -1, -0.5]), nodata=0),
        "out.tif",
        "--slope",
        0.25,
    )
    assert_equal(read("out.tif")[1], [1, 0, -0.25, -0.5])


def test_holes_and_neighbours():
    dem = write(
        "dem.tif", [[8, 8, 8, 8], [8, 1, 8, 8], [8, 8, -9999, 8], [8, 8, 8, 8]], nodata=-9999
    )
    assert summary("fill", dem, "out.tif")["volume_m3"] == 0
    assert summary("fill", dem, "out.tif", "--neighbours", 4)["volume_m3"] == 7
    assert summary("fill", dem, "out.tif", "--holes", "hold")["volume_m3"] == 7
    assert np.isnan(read("out.tif")[2, 2])


def test_an_island_in_a_held_hole_is_noted():
    dem = write(
        "dem.tif", np.pad(np.pad([[1]], 1, constant_values=-1), 1, constant_values=8), nodata=-1
    )
    assert "no way to an outlet" in run("fill", dem, "out.tif", "--holes", "hold").stderr


def test_outlets_in_every_form():
    dem = write("dem.tif", between(9, [9, 1, 9, 2, 9]), size=10)
    x, y = WEST + 15, NORTH - 15
    lon, lat, _ = osr.CoordinateTransformation(crs(32652), crs(4326)).TransformPoint(x, y)
    Path("map.csv").write_text(f"X,Y\n{x},{y}\n")
    Path("world.csv").write_text(f"Longitude;Latitude\n{lon};{lat}\n".replace(".", ","))
    forms = [
        at(1, 1, 10),
        f"{x - 5},{y - 5},{x + 15},{y + 5}",
        "map.csv",
        "world.csv",
        write_features(Path("point.geojson"), [(f"POINT ({lon} {lat})", {})], 4326),
        write_features(Path("line.geojson"), [(f"LINESTRING ({x} {y + 99}, {x} {y - 99})", {})]),
        write("fine.tif", np.pad([[1]], 10), size=1),
        write("cells.tif", between(0, [0, 1, 0, 0, 0]), size=10),
    ]
    for form in forms:
        assert summary("fill", dem, "out.tif", "--outlets", form)["volume_m3"] == 700, form
    assert (
        summary("fill", "--outlets", forms[0], "--outlets", at(3, 1, 10), dem, "out.tif")["ponds"]
        == 0
    )
    assert "off the map" in refusal("fill", dem, "new.tif", "--outlets", "-1,1")


def test_the_picture_shows_water_where_it_is_and_north_up():
    cells = np.pad(np.array([[1], [9], [9]]), 1, constant_values=9)
    for name, rows, step in (("north", cells, -1), ("south", cells[::-1], 1)):
        dem = write(f"{name}.tif", rows, transform=(0, 1, 0, 0, 0, step))
        answer("fill", dem, f"{name}_out.tif", "--picture", f"{name}.png")
        red, _, blue = gdal.Open(f"{name}.png").ReadAsArray().astype(int)
        wet_rows = np.nonzero((blue > red + 40)[:900].any(axis=1))[0]
        assert (wet_rows.min(), wet_rows.max()) == (180, 359)


def test_rain_on_a_nested_list_agrees_with_a_heap():
    rng = random.Random(1)
    rows = [[rng.randint(-(10**12), 10**12) for _ in range(70)] for _ in range(45)]
    heap = sorted(
        (h, r, c)
        for r, row in enumerate(rows)
        for c, h in enumerate(row)
        if r in (0, 44) or c in (0, 69)
    )
    seen, water = {(r, c) for _, r, c in heap}, 0
    while heap:
        level, r, c = heapq.heappop(heap)
        for y, x in {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)} - seen:
            if 0 <= y < 45 and 0 <= x < 70:
                seen.add((y, x))
                water += max(0, level - rows[y][x])
                heapq.heappush(heap, (max(level, rows[y][x]), y, x))
    assert answer("rain", stdin=str(rows)) == f"{water}\n"
