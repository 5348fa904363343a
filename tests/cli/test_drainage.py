import re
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
    read,
    read_features,
    read_table,
    summary,
    write,
)
from osgeo import gdal, ogr
from program import EXAMPLES, SANITIZED, data, peak_bytes, refusal, run

VALLEY = EXAMPLES / "valley.asc"
NAN = np.nan
BOTH = ("--only", "directions,accumulation")
# For E SE S SW W NW N NE, and an outlet amid the terrain.
SCHEMES = {
    "esri": [1, 2, 4, 8, 16, 32, 64, 128, 0],
    "taudem": [1, 8, 7, 6, 5, 4, 3, 2, 0],
    "ldd": [6, 3, 2, 1, 4, 7, 8, 9, 5],
    "grass": [8, 7, 6, 5, 4, 3, 2, 1, 0],
    "whitebox": [2, 4, 8, 16, 32, 64, 128, 1, 0],
}


def hills(rows, columns):
    """With lakes that span many rows, and some nodata."""
    y, x = np.indices((rows, columns))
    heights = 9 * np.sin(x / 23) * np.cos(y / 57) + np.random.default_rng(1).random(x.shape)
    heights[250:262, 20:30] = NAN
    return heights.astype(np.float32)


@pytest.mark.heavy
def test_taudems_directions_give_its_counts_and_orders():
    given = (data("drainage/eno_directions.tif"), "out", "--directions", "taudem")
    summary(
        "drainage",
        *given,
        "--accumulate",
        "cells",
        "--streams",
        "0",
        "--only",
        "accumulation,order",
    )
    for ours, theirs, count in ("accumulation", "cells", 589_313), ("order", "strahler", 600_346):
        expected = read(data(f"drainage/eno_{theirs}.tif"))
        assert (
            np.count_nonzero(read(f"out/{ours}.tif") == expected)
            == np.count_nonzero(~np.isnan(expected))
            == count
        )


@pytest.mark.heavy
def test_the_enos_area_from_its_terrain():
    for measure, expected in ("cells", 154_269), ("area", pytest.approx(13.198e6, abs=500)):
        summary("drainage", data("drainage/eno_dem.tif"), "out", "--accumulate", measure, *BOTH)
        assert read("out/accumulation.tif")[533, 597] == expected


@pytest.mark.parametrize("scheme", SCHEMES)
def test_codes_are_compass_directions_on_a_grid_either_way_up(scheme):
    y, x = np.indices((5, 5))
    cone = np.hypot(y - 2, x - 2)
    expected = np.array(SCHEMES[scheme])[[[1, 2, 3], [0, 8, 4], [7, 6, 5]]]
    for rows, transform in (
        (slice(None), None),
        (slice(None, None, -1), (WEST, 1, 0, NORTH - 5, 0, 1)),
    ):
        dem = write("dem.tif", cone, transform=transform)
        summary("drainage", dem, "out", "--codes", scheme, "--outlets", at(2, 2), *BOTH)
        assert_equal(read("out/directions.tif")[rows][1:4, 1:4], expected)
        summary(
            "drainage",
            "out/directions.tif",
            "again",
            "--directions",
            scheme,
            "--codes",
            scheme,
            *BOTH,
        )
        for name in "directions.tif", "accumulation.tif":
            assert_equal(read(f"again/{name}"), read(f"out/{name}"))
    leaving_east = {"taudem": 1, "grass": -8}.get(scheme, SCHEMES[scheme][8])
    assert read("out/directions.tif")[2, 4] == leaving_east


def test_a_long_int16_channel_does_not_overflow():
    dem = write("dem.tif", between(20_000, np.arange(10_000, -30_001, -1)).astype(np.int16))
    summary("drainage", dem, "out", "--accumulate", "cells", *BOTH)
    summary(
        "drainage",
        "out/directions.tif",
        "again",
        "--directions",
        "esri",
        "--accumulate",
        "cells",
        *BOTH,
    )
    assert read("out/accumulation.tif")[1, -1] == read("again/accumulation.tif")[1, -1] == 40_000


def test_weights_may_be_negative_or_missing():
    given = (write("d8.tif", [[1, 1, 1, 1]]), "out", "--directions", "esri")
    found = summary("drainage", *given, "--weights", write("w.tif", [[1, -2, 1, NAN]]))
    assert_equal(read("out/accumulation.tif"), [[1, -1, 0, 0]])
    assert "unknown_weights" in [finding["kind"] for finding in found["findings"]]
    assert not Path("out/hand.tif").exists()


