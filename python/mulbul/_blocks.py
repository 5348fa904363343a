"""`fill` on a Dask array: reduce each chunk, join their spill graphs, and raise each chunk."""

from dataclasses import dataclass
from typing import Any

import dask.array as da
import numpy as np
from dask.graph_manipulation import bind

from . import _core
from ._cells import Nodata, height_type, in_type, masked_like, restore
from ._places import is_mask, mask_at, points_of
from ._raster import Raster
from ._types import Array, Mask

# Graphs and rims are arrays with one object for each chunk, so that Dask can pair them off.
_OBJECTS = np.empty((0, 0), object)


@dataclass(frozen=True)
class _Steps:
    nodata: Nodata
    neighbours: int
    threads: int

    def reduce_block(self, block: Array, outlets: Array | None = None) -> Array:
        heights, drainage, _ = self._prepare(block, outlets)
        return _boxed([_core.reduce_block(heights, drainage)], (1, 1))

    def join_blocks(self, graphs: Array) -> Array:
        rims = _core.join_blocks(graphs.ravel().tolist(), graphs.shape[1], self.neighbours)
        return _boxed(rims, graphs.shape)

    def raise_block(self, block: Array, rim: Array, outlets: Array | None = None) -> Array:
        heights, drainage, missing = self._prepare(block, outlets)
        levels = _core.raise_block(heights, drainage, rim.item())
        return masked_like(restore(levels, block, missing), block)

    def _prepare(
        self, block: Array, outlets: Array | None
    ) -> tuple[Array, _core.Drainage, Mask | None]:
        missing = self.nodata.find(block)
        heights = in_type(block, height_type(block.dtype), missing, "a chunk of dem")
        drains = None if outlets is None else np.ascontiguousarray(np.ma.filled(outlets, False))
        drainage = _core.Drainage(self.neighbours, False, missing, drains, self.threads)
        return heights, drainage, missing


def _boxed(items: list[Any], shape: tuple[int, ...]) -> Array:
    return np.fromiter(items, object, len(items)).reshape(shape)


def _mark(points: Array, block_info: Any) -> Mask:
    first, past = np.transpose(block_info[None]["array-location"])
    inside = ((points >= first) & (points < past)).all(axis=1)
    return mask_at(points[inside] - first, tuple(past - first))


def _outlets_by_chunk(outlets: Any, raster: Raster, chunks: Any) -> Any:
    if is_mask(outlets, "outlets"):
        mask = Raster(outlets, "outlets", lazy=True).check_on(raster).values
        return da.asanyarray(mask).rechunk(chunks)
    points = points_of(outlets, "outlets", raster.shape)
    return da.map_blocks(_mark, points=points, chunks=chunks, meta=np.empty((0, 0), bool))


def fill_lazily(raster: Raster, outlets: Any, neighbours: int, threads: int) -> Any:
    given: Any = raster.values
    if np.isnan(given.shape).any():
        raise ValueError("dem has chunks of unknown size; call its compute_chunk_sizes() first")
    dtype = given.dtype.newbyteorder("=")
    if given.size == 0:
        return given.astype(dtype)
    dem = given.rechunk(tuple(tuple(filter(None, sizes)) for sizes in given.chunks))
    drains = [] if outlets is None else [_outlets_by_chunk(outlets, raster, dem.chunks)]

    steps = _Steps(raster.nodata, neighbours, threads)
    graphs = da.map_blocks(steps.reduce_block, dem, *drains, chunks=(1, 1), meta=_OBJECTS)
    joined = graphs.rechunk(-1, method="tasks").map_blocks(steps.join_blocks, meta=_OBJECTS)
    rims = joined.rechunk(1, method="tasks")
    # Reading each chunk again after the join saves holding the whole terrain until then.
    dem, *drains = bind([dem, *drains], joined, seed=joined.name)
    meta = da.utils.meta_from_array(given, dtype=dtype)
    levels = da.map_blocks(steps.raise_block, dem, rims, *drains, chunks=dem.chunks, meta=meta)
    return levels.rechunk(given.chunks)
