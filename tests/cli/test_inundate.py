import os
import pty
import re
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from maps import (
    NORTH,
    WEST,
    Raster,
    assert_equal,
    at,
    findings_in,
    read,
    read_table,
    summary,
    write,
    write_features,
)
from program import AS_SAVED, EXAMPLES, MULBUL, peak_bytes, refusal, run, slow

CLOSED = ("--open-edges", "none", "--manning", "0.03")
QUICK = ("--only", "balance", *CLOSED)
DAM = (EXAMPLES / "valley.asc", "out", "--water", EXAMPLES / "reservoir.asc", "--until", "10min")


def basin(rows=5, columns=8, **band):
    return write("dem.tif", np.zeros((rows, columns), np.float32), unit="m", **band)


def box(left, top, right, bottom):
    corners = (left, top), (right, top), (right, bottom), (left, bottom), (left, top)
    return "POLYGON((" + ",".join(f"{WEST + x} {NORTH - y}" for x, y in corners) + "))"


def test_the_files_of_a_dam_break():
    houses = ("--buildings", EXAMPLES / "houses.geojson", "--gauges", "300400,4100208")
    result = summary("inundate", *DAM, *houses, "--every", "4min")
    assert sorted(path.name for path in Path("out").glob("[a-z]*.???")) == [
        *("arrival.tif", "balance.csv", "buildings.csv", "depth.png", "depth.tif", "gauges.csv"),
        *("hazard.tif", "hazard.tif.aux.xml", "peak_depth.tif", "peak_speed.tif"),
    ]
    bands = [Raster("out/depth.tif", band) for band in (1, 2, 3)]
    assert [band.band.GetDescription() for band in bands] == [
        f"depth at {time} s" for time in (240, 480, 600)
    ]
    balance, gauges = read_table("out/balance.csv"), read_table("out/gauges.csv")
    assert list(gauges[0]) == ["name", "time_s", "level_m", "depth_m", "speed_m_s"]
    for band, row, gauge in zip(bands, balance, gauges, strict=True):
        assert np.nansum(band.values, dtype=float) * 16 == pytest.approx(float(row["stored_m3"]))
        assert np.float32(gauge["depth_m"]) == band.values[68, 100]
    assert {key: float(value) for key, value in balance[-1].items()} == pytest.approx(
        {key: result[key] for key in balance[-1]}
    )
    assert abs(result["error_m3"]) < 1e-5 * result["start_m3"]

    peak, arrival = read("out/peak_depth.tif"), read("out/arrival.tif")
    ground = ~np.isnan(peak)
    assert_equal(np.isfinite(arrival)[ground], peak[ground] > np.float32(0.1))
    assert_equal(arrival[ground] == 0, read(EXAMPLES / "reservoir.asc")[ground] > 0.1001)
    assert Raster("out/hazard.tif").band.GetCategoryNames()[4].startswith("H4: unsafe")
    mill = read_table("out/buildings.csv")[0]
    assert np.float32(mill["arrival_s"]) == arrival[63, 82] > 0


HYDROGRAPH = "time_min,discharge_m3_s\n0,0\n1,0.2\n2,0\n"


@pytest.mark.parametrize(
    "table",
    [
        *(saved(HYDROGRAPH) for saved in AS_SAVED.values()),
        "Time (s);Q (L/s)\n0;0\n60;200,0\n120;0\n",
        "River Lee, 1 in 100 years\nDate\tFlow [m³/s]\n2026-07-01 23:59\t0\n2026-07-02 00:00\t0.2\n"
        "2026-07-02 00:01\t0\n",
        "0,0 m3/s\n1min,0.2 cumecs\n2min,0\n",
        "time_s,stage_m,discharge_cfs\n0,1,0\n60,2,7.0629333443\n120,1,0\n",
    ],
)
def test_a_hydrograph_as_people_save_it(table):
    Path("q.csv").write_bytes(table.encode())
    flow = ("--inflow", at(1, 1), "--discharge", "q.csv", "--until", "3min")
    assert summary("inundate", basin(), "out", *flow, *QUICK)["stored_m3"] == pytest.approx(12)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("time_min,discharge_m3_s\n0,0\n2,1\n1,0\n", "q.csv:4: its time is no later"),
        ("time_min,discharge_m3_s\n0,0\n1,-999\n", "q.csv:3: its discharge_m3_s is negative"),
        ("time_min,discharge_m3_s\n0,0\n1,\n2,1\n", "q.csv:3"),
        ("time_min,discharge\n0,0\n1,1\n", "no column of discharges with a unit"),
        ("time,discharge_m3_s\n0,0\n1,1\n", "no column of times with a unit"),
        ("time_min,a_m3_s,b_m3_s\n0,0,1\n1,1,1\n", "several columns of discharges"),
        ("time_min,discharge_m3_s\n0,0\n5,0\n6,9\n", "there is no water before --until"),
    ],
)
def test_a_bad_hydrograph_is_refused_with_its_cause(table, cause):
    Path("q.csv").write_text(table)
    flow = ("--inflow", at(1, 1), "--discharge", "q.csv", "--until", "3min")
    assert cause in refusal("inundate", basin(), "out", *flow)
    assert not Path("out").exists()


