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
    crs,
    findings_in,
    gdal,
    osr,
    read,
    read_features,
    read_table,
    summary,
    write,
    write_features,
)
from program import answer, data, refusal, run

NAN = np.nan


def plan(rows):
    Path("plan.txt").write_text(rows.replace("/", "\n"))
    return "plan.txt"


def outcomes():
    raster = Raster("out/outcome.tif")
    return np.array(raster.band.GetCategoryNames())[raster.stored].tolist()


def test_a_text_plan_brings_its_own_defaults():
    found = summary("escape", plan("####/*@../####"), "out")
    assert_equal(read("out/latest_departure.tif")[1], [0, 1, 2, 3])
    assert_equal(read("out/walk_time.tif")[1], [1, 2, 2, 1])
    assert outcomes()[:2] == [["wall"] * 4, ["too_late", "escapes", "escapes", "escapes"]]
    assert found["area_m2"] == {"safe": 0, "escapes": 3, "too_late": 1, "cut_off": 0}
    assert found["people"] == {"safe": 0, "escapes": 1, "too_late": 0, "cut_off": 0}
    assert found["exits"] == [{"name": "edge", "people": 1}]
    assert Path("out/people.csv").read_text().split() == [
        "x,y,outcome,travel_s,latest_departure_s,margin_s,exit,moved_m,speed_needed_m_s,reached_s",
        "1,1,escapes,3,1,1,edge,0,0.666666666667,1",
    ]
    assert read_features("out/routes.gpkg")[0][0] == [(1.5, 1.5), (3.5, 1.5)]
    assert Raster("out/outcome.tif").band.GetColorTable() is not None
    for name in ("walk_time", "latest_departure"):
        field = Raster(f"out/{name}.tif")
        assert (field.band.DataType, field.band.GetUnitType()) == (gdal.GDT_Float64, "s")


@pytest.mark.heavy
def test_travel_time_is_fires_answer():
    rng = random.Random(1)
    seen = set()
    for _ in range(25):
        cells = rng.choices(".#*", [70, 28, 2], k=121)
        cells[60] = "@"
        name = plan("/".join("".join(cells[i : i + 11]) for i in range(0, 121, 11)))
        answer("escape", name, "out", "--overwrite", "--no-routes")
        seen.add(seconds := answer("fire", name).strip())
        assert (read_table("out/people.csv")[0]["travel_s"] or "IMPOSSIBLE") == seconds
    assert {"IMPOSSIBLE", "6", "7"} <= seen


def corridor(hazard=(NAN, 9, 3.5, 9, 9, 9, 9), **band):
    """An exit at the left end, a wall, and a cell beyond it."""
    ground = write("g.tif", [[1, 1, 1, 1, 1, 0, 1]])
    return (
        ground,
        "out",
        "--speed",
        "1m/s",
        "--exits",
        at(0, 0),
        "--hazard",
        write("h.tif", [hazard], **band),
    )


def test_a_route_that_is_cut_further_on_and_the_speed_needed():
    answer("escape", *corridor(unit="s"), "--delay", "2s", "--speeds", "4m/s,0.5m/s,3.6km/h")
    assert_equal(read("out/latest_departure.tif"), [[NAN, 9, 3.5, 2.5, 1.5, NAN, NAN]])
    assert outcomes() == [["safe", "escapes", "escapes", "escapes", "too_late", "wall", "cut_off"]]
    assert_equal(read("out/speed_needed.tif"), [[0.5, 0.5, 0.5, 1, 4, NAN, NAN]], 1e-15)


def test_the_hazards_unit_is_never_guessed():
    assert "--hazard-unit" in refusal("escape", *corridor())
    assert not os.path.exists("out")
    assert "says otherwise" in refusal("escape", *corridor(unit="s"), "--hazard-unit", "min")
    for unit, words in (("minutes", ()), ("", ("--hazard-unit", "min"))):
        summary("escape", *corridor(unit=unit), *words)
        assert read("out/latest_departure.tif")[0, 2] == 210


def test_never():
    words = corridor([-1, -1, 5, -1, -1, -1, -1], unit="s")
    assert "--never -1" in refusal("escape", *words)
    summary("escape", *words, "--never", -1)
    assert outcomes()[0][:3] == ["safe", "safe", "escapes"]


