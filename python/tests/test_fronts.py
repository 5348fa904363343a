"""Each worked example of the docs gives the same bits by the command, in Python and in C++."""

import contextlib
import json
import subprocess
import warnings

import geopandas as gpd
import mulbul
import numpy as np
import pandas as pd
import pyproj
import pytest
import rasterio
import rasterio.features
import rioxarray
import shapely
from grids import MULBUL, ROOT, command

EXAMPLES = ROOT / "examples"
INTENSITY = 40 * (1e-3 / 3600)  # as the command reads 40mm/h
OUTLET, IGNITION = (300436, 4100208), (300150, 4100200)
TO_DEGREES = pyproj.Transformer.from_crs(32652, 4326, always_xy=True).transform
SKYLINE = [3, 0, 1, 4]
SPEEDS = [0.9, 2.0]
GAUGES = [(300700, 4100270), (300330, 4100215)]
NAMES = ["fill", "drained", "drainage", "flood", "wading", "spread", "fleeing", "floor", "puzzles"]
NAMES += ["dam", "running", "wildfire", "outrun", "driving"]
BURNS = ["arrival", "lead_time", "rate", "flame"]
PEAKS = ["depth", "peak_depth", "peak_speed", "arrival"]
# What Python calls the columns of the command's files, and the factor to their unit.
PEOPLE = {
    "moved_m": ("moved", 1),
    "speed_needed_m_s": ("speed_needed", 1),
    "reached_s": ("reached", 1),
    "outcome": ("outcome", None),
    "travel_s": ("travel", 1),
    "latest_departure_s": ("latest_departure", 1),
    "margin_s": ("margin", 1),
    "exit": ("exit", None),
}
CARS = PEOPLE | {"people_out": ("people_out", 1)}
CARS |= {"waited_s": ("waited", 1), "out_at_s": ("out_at", 1)}
BUILDINGS = {"onset_mm": ("onset", 1000), "rank": ("rank", 1)} | {
    f"depth_m_{rain}": (f"depth_{rain}", 1) for rain in ("20mm", "60mm")
}
BUILDINGS["pond"] = ("pond", 1)
BUILDINGS |= {f"flow_m3_{rain}": (f"flow_{rain}", 1) for rain in ("20mm", "60mm")}
PONDS = {name: (name, 1) for name in ("id", "spills_into", "touches_edge")} | {
    "full_at_mm": ("full_at", 1000)
}
for heading in [
    "area_m2",
    "capacity_m3",
    "deepest_m",
    "spill_height_m",
    "catchment_m2",
    "upstream_m2",
]:
    PONDS[heading] = (heading.rsplit("_", 1)[0], 1)
for quantity in "volume", "spilled_in":
    PONDS |= {f"{quantity}_m3_{rain}": (f"{quantity}_{rain}", 1) for rain in ("20mm", "60mm")}
BALANCE = {"rain_mm": ("rain", 1000), "rain_m3": ("fallen", 1), "flooded_m2": ("flooded", 1)}
BALANCE |= {f"{name}_m3": (name, 1) for name in ("loss", "stored", "outflow")}
BALANCE["buildings_reached"] = ("buildings_reached", 1)


def layer(name):
    if name.endswith(".geojson"):
        return gpd.read_file(EXAMPLES / name)
    table = pd.read_csv(EXAMPLES / name)
    return gpd.GeoDataFrame(table, geometry=gpd.points_from_xy(table.x, table.y), crs=32652)


