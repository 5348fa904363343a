import pickle
from pathlib import Path

import mulbul
import numpy as np
import pandas as pd
import pytest
import rasterio
import rasterio.shutil
from grids import command

pytestmark = pytest.mark.filterwarnings("ignore::mulbul.Note")
GRASS = np.full((21, 40), 102)
DAY = {"moisture": (6, 7, 8, 60, 90), "cell_size": 30}
WESTERLY = DAY | {"wind": 5 * 0.44704, "wind_from": "W", "wind_height": "midflame"}


def test_the_head_runs_at_behaves_rate():
    fire = mulbul.wildfire(GRASS, (10, 5), start=60, protect=(10, 25), **WESTERLY)
    assert fire.arrival[10, 25] == pytest.approx(60 + 600 / (11.662 / 60), 1e-3)
    assert fire.protect["arrival"][0] == fire.arrival[10, 25]
    assert fire.lead_time[10, 5] == pytest.approx(fire.arrival[10, 25] - 60, 1e-5)
    assert fire.probability is None
    assert np.array_equal(pickle.loads(pickle.dumps(fire)).arrival, fire.arrival)


def test_a_landscapes_files_give_the_commands_bits(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bands = np.array([900, 20, 250, 165, 60, 200, 10, 20], np.int16)[:, None, None] * (GRASS > 0)
    bands[:, 3, 3] = -9999
    place = {"crs": 32613, "transform": rasterio.Affine(30, 0, 400_000, 0, -30, 4_400_000)}
    with rasterio.open("land.tif", "w", "GTiff", 40, 21, 8, dtype="int16", **place) as file:
        file.write(bands)
    rasterio.shutil.copy("land.tif", "land.lcp", "LCP")
    Path("day.wxs").write_text("2024 7 1 1200 80 20 0 25 270 0\n2024 7 1 1210 80 20 0 9 0 0\n")
    Path("dry.fms").write_text("0 3 4 5 30 60\n")
    files = {"weather": "day.wxs", "moisture": Path("dry.fms")}
    for name in "land.lcp", "land.tif":
        command(
            f"wildfire {name} out --from 400165,4399685 --weather day.wxs --moisture dry.fms "
            "--overwrite"
        )
        fire = mulbul.wildfire(
            name, mulbul.xy(400165, 4399685), protect=(10, 30), trigger=600, **files
        )
        for result in "arrival", "intensity":
            saved = rasterio.open(f"out/{result}.tif").read(1, masked=True).filled(np.nan)
            ours = getattr(fire, result).values
            np.testing.assert_array_equal(np.where(np.isinf(ours), np.nan, ours), saved)
    early = mulbul.wildfire("land.lcp", (10, 5), until=60, **files).arrival
    told = [finding.kind for finding in mulbul.escape(1, "edge", hazard=early).findings]
    assert told == ["hazard_cut_short", "hazard_leaves_out"]
    assert fire.arrival.rio.crs == 32613
    assert fire.perimeter_outlines().area.tolist() == fire.perimeters["area"].tolist()
    assert fire.trigger_outline().area.tolist() == [900 * (fire.lead_time <= 600).sum()]


def test_scenarios_and_a_changing_wind():
    winds = [mulbul.Wind(8, 270), mulbul.Wind(8, 180, 600)]
    first = mulbul.wildfire(GRASS, (10, 5), weather=winds, until=1800, **DAY)
    second = mulbul.wildfire(GRASS, (3, 30), wind=8, wind_from=90, until=1800, **DAY)
    cases = [mulbul.Scenario(weight=3), mulbul.Scenario(wind_from=90, sources=(3, 30))]
    both = mulbul.wildfire(GRASS, (10, 5), weather=winds, scenarios=cases, until=1800, **DAY)
    assert np.array_equal(both.arrival, np.minimum(first.arrival, second.arrival))
    assert np.array_equal(
        both.probability, 0.75 * (first.arrival < np.inf) + 0.25 * (second.arrival < np.inf)
    )
    assert "weather_ends" in [finding.kind for finding in first.findings]


def test_fuels_of_ones_own_may_be_a_data_frame():
    model = {"model": 14, "depth_ft": 1, "dead_extinction_moisture": 0.12, "dynamic": False}
    model |= {f"{kind}_heat_btu_lb": 8000 for kind in ("dead", "live")}
    for kind in "1h", "10h", "100h", "herb", "woody":
        model |= {f"load_{kind}_lb_ft2": 0.034 * (kind == "1h"), f"sav_{kind}_per_ft": 3500}
    fire = mulbul.wildfire([[14]], fuel_models=pd.DataFrame([model]), **WESTERLY)
    assert 60 * fire.rate[0, 0] == pytest.approx(31.480, 1e-3)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"moisture": None}, "moisture is needed"),
        ({"moisture": (0.06, 0.07, 0.08, 0.6, 0.9)}, "fraction"),
        ({"wind": 5}, "wind_from is needed"),
        ({"slope": GRASS, "aspect": GRASS}, "slope_unit"),
        ({"dem": GRASS[1:]}, "not on the grid"),
        ({"block": (1, 1), "sources": (1, 1)}, "does not burn"),
        ({"trigger": 60}, "places to protect"),
    ],
)
def test_bad_input_is_refused_with_its_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        mulbul.wildfire(GRASS, **DAY | options)


def test_walkers_may_have_24_neighbours():
    walk = mulbul.spread(np.ones((3, 5)), (0, 0), to=(2, 4), neighbours=24)
    assert walk.routes[0].cells.tolist() == [[0, 0], [1, 2], [2, 4]]
    assert (
        mulbul.escape(np.ones((3, 5)), (0, 0), neighbours=24).walk_time[2, 4] == walk.arrival[2, 4]
    )