def test_the_whole_study_hangs_together():
    Path("gauges.csv").write_text(
        "name,x,y\nmouth,300700,4100270\nmill,300330,4100215\nhill,300010,4100470\n"
    )
    found = summary(
        "drainage",
        VALLEY,
        "out",
        "--streams",
        "2ha",
        "--pour-points",
        "gauges.csv",
        "--culverts",
        EXAMPLES / "culverts.geojson",
    )
    mouth, mill, hill = read_table("out/watersheds.csv")
    assert list(mouth) == [
        "name",
        "x",
        "y",
        "moved_m",
        "area_m2",
        "total_area_m2",
        "drains_to",
        "touches_edge",
    ]
    assert (mouth["drains_to"], mill["drains_to"], hill["area_m2"]) == ("0", "1", "")
    assert len(found["unplaced"]) == 1
    areas = [16 * np.count_nonzero(read("out/watersheds.tif") == number) for number in (1, 2)]
    assert areas == [float(mouth["area_m2"]), float(mill["area_m2"])]
    assert sum(areas) == float(mouth["total_area_m2"])
    layers = ogr.Open("out/drainage.gpkg")
    assert [shape.GetGeometryRef().GetArea() for shape in layers.GetLayer("watersheds")] == areas
    assert len(read_features("out/drainage.gpkg", "pour_points")) == 2
    links = {
        fields["id"]: (points, fields)
        for points, fields in read_features("out/drainage.gpkg", "streams")
    }
    assert len(links) == found["links"] > 1
    for points, fields in links.values():
        assert list(fields) == ["id", "drains_to", "order", "length_m", "area_m2", "slope"]
        assert np.hypot(*np.diff(points, axis=0).T).sum() == pytest.approx(fields["length_m"])
        assert fields["drains_to"] == 0 or links[fields["drains_to"]][0][0] == points[-1]
    is_stream = read("out/accumulation.tif") >= 2e4
    assert np.array_equal(read("out/order.tif") > 0, is_stream)
    assert np.all(read("out/hand.tif")[is_stream] == 0)
    assert np.isfinite(read("out/wetness.tif")).all()


def test_heights_in_feet_give_hand_in_metres():
    dem = write("dem.tif", between(99, [99, 30, 20, 10, 0]).astype(np.int16), unit="ft")
    summary("drainage", dem, "out", "--streams", "3m2", "--only", "hand")
    assert_equal(read("out/hand.tif")[1], [NAN, 6.096, 3.048, 0, 0], 1e-6)


