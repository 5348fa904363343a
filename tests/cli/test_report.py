import os
import re
from pathlib import Path

import numpy as np
import pytest
from browser import Keys, Report, number, seconds, start_chromium
from maps import NORTH, WEST, at, read, read_table, summary, write, write_features
from program import EXAMPLES, answer

VALLEY = EXAMPLES / "valley.asc"
TOWN = ("--buildings", EXAMPLES / "houses.geojson", "--culverts", EXAMPLES / "culverts.geojson")
OUTCOMES = [None, "Always safe", "Can still get out", "Too late to leave", "No way out"]


@pytest.fixture(scope="module")
def chromium():
    driver = start_chromium()
    yield driver
    driver.quit()


@pytest.fixture
def browser(chromium):
    yield chromium
    assert chromium.get_log("browser") == []  # errors, and requests that the page's policy refused
    assert chromium.execute_script("return performance.getEntriesByType('resource')") == []


def rough(rows, columns):
    return np.random.default_rng(1).random((rows, columns), np.float32)


def test_the_rain_slider_shows_the_rasters(browser):
    heights = rough(40, 50)
    heights[5:8, 5:9] = np.nan
    dem = write("dem.tif", heights)
    summary("flood", dem, "out", "--rain", "33mm", "--runoff", "0.8")
    rains = ("--rain", "6mm", "--rain", "33mm", "--rain", "70mm")
    expected = summary("flood", dem, "other", *rains, "--runoff", "0.8", "--no-report")["rains"]
    assert not Path("other/report.html").exists()
    report = Report(browser, "out")
    assert report.text("#slider-value") == "33 mm"
    assert not report.find("#coarse").is_displayed()
    blues = list(report.legend().values())[1:7]
    cells = list(np.ndindex(heights.shape))
    for band, rain in enumerate(expected, start=1):
        report.slide_to(f"{rain['rain_mm']:g} mm")
        depths = read("other/depth.tif", band)
        for cell, (text, colour) in zip(cells, report.point_at(cells, heights.shape), strict=True):
            assert text.startswith(f"At {at(*cell[::-1]).replace(',', ', ')}")
            if np.isnan(heights[cell]):
                assert "no data" in text
            elif depths[cell] == 0:
                assert "dry" in text
                assert colour not in blues
            else:
                shown = number(text.split("water")[1])
                assert shown == pytest.approx(depths[cell], abs=0.001)
                assert colour == blues[np.digitize(shown, [0.05, 0.1, 0.3, 1, 2])]
        figures = report.figures()
        assert figures["Water standing"] == pytest.approx(rain["stored_m3"], rel=0.005)
        assert figures["Runs off the map"] == pytest.approx(rain["outflow_m3"], rel=0.005)
        assert figures["Deeper than 10 cm"] == np.sum(depths > 0.1)


def test_the_time_slider_shows_the_rasters(browser):
    speeds = (rough(30, 40) > 0.25).astype(np.float32)
    speeds[15, 0] = 1
    hazard = 2.0 * np.indices(speeds.shape).sum(axis=0) + 5
    hazard[:, :3] = np.nan
    people = [(row, 20) for row in range(30) if speeds[row, 20]]
    Path("people.csv").write_text("x,y\n" + "".join(f"{at(c, r)}\n" for r, c in people))
    scene = (write("ground.tif", speeds), "--hazard", write("hazard.tif", hazard, unit="s"))
    scene += ("--exits", at(0, 15), "--people", "people.csv", "--no-routes")
    summary("escape", scene[0], "out", *scene[1:], "--delay", "12.3s")
    report = Report(browser, "out")
    legend = report.legend()
    cells = [(r, c) for r, c in np.ndindex(speeds.shape) if speeds[r, c] and c > 3 and c != 20]
    for delay in (0, 12.3, 45):
        expected = summary("escape", scene[0], "other", *scene[1:], "--delay", f"{delay}s")
        report.slide_to(f"{delay} s")
        outcomes, latest = read("other/outcome.tif"), read("other/latest_departure.tif")
        for cell, (text, colour) in zip(cells, report.point_at(cells, speeds.shape), strict=True):
            outcome = OUTCOMES[int(outcomes[cell])]
            assert outcome.lower() in text
            assert colour == legend["Hazard has arrived" if hazard[cell] <= delay else outcome]
            assert seconds(text.split("hazard at ")[1]) == hazard[cell]
            if latest[cell] >= 0:
                assert seconds(text.split("before ")[1]) == pytest.approx(latest[cell], abs=0.55)
        figures = report.figures()
        assert figures["People who get out"] == expected["people"]["escapes"]
        assert figures["People too late"] == expected["people"]["too_late"]
        assert figures["Area too late"] == expected["area_m2"]["too_late"]


