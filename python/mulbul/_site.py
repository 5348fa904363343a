"""The ground of `spread` and `escape`, and the placing of things on it."""

import math
from collections.abc import Mapping
from operator import itemgetter
from typing import Any

import numpy as np

from . import _core
from ._checks import choice, note, quantity, thread_count
from ._places import is_mask, mask_of, points_of
from ._raster import Raster
from ._types import Array, Mask


class Site:
    """`grid` stands in for a `speed` that is one number, if there is no `dem`."""

    def __init__(
        self,
        speed: Any,
        *,
        dem: Any,
        speed_table: Mapping[Any, float] | None,
        open: Any,
        block: Any,
        cut_corners: bool,
        snap: float | None,
        neighbours: int,
        cell_size: Any,
        nodata: float | None,
        height_unit: float | None,
        threads: int | None,
        cost: bool = False,
        grid: Raster | None = None,
    ) -> None:
        self.threads = thread_count(threads)
        self._neighbours = choice(neighbours, "neighbours", 4, 8)
        self._cut_corners = bool(cut_corners)
        if cost and speed_table is not None:
            raise ValueError("speed_table gives speeds, and not costs; leave out cost")
        is_even = np.isscalar(speed)
        terrain = None if dem is None else Raster(dem, "dem", nodata if is_even else None)
        if is_even:
            if (first := terrain or grid) is None or cost or speed_table is not None:
                raise ValueError(
                    "speed must be a grid, such as numpy.full(shape, 1.22); it may be one number "
                    "only with dem or hazard, and without cost or speed_table"
                )
            self.raster = first
            factor = quantity(speed, "speed", "metres a second", positive=True)
            values: Array = np.ones(first.shape, np.float32)
        else:
            self.raster = Raster(speed, "speed", nodata)
            factor = 1 if speed_table is not None else _speed_unit(self.raster, cost)
            values = self.raster.reals()
        if values.size == 0:
            raise ValueError(f"{self.raster.name} has no cells: its shape is {values.shape}")
        if speed_table is not None:
            values = _look_up(values, speed_table)
        self._is_even = is_even

        self._doors = mask_of(open, "open", self.raster)
        if self._doors is not None:
            values = np.where(self._doors & _walls(values, cost), values.dtype.type(1), values)
        self.blocked = mask_of(block, "block", self.raster)
        if self.blocked is not None:
            self.blocked = self.blocked & ~_walls(values, cost)
            values = np.where(self.blocked, values.dtype.type(np.nan), values)

        # A plain array lies on the grid of any DataArray that comes with it.
        rasters = [raster for raster in (self.raster, terrain, grid) if raster is not None]
        located = next((raster for raster in rasters if raster.plane is not None), self.raster)
        for raster in rasters[1:]:
            raster.check_on(self.raster).check_on(located)
        self._sizes = located.cell_sizes(cell_size)
        middle = self.raster.shape[0] // 2
        reach = 3 * max(self._sizes.width(middle), self._sizes.height(middle))
        self._snap = reach if snap is None else quantity(snap, "snap", "metres")
        heights = None
        if terrain is not None:
            terrain.note_undeclared_nodata()
            heights = terrain.reals(float, terrain.height_unit(height_unit))
        try:
            self.ground = self.ground_of(values, factor, heights, cost)
        except ValueError as error:
            raise ValueError(f"{error}; if that marks a wall, pass it as nodata=") from None

    def ground_of(
        self, values: Array, speed: float, heights: Array | None = None, cost: bool = False
    ) -> _core.Ground:
        return _core.Ground(
            values,
            bool(cost),
            speed,
            self._sizes,
            self._neighbours,
            self._cut_corners,
            heights,
            self.threads,
        )

    def result(self, values: Array, name: str, units: str | None, nodata: Any = None) -> Any:
        # Where the grid is that of a dem or a hazard, its masked cells are no walls.
        if self._is_even and self.raster.labelled is None:
            return values
        result = self.raster.result(values, name, units, nodata)
        if self._doors is not None and np.ma.is_masked(result):
            result.mask &= ~self._doors
        return result

    def place(self, places: Any, name: str) -> Array:
        """Points on open ground: each of a list, moved if need be, or those of a boolean grid."""
        pace = self.ground.pace
        if is_mask(places, name):
            points = np.argwhere(np.asarray(mask_of(places, name, self.raster)))
            return np.ascontiguousarray(points[np.isfinite(pace[points[:, 0], points[:, 1]])])
        points = points_of(places, name, self.raster.shape).copy()
        moves = []
        for i in np.flatnonzero(np.isinf(pace[points[:, 0], points[:, 1]])):
            row, column = points[i].tolist()
            if (nearest := self._nearest_open(row, column)) is None:
                raise ValueError(
                    f"{name}: {row, column} is on a wall, with no open ground within "
                    f"{self._snap:g} m; move it, or raise snap"
                )
            points[i] = nearest[1]
            moves.append(f"{row, column} to {nearest[1]}")
        if moves:
            note(f"{name}: moved to open ground: {_listed(moves)}")
        return points

    def moved_off_walls(self, places: Any, name: str, closed: Mask | None = None) -> Any:
        """In a boolean grid, each patch that is all wall marks the nearest open cell too.

        One that touches `closed` does not. Other places are left to `place`.
        """
        if not is_mask(places, name):
            return places
        mask = np.asarray(mask_of(places, name, self.raster))
        if np.isfinite(self.ground.pace[mask]).all():
            return mask
        stays = np.isfinite(self.ground.pace) | (False if closed is None else closed)
        mask, moves, unplaced = mask.copy(), [], []
        for outline in _core.patches_without(mask, mask & stays):
            found = filter(None, (self._nearest_open(*cell) for cell in outline))
            if (nearest := min(found, key=itemgetter(0), default=None)) is None:
                unplaced.append(str(outline[0]))
            else:
                mask[nearest[1]] = True
                moves.append(f"the patch at {outline[0]} to {nearest[1]}")
        if moves:
            note(f"{name}: moved to open ground: {_listed(moves)}")
        if unplaced and (mask & stays).any():
            note(
                f"{name}: left out, with no open ground within {self._snap:g} m (see snap): "
                f"the patches at {_listed(unplaced)}"
            )
        return mask

    def _nearest_open(self, row: int, column: int) -> tuple[float, tuple[int, int]] | None:
        """Its distance, and the cell."""
        width, height = self._sizes.width(row), self._sizes.height(row)
        rings = math.ceil(min(self._snap / min(width, height), max(self.raster.shape)))
        top, left = max(row - rings, 0), max(column - rings, 0)
        window = self.ground.pace[top : row + rings + 1, left : column + rings + 1]
        steps = np.argwhere(np.isfinite(window)) + (top - row, left - column)
        distances = np.hypot(steps[:, 0] * height, steps[:, 1] * width)
        if not (least := distances.min(initial=np.inf)) < self._snap * (1 + 1e-9):
            return None
        down, across = min(steps[distances == least].tolist(), key=_search_order)
        return least, (row + down, column + across)


