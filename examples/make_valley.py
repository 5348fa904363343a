"""Makes valley.asc: an invented valley of 4 m cells, crossed by a road on an embankment."""

from pathlib import Path

import numpy as np

ROWS, COLUMNS, CELL = 120, 180, 4
WEST, SOUTH = 300_000, 4_100_000
ROAD_X = 450
# Metres east and north of the corner, then radius and depth.
HOLLOWS = [(120, 380, 38, 2.6), (250, 90, 32, 2.2), (590, 360, 42, 2.8), (610, 110, 26, 1.9)]

x, y = np.meshgrid((np.arange(COLUMNS) + 0.5) * CELL, (np.arange(ROWS)[::-1] + 0.5) * CELL)
from_stream = np.abs(y - 240 - 35 * np.sin(x / 85))
heights = (
    52 - 0.011 * x + 0.034 * np.hypot(from_stream, 25) - 0.5 * np.exp(-((from_stream / 9) ** 2))
)
heights += 0.3 * np.sin(x / 31 + y / 47) * np.sin(y / 29 - x / 71) * (1 - np.exp(-from_stream / 60))
for east, north, radius, depth in HOLLOWS:
    heights -= depth * np.exp(-((x - east) ** 2 + (y - north) ** 2) / radius**2)
heights = np.maximum(heights, 49.8 - 0.4 * np.maximum(np.abs(x - ROAD_X) - 5, 0))

header = f"ncols {COLUMNS}\nnrows {ROWS}\nxllcorner {WEST}\nyllcorner {SOUTH}\ncellsize {CELL}"
np.savetxt(Path(__file__).with_name("valley.asc"), heights, "%.2f", header=header, comments="")