def by_command():
    def raster(path, band=1):
        with rasterio.open(path) as file:
            return file.read(band, masked=True).astype(float).filled(np.nan)

    def table(path, headings):
        found = pd.read_csv(path, float_precision="round_trip", converters={"exit": str})
        found = found.fillna({"exit": ""})
        return {heading: found[heading] for heading in headings}

    def fill(options):
        summary = command(f"fill {EXAMPLES}/valley.asc filled.tif --overwrite {options}")
        return {"levels": raster("filled.tif"), "volume": summary["volume_m3"]}

    def escape(ground):
        summary = command(f"escape {ground} out --overwrite --no-report --speeds 0.9m/s,2m/s")
        maps = ["walk_time", "latest_departure", "outcome", "speed_needed"]
        found = {name: raster(f"out/{name}.tif") for name in maps}
        found["outcome"] = np.nan_to_num(found["outcome"])
        loads = [way["people"] for way in summary["exits"]]
        return found | {"people": table("out/people.csv", PEOPLE), "loads": loads}

    def on_roads(hazard, delay):
        return escape(
            f"{EXAMPLES}/roads.geojson --cell-size 2m --exits {EXAMPLES}/shelters.csv --hazard "
            f"{hazard} --delay {delay} --people {EXAMPLES}/homes.csv --weight residents"
        )

    def puzzle(name, text):
        return int(subprocess.check_output([MULBUL, name], input=text, text=True))

    rains = command(
        f"flood {EXAMPLES}/valley.asc wet --rain 20mm --rain 60mm --intensity 40mm/h --no-report "
        f"--buildings {EXAMPLES}/houses.geojson --culverts {EXAMPLES}/culverts.geojson"
    )["rains"]
    command(f"spread {EXAMPLES}/grass.asc fire.tif --from 300150,4100200 --speed 1m/s")
    command(
        f"drainage {EXAMPLES}/valley.asc streams --streams 1ha --culverts "
        f"{EXAMPLES}/culverts.geojson " + " ".join(f"--pour-points {x},{y}" for x, y in GAUGES)
    )
    broken = command(
        f"inundate {EXAMPLES}/valley.asc dam --water {EXAMPLES}/reservoir.asc --until 20min "
        f"--manning 0.035 --open-edges east --buildings {EXAMPLES}/houses.geojson --no-report"
    )
    command(
        f"wildfire {EXAMPLES}/fuel.asc burn --dem {EXAMPLES}/valley.asc --from 300150,4100200 "
        f"--wind 5m/s --wind-from 250 --moisture 6,7,8,60,90 --protect {EXAMPLES}/homes.csv"
    )
    driven = command(
        f"escape {EXAMPLES}/roads.geojson cars --network --by car --speed 8m/s --queues --exits "
        f"{EXAMPLES}/shelters.csv --hazard burn/arrival.tif --people {EXAMPLES}/homes.csv --weight "
        f"residents --delay 8min --delays {EXAMPLES}/departures.csv --no-report"
    )
    return {
        "driving": {"people": table("cars/people.csv", CARS), "clearance": driven["clearance_s"]},
        "wildfire": {name: raster(f"burn/{name}.tif") for name in BURNS},
        "outrun": on_roads("burn/arrival.tif", "8min"),
        "dam": {name: raster(f"dam/{name}.tif") for name in PEAKS} | {"left": broken["outflow_m3"]},
        "running": on_roads("dam/arrival.tif", "1min"),
        "fill": fill(""),
        "drainage": {
            "area": raster("streams/accumulation.tif"),
            "hand": raster("streams/hand.tif"),
            "watersheds": np.nan_to_num(raster("streams/watersheds.tif")),
        },
        "drained": fill("--outlets 300436,4100208"),
        "flood": {
            "depth": raster("wet/depth.tif", 2),
            "flow": raster("wet/flow.tif", 2),
            "arrival": raster("wet/arrival.tif"),
            "catchments": raster("wet/catchments.tif"),
            "ponds": table("wet/ponds.csv", PONDS),
            "buildings": table("wet/buildings.csv", BUILDINGS),
            "balance": {heading: [rain[heading] for rain in rains] for heading in BALANCE},
        },
        "wading": on_roads("wet/arrival.tif", "30min"),
        "spread": {"arrival": raster("fire.tif")},
        "fleeing": on_roads("fire.tif", "8min"),
        "floor": escape(EXAMPLES / "floor.txt"),
        "puzzles": {
            "fire": puzzle("fire", (EXAMPLES / "floor.txt").read_text()),
            "rain": puzzle("rain", str(SKYLINE)),
        },
    }