def _listed(items: list[str]) -> str:
    return ", ".join(items[:5]) + (f" and {len(items) - 5} more" if len(items) > 5 else "")


def _search_order(step: list[int]) -> tuple[int, int, bool, int]:
    """Ties go as in the command, which looks along the four sides of each ring in turn."""
    down, across = step
    ring = max(abs(down), abs(across))
    sides = [(across, down, 0), (down, across, 1)]
    return min((ring, along, out > 0, turn) for along, out, turn in sides if abs(out) == ring)


def _walls(values: Array, cost: bool) -> Mask:
    return np.asarray(np.isnan(values) | (values == (np.inf if cost else 0)))


def _speed_unit(raster: Raster, cost: bool) -> float:
    if _core.metres_in(raster.unit):
        raise ValueError(
            f"speed is in {raster.unit}, so it holds heights; pass it as dem, with a speed of 1.22"
        )
    if not cost and _core.seconds_in(raster.unit):
        raise ValueError(f"speed is in {raster.unit}, so it holds times; pass it as hazard")
    if cost or not raster.has_unit or raster.unit == "1":
        return 1
    if (unit := _core.speed_in(raster.unit)) is None:
        raise ValueError(
            f"speed is in {raster.unit!r}, which is no unit of speed known here; "
            "convert it, and say so with speed.assign_attrs(units='m/s')"
        )
    return unit


def _look_up(classes: Array, table: Mapping[Any, float]) -> Array:
    if not isinstance(table, Mapping):
        raise TypeError("speed_table must be a dict from each class to its speed")
    speeds = np.full(classes.shape, np.nan)
    for cover, speed in table.items():
        speeds[classes == cover] = quantity(speed, "each speed of speed_table", "metres a second")
    if (missing := np.unique(classes[np.isnan(speeds) & ~np.isnan(classes)])).size:
        raise ValueError(
            f"speed_table lacks the classes {missing[:10].tolist()}; give each a speed, or 0"
        )
    return speeds
