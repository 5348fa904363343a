"""Where the water or the fire goes, and who gets out.

Grids are NumPy arrays, masked arrays or xarray DataArrays, and results come back as the same.
Quantities are in metres and seconds, and a place is `(row, column)`, `xy(x, y)` or a geometry.

>>> fill([[6, 6, 6], [6, 2, 6], [6, 5, 6]]).tolist()
[[6, 6, 6], [6, 5, 6], [6, 5, 6]]
"""

from ._checks import Finding, Note
from ._core import version as __version__
from ._drainage import drainage
from ._drainage_model import Cuts, Drainage, Watersheds
from ._escape import escape
from ._evacuation import Escape, Outcome
from ._fill import FillSummary, fill, summarise_fill
from ._flood import flood
from ._flood_model import Flood, WaterBalance
from ._inundate import Inundation, inundate
from ._network import NetworkEscape, escape_network
from ._puzzles import fire, rain
from ._shapes import xy
from ._spread import Reach, Spread, spread
from ._storm import Series, Storm
from ._tables import Route, geodataframe
from ._wildfire import Scenario, Wildfire, Wind, wildfire

__all__ = [
    "Cuts",
    "Drainage",
    "Escape",
    "FillSummary",
    "Finding",
    "Flood",
    "Inundation",
    "NetworkEscape",
    "Note",
    "Outcome",
    "Reach",
    "Route",
    "Scenario",
    "Series",
    "Spread",
    "Storm",
    "WaterBalance",
    "Watersheds",
    "Wildfire",
    "Wind",
    "__version__",
    "drainage",
    "escape",
    "escape_network",
    "fill",
    "fire",
    "flood",
    "geodataframe",
    "inundate",
    "rain",
    "spread",
    "summarise_fill",
    "wildfire",
    "xy",
]
