from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any


class Tier(IntEnum):
    """From the top of the map down."""

    POINTS = 0
    LINES = 1
    AREAS = 2
    RASTERS = 3
    WATER = 4  # Areas that stand in for a raster.
    TABLES = 5


@dataclass(frozen=True)
class Style:
    renderer: Callable[[Any], Any]  # Makes it, for a layer.
    order: tuple[Tier, int]
    is_shown: bool = True
    caption: str = ""
    suffix: str = ""  # For the layer's name, where only a part of the file is drawn.

    @property
    def is_backdrop(self) -> bool:
        return self.order[0] in (Tier.RASTERS, Tier.WATER)
