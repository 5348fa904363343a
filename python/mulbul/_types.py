"""The annotations that let a type checker see that a DataArray comes back as one."""

from collections.abc import Mapping, Sequence
from typing import (
    TYPE_CHECKING,
    Any,
    Literal,
    NamedTuple,
    Protocol,
    TypeAlias,
    TypedDict,
    TypeVar,
    Union,
)

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from ._shapes import MapPoints
    from ._storm import Series, Storm

Array: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[np.bool_]
CellSize: TypeAlias = float | tuple[float, float]
Scheme: TypeAlias = Literal["esri", "taudem", "ldd", "grass", "whitebox"]
Columns: TypeAlias = list[tuple[str, Array | list[str]]]


class Frame(NamedTuple):
    """Where a grid lies: GDAL's six coefficients, and a CRS as WKT, which is empty if unknown.

    The map repeats after a `period` of x, unless that is 0.
    """

    rows: int
    columns: int
    transform: Sequence[float]
    crs: str
    period: float


# Protocols, since none of xarray, Dask, Shapely and GeoPandas need be installed.
class HasCoordinates(Protocol):
    @property
    def coords(self) -> Any: ...


class HasGraph(Protocol):
    def __dask_graph__(self) -> Any: ...


class HasGeometry(Protocol):
    @property
    def __geo_interface__(self) -> Any: ...


Place: TypeAlias = Union[ArrayLike, "MapPoints", HasGeometry]
Places: TypeAlias = Place | Sequence[Place]
Exits: TypeAlias = Places | str | Sequence[Places | str]

Labelled = TypeVar("Labelled", bound=HasCoordinates)
LabelledOrLazy = TypeVar("LabelledOrLazy", bound=HasGraph)
Grid_co = TypeVar("Grid_co", covariant=True)


class MapOptions(TypedDict, total=False):
    cell_size: CellSize | None
    nodata: float | None
    height_unit: float | None
    threads: int | None


class TerrainOptions(MapOptions, total=False):
    neighbours: Literal[4, 8]
    holes: Literal["drain", "hold"]
    outlets: Places | None


class ConditioningOptions(TerrainOptions, total=False):
    breach: float | None
    breach_length: float | None
    burn: Sequence[Places] | Place | None
    culverts: Sequence[Places] | Place | None
    buildings: Places | None


class FillOptions(ConditioningOptions, total=False):
    slope: float | None


class DrainageOptions(ConditioningOptions, total=False):
    directions: Scheme | None
    streams: float | None


class FloodOptions(TerrainOptions, total=False):
    flow: Literal["steepest", "lowest"]
    runoff: ArrayLike
    buildings: Places | None
    culverts: Sequence[Places] | Place
    rains: ArrayLike
    min_depth: float
    min_volume: float
    storm: "Storm | None"
    initial_loss: ArrayLike
    curve_number: ArrayLike | None
    sea: Places | None
    sea_level: float | None
    floor: ArrayLike | str
    divert: ArrayLike | None


class InundateOptions(TypedDict, total=False):
    storm: "Storm | None"
    inflow: Places | None
    discharge: "float | Series | Sequence[float | Series] | None"
    sea: Places | None
    sea_level: "float | Series | None"
    water: ArrayLike | None
    manning: ArrayLike | None
    manning_areas: Any
    infiltration: ArrayLike
    initial_loss: ArrayLike
    open_edges: str | Sequence[str]
    buildings: Places | None
    gauges: Places | None
    every: float | None
    deeper_than: float
    cell_size: CellSize | None
    nodata: float | None
    height_unit: float | None
    threads: int | None


class GroundOptions(MapOptions, total=False):
    neighbours: Literal[4, 8, 24]
    dem: ArrayLike | None
    speed_table: Mapping[Any, float] | None
    open: Places | None
    block: Places | None
    cut_corners: bool
    snap: float | None
    base_speed: float | None
    width: float | None


class FrontOptions(GroundOptions, total=False):
    start: ArrayLike
    until: float | None
    cost: bool


class SpreadOptions(FrontOptions, total=False):
    to: None


class EscapeOptions(GroundOptions, total=False):
    hazard: ArrayLike | HasGeometry | None
    never: float | None
    fire: Places | None
    fire_speed: float | None
    delay: float
    refuge: float | None
    people: Places | None
    weight: str | ArrayLike | None
    speeds: ArrayLike | None
    hazard_at: float | None
    person_speed: str | ArrayLike | None
    person_delay: str | ArrayLike | None
    delays: "Series | None"
    scatter: bool
    capacities: str | ArrayLike | None
    queues: bool
    rank: Places | None
    add_exits: int
    candidates: Places | None
