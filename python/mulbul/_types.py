"""The annotations that let a type checker see that a DataArray comes back as one."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Protocol, TypeAlias, TypedDict, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[np.bool_]
CellSize: TypeAlias = float | tuple[float, float]
Places: TypeAlias = ArrayLike
Exits: TypeAlias = Places | str | Sequence[Places | str]


# Protocols, since neither xarray nor Dask need be installed.
class HasCoordinates(Protocol):
    @property
    def coords(self) -> Any: ...


class HasGraph(Protocol):
    def __dask_graph__(self) -> Any: ...


Labelled = TypeVar("Labelled", bound=HasCoordinates)
LabelledOrLazy = TypeVar("LabelledOrLazy", bound=HasGraph)
Grid_co = TypeVar("Grid_co", covariant=True)


class MapOptions(TypedDict, total=False):
    neighbours: Literal[4, 8]
    cell_size: CellSize | None
    nodata: float | None
    height_unit: float | None
    threads: int | None


class TerrainOptions(MapOptions, total=False):
    holes: Literal["drain", "hold"]
    outlets: Places | None


class FillOptions(TerrainOptions, total=False):
    slope: float | None


class FloodOptions(TerrainOptions, total=False):
    flow: Literal["steepest", "lowest"]
    runoff: ArrayLike
    buildings: Places | None
    culverts: Sequence[Places]


class GroundOptions(MapOptions, total=False):
    dem: ArrayLike | None
    speed_table: Mapping[Any, float] | None
    open: Places | None
    block: Places | None
    cut_corners: bool
    snap: float | None


class SpreadOptions(GroundOptions, total=False):
    start: ArrayLike
    until: float | None
    cost: bool


class EscapeOptions(GroundOptions, total=False):
    hazard: ArrayLike | None
    never: float | None
    fire: Places | None
    fire_speed: float | None
    delay: float
    refuge: float | None