def in_python():
    def table(found, headings):
        return {
            heading: found[name] * factor if factor else found[name]
            for heading, (name, factor) in headings.items()
        }

    def fill(**options):
        levels = mulbul.fill(valley, **options)
        return {"levels": levels, "volume": mulbul.summarise_fill(valley, levels).volume}

    def escape(*arguments, **options):
        found = mulbul.escape(*arguments, speeds=SPEEDS, **options)
        maps = ["walk_time", "latest_departure", "outcome", "speed_needed"]
        tables = {"people": table(found.people, PEOPLE), "loads": found.exits["people"]}
        return {name: getattr(found, name) for name in maps} | tables

    def on_roads(hazard, delay):
        town = {"cell_size": 2, "people": layer("homes.csv"), "weight": "residents"}
        exits = layer("shelters.csv")
        return escape(layer("roads.geojson"), exits, hazard=hazard, delay=delay, **town)

    valley = rioxarray.open_rasterio(EXAMPLES / "valley.asc")
    town = {"buildings": layer("houses.geojson"), "culverts": layer("culverts.geojson")}
    model = mulbul.flood(valley, rains=[0.020, 0.060], **town)
    flames = mulbul.spread(rioxarray.open_rasterio(EXAMPLES / "grass.asc"), mulbul.xy(*IGNITION))
    text = (EXAMPLES / "floor.txt").read_text()
    plan = np.array([list(row) for row in text.split() if not row.isdigit()])
    fire = {"fire": plan == "*", "fire_speed": 1, "neighbours": 4}
    drained = mulbul.drainage(valley, streams=1e4, culverts=town["culverts"])
    reservoir = rioxarray.open_rasterio(EXAMPLES / "reservoir.asc")
    ground = {"manning": 0.035, "open_edges": "east", "buildings": town["buildings"]}
    broken = mulbul.inundate(valley, 1200, water=reservoir, **ground)
    weather = {"wind": 5, "wind_from": 250, "moisture": (6, 7, 8, 60, 90)}
    fuel, homes = rioxarray.open_rasterio(EXAMPLES / "fuel.asc"), layer("homes.csv")
    burnt = mulbul.wildfire(fuel, mulbul.xy(*IGNITION), dem=valley, protect=homes, **weather)
    cars = {"by": "car", "speed": 8, "queues": True, "people": homes, "weight": "residents"}
    leaving = {"delay": 480, "delays": mulbul.Series([0, 120, 360], [0, 0.5, 1])}
    roads, shelters = layer("roads.geojson"), layer("shelters.csv")
    driven = mulbul.escape_network(roads, shelters, hazard=burnt.arrival, **cars, **leaving)
    return {
        "driving": {"people": table(driven.people, CARS), "clearance": driven.clearance},
        "wildfire": {name: getattr(burnt, name) for name in BURNS},
        "outrun": on_roads(burnt.arrival, 480),
        "dam": {name: getattr(broken, name) for name in PEAKS}
        | {"left": broken.balance["outflow"][-1]},
        "running": on_roads(broken.arrival, 60),
        "fill": fill(),
        "drainage": {
            "area": drained.accumulation(),
            "hand": drained.hand(),
            "watersheds": drained.watersheds(mulbul.xy(*zip(*GAUGES, strict=True))).numbers,
        },
        "drained": fill(outlets=mulbul.xy(*OUTLET)),
        "flood": {
            "depth": model.depth(0.060),
            "flow": model.flow(0.060),
            "arrival": model.arrival(INTENSITY),
            "catchments": model.catchments(),
            "ponds": table(model.ponds, PONDS),
            "buildings": table(model.buildings(), BUILDINGS),
            "balance": table(model.balances(), BALANCE),
        },
        "wading": on_roads(model.arrival(INTENSITY), 1800),
        "spread": {"arrival": flames},
        "fleeing": on_roads(flames, 480),
        "floor": escape(plan != "#", "edge", people=plan == "@", **fire),
        "puzzles": {"fire": mulbul.fire(text), "rain": mulbul.rain(SKYLINE)},
    }


