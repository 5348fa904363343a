from collections.abc import Sequence
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

_Reals: TypeAlias = NDArray[np.float64]
_Wholes: TypeAlias = NDArray[np.int64]
_Mask: TypeAlias = NDArray[np.bool_]
_Graph: TypeAlias = tuple[int, int, int, bytes, bytes, bytes]

version: str

@final
class CellSizes:
    def __init__(self, width: float, height: float, /) -> None: ...
    @staticmethod
    def between_parallels(
        edges: _Reals, step: float, semi_major: float, flattening: float, /
    ) -> CellSizes: ...
    def width(self, row: int, /) -> float: ...
    def height(self, row: int, /) -> float: ...

def metres_in(unit: str, /) -> float | None: ...
def seconds_in(unit: str, /) -> float | None: ...
def speed_in(unit: str, /) -> float | None: ...
def patches_without(cells: _Mask, others: _Mask, /) -> list[list[tuple[int, int]]]: ...
def fire(plan: str, /) -> int | None: ...
def rain_on_row(heights: _Wholes, /) -> int: ...
def rain_on_grid(heights: _Wholes, threads: int, /) -> int: ...
@final
class Drainage:
    def __init__(
        self,
        neighbours: int,
        hold: bool,
        nodata: _Mask | None,
        outlets: _Mask | None,
        threads: int,
        /,
    ) -> None: ...

def fill(heights: NDArray[Any], drainage: Drainage, /) -> NDArray[Any]: ...
def fill_with_slope(
    heights: NDArray[Any], drainage: Drainage, slope: float, sizes: CellSizes, /
) -> _Reals: ...
def count_stranded(heights: NDArray[Any], drainage: Drainage, /) -> int: ...
def reduce_block(heights: NDArray[Any], drainage: Drainage, /) -> _Graph: ...
def join_blocks(graphs: Sequence[_Graph], across: int, /) -> list[bytes]: ...
def raise_block(heights: NDArray[Any], drainage: Drainage, rim: bytes, /) -> NDArray[Any]: ...
@final
class Flood:
    def __init__(
        self,
        heights: NDArray[Any],
        drainage: Drainage,
        sizes: CellSizes,
        height_unit: float,
        steepest: bool,
        runoff: float,
        runoff_by_cell: _Reals | None,
        buildings: _Mask | None,
        culverts: Sequence[_Wholes],
        /,
    ) -> None: ...
    def depth(self, rain: float, /) -> NDArray[np.float32]: ...
    def onset(self, deeper_than: float, /) -> _Reals: ...
    def catchments(self) -> NDArray[np.int32]: ...
    def ponds(self) -> _Reals: ...
    def balance(self, rain: float, /) -> tuple[float, float, float, float, _Reals]: ...

@final
class Ground:
    def __init__(
        self,
        values: NDArray[Any],
        cost: bool,
        speed: float,
        sizes: CellSizes,
        neighbours: int,
        cut_corners: bool,
        heights: _Reals | None,
        threads: int,
        /,
    ) -> None: ...
    @property
    def pace(self) -> _Reals: ...
    def spread(self, places: _Wholes, starts: _Reals, until: float, threads: int, /) -> _Reals: ...
    def refuges(self, hazard: _Reals, least_area: float, /) -> _Mask: ...

@final
class Escape:
    def __init__(
        self,
        ground: Ground,
        hazard: _Reals | None,
        exits: _Mask | None,
        edge: bool,
        threads: int,
        /,
    ) -> None: ...
    @property
    def walk_time(self) -> _Reals: ...
    @property
    def latest_departure(self) -> _Reals: ...
    def routes(
        self, places: _Wholes, delay: float, threads: int, /
    ) -> list[tuple[_Wholes, float] | None]: ...
