import re
from pathlib import Path

import numpy as np
import pytest
from browser import Report, seconds
from maps import (
    NORTH,
    WEST,
    assert_equal,
    at,
    crs,
    findings_in,
    read,
    read_features,
    summary,
    write,
)
from osgeo import gdal, ogr
from program import AS_SAVED, answer, data, peak_bytes, refusal, run, slow

MOIST = "--moisture", "6,7,8,60,90"
WESTERLY = "--wind", "5mph", "--wind-from", "270", "--wind-height", "midflame"
LIT = "--from", at(10, 20, 30)
HEAD = 11.662 / 60
WXS = """RAWS_UNITS: English
RAWS_ELEVATION: 0
RAWS: 2
Year Mth Day Time Temp RH HrlyPcp WindSpd WindDir CloudCov
2024 2 29 2330 80 20 0.00 20 270 0
2024 3 1 0 80 20 0.00 10 180 0
"""
MODELS = """model,code,depth_ft,dead_extinction_moisture,dead_heat_btu_lb,live_heat_btu_lb,\
load_1h_lb_ft2,load_10h_lb_ft2,load_100h_lb_ft2,load_herb_lb_ft2,load_woody_lb_ft2,\
sav_1h_per_ft,sav_herb_per_ft,sav_woody_per_ft,dynamic
14,mine,1,0.12,8000,8000,0.034,0,0,0,0,3500,1500,1500,0
"""
NAMES = "ELEV2020", "SLPD2020", "ASP2020", "240FBFM40", "240CC", "240CH", "240CBH", "240CBD"
FOREST = 900, 20, 250, 165, 60, 200, 10, 20


def layer(name, value, **band):
    """With no CRS, true north is the grid's."""
    return write(name, np.full((41, 60), value), size=30, **{"epsg": None} | band)


def burn(*options, fuel=102, name="arrival"):
    source = fuel if isinstance(fuel, str) else layer("fuel.tif", fuel)
    answer("wildfire", source, "out", *options, "--only", name, "--overwrite")
    return read(f"out/{name}.tif")


def kinds(*options, fuel=102):
    found = summary("wildfire", layer("fuel.tif", fuel), "out", *options, "--only", "rate")
    return set(findings_in(found))


def landscape(name, values, names=(), driver="GTiff", options=()):
    stack = gdal.GetDriverByName("MEM").Create("", 60, 41, len(values), gdal.GDT_Int16)
    stack.SetGeoTransform((499_100, 30, 0, NORTH, 0, -30))
    stack.SetSpatialRef(crs(32652))
    for i, value in enumerate(values):
        stack.GetRasterBand(i + 1).Fill(value)
        stack.GetRasterBand(i + 1).SetDescription(f"US_{names[i]}" if names else "")
    gdal.GetDriverByName(driver).CreateCopy(name, stack, options=list(options))
    return name


def test_every_file_of_a_fire_in_even_grass():
    options = *LIT, *MOIST, *WESTERLY, "--until", "1h", "--every", "20min"
    found = summary(
        "wildfire",
        layer("fuel.tif", 102),
        "out",
        *options,
        "--protect",
        at(30, 20, 30),
        "--trigger",
        "10min",
    )
    arrival, lead = read("out/arrival.tif"), read("out/lead_time.tif")
    assert_equal(arrival[20, 10:34], np.arange(24) * 30 / HEAD, 1e-3)
    assert np.isnan(arrival[20, 34])
    assert_equal(lead[20, 10], arrival[20, 30], 1e-5)
    assert_equal(found["first_reached_s"], arrival[20, 30], 1e-6)
    for name, value in {"rate": HEAD, "heading": 90, "flame": 1.394, "fire_type": 1}.items():
        assert_equal(np.unique(read(f"out/{name}.tif")), [value], 1e-3)
    file = ogr.Open("out/fire.gpkg")
    areas = [(f["time_s"], f["area_m2"], f.geometry().Area()) for f in file.GetLayer("perimeters")]
    assert areas == [(t, *[900 * np.sum(arrival <= t)] * 2) for t in (1200, 2400, 3600)]
    (zone,) = file.GetLayer("trigger")
    assert zone.geometry().Area() == found["trigger_m2"] == 900 * np.sum(lead <= 600)


