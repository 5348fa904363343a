import pickle
import signal

import geopandas as gpd
import mulbul
import numpy as np
import pytest
import rioxarray
import shapely
from grids import ROOT

FLAT = np.zeros((5, 8))
CLOSED = {"manning": 0.03, "open_edges": "none"}
pytestmark = pytest.mark.filterwarnings("ignore::mulbul.Note")


def test_each_inflow_has_its_series_and_frames_follow_the_balance():
    pulse = mulbul.Series([0, 10, 20], [0, 0.4, 0])
    flows = {"inflow": [(1, 1), (3, 6)], "discharge": [pulse, 0.01]}
    run = mulbul.inundate(FLAT, 100, every=40, gauges=(2, 2), **flows, **CLOSED)
    assert run.balance["inflow"] == pytest.approx([4.4, 4.8, 5])
    assert [frame.sum() for frame in run.frames] == pytest.approx(run.balance["stored"].tolist())
    assert run.gauges["depth"].tolist() == [frame[2, 2] for frame in run.frames]
    assert run.flooded == 40
    assert np.array_equal(pickle.loads(pickle.dumps(run)).arrival, run.arrival)


def test_layers_bring_their_columns_and_grids_their_units():
    valley = rioxarray.open_rasterio(ROOT / "examples/valley.asc")
    spring = gpd.GeoDataFrame(
        {"Q (L/s)": [500]}, geometry=[shapely.Point(300100, 4100270)], crs=32652
    )
    lawn = gpd.GeoDataFrame({"n": [0.2]}, geometry=[shapely.box(*valley.rio.bounds())], crs=32652)
    soil = (0 * valley + 36).assign_attrs(units="mm/h")
    by_layer = mulbul.inundate(valley, 60, inflow=spring, manning_areas=lawn, infiltration=soil)
    plain = mulbul.inundate(
        valley, 60, inflow=mulbul.xy(300100, 4100270), discharge=0.5, manning=0.2, infiltration=1e-5
    )
    assert by_layer.depth.identical(plain.depth)
    assert by_layer.arrival.attrs["units"] == "s"


def test_escape_is_told_that_a_floods_arrivals_are_of_ponds():
    valley = rioxarray.open_rasterio(ROOT / "examples/valley.asc").assign_attrs(units="m")
    arrival = mulbul.flood(valley).arrival(mulbul.Storm.steady(1e-5, 3600))
    with pytest.warns(mulbul.Note, match="leaves out water that runs"):
        mulbul.escape(1, "edge", hazard=arrival)


def test_escape_refuses_hazard_classes_for_arrivals():
    valley = rioxarray.open_rasterio(ROOT / "examples/valley.asc").assign_attrs(units="m")
    run = mulbul.inundate(valley, 10, storm=mulbul.Storm.steady(1e-5, 60), **CLOSED)
    with pytest.raises(ValueError, match="holds classes"):
        mulbul.escape(1, "edge", hazard=run.hazard)


def test_findings_come_as_notes():
    with pytest.warns(mulbul.Note) as notes:
        run = mulbul.inundate(FLAT, 10, storm=mulbul.Storm.steady(1e-5, 60))
    kinds = ["default_roughness", "ends_early", "still_rising"]
    assert [note.message.finding.kind for note in notes] == [f.kind for f in run.findings] == kinds


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "there is no water"),
        ({"inflow": (1, 1)}, "no discharge"),
        ({"discharge": 1}, "inflow, which is not given"),
        ({"inflow": (1, 1), "discharge": [1, 2]}, "1 inflows, but 2"),
        ({"inflow": (1, 1), "discharge": mulbul.Series([0, 9, 5], [1, 1, 1])}, "row 3 is no later"),
        ({"inflow": (1, 1), "discharge": 1, "buildings": (1, 1)}, "on a wall"),
        ({"sea": (1, 1)}, "both the sea and its level"),
        ({"sea": (1, 1), "sea_level": np.nan}, "sea level in m is nan"),
        ({"water": FLAT + 1, "manning": FLAT - 1}, "never negative"),
        ({"water": FLAT + 1, "infiltration": 5}, "check its unit"),
        ({"water": FLAT[1:]}, "not on the grid"),
    ],
)
def test_bad_input_is_refused_with_its_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        mulbul.inundate(FLAT, 10, **options)


def test_a_signal_stops_it():
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.3)
    with pytest.raises(KeyboardInterrupt):
        mulbul.inundate(np.zeros((200, 200)), 1e7, water=np.ones((200, 200)))
    signal.signal(signal.SIGALRM, before)
