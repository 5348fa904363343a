import os
import re
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from browser import Keys, Report, WebDriverWait, number, seconds
from maps import NORTH, WEST, at, read, read_table, summary, write, write_features
from program import EXAMPLES, answer

VALLEY = EXAMPLES / "valley.asc"
TOWN = ("--buildings", EXAMPLES / "houses.geojson", "--culverts", EXAMPLES / "culverts.geojson")
OUTCOMES = [None, "Always safe", "Can still get out", "Too late to leave", "No way out"]


def rough(rows, columns):
    return np.random.default_rng(1).random((rows, columns), np.float32)


def test_those_left_out_and_small_refuges_stand_at_the_top(browser):
    ground = write("g.tif", [[1, 1, 1, 1, 0, 0, 0, 0, 0, 0]])
    hazard = write("h.tif", [[np.nan] + [14433.5] * 9], unit="s")
    Path("p.csv").write_text(f"x,y\n{at(0, 0)}\n{at(3, 0)}\n{at(9, 0)}\n")
    study = ("--hazard", hazard, "--exits", "unreached", "--people", "p.csv", "--delay", "14433s")
    summary("escape", ground, "out", *study)
    report = Report(browser, "out")
    unplaced, refuges = report.texts("header #warnings li")
    assert "1 person not placed" in unplaced
    assert "--snap 6m" in unplaced
    assert "1 person relies on small refuges, and 1 cannot get out otherwise" in refuges
    assert report.text("#slider-value") == "4 h 1 min"
    assert "0 s" in report.texts("#people td")


def test_pointing_at_a_stream_gives_its_area(browser):
    study = ("drainage", VALLEY, "out", "--pour-points", "300700,4100270", "--streams")
    longer = summary(*study, "2000m2")["stream_length_m"]
    length = summary(*study, "1ha")["stream_length_m"]
    area = read("out/accumulation.tif")
    report = Report(browser, "out")
    assert report.figures()["Length of streams"] == pytest.approx(length / 1000, abs=0.01)
    streams = np.argwhere(area >= 1e4)[::20]
    for cell, (text, _) in zip(streams, report.point_at(streams, area.shape), strict=True):
        hectares = number(text.split("a stream that drains")[1])
        assert hectares == pytest.approx(area[*cell] / 1e4, rel=0.005)
    assert "no stream" in report.point_at([(1, 1)], area.shape)[0][0]
    report.slide_to("2,000 m²")
    assert report.figures()["Length of streams"] == pytest.approx(longer / 1000, abs=0.05)
    assert len(report.column("watersheds", "Total area")) == 1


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
            if latest[cell] >= 0.1:
                assert -1e-5 < latest[cell] - seconds(text.split("before ")[1]) < 1
        figures = report.figures()
        assert figures["People who get out"] == expected["people"]["escapes"]
        assert figures["People too late"] == expected["people"]["too_late"]
        assert figures["Area too late, or already reached"] == expected["area_m2"]["too_late"]


def write_places(name, cells):
    Path(name).write_text("x,y\n" + "".join(f"{at(column, row)}\n" for row, column in cells))
    return name


def test_refuges_are_quiet_and_left_out_of_the_shares(browser):
    hazard = np.full((200, 200), np.nan)
    hazard[40:140, 20:170] = 1000
    hazard[40:140, 20:50] = 90.96
    scene = ("--hazard", write("hazard.tif", hazard, unit="s"), "--exits", "unreached")
    summary("escape", "open", "out", *scene, "--delay", "100s")
    report = Report(browser, "out")
    assert "at 1 min 30 s" in report.text("#lead")
    assert report.figures()["Ground too late, or already reached"] == 20
    assert "1.5 ha" in report.text("#basis")
    legend = report.legend()
    assert not {"Always safe", "No way out", "Wall", "Exit"} & set(legend)
    assert report.colour_at(5, 100, hazard.shape) == legend["Refuge: the hazard never comes here"]


def test_a_map_of_roads_shows_where_the_hazard_will_come(browser):
    speeds, hazard = np.zeros((20, 30)), np.full((20, 30), np.nan)
    speeds[10] = 1
    hazard[:, :15] = 40
    scene = ("--hazard", write("hazard.tif", hazard, unit="s"), "--exits", at(29, 10))
    summary("escape", write("roads.tif", speeds), "out", *scene)
    report = Report(browser, "out")
    legend = report.legend()
    assert report.colour_at(3, 5, speeds.shape) == legend["Where the hazard will come"]
    assert report.colour_at(3, 20, speeds.shape) == legend["Not walked on"]
    assert report.colour_at(10, 5, speeds.shape) == legend["Can still get out"]
    report.find("#slider").send_keys(Keys.END)
    assert report.colour_at(3, 5, speeds.shape) == legend["Hazard has arrived, where nobody walks"]