def test_an_inflows_own_discharge_overrides_the_option():
    Path("in.csv").write_text(f"x,y,discharge_l_s\n{at(1, 1)},50\n{at(5, 3)},\n")
    flow = ("inundate", basin(), "out", "--inflow", "in.csv", "--until", "100s", *QUICK)
    assert summary(*flow, "--discharge", "0.01m3/s")["inflow_m3"] == pytest.approx(6)
    assert "in.csv:3: this inflow has no discharge" in refusal(*flow, "--overwrite")
    Path("in.csv").write_text(f"x,y,mean_m3_s\n{at(1, 1)},50\n")
    assert summary(*flow, "--discharge", "0.01m3/s")["inflow_m3"] == pytest.approx(1)
    Path("in.csv").write_text(f"x,y,discharge_gpm\n{at(1, 1)},50\n")
    assert "no unit that is known" in refusal(*flow, "--overwrite", "--discharge", "1L/s")


def test_a_tide_may_be_below_the_datum():
    dem = write("dem.tif", np.tile(np.float32([-3, -2, -1, 5]), (3, 1)), unit="m")
    Path("tide.csv").write_text("time (min),level (cm)\n0,-250\n10,-50\n")
    sea = ("--sea", f"{at(0, 0)},{at(0, 2)}", "--until", "20min", *CLOSED)
    summary("inundate", dem, "out", *sea, "--sea-level", "tide.csv")
    assert_equal(read("out/depth.tif")[1], [2.5, 1.5, 0.5, 0], 0.01)
    assert_equal(read("out/arrival.tif")[1], [0, 180, 480, np.nan], 0.03)
    assert summary("inundate", dem, "out", *sea, "--sea-level=-1.5m")["start_m3"] == 1.5
    for gap, cause in ("-999", "the mark of a gap"), ("-9900", "ranges from -99 to"):
        Path("tide.csv").write_text(f"time (min),level (cm)\n0,-250\n5,{gap}\n10,-50\n")
        assert cause in refusal("inundate", dem, "other", *sea, "--sea-level", "tide.csv")


def test_water_that_another_grid_loses_is_told():
    wide = write("w.tif", np.ones((5, 16)), unit="m")
    result = summary("inundate", basin(), "out", "--water", wide, "--until", "1s", *QUICK)
    assert "w.tif holds 80 m³, but 40 m³ on the map's grid" in str(result["findings"])


def test_roughness_by_polygon_is_as_by_raster():
    rough = np.full((5, 8), 0.1, np.float32)
    rough[1:3, 2:6] = 0.02
    areas = [(box(0, 0, 9, 9), {"n": 0.1}), (box(1.8, 0.8, 6.2, 3.2), {"n": 0.02})]
    flow = ("--inflow", at(0, 2), "--discharge", "1m3/s", "--until", "5s", "--only", "depth")
    summary("inundate", basin(), "a", *flow, "--manning", write("n.tif", rough))
    summary(
        "inundate", basin(), "b", *flow, "--manning-areas", write_features(Path("n.json"), areas)
    )
    summary("inundate", basin(), "c", *flow, "--manning", "0.1")
    assert_equal(read("a/depth.tif"), read("b/depth.tif"))
    assert np.abs(read("a/depth.tif") - read("c/depth.tif")).max() > 0.005


def test_rasters_are_read_in_their_units():
    ones = np.ones((5, 8), np.float32)
    result = summary(
        *("inundate", basin(), "out", "--intensity", "60mm/h", "--until", "10min", *QUICK),
        *("--water", write("w.tif", ones, unit="ft")),
        *("--infiltration", write("f.tif", 6 * ones)),
        *("--initial-loss", write("l.tif", ones / 2, unit="cm")),
    )
    volumes = [result[f"{name}_m3"] / 40 for name in ("start", "rain", "loss")]
    assert volumes == pytest.approx([0.3048, 0.01, 0.006], 1e-5)
    assert "rates are taken to be in mm/h" in str(result["findings"])


