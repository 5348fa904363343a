"""Draws the README's picture, docs/chain.png, from the commands' outputs on examples/."""

import contextlib
import csv
import json
import sqlite3
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import rasterio
from matplotlib.colors import ListedColormap
from matplotlib.patheffects import withStroke
from measure import BENCH, MULBUL, SCRATCH, output_of
from numpy.typing import NDArray
from PIL import Image

EXAMPLES = BENCH.parent / "examples"
FOLDER = SCRATCH / "chain"
EXTENT = (300_000, 300_720, 4_100_000, 4_100_480)
IGNITION = (300_150, 4_100_200)
INK, OUT, LATE = "#222222", "#0072b2", "#d55e00"
FUELS = {104: "#e9dd8f", 145: "#8fae6b", 186: "#b79a78"}
HALO = [withStroke(linewidth=3, foreground="white")]
HEADINGS = [
    ("A map", "terrain (fill, drainage), fuel and roads"),
    ("A hazard's arrival.tif", "flood, inundate, wildfire or spread"),
    ("A decision", "escape: who, which bridge, where a tower"),
]


def run(line: str) -> Any:
    return json.loads(output_of(MULBUL, *line.split(), "--overwrite", "--quiet", "--json"))


def raster(name: str) -> NDArray[np.float64]:
    with rasterio.open(name) as file:
        return np.asarray(file.read(1, masked=True).astype(float).filled(np.nan))


def table(name: str) -> list[dict[str, str]]:
    with open(name) as file:
        return list(csv.DictReader(file))


def roads(folder: str) -> list[tuple[NDArray[np.float64], str]]:
    """Each line and its outcome. A GeoPackage's line has 8 + 32 + 9 bytes before its points."""
    with contextlib.closing(sqlite3.connect(f"{folder}/roads.gpkg")) as file:
        rows = file.execute("SELECT geom, outcome FROM roads").fetchall()
    return [(np.frombuffer(line, offset=49).reshape(-1, 2).T, outcome) for line, outcome in rows]


def mark(axes: Any, place: dict[str, Any], marker: str, colour: str, size: float = 8) -> None:
    x, y = float(place["x"]), float(place["y"])
    axes.plot(x, y, marker, color=colour, ms=size, mec="white", mew=0.9, clip_on=False, zorder=4)


def point_at(axes: Any, place: dict[str, Any], text: str, offset: tuple[int, int]) -> None:
    at = float(place["x"]), float(place["y"])
    style = {"path_effects": HALO, "weight": "bold", "va": "center", "zorder": 5}
    axes.annotate(text, at, offset, textcoords="offset points", **style)


def caption(axes: Any, text: str) -> None:
    axes.set_xlabel(text, labelpad=3)


def draw_arrival(axes: Any, folder: str, colours: str, minutes: list[float]) -> None:
    arrival = raster(f"{folder}/arrival.tif") / 60
    bands = np.where(np.isnan(arrival), np.nan, np.digitize(arrival, minutes))
    axes.imshow(bands, cmap=colours, vmin=-0.7, vmax=len(minutes) + 1.5, extent=EXTENT)


def draw_decision(axes: Any, hazard: str, delay: int) -> Any:
    folder = f"{hazard}-escape"
    found = run(
        f"escape examples/roads.geojson {folder} --network --exits examples/shelters.csv "
        f"--hazard {hazard}/arrival.tif --delay {delay}min --people examples/homes.csv "
        "--weight residents --rank examples/bridges.csv --add-exits 1"
    )
    for line, outcome in roads(folder):
        axes.plot(*line, color=LATE if outcome == "too_late" else OUT, lw=2.6)
    for home in table(f"{folder}/people.csv"):
        mark(axes, home, "o", LATE if home["outcome"] == "too_late" else OUT, 9)
    for shelter in table("examples/shelters.csv"):
        mark(axes, shelter, "s", INK)
    late, everyone = found["people"]["too_late"], sum(found["people"].values())
    caption(axes, f"Leaving at {delay} min, {late:.0f} of {everyone:.0f} are too late (orange)")
    return found


