"""`escape --network`."""

import csv
from pathlib import Path

import numpy as np
import pytest
from browser import Report
from maps import NORTH, WEST, read_features, read_table, summary, write, write_features
from program import AS_SAVED, EXAMPLES, answer, data, refusal, run


def at(x, y):
    return f"{WEST + x},{NORTH + y}"


def line(*points):
    return f"LINESTRING({','.join(at(*point).replace(',', ' ') for point in points)})"


def roads(*features):
    return write_features(Path("roads.geojson"), features)


def trip(file, start, end, *options):
    """The seconds that it takes, or None."""
    ends = "--people", start, "--exits", end, "--only", "people"
    return summary("escape", file, "out", "--network", *ends, *options)["clearance_s"]


def drive(fields, *options):
    """The km/h along a road, and against it."""
    file = roads((line((0, 0), (1000, 0)), fields))
    ends = at(0, 0), at(1000, 0)
    times = [trip(file, *way, "--by", "car", *options) for way in (ends, ends[::-1])]
    return [time and round(3600 / time, 1) for time in times]


@pytest.mark.parametrize(
    ("fields", "speeds"),
    [
        ({"highway": "residential", "maxspeed": "30 mph", "oneway": "-1"}, [None, 48.3]),
        ({"highway": "primary", "maxspeed": "signals", "junction": "roundabout"}, [60, None]),
        ({"highway": "motorway", "maxspeed": "90;70"}, [70, None]),
        ({"highway": "track", "other_tags": '"motorcar"=>"yes","oneway"=>"yes"'}, [15, None]),
        ({"fclass": "service", "maxspeed": 0, "oneway": "T"}, [None, 15]),
        ({"MAXSPEED": "['25 mph', '35 mph']", "oneway": False}, [40.2, 40.2]),
    ],
)
def test_a_roads_fields_give_its_speed_and_direction(fields, speeds):
    assert drive(fields) == speeds


def test_a_field_that_could_be_misread_is_refused_with_the_cause():
    def refused(fields, *options):
        scene = "--network", "--by", "car", "--exits", at(0, 0), *options
        return refusal("escape", roads((line((0, 0), (9, 0)), fields)), "out", *scene)

    assert "each road needs a speed" in refused({"name": "High Street"})
    assert "limit:km/h or limit:mph" in refused({"limit": 30}, "--speed-field", "limit")
    assert 'oneway is "T"' in refused({"maxspeed": 30, "oneway": "T"})
    assert "no way that is open to cars" in refused({"highway": "footway"})
    assert "no way that is open to cars" in refused({"motor_vehicle": "agricultural;forestry"})
    assert "--cell-size is for a grid" in refused({"maxspeed": 30}, "--cell-size", "5m")
    assert "no road is within 250 m" in refused({"maxspeed": 30}, "--people", at(0, 300))
    assert drive({"limit": 30, "maxspeed": 80}, "--speed-field", "limit:mph") == [48.3, 48.3]


OSM = """<osm version="0.6">
<node id="1" lat="0" lon="5"/><node id="2" lat="0" lon="5.01"/><node id="3" lat="0" lon="5.02"/>
<node id="4" lat="-0.01" lon="5.01"/><node id="5" lat="0.01" lon="5.01"/>
<way id="7"><nd ref="1"/><nd ref="3"/><tag k="highway" v="primary"/></way>
<way id="8"><nd ref="4"/><nd ref="5"/><tag k="highway" v="primary"/><tag k="bridge" v="yes"/>
  <tag k="name" v="Flyover"/></way>
<way id="9"><nd ref="3"/><nd ref="4"/><tag k="highway" v="footway"/></way>
<way id="10"><nd ref="1"/><nd ref="5"/><tag k="waterway" v="river"/></way>
</osm>"""


def test_nobody_climbs_an_overpass_or_drives_on_a_footway():
    Path("town.osm").write_text(OSM)
    east, north = 1113.195, 1105.743  # the metres in 0.01° there
    walked = trip("town.osm", "5,0", "5.01,0.01", "--speed", "1m/s")
    assert walked == pytest.approx(2 * east + np.hypot(east, north) + 2 * north, rel=1e-6)
    assert trip("town.osm", "5,0", "5.01,0.01", "--by", "car") is None
    scene = "escape", "town.osm", "out", "--people", "5,0", "--exits", "5.01,0.01"
    (worst,) = summary(*scene, "--network", "--rank", "bridges")["ranking"]
    assert (worst["name"], worst["people_lost"]) == ("Flyover (8)", 1)
    assert "--network keeps to" in run(*scene, "--cell-size", "50m", "--overwrite").stderr


def test_roads_that_do_not_join_and_people_far_from_any_are_told_of():
    file = roads((line((0, 0), (100, 0)), {}), (line((103, 0), (200, 0)), {}))
    Path("homes.csv").write_text(f"name,x,y\nnear,{at(0, 0)}\nfar,{at(0, 400)}\n")
    scene = "escape", file, "out", "--network", "--exits", at(200, 0), "--people", "homes.csv"
    notes = run(*scene).stderr
    assert "the least gap to a road that leads out is 3 m, which --join" in notes
    assert "(--snap 400m would place all): homes.csv:3" in notes
    assert [row["outcome"] for row in read_table("out/people.csv")] == ["cut_off", "unplaced"]
    assert summary(*scene, "--join", "3m", "--snap", "400m")["people"]["safe"] == 2