def test_routes_exits_and_people_are_drawn(browser):
    shape = (7, 15)
    summary("escape", EXAMPLES / "floor.txt", "out")
    report = Report(browser, "out")
    legend = report.legend()
    assert report.colour_at(2, 2, shape) == legend["People who get out"]
    assert report.colour_at(6.5, 7, shape) == legend["Exit at the map's edge"]
    assert report.colour_at(6.5, 3, shape) != legend["Exit at the map's edge"]
    assert report.colour_at(5, 4, shape) == legend["Routes, setting off at 0 s"]
    assert report.texts("#chart text[text-anchor=end]") == ["0", "1"]
    assert "All 1" not in report.text("#people")

    summary("escape", EXAMPLES / "floor.txt", "out", "--no-routes")
    report = Report(browser, "out")
    assert report.colour_at(5, 4, shape) == legend["Always safe"]


def test_deadlines_round_down_and_walks_up(browser):
    hazard = write("hazard.tif", np.full((3, 90), 334.99), unit="s")
    scene = ("--hazard", hazard, "--exits", at(0, 1), "--people", at(77, 1), "--speed", "1.097m/s")
    summary("escape", "open", "out", *scene)
    report = Report(browser, "out")
    assert report.column("people", "Leave before") == ["4 min 24 s"]  # 264.8 s
    assert report.column("people", "Walk, at 0 s") == ["1 min 11 s"]  # 70.2 s


def test_with_no_hazard_there_is_no_slider(browser):
    summary("escape", write("ground.tif", np.ones((9, 9))), "out", "--exits", "edge")
    report = Report(browser, "out")
    assert "slider" not in report.text("#lead")
    assert not report.find("#slider").is_displayed()
    assert not report.find("#chart").is_displayed()


def test_the_colours_differ_without_red_or_green_cones(browser):
    speeds, hazard = np.ones((9, 20)), np.full((9, 20), np.nan)
    speeds[:, 17] = 0
    hazard[:, :6], hazard[:, 8:14] = 30, 20
    scene = ("--hazard", write("hazard.tif", hazard, unit="s"), "--refuge", "20m2")
    exits = ("--exits", "unreached", "--exits", at(6, 0))
    summary("escape", write("ground.tif", speeds), "out", *scene, *exits)
    legend = Report(browser, "out").legend()
    assert len(legend) == 8
    # Of linear red, green and blue, a dichromat sees about a yellow, and the blue.
    for red in (0.11, 0.29):
        mix = np.array([[red, 1 - red, 0], [red, 1 - red, 0], [0, 0, 1]])
        seen = {name: (mix @ np.power(rgb, 2.2)) ** (1 / 2.2) for name, rgb in legend.items()}
        for one, other in combinations(seen, 2):
            assert np.linalg.norm(seen[one] - seen[other]) > 60, (one, other)


def test_places_past_the_tables_are_marked_or_the_page_says_not(browser):
    shape = (160, 200)
    cells = list(np.ndindex(shape))
    hazard = np.full(shape, 500.0)
    hazard[-1, -1] = 900
    scene = ("--hazard", write("hazard.tif", hazard, unit="s"), "--exits", "edge", "--no-routes")
    scene += ("--only", "report")
    people = write_places("people.csv", [*cells[:10_000], cells[-1]])
    summary("escape", "open", "out", *scene, "--people", people)
    report = Report(browser, "out")
    assert report.text("#thinned") == ""
    assert report.colour_at(159, 199, shape) != report.legend()["Can still get out"]
    summary("escape", "open", "out", *scene, "--people", write_places("people.csv", cells))
    assert "one in 2 of the places" in Report(browser, "out").text("#thinned")

    bowl = np.pad(np.zeros((158, 198)), 1, constant_values=9)
    houses = [*((r, c) for r in range(2, 100, 2) for c in range(2, 190, 2)), (150, 100)]
    town = ("--rain", "1m", "--buildings", write_places("houses.csv", houses))
    summary("flood", write("dem.tif", bowl), "flood", *town)
    report = Report(browser, "flood")
    assert report.colour_at(150, 100, shape) == report.legend()["reached, over 1 m"]


def test_a_route_too_long_to_mail_is_left_out(browser):
    side = 1301
    rows, columns = np.indices((side, side))
    # Staircases down the diagonals, joined at alternate ends: a turn at nearly every cell.
    band, across = np.divmod(rows + columns, 3)
    ends = (np.minimum(rows, side - 1 - columns) == 0, np.minimum(columns, side - 1 - rows) == 0)
    maze = (across < 2) | np.where(band % 2 == 0, *ends)
    people = write_places("people.csv", [(side - 1, side - 2), (0, 4)])
    scene = ("--exits", at(0, 0), "--people", people, "--only", "report")
    found = summary("escape", write("maze.tif", maze.astype(np.float32)), "out", *scene)
    assert found["people"]["safe"] == 2
    assert Path("out/report.html").stat().st_size <= 10_000_000
    assert "Routes drawn: 1 of 2" in Report(browser, "out").text("#thinned")


def test_a_pond_of_two_pools_is_outlined_whole(browser):
    heights = np.full((30, 60), 9.0)
    heights[10:20, 5:55] = 5
    heights[12:18, 8:14] = heights[12:18, 46:52] = 0
    houses = write_places("houses.csv", [(2, 2), (2, 500)])
    summary("flood", write("dem.tif", heights), "out", "--rain", "9mm", "--buildings", houses)
    report = Report(browser, "out")
    assert "0 of 1" in report.texts("#figures dd")
    assert "off the map" in report.text("#basis")
    report.find("#ponds td button").click()
    for rim in ((15, 4.5), (15, 54.5), (9.5, 30)):
        assert max(report.colour_at(*rim, heights.shape)) < 60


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
        result = report.find(f"#{table} td:nth-child(2)").rect
        assert result["x"] + result["width"] < 360