def test_tables_sort_and_lead_to_the_place(browser):
    summary("flood", VALLEY, "out", "--rain", "60mm", *TOWN)
    report = Report(browser, "out")
    houses = read_table("out/buildings.csv")
    report.sort("buildings", "Water against it now, m")
    shown = [number(text) for text in report.column("buildings", "Water against it now, m")]
    assert shown == pytest.approx(sorted(float(row["depth_m_60mm"]) for row in houses), abs=0.006)

    shallowest, *_, deepest = sorted(float(row["deepest_m"]) for row in read_table("out/ponds.csv"))
    for first in (shallowest, deepest):
        report.sort("ponds", "Deepest when full, m")
        assert number(report.column("ponds", "Deepest when full, m")[0]) == pytest.approx(
            first, abs=0.006
        )
    whole = number(report.text("#scale"))
    report.find("#ponds td button").click()
    assert number(report.text("#readout").split("water")[1]) == pytest.approx(
        np.nanmax(read("out/depth.tif")), abs=0.001
    )
    assert number(report.text("#scale")) < whole


@pytest.mark.parametrize("south_up", [False, True])
def test_keys_move_the_map_and_north_is_up(browser, south_up):
    transform = (WEST, 1, 0, NORTH, 0, 1 if south_up else -1)
    summary("flood", write("dem.tif", rough(60, 60), transform=transform), "out")
    report = Report(browser, "out")

    def after(*keys):
        report.find("#map").send_keys(*keys)
        return np.array(re.match(r"At ([\d.]+), ([\d.]+)", report.text("#readout")).groups(), float)

    middle = after("+")
    assert (after(Keys.RIGHT, Keys.UP) > middle).all()
    assert (after("0") == middle).all()


def test_names_stay_text_and_it_fits_a_phone(browser):
    name = '</script><img src=x onerror="document.title=1">&amp; 물'
    dem = write("a <b> 'c'.tif", rough(9, 9))
    point = f"POINT ({at(4, 4).replace(',', ' ')})"
    places = write_features(Path("places.geojson"), [(point, {"name": name, "<i>": "x" * 5000})])
    answer("flood", dem, "flood", "--buildings", places)
    answer("escape", "open", "escape", "--dem", dem, "--people", places, "--exits", places)
    for folder, table in (("flood", "buildings"), ("escape", "people")):
        report = Report(browser, folder, width=360, height=700)
        assert report.column(table, "name") == [name]
        assert report.texts("img, b") == []
        assert r"'a <b> '\''c'\''.tif'" in report.text("#command")
        assert browser.execute_script("return document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize("side", [1300, *([4096] if "MULBUL_SLOW" in os.environ else [])])
def test_a_large_map_is_drawn_coarser_but_counted_exactly(browser, side):
    dem = write("dem.tif", rough(side, side))
    rain = summary("flood", dem, "out", "--rain", "60mm", "--min-depth", "90cm")["rains"][0]
    assert Path("out/report.html").stat().st_size <= 10_000_000
    report = Report(browser, "out")
    assert "coarser than the data" in report.find("#coarse").text
    assert report.figures()["Water standing"] == round(rain["stored_m3"])


def test_no_report_removes_a_stale_one():
    summary("escape", EXAMPLES / "floor.txt", "out")
    assert Path("out/report.html").exists()
    summary("escape", EXAMPLES / "floor.txt", "out", "--no-report")
    assert not Path("out/report.html").exists()