def test_degrees_with_no_crs_are_not_taken_for_metres():
    Path("far.csv").write_text('arrival_s,WKT\n9,"POLYGON((127 37,128 37,128 38,127 37))"\n')
    scene = "out", "--network", "--exits", at(0, 0)
    file = roads((line((0, 0), (9, 0)), {}))
    assert "off the map" in refusal("escape", file, *scene, "--hazard", "far.csv")
    Path("roads.csv").write_text('WKT\n"LINESTRING(127 37,127.1 37)"\n')
    assert "if they are in degrees" in refusal("escape", "roads.csv", *scene)


def test_roads_are_split_where_the_outcome_changes():
    file = roads((line((0, -5), (100, -5)), {"name": "=Front", "lanes": 2}))
    hazard = np.full((1, 12), np.nan)
    hazard[0, 5] = 1  # from 50 to 60 m
    write("wave.tif", hazard, size=10, unit="min")
    area = f"POLYGON({line((50, 0), (60, 0), (60, -9), (50, -9), (50, 0))[10:]})"
    write_features(Path("wave.geojson"), [(area, {"arrival_min": 1})])
    scene = "escape", file, "out", "--network", "--exits", at(100, -5), "--speed", "1m/s"
    for wave in ["wave.tif"], ["wave.geojson"], ["wave.tif", "--hazard-at", "60s"]:
        found = summary(*scene, "--delay", "20s", "--hazard", *wave)
        assert found["length_m"] == pytest.approx(
            {"safe": 40, "escapes": 40, "too_late": 20, "cut_off": 0}
        )
    (points, late), _, _ = read_features("out/roads.gpkg", "roads")
    assert np.allclose(points, [(WEST, NORTH - 5), (WEST + 20, NORTH - 5)])
    assert late == {
        "name": "=Front",
        "lanes": 2,
        "walk_time_s": 100,
        "latest_departure_s": 0,
        "outcome": "too_late",
        "people": 0,
        "closed": 0,
    }
    assert not list(Path("out").glob("*.tif"))
    assert "closed        =Front" in answer(*scene, "--block", at(30, 20), "--overwrite")


@pytest.mark.parametrize("how", AS_SAVED)
def test_a_table_of_roads_as_people_save_it(how):
    table = f'WKT,maxspeed,oneway\n"{line((0, 0), (1000, 0))}",36,yes\n'
    Path("roads.csv").write_bytes(AS_SAVED[how](table).encode())
    assert trip("roads.csv", at(0, 0), at(1000, 0), "--by", "car") == pytest.approx(100)


def test_the_report_shows_this_runs_people_queues_and_what_ifs(browser):
    name = "<img src=x onerror=alert(1)>"
    file = roads((line((0, 0), (500, 0)), {"name": name, "bridge": "yes", "width": 1}))
    with open("homes.csv", "w", newline="") as homes:
        csv.writer(homes).writerows([["x", "y", "heads", "who"], [WEST, NORTH, 200, name]])
    scene = "--exits", at(500, 0), "--people", "homes.csv", "--weight", "heads", "--label", "who"
    wave = "--hazard", f"{at(-9, -9)},{at(9, 9)}", "--hazard-at", "100s"
    found = summary("escape", file, "out", "--network", *scene, *wave, "--queues", "--rank=bridges")
    out = found["people"]["escapes"]
    assert out == 85  # one every 1.099 s, until 92.6 s
    report = Report(browser, "out", width=390)
    assert report.figures()["People who get out"] == out
    report.slide_to("1 min")
    assert report.figures()["People too late"] == 200 - out
    assert report.column("queues", "Gate") == report.column("people", "who") == [name]
    assert report.column("closures", "People lost") == ["200"]
    assert report.column("exits", "People") == [str(out)]
    assert "People out, in this run" in report.texts("figcaption")
    assert browser.get_log("browser") == []


@pytest.mark.heavy
def test_at_seaside_the_network_lies_near_the_grid_on_fine_cells():
    town = data("tsunami")
    scene = "escape", town / "roads.shp", "out", "--exits", town / "shelters.shp", "--only=exits"
    scene += "--hazard", town / "arrival_seconds.asc", "--hazard-unit=s", "--delay=25min"
    scene += "--people", EXAMPLES / "seaside_people.csv", "--weight=residents", "--scatter"
    exact, drawn = (summary(*scene, how)["people"] for how in ("--network", "--cell-size=2m"))
    assert drawn["too_late"] == pytest.approx(exact["too_late"], rel=0.15)


@pytest.mark.parametrize(
    "shape", ["LINESTRING (120 F,120 -F)", "POLYGON ((90 90,F F,120 90,90 90))"]
)
def test_a_block_closes_the_same_road_however_far_its_vertices(shape):
    Path("roads.csv").write_text("WKT;n\nLINESTRING (0 100,200 100);1\n")
    study = "escape", "roads.csv", "out", "--network", "--exits=200,100", "--block=block.csv"

    def outcomes(far):
        Path("block.csv").write_text(f"WKT;n\n{shape.replace('F', far)};1\n")
        return answer(*study, "--overwrite", "--only=roads")

    assert outcomes("3.4e38") == outcomes("1.797e308") == outcomes("1e6")
    assert "closed" in outcomes("1e6")
