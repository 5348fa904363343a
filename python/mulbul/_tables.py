"""The library's tables and routes, as structured arrays and as GeoDataFrames."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._raster import Raster
from ._shapes import need
from ._types import Array, Columns, Frame


@dataclass(frozen=True, eq=False)
class Route:
    """A `(row, column)` for each step from the start to the end, and the time that it takes."""

    cells: NDArray[np.int64]
    seconds: float


def _corners(cells: Array) -> Array:
    """A route's two ends, even if they are one cell, and the cells between where it turns."""
    turns = np.diff(cells, 2, axis=0).any(axis=1)
    return np.concatenate([cells[:1], cells[1:-1][turns], cells[-1:]])


def structured(columns: Columns, frame: Frame | None) -> NDArray[np.void]:
    """Read-only. The first column of cells says where a row lies, and gives `x` and `y`."""
    fields: dict[str, Array] = {}
    on_map: dict[str, Array] = {}
    for name, values in columns:
        if isinstance(values, list):
            fields[name] = np.array(values, str)
        elif values.ndim == 1:
            fields[name] = values
        else:
            stem = name.removesuffix("point")
            fields[f"{stem}row"], fields[f"{stem}column"] = values.T
            if frame is not None:
                stem = stem if on_map else ""
                on_map[f"{stem}x"], on_map[f"{stem}y"] = _core.centres(frame, values).T
    fields |= on_map
    table = np.empty(len(columns[0][1]), [(name, field.dtype) for name, field in fields.items()])
    for name, field in fields.items():
        table[name] = field
    table.flags.writeable = False
    return table


def geodataframe(table: NDArray[np.void], crs: Any) -> Any:
    """A table that has `x` and `y`, as a GeoDataFrame of those points in the grid's `crs`."""
    if not {"x", "y"} <= set(table.dtype.names or ()):
        raise ValueError("table has no x and y; they come with a grid that is a DataArray")
    geopandas = need("geopandas")
    points = geopandas.points_from_xy(table["x"], table["y"])
    points[np.isnan(table["x"])] = None
    return geopandas.GeoDataFrame(table.copy(), geometry=points, crs=crs or None)


def beside(layer: Any, fields: dict[str, Any]) -> Any:
    """The caller's own rows, and then those fields, which keep their names."""
    own = [key for key in layer.columns if isinstance(key, str)]
    names = dict(zip(own, _core.free_names(own, list(fields)), strict=True))
    shapes = layer.geometry.name
    return layer.rename(columns=names).set_geometry(names.get(shapes, shapes)).assign(**fields)


def _lines(paths: list[Array], frame: Frame) -> list[Any]:
    return [need("shapely").LineString(_core.centres(frame, _corners(cells))) for cells in paths]


@dataclass(frozen=True)
class Tables:
    """Gives one call's tables, which are GeoDataFrames if any of its arguments was one."""

    grid: Raster
    as_layers: bool

    def table(self, columns: Columns, own: Any = None) -> Any:
        """`own` is the GeoDataFrame that its rows are for, if there is one."""
        if own is not None:
            # It has its own geometry, perhaps in another CRS, and often its own x and y.
            plain = structured(columns, None)
            return beside(own, {name: plain[name].copy() for name in plain.dtype.names or ()})
        table = structured(columns, frame := self.grid.frame)
        return geodataframe(table, frame.crs) if self.as_layers and frame else table

    def routes(self, found: list[tuple[Array, float] | None], table: Any) -> Any:
        """A `Route` or None for each row; or of a GeoDataFrame, the rows that have a line."""
        routes = [None if route is None else Route(*route) for route in found]
        if not self.as_layers or (frame := self.grid.frame) is None:
            return routes
        rows = table[np.array([route is not None for route in routes], bool)]
        lines = _lines([route.cells for route in routes if route], frame)
        shapes = need("geopandas").GeoSeries(lines, rows.index, frame.crs or None)
        return rows.set_geometry(shapes.values)

    def lines(self, table: NDArray[np.void], cells: list[Array], use: str) -> Any:
        """The table with a line through the cells of each row."""
        frame = self.grid.frame_for(use)
        return need("geopandas").GeoDataFrame(
            table.copy(), geometry=_lines(cells, frame), crs=frame.crs or None
        )

    def outlines(self, table: NDArray[np.void], ids: Array, use: str = "pond_outlines") -> Any:
        """The table with the area that each of its `id`s has in a grid of them."""
        frame, shapely = self.grid.frame_for(use), need("shapely")
        corners, rings, parts, owners, found = _core.trace_outlines(ids, frame)
        starts = tuple(np.array(each, np.int64) for each in (rings, parts, owners))
        kind = shapely.GeometryType.MULTIPOLYGON
        shapes = shapely.from_ragged_array(kind, corners, starts) if found else []
        by_id = dict(zip(found, shapes, strict=True))
        areas = [by_id[number] for number in table["id"]]
        return need("geopandas").GeoDataFrame(table.copy(), geometry=areas, crs=frame.crs or None)
