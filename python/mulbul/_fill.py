"""Endless rain."""

from typing import Any, Literal, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._cells import Nodata, as_stored, height_type, in_type, masked_like, restore
from ._checks import choice, note, quantity, thread_count
from ._places import mask_of
from ._raster import Raster, is_a
from ._types import Array, CellSize, FillOptions, LabelledOrLazy, Mask, Places

# What a file's packing leaves in a DataArray, and that float64 levels must not be written with.
_MARKERS = ("_FillValue", "missing_value", "fill_value", "nodata", "nodatavals")
_PACKING = ("dtype", "rasterio_dtype", "scale_factor", "add_offset", "_Unsigned")


@overload
def fill(dem: LabelledOrLazy, **options: Unpack[FillOptions]) -> LabelledOrLazy: ...
@overload
def fill(dem: ArrayLike, **options: Unpack[FillOptions]) -> Array: ...
def fill(
    dem: Any,
    *,
    slope: float | None = None,
    holes: Literal["drain", "hold"] = "drain",
    outlets: Places | None = None,
    neighbours: Literal[4, 8] = 8,
    cell_size: CellSize | None = None,
    nodata: float | None = None,
    height_unit: float | None = None,
    threads: int | None = None,
) -> Any:
    """Raises every hollow to the level at which it spills.

    A cell's level is the minimum, over paths to an outlet, of the highest ground on the path. The
    result is new, in the type of `dem`, and nodata keeps its value. On a Dask array it is lazy.

    Args:
        dem: Heights. NaN and masked cells are nodata.
        slope: The least rise over run to leave on each cell's way out. The result is then
            float64, with NaN for nodata.
        holes: Whether nodata enclosed by terrain drains its neighbours, or is a wall.
        outlets: Places where water leaves, besides the edge and the neighbours of nodata.
        neighbours: Of a cell, 4 or 8.
        cell_size: In metres, or `(width, height)`. Only `slope` uses it.
        nodata: Another value that is nodata.
        height_unit: The metres in one unit of height. Only `slope` uses it.
        threads: By default one for each core, or one for each Dask chunk. It changes no result.

    >>> dem = [[9, 9, 9, 9, 9], [9, 1, 7, 2, 4], [9, 9, 9, 9, 9]]
    >>> fill(dem)[1].tolist()
    [9, 7, 7, 4, 4]
    >>> fill(dem, outlets=(1, 1), slope=0.5)[1].tolist()
    [9.0, 1.0, 7.0, 4.5, 4.0]
    """
    raster = Raster(dem, "dem", nodata, lazy=True)
    raster.check_rising()
    hold = choice(holes, "holes", "drain", "hold") == "hold"
    ways = choice(neighbours, "neighbours", 4, 8)
    workers = thread_count(threads)
    if is_a(raster.values, "dask.array", "Array"):
        from ._blocks import fill_lazily

        if slope is not None or hold:
            reason = (
                "holes cannot be held chunk by chunk, since no chunk can tell which reach the edge"
                if hold
                else "a slope cannot be left chunk by chunk, since it adds up along each way out"
            )
            raise ValueError(f"{reason}; pass dem.compute()")
        return _declaring(nodata, raster, fill_lazily(raster, outlets, ways, workers or 1))

    raster.note_undeclared_nodata()
    drains = mask_of(outlets, "outlets", raster)
    if slope is None:
        levels = _level(raster.values, raster.nodata, drains, ways, hold, workers)
        return _declaring(nodata, raster, masked_like(levels, raster.values))

    rise = quantity(slope, "slope", "rise over run", positive=True)
    rise /= raster.scale * raster.height_unit(height_unit)
    missing = raster.nodata.find(raster.values)
    heights = in_type(raster.values, height_type(raster.values.dtype), missing, "dem")
    drainage = drainage_of(heights, missing, drains, ways, hold, workers)
    levels = _core.fill_with_slope(heights, drainage, rise, raster.cell_sizes(cell_size))
    if missing is not None:
        levels[missing] = np.nan  # a cell may have been raised to the marker
    result = raster.like(masked_like(levels, raster.values))
    if raster.labelled is not None:
        result.attrs = {k: v for k, v in result.attrs.items() if k not in _MARKERS}
        result.attrs["_FillValue"] = np.nan
        result.encoding = {k: v for k, v in result.encoding.items() if k not in _MARKERS + _PACKING}
    return result


def _declaring(nodata: float | None, raster: Raster, levels: Any) -> Any:
    """A DataArray's result declares all its nodata, or a file made from it would have pits."""
    marker = None if nodata is None else as_stored(nodata, levels.dtype)
    if raster.labelled is None or marker is None or levels.dtype == np.bool_:
        return raster.like(levels)
    if (own := raster.plane.rio.nodata) is None:
        return raster.like(levels).assign_attrs(_FillValue=marker)
    return raster.like(levels if own == marker else np.where(levels == marker, own, levels))


def drainage_of(
    heights: Array, nodata: Mask | None, outlets: Mask | None, ways: int, hold: bool, workers: int
) -> _core.Drainage:
    drainage = _core.Drainage(ways, hold, nodata, outlets, workers)
    if stranded := _core.count_stranded(heights, drainage):
        note(f"cells on islands in held holes have no way out, and stay as they are: {stranded}")
    return drainage


def _level(
    values: Array, nodata: Nodata, outlets: Mask | None, ways: int, hold: bool, workers: int
) -> Array:
    # Levels do not depend on which axis is which, so column order needs no copy.
    if values.flags.fnc and height_type(values.dtype) == values.dtype:
        turned = None if outlets is None else np.ascontiguousarray(outlets.T)
        return _level(values.T, nodata, turned, ways, hold, workers).T
    missing = nodata.find(values)
    heights = in_type(values, height_type(values.dtype), missing, "dem")
    levels = _core.fill(heights, drainage_of(heights, missing, outlets, ways, hold, workers))
    return restore(levels, values, missing)
