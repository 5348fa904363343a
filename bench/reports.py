"""The reports of 4096² inputs: their size, and the time that Chromium takes to open them.

Hills are like real terrain. Noise packs worst, and has a pond in every few cells.
"""

import importlib
import sys
from pathlib import Path

import numpy as np
from measure import BENCH, MULBUL, SCRATCH, heading, output_of, race, row
from numpy.typing import NDArray

# The tests' helpers have no types.
sys.path.append(str(BENCH.parent / "tests/cli"))
browser = importlib.import_module("browser")
gdal_array = importlib.import_module("osgeo.gdal_array")

SIDE = 4096
RNG = np.random.default_rng(1)
FOLDER = SCRATCH / "report"


def write(name: str, cells: NDArray[np.floating]) -> Path:
    file = gdal_array.SaveArray(cells.astype(np.float32), str(SCRATCH / name))
    file.SetGeoTransform((0, 1, 0, SIDE, 0, -1))
    return SCRATCH / name


def scatter(name: str, count: int) -> Path:
    points = RNG.integers(0, SIDE, (count, 2)) + 0.5
    np.savetxt(SCRATCH / name, points, "%.1f", ",", header="x,y", comments="")
    return SCRATCH / name


def hills() -> NDArray[np.float64]:
    """From 0 to 1."""
    waves = np.hypot(np.fft.fftfreq(SIDE)[:, None], np.fft.rfftfreq(SIDE)) + 1 / SIDE
    heights = np.fft.irfft2(waves**-1.8 * np.exp(2j * np.pi * RNG.random(waves.shape)))
    return np.asarray((heights - heights.min()) / np.ptp(heights))


def time_report(name: str, verb: str, source: Path, *options: object) -> None:
    output_of(MULBUL, verb, source, FOLDER / verb, *options, "--overwrite", "--quiet")
    driver = browser.start_chromium()
    try:
        seconds, _ = race(
            {"open": lambda: browser.Report(driver, FOLDER / verb)},
            rounds=3,
            patience=10,
            prepare=lambda _: driver.get("about:blank"),
        )
    finally:
        driver.quit()
    size = (FOLDER / verb / "report.html").stat().st_size
    row([f"`{verb}`, {name}", f"{size / 1e6:.1f}", f"{seconds['open']:.1f}"])


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    places, exits = scatter("places.csv", 10_000), scatter("shelters.csv", 8)
    wave = write("wave.tif", np.tile(300 + 1.5 * np.arange(SIDE), (SIDE, 1)))
    scene = ("--hazard", wave, "--hazard-unit", "s", "--exits", exits, "--people", places)
    heading("4096², with 10,000 buildings or people", "MB", "Seconds to open")
    for name, cells in (("hills", hills()), ("noise", RNG.random((SIDE, SIDE)))):
        dem = write("heights.tif", 100 * cells)
        time_report(name, "flood", dem, "--rain", "80mm", "--buildings", places)
        time_report(name, "escape", write("speeds.tif", 0.5 + cells), *scene)


if __name__ == "__main__":
    main()
