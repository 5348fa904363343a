"""Where each whole command's time goes, by perf's samples of the code that is running."""

import re
from collections import Counter

import numpy as np
from fill_files import stored, write
from grounds import SIDE, smooth
from measure import MULBUL, SCRATCH, heading, output_of, race, row
from terrains import data_folder

OUT = SCRATCH / "commands"
WEST, NORTH = 300_000, 4_100_000
# A sample counts for the first whose pattern is in its library's name and its function's.
PARTS = {
    "System": r"^\[kernel|^libc\.",
    "Starting": r"^ld-linux|^libproj|^libhwy",
    "Reading": r"^libdeflate|^libtiff|RasterFile",
    "Drawing": r"draw::|report::",
    "Writing": r"^libisal|^libsqlite|^libgdal|gis::|text::|trace_outlines|Tracer",
    "Modelling": "",
}


def make_inputs() -> None:
    OUT.mkdir(exist_ok=True)
    rng = np.random.default_rng(1)
    write(OUT / "dem.tif", stored("Minnesota lidar", SIDE), "deflate")
    write(OUT / "speeds.tif", 1 / smooth(), "deflate")
    patches = rng.choice(np.array([102, 122, 142, 165, 183], np.int16), (200, 200))
    write(OUT / "fuel.tif", patches.repeat(10, 0).repeat(10, 1), "deflate")
    for name, count in (("exits", 8), ("people", 10_000)):
        places = rng.uniform(0, SIDE, (count, 2)) * (1, -1) + (WEST, NORTH)
        np.savetxt(OUT / f"{name}.csv", places, "%.1f", ",", header="x,y", comments="")


def command_lines() -> dict[str, str]:
    lidar = data_folder() / "terrain/slovenia_lidar1m.tif"
    return {
        "fill": "fill @dem.tif @filled.tif",
        "drainage": "drainage @dem.tif @drainage --streams 1ha",
        "flood": "flood @dem.tif @flood --rain 60mm --min-depth 10cm",
        "inundate": f"inundate {lidar} @rain --intensity 100mm/h --until 5min --manning 0.05",
        "wildfire": f"wildfire @fuel.tif @burn --from {WEST + 1000},{NORTH - 1000} --wind 25km/h"
        " --wind-from 250 --moisture 6,7,8,60,90",
        "spread": f"spread @speeds.tif @arrival.tif --from {WEST + 2000},{NORTH - 2000}"
        " --speed 0.5m/s",
        "escape": "escape @speeds.tif @escape --speed 1.4m/s --exits @exits.csv"
        " --hazard @arrival.tif --people @people.csv",
    }


def shares_of(command: list[str]) -> Counter[str]:
    samples = OUT / "perf.data"
    output_of("perf", "record", "--quiet", "--output", samples, *command)
    listed = output_of(
        "perf", "report", "--quiet", "--stdio", "--sort", "dso,symbol", "--input", samples
    )
    shares: Counter[str] = Counter()
    for share, place in re.findall(r"^ *([\d.]+)% +(.*)", listed.decode(), re.MULTILINE):
        part = next(name for name, pattern in PARTS.items() if re.search(pattern, place))
        shares[part] += round(100 * float(share))
    return shares


def time_command(name: str, line: str) -> None:
    words = [word.replace("@", f"{OUT}/") for word in line.split()]
    command = [str(MULBUL), *words, "--overwrite", "--quiet"]
    seconds, _ = race(
        {"one": lambda: output_of(*command, "--threads", 1), "two": lambda: output_of(*command)},
        rounds=5,
        patience=10,
    )
    shares = shares_of([*command, "--threads", "1"])
    parts = (f"{shares[part] / shares.total():.0%}" for part in PARTS)
    row([f"`{name}`", *(f"{taken:.2g}" for taken in seconds.values()), *parts])


def main() -> None:
    make_inputs()
    heading("Command", "One thread, s", "Two, s", *PARTS)
    for name, line in command_lines().items():
        time_command(name, line)


if __name__ == "__main__":
    main()