def test_with_no_ignition_only_behaviour_is_mapped():
    answer("wildfire", layer("fuel.tif", 102), "out", *MOIST)
    names = {path.stem for path in Path("out").glob("*.tif")}
    assert names == {"rate", "heading", "flame", "intensity", "fire_type"}


def test_the_wind_is_from_true_north_however_the_grid_lies():
    options = *MOIST, "--wind", "5mph", "--wind-from", "S"
    north_up = burn(*LIT, *options)
    flipped = layer("up.tif", 102, transform=(WEST, 30, 0, NORTH - 41 * 30, 0, 30))
    assert_equal(burn(*LIT, *options, fuel=flipped)[::-1], north_up)
    assert north_up[10, 10] < north_up[30, 10]
    # 200 km west of its meridian at 37° north, true north is 1.35° east of the grid's.
    assert_equal(
        burn(*options, fuel=layer("utm.tif", 102, epsg=32652), name="heading")[0, 0], 1.35, 0.01
    )


def test_a_slope_is_the_same_however_it_is_given():
    given = *MOIST, *WESTERLY
    dem = write(
        "dem.tif", np.tile(np.arange(60) * 9 / 0.3048, (41, 1)), size=30, epsg=None, unit="ft"
    )
    aspect = "--aspect", layer("aspect.tif", 270)
    for terrain in (
        ("--dem", dem),
        ("--slope", layer("p.tif", 30), "--slope-unit", "percent", *aspect),
        ("--slope", layer("d.tif", 16.699, unit="degree"), *aspect),
    ):
        assert_equal(
            60 * burn(*given, *terrain, fuel=4, name="rate") / 31.103, np.ones((41, 60)), 5e-4
        )
    assert "--slope-unit" in refusal(
        "wildfire", "fuel.tif", "o", *given, "--slope", "p.tif", *aspect
    )


def test_a_landscape_is_the_same_in_every_form():
    weather = "--moisture", "3,4,5,30,60", "--wind", "25mph", "--wind-from", "270"
    metric = ["ELEVATION_UNIT=METERS", "CANOPY_HT_UNIT=METERS_X_10", "CBH_UNIT=METERS_X_10"]
    feet = ["CANOPY_HT_UNIT=FEET_X_10", "CBH_UNIT=METERS", "CBD_UNIT=POUND_PER_CUBIC_FOOT_X_1000"]
    order = [3, 0, 1, 2, 4, 5, 7, 6]
    expected = burn(*weather, fuel=landscape("a.lcp", FOREST, (), "LCP", metric), name="intensity")
    assert burn(*weather, fuel="a.lcp", name="fire_type").min() == 3
    for other in (
        landscape("named.tif", FOREST, NAMES),
        landscape("plain.tif", FOREST),
        landscape("mixed.tif", [FOREST[i] for i in order], [NAMES[i] for i in order]),
    ):
        assert_equal(burn(*weather, fuel=other, name="intensity"), expected)
    other = landscape("b.lcp", (*FOREST[:5], 656, 1, 12), (), "LCP", feet)
    assert_equal(burn(*weather, fuel=other, name="intensity"), expected, 0.04)
    place = {"epsg": 32652, "transform": (499_100, 30, 0, NORTH, 0, -30)}
    names = "slope", "aspect", "canopy-cover", "canopy-height", "canopy-base", "canopy-density"
    apart = ["--slope-unit", "degrees"]
    for name, value in zip(names, (20, 250, 60, 20, 1, 0.2), strict=True):
        apart += [f"--{name}", layer(f"{name}.tif", value, **place)]
    assert_equal(
        burn(*weather, *apart, fuel=layer("f.tif", 165, **place), name="intensity"), expected
    )


