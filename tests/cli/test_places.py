"""Places and text maps, as people type and save them."""

from pathlib import Path

import numpy as np
import pytest
from maps import between, crs, read, summary, write
from program import answer, refusal

MAP = "type octile\nheight 1\nwidth 2\nmap\n..\n"


def with_people(text):
    Path("people.csv").write_text(text)
    ground = write("ground.tif", np.ones((3, 3), np.uint8), transform=(0, 1, 0, 3, 0, -1))
    return "escape", ground, "out", "--exits=edge", "--people=people.csv", "--weight=n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x\ty\tn\n1\t1\t1,200\n", "comma could mark decimals or thousands"),
        ("x;y;n\n1;1;1,200\n", "comma could mark decimals or thousands"),
        ("WKT;n\nPOINT (1 1) POINT (2 2);1\n", "people.csv:2: expected one shape in WKT"),
        ("WKT;n\nPOINT (1,5 1,5);1\n", "people.csv:2: expected one shape in WKT"),
    ],
)
def test_a_table_that_could_be_misread_is_refused(text, cause):
    assert cause in refusal(*with_people(text))


def test_a_comma_is_decimal_where_other_numbers_show_it():
    assert "1.2 people" in answer(*with_people("x;y;n\n1,5;1,5;1,200\n"))


@pytest.mark.parametrize("typed", ["1;0", "1 0", "(1,0)", "1,5;0,5"])
def test_a_mistyped_point_is_not_taken_for_a_file(typed):
    Path("a.map").write_text(MAP)
    assert "expected X,Y" in refusal("spread", "a.map", "out.tif", "--from", typed)


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (MAP.replace("\n", "\r").encode(), "carriage return"),
        (MAP.encode("utf-16"), "save the file as UTF-8"),
        (b"The title of this map\n" + MAP.encode(), "no title"),
    ],
)
def test_a_map_saved_wrongly_names_the_cause(saved, cause):
    Path("a.map").write_bytes(saved)
    assert cause in refusal("spread", "a.map", "out.tif", "--from", "0,0")


@pytest.mark.parametrize("size", ["1m|metre", "-0m"])
def test_what_is_no_quantity_is_refused(size):
    assert "--rain" in refusal("flood", "dem.tif", "out", f"--rain={size}")


@pytest.mark.parametrize(
    "rate", ["100L/s/ha", "100 l/(s·ha)", "100 L s-1 ha-1", "10m3/s/km2", "0.01 mm per s"]
)
def test_rain_as_sewers_are_designed_for_it(rate):
    dem = write("dem.tif", between(9, [9, 1, 9]), unit="m")
    answer("flood", dem, "out", "--no-report", f"--intensity={rate}")
    onset = read("out/onset.tif")[1, 1]
    assert read("out/arrival.tif")[1, 1] == pytest.approx(onset / 0.01)


@pytest.mark.parametrize(("least", "listed"), [("1acre-ft", 1), ("1.001 acre feet", 0)])
def test_a_volume_in_acre_feet(least, listed):
    dem = write("dem.tif", between(1234, [1234, 0, 1234]), unit="m")  # 1.0004 of them
    result = summary("flood", dem, "out", "--no-report", f"--min-volume={least}")
    assert result["ponds_listed"] == listed


FAR_SHAPES = {
    "POLYGON ((0.7 0.7,F F,1.9 0.7,0.7 0.7))": 23,
    "POLYGON ((-F -F,1.2 -F,1.2 F,-F F,-F -F))": 21,
    "LINESTRING (F F,0.7 0.6)": 12,
    "LINESTRING (-F 1.2,F 1.2)": 9,
}


def spread_from(shape):
    Path("from.csv").write_text(f"WKT;n\n{shape};1\n")
    ground = write("ground.tif", np.ones((7, 9), np.uint8), transform=(0, 0.5, 0, 3.5, 0, -0.5))
    return "spread", ground, "out.tif", "--from=from.csv", "--overwrite"


@pytest.mark.parametrize("shape", FAR_SHAPES)
def test_a_shape_takes_the_same_cells_however_far_its_vertices(shape):
    for far in ("1e3", "1e11", "3.4e38", "1.797e308"):
        answer(*spread_from(shape.replace("F", far)))
        assert (read("out.tif") == 0).sum() == FAR_SHAPES[shape]


def test_a_sliver_to_a_far_vertex_ends():
    answer(*spread_from("POLYGON ((1 3.5,4 -1e30,1 3))"), timeout=60)


def test_a_shape_with_an_infinite_vertex_is_refused():
    assert "x 1, y 2 has a vertex that is infinite" in refusal(
        *spread_from("LINESTRING (1 2,3 1e999)")
    )
    Path("from.prj").write_text(crs(32651).ExportToWkt())
    assert "is infinite" in refusal(*spread_from("LINESTRING (1 2,3 1e999)"))


def test_each_kind_of_shape_is_read_to_its_end():
    ring = "((0 0,1 0,1 1,0 0))"
    shapes = [
        "point z (1 1 5)",
        "MULTIPOINT (1 1,2 2)",
        "MULTIPOINT ((1 1),(2 2))",
        "MULTILINESTRING ((0 0,1 1))",
        f"POLYGON {ring}",
        f"MULTIPOLYGON ({ring},{ring})",
        f"GEOMETRYCOLLECTION (POINT (1 1),POLYGON {ring})",
        "CIRCULARSTRING (0 0,1 1,2 0)",
    ]
    table = "WKT;n\n" + "".join(f"{shape};1\n" for shape in shapes)
    assert "8 people" in answer(*with_people(table))