@pytest.mark.parametrize(
    ("cells", "options", "cause"),
    [
        ([[1, 16]], ["--directions", "esri"], "circle through column 0, row 0"),
        ([[1, 16]], ["--directions", "esri", "--memory", "1GiB"], "circle through column 0, row 0"),
        ([[1, 16]], ["--directions", "esri", "--only", "directions"], "circle"),
        ([[1, 0.785]], ["--directions", "esri"], "column 1, row 0 has 0.785"),
        ([[1], [3]], ["--directions", "esri", "--memory", "1GiB"], "column 0, row 1 has 3"),
        ([[1]], ["--directions", "d8"], "taudem"),
        ([[1]], ["--directions", "esri", "--flow", "multiple"], "no heights"),
        ([[1]], ["--memory", "1GiB", "--breach", "1m"], "rules out --breach"),
        ([[1]], ["--memory", "1GiB", "--only", "hand"], "ruled out by --memory"),
        ([[1]], ["--memory", "1MiB"], "give --memory at least that"),
        ([[1]], ["--breach", "1m", "--breach-length", "10cm"], "shorter than a cell"),
        ([[1]], ["--streams", "1ha", "--pour-points", at(0, 0)], "lower --streams"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(cells, options, cause):
    assert cause in refusal("drainage", write("in.tif", cells), "out", *options)
    assert not Path("out").exists()


def test_saved_directions_are_never_taken_for_heights_or_another_scheme():
    summary("drainage", VALLEY, "out", "--codes", "whitebox", *BOTH)
    for options in [], ["--directions", "esri"]:
        assert "--directions whitebox" in refusal("drainage", "out/directions.tif", "new", *options)


def test_a_unit_is_read_where_rioxarray_keeps_it():
    def tagged(units):
        gdal.Translate(
            "tagged.tif",
            str(write("in.tif", between(10, [10, 0, 10]))),
            metadataOptions=[f"units={units}"],
        )
        return "tagged.tif"

    assert "--directions esri" in refusal("drainage", tagged("D8 esri"), "out")
    assert "--directions esri" in refusal("drainage", "tagged.tif", "out", "--directions", "ldd")
    assert summary("fill", tagged("ft"), "out.tif")["deepest_m"] == pytest.approx(3.048)


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("options", [(), ("--memory", "1GiB")])
def test_heights_that_are_just_a_schemes_codes_are_noted(scheme, options):
    def is_noted(cells):
        found = summary("drainage", write("in.tif", cells), "out", *BOTH, *options)
        return "heights_like_codes" in [finding["kind"] for finding in found["findings"]]

    cells = np.resize(SCHEMES[scheme], (300, 7))
    assert is_noted(cells)
    cells[-1, -1] = 10
    assert not is_noted(cells)


@pytest.mark.heavy
def test_a_breach_that_would_not_end_is_refused():
    heights = np.random.default_rng(1).random((900, 900), np.float32) + 1
    heights[2:-2:3, 2:-2:3] = 0
    dem = write("dem.tif", heights)
    assert "shorter" in refusal("fill", dem, "out.tif", "--breach", "9m", "--breach-length", "1km")


@pytest.mark.parametrize("rows", [255, 258, 530])
def test_bands_give_the_same_bits(rows):
    dem = write("dem.tif", hills(rows, 70), epsg=4326, transform=(127, 1e-4, 0, 60, 0, -1e-4))
    options = ("--codes", "grass", "--outlets", f"127.005,{60 - 254.5e-4}")
    whole = summary("drainage", dem, "whole", *options, *BOTH)
    assert summary("drainage", dem, "bands", *options, "--memory", "1GiB") == whole
    given = ("whole/directions.tif", "given", "--directions", "grass", "--memory", "1GiB")
    summary("drainage", *given, "--only", "accumulation")
    assert not Path("given/directions.tif").exists()
    for name in "bands/directions.tif", "bands/accumulation.tif", "given/accumulation.tif":
        assert_equal(read(name), read(f"whole/{Path(name).name}"))


@pytest.mark.skipif(SANITIZED, reason="the sanitizers hold memory of their own")
@pytest.mark.parametrize("side", [800, 3000])
def test_the_memory_that_is_named_is_enough_and_is_kept(side):
    dem = write("dem.tif", np.zeros((side, side), np.int16))
    sizes = re.findall(r"(\d+) MiB", refusal("drainage", dem, "out", "--memory", "1MiB"))
    given = sum(map(int, sizes))
    assert peak_bytes("drainage", dem, "out", "--memory", f"{given}MiB") < given * 2**20
    done = run("drainage", dem, "least", "--memory", f"{sizes[0]}MiB")
    if done.returncode != 0:
        assert len(sizes) == 2
        summary("drainage", dem, "new", "--memory", re.search(r"\d+ MiB", done.stderr)[0])


def test_fill_saves_the_conditioned_terrain():
    dem = write("dem.tif", between(20, [0, 9, 9, 9, 1, 9, 9, 9, 5, 9, 20]).astype(np.int16))
    found = summary("fill", dem, "out.tif", "--breach", "8m", "--buildings", at(9, 0))
    assert_equal(read("out.tif")[1], [0, 1, 1, 1, 1, 5, 5, 5, 5, 9, 20])
    assert Raster("out.tif").band.DataType == Raster(dem).band.DataType
    assert read("out.tif")[0, 9] == 21
    assert (found["cells_cut"], found["cut_m3"], found["deepest_cut_m"]) == (6, 36, 8)
    assert summary("fill", "out.tif", "again.tif", "--breach", "8m")["cells_cut"] == 0


def test_a_culvert_drains_the_pond_behind_its_bank():
    culvert = ("--culverts", EXAMPLES / "culverts.geojson")
    assert (
        summary("fill", VALLEY, "out.tif", *culvert)["volume_m3"]
        < 1300
        < summary("fill", VALLEY, "out.tif")["volume_m3"]
    )