@pytest.mark.parametrize("form", AS_SAVED)
def test_text_files_read_as_they_are_saved(form):
    files = {
        "day.wxs": WXS,
        "day.csv": "time_min,wind_mph,wind_from\n0,20,W\n30,10,180\n",
        "dry.fms": "0 3 4 5 30 60\n14 6 7 8 60 90\n91 0 0 0 0 0\n",
        "mine.csv": MODELS,
        "cases.csv": 'wind (mph),wind_from,moisture\n20,270,"6,7,8,60,90"\n',
    }
    for name, text in files.items():
        Path(name).write_bytes(AS_SAVED[form](text).encode())
    steady = burn(*LIT, *MOIST, "--wind", "20mph", "--wind-from", "270", fuel=1)
    own = *LIT, "--moisture", "dry.fms", "--fuel-models", "mine.csv"
    changing = burn(*own, "--weather", "day.wxs", fuel=14)
    assert_equal(burn(*own, "--weather", "day.csv", fuel=14), changing)
    assert_equal(changing[steady <= 1800], steady[steady <= 1800])
    assert changing[0, 10] < steady[0, 10]
    assert_equal(burn(*LIT, "--scenarios", "cases.csv", fuel=1), steady)


def test_a_metric_weather_stream_is_in_kilometres_an_hour():
    Path("day.wxs").write_text(WXS.replace("English", "Metric"))
    expected = burn(*MOIST, "--wind", "20km/h", "--wind-from", "270", name="rate")
    assert_equal(burn(*MOIST, "--weather", "day.wxs", name="rate"), expected)


def test_scenarios_give_the_worst_case_and_the_weighted_share():
    Path("cases.csv").write_text(f"wind_from,x,y,weight\n270,,,3\n90,{at(50, 20, 30)},1\n0,1,2,9\n")
    given = *MOIST, "--wind", "12mph", "--until", "2h"
    first = burn(*given, *LIT, "--wind-from", "270")
    second = burn(*given, "--from", at(50, 20, 30), "--wind-from", "90")
    assert_equal(burn(*given, *LIT, "--scenarios", "cases.csv"), np.fmin(first, second))
    share = burn(*given, *LIT, "--scenarios", "cases.csv", name="probability")
    assert_equal(share, 0.75 * np.isfinite(first) + 0.25 * np.isfinite(second))


def test_lines_start_at_their_own_times_and_a_break_holds():
    ends = [at(column, row, 30).replace(",", " ") for column, row in ((2, 0), (2, 40), (9, 3))]
    Path("lit.csv").write_text(
        f'WKT,start_min\n"LINESTRING({ends[0]},{ends[1]})",10\nPOINT({ends[2]}),1\n'
    )
    wall = f"{at(20, 0, 30)},{at(20, 40, 30)}"
    arrival = burn(*MOIST, *WESTERLY, "--from", "lit.csv", "--block", wall)
    assert arrival[3, 9] == 60
    assert (arrival[:, 2] == 600).all()
    assert np.isfinite(arrival[:, :20]).all()
    assert np.isnan(arrival[:, 20:]).all()


def test_what_may_be_too_hopeful_is_told():
    assert kinds(*MOIST) >= {"calm", "level_ground"}
    Path("day.wxs").write_text(WXS)
    found = kinds(*MOIST, *LIT, "--weather", "day.wxs", "--until", "1h")
    assert found >= {"weather_ends", "first_wind", "still_burning"}
    assert "weather_ends" not in kinds(*MOIST, *LIT, "--weather", "day.wxs", "--until", "30min")
    trees = "--canopy-cover", layer("cover.tif", 50)
    assert kinds(*MOIST, *trees) >= {"no_spotting", "no_crown_fire"}
    assert "too_wet" in kinds("--moisture", "13,13,13,60,90", *LIT, fuel=1)
    assert "protected_on_slow_fuel" in kinds(*MOIST, *LIT, "--protect", at(14, 20, 30), fuel=8)
    Path("late.csv").write_text(f"x,y,start\n{LIT[1]},2h\n")
    assert "ends_early" in kinds(*MOIST, "--from", "late.csv", "--until", "1h")
    rock = np.where(np.arange(60) < 5, 99, 1)
    assert "ignitions_without_fuel" in kinds(*MOIST, *LIT, "--from", at(1, 1, 30), fuel=rock)
    assert "fire_at_nodata" in kinds(*MOIST, *LIT, "--nodata", "99", fuel=rock)


