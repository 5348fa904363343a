"""Where rain stands, and who gets out before fire or flood arrives.

Grids are NumPy arrays, masked arrays or xarray DataArrays, and results come back as the same.
Quantities are in metres and seconds, and a place is `(row, column)`.

>>> fill([[6, 6, 6], [6, 2, 6], [6, 5, 6]]).tolist()
[[6, 6, 6], [6, 5, 6], [6, 5, 6]]
"""

from ._checks import Note
from ._core import version as __version__
from ._escape import Escape, Outcome, Route, escape
from ._fill import fill
from ._flood import Flood, WaterBalance, flood
from ._puzzles import fire, rain
from ._spread import spread

__all__ = [
    "Escape",
    "Flood",
    "Note",
    "Outcome",
    "Route",
    "WaterBalance",
    "__version__",
    "escape",
    "fill",
    "fire",
    "flood",
    "rain",
    "spread",
]