@pytest.mark.parametrize(
    ("size", "shift", "epsg"), [(3, 1, 32652), (10, 0, 32652), (25, 7, 32652), (4, 3, 5186)]
)
def test_warping_never_makes_an_arrival_later(size, shift, epsg):
    rng = np.random.default_rng(1)
    there = osr.CoordinateTransformation(crs(32652), crs(epsg))
    west, north, _ = there.TransformPoint(WEST - 50 - shift, NORTH + 50 + shift)
    times = rng.uniform(1, 1000, (300 // size, 300 // size))
    hazard = write("h.tif", times, epsg=epsg, transform=(west, size, 0, north, 0, -size), unit="s")
    ground = write("g.tif", np.ones((12, 12)), size=10)
    # Where every cell is an exit, none can be left later than the hazard comes.
    assert "warped" in run("escape", ground, "out", "--exits", ground, "--hazard", hazard).stderr
    inside = rng.uniform(0, 12, (20_000, 2))
    x, y, _ = np.array(there.TransformPoints(inside * [10, -10] + [WEST, NORTH])).T
    earliest = np.full((12, 12), np.inf)
    np.minimum.at(
        earliest,
        tuple(inside.astype(int).T[::-1]),
        times[((north - y) // size).astype(int), ((x - west) // size).astype(int)],
    )
    found = read("out/latest_departure.tif")
    assert (found <= earliest).all()
    assert (found == earliest).mean() > 0.6


def test_ground_beyond_the_hazard_is_noted_and_no_overlap_is_refused():
    assert "4 open cells outside" in run("escape", *corridor([9, 9], unit="s")).stderr
    assert outcomes()[0][4] == "escapes"
    assert "does not overlap" in refusal(
        "escape", *corridor(unit="s", transform=(0, 1, 0, 0, 0, -1)), "--overwrite"
    )


def test_unreached_ground_in_patches_that_are_large_enough():
    hazard = write("h.tif", [[NAN, 50, 50, 50, 50, NAN, NAN]], size=10, unit="s")
    words = (
        "escape",
        "open",
        "out",
        "--hazard",
        hazard,
        "--exits",
        "unreached",
        "--speed",
        "1m/s",
        "--people",
        at(1, 0, 10),
    )
    assert [exit["people"] for exit in summary(*words)["exits"]] == [1, 0]
    assert summary(*words, "--refuge", "200m2")["exits"] == [{"name": "refuge 1", "people": 1}]
    assert_equal(read("out/walk_time.tif"), [[50, 40, 30, 20, 10, 0, 0]])


def test_a_fire_crosses_all_but_walls_at_its_own_speed_and_not_roads():
    fire = ("--fire", at(3, 0), "--fire-speed", "0.5m/s")
    summary("escape", write("g.tif", [[1, 0.1, 0.1, 9, 0, 1]]), "out", "--exits", "edge", *fire)
    assert_equal(read("out/latest_departure.tif"), [[6, 4, 2, 0, NAN, NAN]])
    assert outcomes()[0][5] == "safe"
    roads = write_features(
        Path("r.geojson"), [(f"LINESTRING ({WEST} {NORTH}, {WEST + 9} {NORTH})", {})]
    )
    message = refusal("escape", roads, "new", "--cell-size", "1m", "--exits", "edge", *fire)
    assert "spread" in message
    assert "--hazard" in message
    assert "--exits is required" in refusal("escape", "g.tif", "new", *fire)


@pytest.mark.parametrize("width", ["4m", "6m", "10m"])
@pytest.mark.parametrize("rise", [0, 37])
def test_a_roads_own_line_closes_it_but_not_its_junction(width, rise):
    lane = f"LINESTRING ({WEST} {NORTH}, {WEST + 60} {NORTH + rise})"
    street = f"LINESTRING ({WEST} {NORTH - 50}, {WEST} {NORTH + 50})"
    on = f"LINESTRING ({WEST + 60} {NORTH + rise}, {WEST + 90} {NORTH + rise})"
    roads = write_features(Path("r.geojson"), [(line, {}) for line in (lane, street, on)])
    closed = write_features(Path("c.geojson"), [(lane, {})])
    words = ("--cell-size", "2m", "--width", width, "--exits", f"{WEST},{NORTH - 50}")
    people = ("--people", f"{WEST},{NORTH + 48}", "--people", f"{WEST + 88},{NORTH + rise}")
    summary("escape", roads, "out", *words, *people, "--block", closed)
    assert [row["outcome"] for row in read_table("out/people.csv")] == ["safe", "cut_off"]


def test_a_point_closes_a_road_or_an_exit():
    roads = write_features(
        Path("r.geojson"), [(f"LINESTRING ({WEST} {NORTH}, {WEST + 100} {NORTH})", {})]
    )
    near, far = f"{WEST} ,{NORTH}", f"{WEST + 100},{NORTH}"
    words = (
        "escape",
        roads,
        "out",
        "--cell-size",
        "2m",
        "--exits",
        near,
        "--exits",
        far,
        "--people",
        f"{WEST + 40},{NORTH}",
    )
    assert [e["name"] for e in summary(*words)["exits"] if e["people"]] == ["1"]
    for closure in (f"{WEST + 20},{NORTH + 2}", near):
        assert [e["name"] for e in summary(*words, "--block", closure)["exits"] if e["people"]] == [
            "2"
        ]


def test_what_would_make_everyone_safe_by_mistake_is_named():
    sealed = plan("#" * 14 + "/#.#..........#/#" + "#" + "#.........." + "./" + "#" * 14)
    assert "walled in" in run("escape", sealed, "a", "--fire", "1,1").stderr
    assert "the plan's fire" in run("escape", plan("#*..@."), "b", "--block", "1,0").stderr
    assert "changes nothing" in run("escape", "plan.txt", "c", "--block", "0,0").stderr
    assert "no unreached ground" in refusal("escape", "plan.txt", "d", "--exits", "unreached")
    assert "heights or depths" in refusal("escape", *corridor(unit="m"), "--hazard-unit", "s")
    assert "how bad" in refusal("escape", *corridor(unit="m/s"), "--hazard-unit", "s")


@pytest.mark.parametrize("ground", [("--cell-size", "2m"), ("--network",)])
def test_an_exit_that_the_hazard_covers_is_named(ground):
    write_features(Path("r.gpkg"), [(f"LINESTRING ({WEST} {NORTH}, {WEST + 90} {NORTH})", {})])
    exits = f"name,x,y\nhill,{WEST},{NORTH}\nold\x1bschool,{WEST + 90},{NORTH}\n"
    Path("exits.csv").write_text(exits)
    wave = "--hazard", f"{WEST + 50},{NORTH - 9},{WEST + 99},{NORTH + 9}", "--hazard-at", "5min"
    found = summary("escape", "r.gpkg", "out", *ground, "--exits", "exits.csv", *wave)
    assert findings_in(found)["exits_reached"]["message"].endswith(": old school (at 5 min)")


def test_escape_is_told_what_a_floods_arrivals_leave_out():
    def told():
        found = summary("escape", "open", "away", "--hazard", "a/arrival.tif", "--exits", "edge")
        return {kind for kind in findings_in(found) if kind.startswith("hazard_")}

    dem = write("dem.tif", np.pad(np.zeros((1, 9)), 2, constant_values=2))
    summary("flood", dem, "a", "--intensity", "1m/h", "--only", "arrival")
    assert told() == {"hazard_leaves_out"}
    water = write("water.tif", np.pad([[1.5]], ((2, 2), (2, 10))), unit="m")
    summary("inundate", dem, "a", "--water", water, "--until", "1min", "--no-report")
    assert "hazard_runs_late" in told()
    classes = "--hazard", "a/hazard.tif", "--hazard-unit", "s"
    assert "as in arrival.tif" in refusal("escape", "open", "b", *classes, "--exits", "edge")


def test_a_head_count_that_could_be_thousands_is_refused():
    Path("p.csv").write_text(f"x;y;n\n{WEST + 1};{NORTH};1.250\n")
    assert "thousands" in refusal(
        "escape", *corridor(unit="s"), "--people", "p.csv", "--weight", "n"
    )


def people_in(text, *options):
    Path("p.csv").write_bytes(text.encode())
    return summary("escape", *corridor(unit="s"), "--people", "p.csv", "--delay", "2s", *options)


def test_people_keep_their_columns_and_their_text_stays_text():
    found = people_in(
        f"name,x,y,heads,Exit,fid\n=1+1,{at(0, 0)},2,-5,a\n"
        f'"Kim, ""물""",{at(3, 0)},3.5,@x,b\nlate,{at(4, 0)},1,,c\n'
        f"shut,{at(6, 0)},4,,d\nlost,{at(99, 0)},8,,e\n",
        "--weight",
        "Heads",
    )
    assert found["people"] == {"safe": 2, "escapes": 3.5, "too_late": 1, "cut_off": 4}
    assert found["exits"] == [{"name": "1", "people": 5.5}]
    assert found["people_unplaced"] == 8
    assert found["unplaced"] == ['p.csv:6 ("lost")']
    rows = read_table("out/people.csv")
    assert [[row[key] for key in list(row)[:1] + list(row)[4:11]] for row in rows] == [
        ["'=1+1", "-5", "a", "safe", "0", "", "", "1"],
        ['Kim, "물"', "'@x", "b", "escapes", "3", "2.5", "0.5", "1"],
        ["late", "", "c", "too_late", "", "1.5", "-0.5", ""],
        ["shut", "", "d", "cut_off", "", "", "", ""],
        ["lost", "", "e", "unplaced", "", "", "", ""],
    ]
    assert list(rows[0])[4:11] == [
        "Exit_2",
        "fid",
        "outcome",
        "travel_s",
        "latest_departure_s",
        "margin_s",
        "exit",
    ]
    assert [(fields["name"], fields["fid"]) for _, fields in read_features("out/routes.gpkg")] == [
        ("=1+1", "a"),
        ('Kim, "물"', "b"),
    ]


X, Y = at(3, 0).split(",")
LON, LAT, _ = osr.CoordinateTransformation(crs(32652), crs(4326)).TransformPoint(float(X), float(Y))


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeffX,Y\r\n{X},{Y}\r\n,\r\n",
        f"y;x\n{Y};{X}".replace(".", ","),
        f"note\tx\ty\n\t{X}\t{Y}\n",
        f"Homes, 2020\n\nLongitude,LATITUDE\n{LON},{LAT}\n",
        f'"lat", "lon", note\n"{LAT}", "{LON}", 5" pipe\n',
        f'WKT,note\n"POINT ({X} {Y})","two\nlines"\n',
    ],
)
def test_tables_as_people_save_them(text):
    assert people_in(text)["people"]["escapes"] == 1
    assert read_table("out/people.csv")[0]["travel_s"] == "3"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{X},{Y}\n", "x,y"),
        (f"x,y\n{X},\n", "p.csv: it has no places, since none"),
        (f"x,y\n{X},{Y}\n".replace(".", ","), "p.csv:2: the row has 4 fields"),
        (f'x,y,n\n{X},{Y},"open\n{X},{Y},b\n', "p.csv:2: a quote"),
        (f"x;y\n{X};{Y.replace('.', ',')}\n", "one decimal mark"),
        (f"lon,lat\n{LAT},{LON}\n", "swapped"),
        ("x,y\n", "no places"),
        ("x,y\n127,37\n", "off the map"),
    ],
)
def test_bad_tables_are_refused_with_the_cause(text, cause):
    Path("p.csv").write_text(text)
    assert cause in refusal("escape", *corridor(unit="s"), "--people", "p.csv")