def test_north_is_north_on_a_grid_that_is_stored_south_up():
    falling_north = np.tile(np.arange(6, 0, -1, dtype=np.float32)[:, None], 4)
    dem = write("dem.tif", falling_north, transform=(WEST, 1, 0, NORTH, 0, 1))
    rain = (
        "inundate",
        dem,
        "out",
        "--intensity",
        "1mm/min",
        "--until",
        "1min",
        "--only",
        "balance",
    )
    assert summary(*rain, "--open-edges", "north")["outflow_m3"] > 0.01
    assert summary(*rain, "--open-edges", "south,east")["outflow_m3"] == 0


def test_degrees_give_what_metres_do():
    rows, columns = np.indices((30, 30))
    ground = (np.hypot(rows - 15, columns - 12) / 10).astype(np.float32)
    rain = ("--intensity", "2mm/min", "--until", "20min", "--only", "depth", *CLOSED)
    degrees = write("a.tif", ground, epsg=4326, transform=(10, 1e-4, 0, 60.0015, 0, -1e-4))
    summary("inundate", degrees, "a", *rain)
    summary("inundate", degrees, "b", *rain, "--cell-size", "5.58m,11.141m")
    assert_equal(read("a/depth.tif"), read("b/depth.tif"), 1e-4)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "there is no water"),
        ("--intensity 9mm/h --manning=-0.03", "never negative"),
        ("--intensity 9mm/h --manning 30", "Strickler"),
        ("--intensity 9mm/h --manning odd.tif", "odd.tif: it has a roughness of -1"),
        ("--water odd.tif", "odd.tif: it has a depth of -1 m"),
        ("--water 2m", "a raster of depths"),
        ("--intensity 9mm/h --infiltration 5mm", "not a unit that would do"),
        ("--intensity 9mm/h --open-edges north,up", 'not "up"'),
        ("--intensity 9mm/h --every 0.0001s", "the most is 65,535"),
        (f"--inflow {at(1, 1)} --discharge 2", "2 needs its unit"),
        (f"--inflow {at(1, 1)} --discharge 2m3/s --buildings {at(1, 1)}", "is on a wall"),
        (f"--inflow {at(1, 1)} --inflow 0,0 --discharge 2m3/s", "off the map"),
        (f"--sea {at(1, 1)}", "--sea-level"),
        (f"--intensity 9mm/h --manning-areas {at(1, 1)}", 'no field "n"'),
    ],
)
def test_bad_input_is_refused_with_its_cause(options, cause):
    write("odd.tif", np.full((5, 8), -1))
    assert cause in refusal("inundate", basin(), "out", "--until", "1min", *options.split())
    assert not Path("out").exists()


def test_a_collapsing_step_names_the_cell_and_leaves_nothing():
    ground = np.zeros((9, 9), np.float32)
    ground[4, 6] = -1e5
    lake = ("--water", write("w.tif", np.ones((9, 9))), "--every", "1s", *CLOSED)
    message = refusal("inundate", write("dem.tif", ground), "out", "--until", "1h", *lake)
    assert re.search(r"time step has collapsed to .* at column [5-7], row [3-5]", message)
    assert not Path("out").exists()


@pytest.mark.heavy
def test_progress_shows_the_times_and_ctrl_c_leaves_nothing():
    ours, theirs = pty.openpty()
    rain = ("--intensity", "50mm/h", "--until", "500h", "--every", "1h", "--threads", "1")
    with subprocess.Popen(
        [MULBUL, "inundate", basin(300, 300), "out", *rain], stderr=theirs
    ) as job:
        os.close(theirs)
        shown = b""
        while not re.search(rb"of 500 h, about [\d.]+ \w+ left", shown):
            shown += os.read(ours, 4096)
        job.send_signal(signal.SIGINT)
    os.close(ours)
    assert job.returncode in (130, -signal.SIGINT)
    assert os.listdir() == ["dem.tif"]


def test_the_warnings_and_the_bits_do_not_depend_on_what_is_written():
    every = summary("inundate", *DAM, "--threads", "2")
    depths = read("out/peak_depth.tif")
    assert {"default_roughness", "sudden_release"} <= set(findings_in(every))
    only = run("inundate", *DAM, "--threads", "1", "--only", "peak_depth", "--overwrite")
    assert "sudden release" in only.stderr
    assert_equal(read("out/peak_depth.tif"), depths)


@slow
def test_memory_does_not_grow_with_the_frames():
    def peak(side, every):
        rain = ("--intensity", "9mm/h", "--until", "10min", "--every", every, "--overwrite")
        return peak_bytes("inundate", basin(side, side), "out", *rain)

    small = peak(1400, "10min")
    assert peak(1400, "3s") < 1.05 * small
    assert peak(2800, "10min") - small < 56 * (2800**2 - 1400**2)