@pytest.mark.parametrize("side", [1300, *([4096] if "MULBUL_SLOW" in os.environ else [])])
def test_a_large_map_is_drawn_coarser_but_counted_exactly(browser, side):
    dem = write("dem.tif", rough(side, side))
    study = ("--rain", "60mm", "--min-depth", "90cm", "--only", "report")
    rain = summary("flood", dem, "out", *study)["rains"][0]
    assert Path("out/report.html").stat().st_size <= 10_000_000
    report = Report(browser, "out")
    assert "coarser than the data" in report.find("#coarse").text
    assert report.figures()["Water standing"] == round(rain["stored_m3"])


@pytest.mark.parametrize("side", [1300, *([4096] if "MULBUL_SLOW" in os.environ else [])])
def test_a_large_escape_can_be_mailed_and_keeps_its_small_exits(browser, side):
    hazard = 50_000 + 50_000 * rough(side, side)
    hazard[600, 600] = np.nan
    scene = ("--hazard", write("hazard.tif", hazard, unit="s"), "--exits", "unreached")
    ground = write("ground.tif", 0.1 + rough(side, side))
    summary("escape", ground, "out", *scene, "--only", "report")
    assert Path("out/report.html").stat().st_size <= 10_000_000
    report = Report(browser, "out")
    assert "coarser than the data" in report.find("#coarse").text
    assert "Refuge: the hazard never comes here" in report.legend()


def test_no_report_removes_a_stale_one():
    summary("escape", EXAMPLES / "floor.txt", "out")
    assert Path("out/report.html").exists()
    summary("escape", EXAMPLES / "floor.txt", "out", "--no-report")
    assert not Path("out/report.html").exists()


def test_moving_water_plays_and_shows_what_the_files_hold(browser):
    hostile = "<img src=x onerror=alert(1)>"
    Path("g.csv").write_text(f"name,x,y\n{hostile},300400,4100208\n")
    dam = ("--water", EXAMPLES / "reservoir.asc", "--until", "10min", "--every", "1min")
    result = summary("inundate", VALLEY, "out", *dam, *TOWN[:2], "--gauges", "g.csv")
    report = Report(browser, "out")
    assert "sudden release" in report.text("#warnings")
    assert report.texts("#curves figcaption") == [f"Depth at {hostile}, m"]
    assert report.column("gauges", "Gauge") == [hostile]
    assert report.column("buildings", "name")[0] == "mill"

    arrival, classes = read("out/arrival.tif"), read("out/hazard.tif")
    report.slide_to("2 min")
    reached = report.figures()["Flooded past 10 cm so far"]
    assert reached == pytest.approx(
        16 * ((classes >= 0) & (arrival > 0) & (arrival <= 120)).sum(), rel=0.01
    )
    depths = read("out/depth.tif", 2)
    cells = np.argwhere(depths > 0.05)[::97]
    for cell, (text, _) in zip(cells, report.point_at(cells, depths.shape), strict=True):
        assert number(text.split("now about")[1]) == pytest.approx(depths[tuple(cell)], rel=0.1)
        assert f"H{classes[tuple(cell)]:.0f}: " in text
    report.find("#show-hazard").click()
    worst = np.argwhere(classes == 5)[len(np.argwhere(classes == 5)) // 2]
    assert report.colour_at(*worst, depths.shape) == report.legend()["H5: buildings may be damaged"]

    browser.execute_script("const every = setInterval; setInterval = (tick) => every(tick, 0)")
    report.find("#play").click()
    WebDriverWait(browser, 60, 0.02).until(lambda _: report.text("#play") == "Play")
    assert report.text("#slider-value") == "10 min"
    assert report.figures()["Buildings reached so far"] == result["buildings_reached"]


def test_the_label_leads_the_table_of_flooded_buildings(browser):
    Path("b.csv").write_text(f"id,street,x,y\n7,Mill Lane,{at(4, 4)}\n")
    town = ("--buildings", "b.csv", "--label", "street", "--only", "report")
    answer(
        "inundate", write("dem.tif", rough(9, 9)), "out", "--intensity=1m/h", "--until=9s", *town
    )
    assert Report(browser, "out").text("#buildings td") == "Mill Lane"


def test_a_coarse_picture_of_moving_water_keeps_a_narrow_channel(browser):
    water = np.zeros((800, 800), np.float32)
    water[:, 400] = 3
    lake = ("--water", write("w.tif", water), "--until", "1s", "--open-edges", "none")
    summary("inundate", write("dem.tif", -water), "out", *lake, "--only", "report")
    report = Report(browser, "out")
    assert "the worst water of every 2 × 2" in report.text("#coarse")
    assert "H5" in report.point_at([(300, 400.5)], water.shape)[0][0]
