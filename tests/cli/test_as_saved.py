"""Text inputs as they are pasted, exported and edited by hand."""

import json
import tarfile
from pathlib import Path

import numpy as np
import pytest
from maps import NORTH, WEST, at, read, read_table, summary, write, write_features
from program import refusal

LANE = f'"LINESTRING({WEST} {NORTH},{WEST + 100} {NORTH})"'


def saved(text, name="table.csv"):
    Path(name).write_text(text)
    return name


def spread(*options):
    ground = write("ground.tif", np.ones((1, 3), np.uint8))
    return "spread", ground, "out.tif", f"--to={at(2, 0)}", *options


def arrival(*options):
    return summary(*spread(*options))["to"][0]["arrival_s"]


def inundate(*options):
    dem = write("dem.tif", np.zeros((2, 2), np.float32), size=100)
    return "inundate", dem, "out", "--until=1h", "--only=balance", *options


def network(roads, *options):
    places = f"--exits={WEST},{NORTH}", f"--people={WEST + 100},{NORTH}"
    return "escape", roads, "out", "--network", "--only=exits", *places, *options


@pytest.mark.parametrize("heading", ['"start\r\n(min)"', "\u200bstart\xa0(min)\xa0", "startMin"])
def test_a_heading_is_read_as_it_looks(heading):
    sources = saved(f"x,y,{heading}\n{at(0, 0)},2\xa0\n")
    assert arrival("--speed=1m/s", f"--from={sources}") == 122


def test_lines_are_counted_past_a_heading_of_several():
    sources = saved(f'x,y,"start\n\n(min)"\n{at(0, 0)},-2\n')
    assert "table.csv:4: its start is negative" in refusal(*spread(f"--from={sources}"))


def test_a_message_shows_no_control_character_of_a_heading():
    storm = saved("time_min,\x1brain\x07\ufeff_mm\n0,0\n5,some\n")
    assert 'column "rain _mm" has "some"' in refusal(*inundate(f"--storm={storm}"))


def test_a_road_is_one_way_whatever_unseen_spaces_say_so():
    roads = saved(f"highway,oneway\xa0,WKT\nprimary,\xa0yes,{LANE}\n")
    assert summary(*network(roads, "--by=car"))["people"]["cut_off"] == 1


def test_a_width_that_cannot_be_read_is_noted():
    result = summary(*network(saved(f"width,WKT\nca. 1.5,{LANE}\n")))
    assert any('a width such as "ca. 1.5"' in each["message"] for each in result["findings"])


@pytest.mark.parametrize("heading", ["Speed Km H", "speed..km.h.", "speedKmh"])
def test_a_unit_in_words_is_not_taken_for_a_relative_speed(heading):
    table = saved(f"```csv\nclass,{heading}\n1,7.2\n```\n")
    assert arrival(f"--speed-table={table}", f"--from={at(0, 0)}") == pytest.approx(1)


def test_a_number_among_headings_does_not_make_them_a_row():
    table = saved("2020,class,speed_m_s\n7,1,2\n")
    assert arrival(f"--speed-table={table}", f"--from={at(0, 0)}") == 1


@pytest.mark.parametrize(
    ("option", "text"),
    [
        ("--discharge", "time_s;Q (L/s)\n0;800\n60;1.200\n"),
        ("--discharge", "time_s\tQ (L/s)\n0\t800\n60\t1,200\n"),
        ("--inflow", f"x\ty\tQ (L/s)\n{WEST + 50}\t{NORTH - 50}\t1,200\n"),
    ],
)
def test_what_may_be_a_thousands_mark_is_not_taken_for_a_decimal_one(option, text):
    place = [f"--inflow={at(0, 0, 100)}"] if option == "--discharge" else []
    message = refusal(*inundate(f"{option}={saved(text)}", *place))
    assert "could mark decimals or thousands" in message


def test_a_later_number_shows_what_the_mark_is():
    series = saved("time_s;Q (L/s)\n0;1.200\n3600;0.8\n")
    result = summary(*inundate(f"--discharge={series}", f"--inflow={at(0, 0, 100)}"))
    assert result["inflow_m3"] == pytest.approx(3.6)


def test_dates_and_clocks_as_spreadsheets_show_them():
    rows = "2026/7/1 11:50 PM,10\n2.7.2026 12:20 am,40\n2026-07-02 00:35,0\n"
    storm = saved(f"time,Intensity Mm H\n{rows}")
    assert summary(*inundate(f"--storm={storm}"))["rain_m3"] == pytest.approx(40 * (5 + 10))


