"""Places: one `(row, column)`, several, or a boolean grid."""

from itertools import pairwise
from typing import Any

import numpy as np

from ._cells import as_array
from ._raster import Raster
from ._types import Array, Mask


def is_mask(places: Any, name: str) -> bool:
    dtype = places.dtype if hasattr(places, "dtype") else as_array(places, name).dtype
    return bool(dtype == np.bool_)


def points_of(places: Any, name: str, shape: tuple[int, ...]) -> Array:
    """With a row and a column in each row."""
    if isinstance(places, tuple) and [getattr(part, "ndim", 0) for part in places] == [1, 1]:
        raise ValueError(
            f"{name} looks like rows and columns from numpy.where; "
            "pass the boolean grid itself, or a list of (row, column)"
        )
    points = np.asarray(as_array(places, name))
    if points.size == 0:
        return np.empty((0, 2), np.int64)
    if points.ndim not in (1, 2) or points.shape[-1] != 2:
        raise ValueError(
            f"{name} must be (row, column), a list of those, or a boolean grid such as "
            f"{name} != 0; it is {points.dtype} of shape {points.shape}"
        )
    if points.dtype.kind not in "iu":
        raise TypeError(
            f"{name} must be whole rows and columns, not {points.dtype}; "
            "rasterio.transform.rowcol finds them from map coordinates"
        )
    points = points.reshape(-1, 2)
    if (outside := ((points < 0) | (points >= np.array(shape))).any(axis=1)).any():
        raise ValueError(
            f"{name}: {tuple(points[outside][0].tolist())} is off the grid, which has {shape[0]} "
            f"rows and {shape[1]} columns; a place is (row, column), from 0"
        )
    return np.ascontiguousarray(points, np.int64)


def mask_at(points: Array, shape: tuple[int, ...]) -> Mask:
    mask = np.zeros(shape, bool)
    mask[points[:, 0], points[:, 1]] = True
    return mask


def mask_of(places: Any, name: str, raster: Raster) -> Mask | None:
    if places is None:
        return None
    if is_mask(places, name):
        return np.ascontiguousarray(np.ma.filled(Raster(places, name).check_on(raster).values, 0))
    return mask_at(points_of(places, name, raster.shape), raster.shape)


def line_through(points: list[tuple[int, int]]) -> Array:
    """The cells under a line from centre to centre, joined side to side."""
    cells = points[:1]
    for (row, column), (last_row, last_column) in pairwise(points):
        rows, columns = abs(last_row - row), abs(last_column - column)
        down = across = 0
        while down < rows or across < columns:
            if down == rows or (2 * across + 1) * rows < (2 * down + 1) * columns:
                across += 1
            else:
                down += 1
            cells.append(
                (
                    row + (down if last_row > row else -down),
                    column + (across if last_column > column else -across),
                )
            )
    return np.array(cells, np.int64)