def in_cpp():
    def features(name):
        rows = layer(name).to_dict("records")
        return [{"points": shapely.get_coordinates(r.pop("geometry")).tolist(), **r} for r in rows]

    def corners(house):
        # In the grid's coordinates, as the other fronts do it: some walls pass through centres.
        house = shapely.transform(house, lambda xy: np.transpose(~valley.transform * tuple(xy.T)))
        burnt = rasterio.features.rasterize([house], valley.shape)
        return [*np.argwhere(burnt)[0].tolist(), *np.argwhere(burnt)[-1].tolist()]

    with rasterio.open(EXAMPLES / "valley.asc") as valley:
        given = {
            "rows": valley.height,
            "columns": valley.width,
            "transform": valley.transform.to_gdal(),
            "heights": valley.read(1).ravel().tolist(),
            "rates": rasterio.open(EXAMPLES / "grass.asc").read(1).ravel().tolist(),
            "fuel": rasterio.open(EXAMPLES / "fuel.asc").read(1).ravel().tolist(),
            "degrees": [TO_DEGREES(300360 + x, 4100240 + y) for x, y in ((0, 0), (1, 0), (0, 1))],
            "reservoir": rasterio.open(EXAMPLES / "reservoir.asc").read(1).ravel().tolist(),
            "houses": [corners(house) for house in layer("houses.geojson").geometry],
            "outlets": [{"points": [OUTLET]}],
            "gauges": [{"points": [gauge]} for gauge in GAUGES],
            "ignition": [{"points": [IGNITION]}],
            "intensity": INTENSITY,
            "plan": (EXAMPLES / "floor.txt").read_text(),
            "skyline": SKYLINE,
        }
    for name in "culverts.geojson", "roads.geojson", "shelters.csv", "homes.csv":
        given[name.split(".")[0]] = features(name)
    program = MULBUL.parents[1] / "tests/worked_examples"
    return json.loads(subprocess.check_output(program, input=json.dumps(given), text=True))


@pytest.fixture(scope="module")
def fronts(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("fronts")), warnings.catch_warnings():
        warnings.simplefilter("ignore", mulbul.Note)
        return by_command(), in_python(), in_cpp()


def bits(result, name=""):
    """Files have one mark for all that is not finite, and print a float32 in its own digits."""
    if isinstance(result, dict):
        return {key: bits(value, key) for key, value in result.items()}
    values = np.ravel(result)
    if isinstance(values[0], str):
        return values.tolist()
    numbers = values.astype(np.float32 if name.startswith("depth") else float)
    return np.where(np.isfinite(numbers), numbers, np.nan).tobytes()


def as_in_csv(result):
    """With 12 significant digits in the tables that the command writes."""

    def rounded(column):
        values = np.ravel(column)
        if isinstance(values[0], str):
            return values
        return [float(f"{number:.12g}") for number in values.astype(float)]

    tables = result.keys() & {"people", "ponds", "buildings"}
    return result | {key: {h: rounded(c) for h, c in result[key].items()} for key in tables}


@pytest.mark.parametrize("name", NAMES)
def test_the_three_fronts_agree(fronts, name):
    files, python, cpp = (front[name] for front in fronts)
    for pair in (python, cpp), (files, as_in_csv(python)):
        first, other = map(bits, pair)
        assert first.keys() == other.keys()
        assert [key for key in first if first[key] != other[key]] == []
