"""Queues, networks and what-ifs, on one thread: against JuPedSim, SUMO and SciPy, and as they grow.

JuPedSim and SUMO move each body and car, so their models are finer, and their answers are shown
beside ours. Name sections to run only those.
"""

import ctypes
import sys
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import geopandas
import mulbul
import numpy as np
import rasterio
import rioxarray
import sumo
from jupedsim_hall import BREADTH, DOOR, DOORS, LENGTH, SPEED, by_jupedsim, evenly
from measure import (
    BENCH,
    MULBUL,
    SCRATCH,
    agree,
    heading,
    kernels,
    output_of,
    peak_megabytes,
    race,
    row,
)
from mulbul import _core, _network, _places, _roads, _types
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from terrains import data_folder

# As docs/networks.md has them, in km/h.
SPEEDS = dict.fromkeys(sumo.ROADS, 40) | {"motorway": 100, "trunk": 80, "primary": 60}
SPEEDS |= {"secondary": 50, "unclassified": 30, "residential": 30}
SPEEDS |= {"service": 15, "living_street": 10}


def hall() -> None:
    for seed in range(6):  # its people may wedge in a door
        if np.isfinite((theirs := by_jupedsim(people := np.array(evenly(seed)))).last_out):
            break
    agree("JuPedSim's hall did not empty", np.isfinite(theirs.last_out))
    heading("The four-door hall", "Clearance, s", "Computing, s", "Lead")
    row(["JuPedSim", f"{theirs.last_out:.0f}", f"{theirs.simulation_seconds:.1f}", ""])
    for cell in 0.5, 0.25, 0.1:
        floor = np.pad(np.full((round(BREADTH / cell), round(LENGTH / cell)), SPEED), 1)
        doors = np.zeros(floor.shape, bool)
        for x, y in DOORS:
            first = 1 + round((x - DOOR / 2) / cell)
            doors[-1 if y else 0, first : first + round(DOOR / cell)] = True
        starts = 1 + (people[:, ::-1] // cell).astype(int)
        how: Any = {"people": starts, "cell_size": cell, "queues": True, "threads": 1}
        ours = partial(mulbul.escape, np.where(doors, SPEED, floor), doors, **how)
        seconds, found = race({"ours": ours}, rounds=21)
        lead = f"{theirs.simulation_seconds / seconds['ours']:,.0f}×"
        row([f"{cell} m cells", f"{found['ours'].clearance:.0f}", f"{seconds['ours']:.4f}", lead])


def roxborough() -> None:
    folder = data_folder() / "roxborough"
    homes = np.loadtxt(folder / "homes.csv", delimiter=",", skiprows=1)
    times, shares = np.loadtxt(folder / "departures.csv", delimiter=",", skiprows=1).T
    exits = {
        name: (float(lon), float(lat))
        for name, lon, lat in np.loadtxt(folder / "exits.csv", str, delimiter=",", skiprows=1)
    }
    speeds = {kind: speed / 3.6 for kind, speed in SPEEDS.items()}
    theirs = sumo.prepare(SCRATCH / "sumo", folder / "roads.osm.pbf", exits, speeds)
    # Both are timed once their networks are built, and drive the same cars at the same times.
    lines = geopandas.read_file(folder / "roads.osm.pbf", layer="lines")
    network = _network._network_of(lines, True, None, {})
    frame = _types.Frame(*network.frame())
    counts = np.ceil(homes[:, 2] / 2).astype(int)
    cars = np.repeat(homes[:, :2], counts, axis=0)
    staggers = (0.5 + np.arange(len(homes)) * (5**0.5 - 1) / 2) % 1
    quantiles = np.hstack([(np.arange(n) + at) / n for n, at in zip(counts, staggers, strict=True)])
    starts = _places.Located(mulbul.xy(*cars.T), "people", frame).places
    ways_out = _places.Located(mulbul.xy(*np.transpose([*exits.values()])), "exits", frame).places
    none = _core.Places.on_map()

    heading("Roxborough by car", "Clearance, s", "Cars by E, F, R", "Computing, s", "Lead")
    for name, delays in ("at once", 0 * quantiles), ("spread", np.interp(quantiles, shares, times)):
        crowd = _core.CrowdOptions([], delays.tolist(), [], [], False, [], True, 0)
        given = ways_out, False, None, None, None, dict[str, str](), none, 0, starts, crowd, none
        seconds, found = race({"ours": partial(network.evacuate, *given, none, False, none, 1)}, 21)
        loads = dict(found["ours"].tables()[2])["people"].astype(int).tolist()
        clearance = found["ours"].crowd()[2]
        row([f"mulbul, {name}", f"{clearance:.0f}", str(loads), f"{seconds['ours']:.4f}", ""])
        drivers = [sumo.Car(x, y, delay) for (x, y), delay in zip(cars, delays, strict=True)]
        for mode in "micro", "meso":
            drive = sumo.by_sumo(theirs, drivers, mesoscopic=mode == "meso")
            taken = drive.routing_seconds + drive.simulation_seconds
            row(
                [
                    f"SUMO, {mode}scopic, {name}, {drive.teleports} teleports",
                    f"{drive.arrival.max():.0f}",
                    str([drive.exits.count(way) for way in exits]),
                    f"{taken:.1f}",
                    f"{taken / seconds['ours']:,.0f}×",
                ]
            )
    command = MULBUL, "escape", folder / "roads.osm.pbf", SCRATCH / "cars", "--network", "--by=car"
    people = "--people", folder / "homes.csv", "--weight=people", "--exits", folder / "exits.csv"
    flags = "--queues", "--threads=1", "--overwrite", "--quiet"
    seconds, _ = race(
        {
            "with people.csv": lambda: output_of(*command, *people, *flags, "--only=people"),
            "with every file": lambda: output_of(*command, *people, *flags),
        },
        rounds=7,
    )
    for name, taken in seconds.items():
        row([f"The whole command, {name}", "", "", f"{taken:.2f}", ""])


def streets() -> None:
    """Blocks of 40 m between streets of 10 m, on cells of 2 m, with an exit in each side."""
    is_street = np.arange(1000) % 25 < 5
    ground = (is_street[:, None] | is_street).astype(np.float32)
    exits = np.zeros(ground.shape, bool)
    exits[[0, -1], 500:505] = exits[500:505, [0, -1]] = True
    starts = np.random.default_rng(1).permutation(np.argwhere(ground))
    how: Any = {"cell_size": 2, "base_speed": 1.22, "queues": True, "threads": 1}
    runs = {
        f"{count:,}": partial(mulbul.escape, ground, exits, people=starts[:count], **how)
        for count in (10_000, 100_000)
    }
    seconds, found = race(runs, rounds=5, patience=30)

    layout = {"height": 1000, "width": 1000, "count": 1, "dtype": "float32", "crs": "EPSG:32652"}
    place = rasterio.Affine(2, 0, 3e5, 0, -2, 4e6)
    for name, cells in ("streets", ground), ("gates", exits):
        with rasterio.open(SCRATCH / f"{name}.tif", "w", transform=place, **layout) as file:
            file.write(cells.astype(np.float32), 1)
    command = MULBUL, "escape", SCRATCH / "streets.tif", SCRATCH / "queued", "--queues", "--quiet"
    flags = "--exits", SCRATCH / "gates.tif", "--overwrite", "--people", SCRATCH / "walkers.csv"
    heading("A street grid of 1000², people", "Seconds", "Clearance, s", "Peak MB", "With routes")
    for name, run in found.items():
        points = np.transpose(place * tuple(starts[: int(name.replace(",", "")), ::-1].T + 0.5))
        np.savetxt(SCRATCH / "walkers.csv", points, "%.1f", ",", header="x,y", comments="")
        peaks = [peak_megabytes(*command, *flags, *more) for more in (["--no-routes"], [])]
        row([name, f"{seconds[name]:.2f}", f"{run.clearance:.0f}", *(f"{p:.0f}" for p in peaks)])


def million() -> None:
    """A lattice of 50 m whose corners are moved at random, under a wave from the west."""
    side, dice, library = 708, np.random.default_rng(1), kernels()
    library.bench_network_fields.restype = ctypes.POINTER(ctypes.c_double)
    numbers = np.arange(side * side).reshape(side, side)
    corners = 50.0 * np.argwhere(numbers >= 0) + dice.uniform(30, 60, (numbers.size, 2))
    rows = np.column_stack([numbers[:, :-1].ravel(), numbers[:, 1:].ravel()])
    columns = np.column_stack([numbers[:-1].ravel(), numbers[1:].ravel()])
    pairs = np.stack([rows, columns], axis=1).reshape(-1, 2)
    heading("A million links", "Both fields, s", "Two of SciPy's searches, s", "Lead", "Joining, s")
    for name, links in ("In the order of rows", pairs), ("In no order", dice.permutation(pairs)):
        ends, points = np.ascontiguousarray(corners[links]), np.empty(corners.shape)
        arguments = [ctypes.c_void_p(ends.ctypes.data), ctypes.c_size_t(len(links))]
        arguments += [ctypes.c_double(2), ctypes.c_void_p(points.ctypes.data)]
        joining, _ = race({"": partial(library.bench_network, *arguments)}, rounds=1)
        # SciPy gets the nodes in our order.
        nodes = np.empty(len(corners), np.int32)
        nodes[np.argsort(corners[:, 0])] = np.argsort(points[:, 0])
        metres = np.hypot(*(ends[:, 0] - ends[:, 1]).T)
        both = nodes[np.vstack([links, links[:, ::-1]])]
        graph = csr_array((np.tile(metres, 2), tuple(both.T)))
        exits = nodes[dice.integers(0, len(corners), 8)]
        seconds, found = race(
            {
                "ours": partial(
                    library.bench_network_fields, ctypes.c_void_p(exits.ctypes.data), 8
                ),
                "SciPy": partial(dijkstra, graph, indices=exits, min_only=True),
            },
            rounds=11,
        )
        times = np.ctypeslib.as_array(found["ours"], found["SciPy"].shape)
        agree(name, np.allclose(times, found["SciPy"], rtol=1e-12, atol=0))
        ours, theirs = seconds["ours"], 2 * seconds["SciPy"]
        row([name, f"{ours:.3f}", f"{theirs:.3f}", f"{theirs / ours:.1f}×", f"{joining['']:.1f}"])


def seaside() -> None:
    folder = data_folder() / "tsunami"
    roads = geopandas.read_file(folder / "roads.shp")
    shelters = geopandas.read_file(folder / "shelters.shp")
    town = geopandas.read_file(BENCH.parent / "examples/seaside_people.csv").set_crs(roads.crs)
    wave: Any = rioxarray.open_rasterio(folder / "arrival_seconds.asc", masked=True)
    how: Any = {"people": town, "weight": "residents", "scatter": True, "threads": 1}
    heading("Seaside, too late", "Network", "20 m cells", "5 m", "2 m", "1 m", "1 m, 24 neighbours")
    for minutes in 20, 25:
        scene: Any = how | {"hazard": wave, "delay": 60 * minutes}
        runs: list[Any] = [mulbul.escape_network(roads, shelters, **scene)]
        runs += [mulbul.escape(roads, shelters, cell_size=c, **scene) for c in (20, 5, 2, 1)]
        runs += [mulbul.escape(roads, shelters, cell_size=1, neighbours=24, **scene)]
        row([f"After {minutes} min", *(f"{run.heads['too_late']:.0f}" for run in runs)])

    # The roads are drawn and the wave is resampled beforehand, so that one run is only the study.
    first: Any = mulbul.escape(roads, shelters, cell_size=5, hazard=wave)
    ground = _roads.draw(roads, 5, None).labelled
    scene = how | {"hazard": ground.copy(data=np.array(first._study.hazard)), "base_speed": 1.22}
    heading("Seaside on 5 m cells", "One run, s", "With the best tower", "Too late", "Saved")
    for minutes in 20, 25, 30:
        run = partial(mulbul.escape, ground, shelters, delay=60 * minutes, **scene)
        seconds, found = race({"one": run, "tower": partial(run, add_exits=1)}, rounds=7)
        cost, tower = f"{seconds['tower'] / seconds['one']:.1f}×", found["tower"]
        heads = tower.heads["too_late"], tower.new_exits["people_saved"][0]
        row([f"After {minutes} min", f"{seconds['one']:.3f}", cost, *(f"{n:.0f}" for n in heads)])


def main() -> None:
    warnings.simplefilter("ignore")
    sections: list[Callable[[], None]] = [hall, roxborough, streets, million, seaside]
    for section in sections:
        if section.__name__ in sys.argv or len(sys.argv) == 1:
            section()


if __name__ == "__main__":
    main()