def test_a_table_in_a_tar_file():
    with tarfile.open("sources.tar.gz", "w:gz") as archive:
        archive.add(saved(f"x,y,start\n{at(0, 0)},5\n"))
        archive.add(saved("\0", "._table.csv"))
    assert arrival("--speed=1m/s", "--from=sources.tar.gz") == 7


def test_a_tar_file_with_a_raster_stands_for_that():
    with tarfile.open("sources.tar", "w") as archive:
        archive.add(write("marks.tif", [[0, 1, 0]]))
        archive.add(saved("key,value\nsurveyed,May\n"))
    assert arrival("--speed=1m/s", "--from=sources.tar") == 1


def test_a_hazard_s_areas_under_a_title_of_one_word():
    areas = saved(f'Zones\narrival_min,WKT\n0,"POINT({at(2, 0).replace(",", " ")})"\n')
    ground = write("ground.tif", np.ones((1, 3), np.uint8))
    options = f"--exits={at(0, 0)}", f"--hazard={areas}", "--only=outcome"
    assert summary("escape", ground, "out", *options)["area_m2"]["too_late"] == 1


def test_no_feature_of_geojson_is_lost_for_the_spelling_of_its_type():
    line = {"type": "LineString", "coordinates": [[WEST, NORTH], [WEST + 100, NORTH]]}
    features = [{"type": kind, "geometry": line} for kind in ("Feature", "feature")]
    text = json.dumps({"type": "FeatureCollection", "features": features})
    assert "lists 2 features, but 1 can be read" in refusal(*network(saved(text, "a.geojson")))
    assert "it is not GeoJSON" in refusal(*network(saved(f"// roads\n{text}", "b.geojson")))


@pytest.mark.parametrize(
    "layout", ["Survey,,\nx,y,z\n{}", "x,y,z\n{},,\n", "X_Coord,Y_Coord,z,remark\n{}"]
)
def test_a_grid_from_a_spreadsheet(layout):
    end = ",checked\n" if "remark" in layout else "\n"
    rows = "".join(row + end for row in ["0,1,5", "1,1,6", "0,0,7", "1,0,8"])
    summary("fill", saved(layout.format(rows)), "out.tif")
    assert read("out.tif").tolist() == [[5, 6], [7, 8]]


def test_a_grid_s_row_of_units_is_not_passed_over():
    grid = saved("Survey\nx y z\nm m ft\n0 1 5\n1 1 6\n0 0 7\n1 0 8\n", "dem.xyz")
    assert "dem.xyz:3: a row of units" in refusal("fill", grid, "out.tif")


def test_a_fuel_with_herbs_must_say_whether_they_cure():
    loads = ",".join(f"Load {part} Lb Ft2" for part in ["1h", "10h", "100h", "herb", "woody"])
    fuels = saved(
        f"model,depth_ft,dead_extinction_moisture,dead_heat_btu_lb,live_heat_btu_lb,{loads},"
        "sav_1h_per_ft,sav_herb_per_ft,sav_woody_per_ft,dynamic\n"
        "14,1,0.12,8000,8000,0.03,0,0,0,0,3500,1500,1500,\n"
        "15,1,0.12,8000,8000,0.03,0,0,0.05,0,3500,1500,1500,\n"
    )
    fire = "wildfire", write("fuel.tif", [[14, 15]]), "out"
    message = refusal(*fire, "--moisture=6,7,8,60,90", f"--fuel-models={fuels}")
    assert "table.csv:3: its column dynamic must be 1 or 0" in message
    moistures = saved("# dry\r0 6 7 8 60 90\r", "dry.fms")
    assert "carriage return" in refusal(*fire, f"--moisture={moistures}")


def test_a_field_is_named_as_it_was_pasted_and_a_formula_after_a_space_stays_text():
    point = f"POINT ({at(0, 0).replace(',', ' ')})"
    people = write_features(Path("a.geojson"), [(point, {"how\xa0many": 3, "note": " =1+1"})])
    ground = write("ground.tif", np.ones((1, 3), np.uint8))
    words = f"--exits={at(2, 0)}", "--people", people, "--weight=how\xa0many", "--only=people"
    assert summary("escape", ground, "out", *words)["people"]["safe"] == 3
    assert read_table("out/people.csv")[0]["note"].replace(" ", "") == "'=1+1"