def main() -> None:
    run(
        "inundate examples/valley.asc dam --water examples/reservoir.asc --until 20min "
        "--manning 0.035 --open-edges east --only arrival"
    )
    run(
        "wildfire examples/fuel.asc burn --dem examples/valley.asc --from 300150,4100200 "
        "--wind 25km/h --wind-from 250 --moisture 6,7,8,60,90 --only arrival"
    )
    plt.rcParams.update({"font.size": 9.5, "text.color": INK, "axes.edgecolor": "#999999"})
    figure, panels = plt.subplots(2, 3, figsize=(10.6, 5.15))
    figure.subplots_adjust(0.005, 0.045, 0.995, 0.895, wspace=0.11, hspace=0.14)
    heights = raster("examples/valley.asc")
    contours = {"levels": 14, "linewidths": 0.5, "extent": EXTENT, "origin": "upper", "zorder": 0}
    for axes in panels.flat:
        axes.contour(heights, colors="#8a7b66" if axes is panels[0, 0] else "#d8d2c8", **contours)
        axes.set(aspect=1, xticks=[], yticks=[], xlim=EXTENT[:2], ylim=EXTENT[2:])
    for axes, (title, commands) in zip(panels[0], HEADINGS, strict=True):
        axes.set_title(title, size=13, weight="bold", pad=19)
        axes.text(0.5, 1.035, commands, transform=axes.transAxes, ha="center")
    for axes in panels[:, :2].flat:
        axes.text(1.055, 0.5, "→", transform=axes.transAxes, ha="center", va="center", size=22)
    (terrain, water, wading), (fuel, fire, fleeing) = panels

    full = np.where(raster("examples/reservoir.asc") > 0, 1, np.nan)
    terrain.imshow(full, cmap=ListedColormap(["#5aa2d6"]), extent=EXTENT)
    caption(terrain, "A reservoir, five homes and two shelters")
    draw_arrival(water, "dam", "Blues_r", [0.01, 0.5, 1, 1.5, 2])
    caption(water, "The dam breaks. Darker is sooner")
    (tower,) = draw_decision(wading, "dam", 1)["new_exits"]
    mark(wading, tower, "^", INK, 13)
    point_at(wading, tower, f"A tower saves {tower['people_saved']:.0f}", (-42, -16))

    kinds = np.searchsorted(list(FUELS), raster("examples/fuel.asc"))
    fuel.imshow(kinds, cmap=ListedColormap(list(FUELS.values())), extent=EXTENT)
    caption(fuel, "Grass, brush and litter")
    draw_arrival(fire, "burn", "YlOrRd_r", [5, 10, 15, 20, 30, 45, 60])
    mark(fire, dict(zip("xy", IGNITION, strict=True)), "*", INK, 13)
    caption(fire, "A fire in a west wind")
    bridge = draw_decision(fleeing, "burn", 8)["ranking"][0]
    mark(fleeing, bridge, "X", INK, 10)
    point_at(fleeing, bridge, f"{bridge['people_lost']:.0f} depend on\nthis bridge", (-80, -8))

    for axes in panels[:, :2].flat:
        for line, _ in roads("dam-escape"):
            axes.plot(*line, color=INK, lw=1)
    for axes in panels[:, 0]:
        for name, marker in ("homes", "o"), ("shelters", "s"):
            for place in table(f"examples/{name}.csv"):
                mark(axes, place, marker, INK)

    figure.savefig("chain.png", dpi=125)
    picture = Image.open("chain.png").convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE)
    picture.save(BENCH.parent / "docs/chain.png", optimize=True)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    with contextlib.chdir(FOLDER):
        if not (FOLDER / "examples").exists():
            (FOLDER / "examples").symlink_to(EXAMPLES)
        main()