def test_a_raster_of_people_on_another_grid_keeps_its_total():
    people = write("p.tif", [[0, 0, 2, 3, 0, 0, 0, 4]] * 2, size=0.5)
    found = summary("escape", *corridor(unit="s"), "--people", people, "--weight", "value")
    assert found["people"]["escapes"] == 18


def test_overwriting_a_folder_removes_only_its_own_stale_outputs():
    answer("escape", plan("#@."), "out", "--speeds", "1m/s")
    Path("out/notes.txt").write_text("mine")
    assert "--overwrite" in refusal("escape", "plan.txt", "out")
    answer("escape", "plan.txt", "out", "--no-routes", "--overwrite")
    assert sorted(os.listdir("out")) == [
        ".written-by-mulbul",
        "exits.csv",
        "latest_departure.tif",
        "load.tif",
        "notes.txt",
        "outcome.png",
        "outcome.tif",
        "outcome.tif.aux.xml",
        "people.csv",
        "report.html",
        "walk_time.tif",
    ]
    assert "is an input" in refusal(
        "escape", "plan.txt", "out", "--people", "out/people.csv", "--overwrite"
    )


@pytest.mark.parametrize(
    ("delay", "too_late"), [("15min", 0), ("20min", pytest.approx(0.027, abs=0.005))]
)
@pytest.mark.heavy
def test_the_seaside_tsunami(delay, too_late):
    folder = data("tsunami")
    areas = summary(
        "escape",
        folder / "roads.shp",
        "out",
        "--cell-size",
        "5m",
        "--exits",
        folder / "shelters.shp",
        "--hazard",
        folder / "arrival_seconds.asc",
        "--hazard-unit",
        "s",
        "--delay",
        delay,
    )["area_m2"]
    assert areas["cut_off"] == 0
    assert areas["too_late"] / sum(areas.values()) == too_late