def test_a_cell_to_look_at_is_given_with_its_coordinates():
    fuel = np.ones((41, 60), np.int16)
    fuel[20, 30] = 99
    fuel = write("fuel.tif", fuel, size=30, epsg=None)
    found = findings_in(summary("wildfire", fuel, "out", *MOIST, *LIT, "--nodata=99"))
    words = r"column (\d+), row (\d+) \(x ([\d.]+), y ([\d.]+)\)"
    column, row, x, y = map(float, re.search(words, found["fire_at_nodata"]["message"]).groups())
    assert max(abs(column - 30), abs(row - 20)) <= 1
    assert f"{x},{y}" == at(column, row, 30)


@pytest.mark.parametrize(
    ("fuel", "options", "cause"),
    [
        (14, MOIST, "no fuel model has the number 14"),
        (102, (), "--moisture is needed"),
        (102, ("--moisture", "0.06,0.07,0.08,0.6,0.9"), "if it is a fraction, give 6"),
        (102, ("--moisture", "6,7,8,0.6,0.9"), "if it is a fraction, give 60"),
        (102, ("--moisture", "6,7,8"), "expected five moistures"),
        (99, (*MOIST, *LIT), "ground that does not burn"),
        (102, (*MOIST, "--from", "1,1"), "off the map"),
        (102, (*MOIST, "--wind", "5mph"), "--wind-from is needed"),
        (102, (*MOIST, "--wind", "5", "--wind-from", "0"), "needs its unit"),
        (102, (*MOIST, "--wind", "5mph", "--wind-from", "400"), "from 0 to 360"),
        (102, (*MOIST, "--canopy-cover", "fuel.tif"), "0 to 100 percent"),
        (1, (*MOIST, "--canopy-cover", "fuel.tif"), "must be in percent"),
        (2, (*MOIST, "--canopy-height", "fuel.tif"), "--canopy-cover is needed"),
        (102, (*MOIST, *LIT, "--until", "9h", "--every", "1s"), "ask for fewer"),
    ],
)
def test_bad_input_is_refused_with_its_cause(fuel, options, cause):
    assert cause in refusal("wildfire", layer("fuel.tif", fuel), "out", *options)
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("option", "name", "text", "cause"),
    [
        ("--weather", "a.wxs", WXS.replace("3 1 0", "2 29 2300"), "a.wxs:6: its time is no later"),
        ("--weather", "a.wxs", WXS.replace("10 180", "10 -1"), "follows the slope"),
        ("--weather", "a.wxs", WXS.replace("Spd WindDir", "Dir WindSpd"), "before its direction"),
        (
            "--scenarios",
            "a.csv",
            "wind_kt,wind_from\n9,0\n,0\n",
            "scenario 2: its wind has no speed",
        ),
        ("--weather", "a.wxs", WXS[:-8], "expected ten numbers"),
        (
            "--weather",
            "a.csv",
            "time_h,wind,wind_from\n0,20,270\n",
            "no column of wind with a unit",
        ),
        ("--moisture", "a.fms", "1 6 7 8 60 90\n", "no moisture for the fuel models 102"),
        ("--scenarios", "a.csv", "wind,wind_from\n20,270\n", "needs its unit"),
        ("--fuel-models", "a.csv", MODELS.replace("0.12", "12"), "as a fraction"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(option, name, text, cause):
    Path(name).write_text(text)
    moisture = () if option == "--moisture" else MOIST
    assert cause in refusal("wildfire", layer("fuel.tif", 102), "out", *moisture, option, name)


def test_escape_is_told_what_the_arrivals_leave_out():
    def told():
        found = summary("escape", "open", "away", "--hazard", "out/arrival.tif", "--exits", "edge")
        return set(findings_in(found)) - {"reading"}

    burn(*MOIST, *LIT)
    assert told() == set()
    burn(*MOIST, *LIT, "--until", "1h", "--block", at(11, 20, 30))
    assert told() == {"hazard_cut_short", "hazard_spares_roads"}


def test_a_canopy_in_fractions_is_not_taken_for_landfires():
    path = landscape("land.tif", FOREST, NAMES)
    gdal.Translate("si.tif", path, outputType=gdal.GDT_Float32, scaleParams=[[0, 1, 0, 0.01]])
    assert "not in LANDFIRE's whole tenths" in refusal("wildfire", "si.tif", "out", *MOIST)


def test_roxborough_burns_where_flammap_does_and_sooner():
    given = data("roxborough")
    files = "--weather", given / "weather.wxs", "--moisture", given / "moisture.fms"
    ours = burn("--from", given / "ignition.csv", *files, fuel=str(given / "landscape.lcp"))
    theirs = 60 * read(data("wildfire/TOA.asc"))
    assert np.mean(ours[theirs > 1800] <= theirs[theirs > 1800]) > 0.95
    assert np.mean(theirs[ours < 3600] < 4 * 3600) > 0.9


def test_walkers_may_have_24_neighbours():
    ground = write("ground.tif", np.ones((41, 60)))
    ends = "--from", at(0, 0), "--to", at(40, 20), "--routes", "way.gpkg"
    found = summary("spread", ground, "walk.tif", "--speed", "1m/s", "--neighbours", "24", *ends)
    assert_equal(found["to"][0]["arrival_s"], np.hypot(40, 20), 1e-12)
    assert len(read_features("way.gpkg")[0][0]) == 2
    answer("escape", ground, "out", "--speed", "1m/s", "--neighbours", "24", "--exits", at(0, 0))
    assert_equal(read("out/walk_time.tif"), read("walk.tif"), 1e-12)
    assert "expected 4 or 8" in run("fill", ground, "f.tif", "--neighbours", "24").stderr


def test_the_report_plays_the_fire(browser):
    Path("homes.csv").write_text(f'name,x,y\n"<img src=x onerror=alert(1)>",{at(30, 20, 30)}\n')
    Path("day.wxs").write_text(WXS)
    options = *MOIST, *LIT, "--weather", "day.wxs", "--until", "1h", "--protect", "homes.csv"
    answer("wildfire", layer("fuel.tif", 102), "out", *options, "--trigger", "10min")
    arrival, report = read("out/arrival.tif"), Report(browser, "out")
    report.slide_to("20 min")
    assert report.figures()["Burnt so far"] == pytest.approx(900 * np.sum(arrival <= 1200), 5e-3)
    assert "(20 mph) from 270°" in report.text("#figures")
    ((told, early),) = report.point_at([(20, 14)], arrival.shape)
    assert seconds(told.split("burns at ")[1]) == int(arrival[20, 14])
    assert report.column("protected", "Place") == ["<img src=x onerror=alert(1)>"]
    report.slide_to("0 s")
    assert report.colour_at(20, 14, arrival.shape) != early
    report.slide_to("45 min")
    assert "(10 mph) from 180°" in report.text("#figures")
    answer("wildfire", "fuel.tif", "still", *MOIST, *WESTERLY)
    assert "flames of 1.4 m" in Report(browser, "still").point_at([(5, 5)], arrival.shape)[0][0]


@slow
def test_it_takes_at_most_64_bytes_a_cell():
    def peak(side):
        fuel = write("fuel.tif", np.full((side, side), 102, np.int16), size=30)
        return peak_bytes("wildfire", fuel, "out", *LIT, *MOIST, "--protect", LIT[1], "--overwrite")

    assert (peak(4000) - peak(2000)) / 12e6 <= 64
