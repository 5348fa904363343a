"""The forms that places are given in, as the library's."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from . import _core
from ._cells import as_array
from ._findings import Wording
from ._raster import Raster
from ._shapes import (
    Geometry,
    MapPoints,
    burn,
    burning,
    field_of,
    geometries_of,
    is_layer,
    is_on_map,
    is_shape,
    layer_of,
    names_in,
    ways_to,
)
from ._types import Array, Frame, Mask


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
            "for map coordinates, pass mulbul.xy(x, y)"
        )
    points = points.reshape(-1, 2)
    if (outside := ((points < 0) | (points >= np.array(shape))).any(axis=1)).any():
        raise ValueError(
            f"{name}: {tuple(points[outside][0].tolist())} is off the grid, which has {shape[0]} "
            f"rows and {shape[1]} columns; a place is (row, column), from 0, or mulbul.xy(x, y)"
        )
    return np.ascontiguousarray(points, np.int64)


def mask_at(points: Array, shape: tuple[int, ...]) -> Mask:
    mask = np.zeros(shape, bool)
    mask[points[:, 0], points[:, 1]] = True
    return mask


def mask_of(places: Any, name: str, raster: Raster) -> Mask:
    return np.ascontiguousarray(np.ma.filled(Raster(places, name).check_on(raster).values, 0))


def parts_on_map(given: Any) -> list[Any] | None:
    """The parts of places that have map coordinates; None if they have none."""
    if is_on_map(given):
        return [given]
    if getattr(getattr(given, "dtype", None), "kind", "") == "O" and np.ndim(given) == 1:
        given = list(given)
    if not isinstance(given, list | tuple):
        return None
    kinds = {type(item): item for item in given}.values()  # an item of each type
    if not any(map(is_on_map, kinds)):
        return None
    return [_Shapes(given)] if all(is_shape(i) or i is None for i in kinds) else list(given)


class _Shapes(list[Any]):
    """Geometries that came together."""


class Located:
    """The places of one argument, found on a grid.

    A boolean grid gives a place for each patch, one for each cell, or one for its whole area. With
    `each_needed`, a `(row, column)` that cannot be used is refused, and not just noted. For a
    network, `grid` is its frame, and the places keep their shapes.
    """

    def __init__(
        self,
        given: Any,
        name: str,
        grid: Raster | Frame,
        mask_as: Literal["patches", "cells", "area"] = "patches",
        *,
        each_needed: bool = True,
    ) -> None:
        self.places = _core.Places.on_map() if isinstance(grid, Frame) else _core.Places()
        self.is_given = given is not None
        self._name, self._on, self._mask_as, self._each_needed = name, grid, mask_as, each_needed
        self._layers: list[tuple[int, Any]] = []  # with the index of each one's first place
        if given is not None:
            self.add(given)

    def __len__(self) -> int:
        return len(self.places)

    @property
    def _grid(self) -> Raster:
        if isinstance(self._on, Frame):
            raise TypeError(
                f"on a network, {self._name} must be in map coordinates: "
                "mulbul.xy(x, y), geometries or a GeoDataFrame"
            )
        return self._on

    @property
    def has_layer(self) -> bool:
        return bool(self._layers)

    @property
    def layer(self) -> Any:
        """The GeoDataFrame that they all came from, or None."""
        return next((layer for _, layer in self._layers if len(layer) == len(self)), None)

    def add(self, given: Any) -> None:
        if isinstance(given, _Shapes) or is_on_map(given):
            self._add_on_map(given)
        elif parts := parts_on_map(given):
            for part in parts:
                self.add(part)
        elif not is_mask(given, self._name):
            points = points_of(given, self._name, self._grid.shape)
            if self._name == "buildings":  # cells that touch are one building
                self.places.add_patches(mask_at(points, self._grid.shape))
            else:
                self.places.add_cells(points, self._each_needed)
        else:
            mask = mask_of(given, self._name, self._grid)
            if self._mask_as == "cells":
                self.places.add_cells(np.ascontiguousarray(np.argwhere(mask)), False)
            else:
                (self.places.add_area if self._mask_as == "area" else self.places.add_patches)(mask)

    def add_lines(self, given: Any) -> None:
        for line in parts_on_map(given) or given:
            if isinstance(line, _Shapes) or is_on_map(line):
                self._add_on_map(line, as_lines=True)
            elif len(points := points_of(line, self._name, self._grid.shape)) < 2:
                raise ValueError(
                    f"{self._name} must be a list of lines, such as [[(4, 2), (4, 9)]]"
                )
            else:
                self.places.add_line(points)

    def numbers(self, field: str, read: Callable[[Any], Array]) -> Array | None:
        """`read` of that column of each GeoDataFrame; NaN for other places. None if none has it."""
        numbers = None
        for first, layer in self._layers:
            if (column := field_of(layer, field)) is not None:
                numbers = np.full(len(self), np.nan) if numbers is None else numbers
                numbers[first : first + len(layer)] = read(column)
        return numbers

    def column(self, field: str, option: str) -> Array | None:
        """The same for one of plain numbers, which a refusal calls `option`'s."""
        try:
            return self.numbers(field, lambda own: own.to_numpy(float, na_value=np.nan))
        except ValueError as error:
            raise ValueError(
                f"{option}: the column {field!r} must hold numbers; {error}"
            ) from error

    def headings(self) -> list[str]:
        return [str(key) for _, layer in self._layers for key in layer]

    def units_of_time(self, unit_of: Callable[[str], float | None]) -> dict[str, float]:
        """The columns whose headings `unit_of` knows, as "start (min)", with their seconds."""
        return {own: unit for own in self.headings() if (unit := unit_of(own))}

    def _add_on_map(self, given: Any, *, as_lines: bool = False) -> None:
        on = self._on
        frame = on if isinstance(on, Frame) else on.frame_for(f"{self._name} in map coordinates")
        geometries: list[Geometry]
        ways = None
        if isinstance(given, MapPoints):
            points = given.points
            is_line = as_lines and len(points) > 1
            geometries = [[(1, [points])]] if is_line else [[(0, [at])] for at in points[:, None]]
            wheres = [f"xy({x:.12g}, {y:.12g})" for x, y in points[: len(geometries)].tolist()]
            names = [""] * len(wheres)
        elif is_layer(given):
            self._layers.append((len(self), layer := layer_of(given)))
            ways = ways_to(frame, layer, self._name)
            geometries = geometries_of(list(layer.geometry), self._name)
            names = names_in(layer)
            wheres = [
                f"{self._name}.loc[{key!r}]" + (f" ({name})" if name else "")
                for key, name in zip(layer.index, names, strict=True)
            ]
        else:
            geometries = geometries_of([given] if is_shape(given) else given, self._name)
            wheres = [f"{self._name}[{len(self) + i}]" for i in range(len(geometries))]
            names = [""] * len(wheres)
        for parts, where in zip(geometries, wheres, strict=True) if as_lines else ():
            if any(dimension != 1 for dimension, _ in parts):
                raise ValueError(f"{where}: for {self._name} it must be a line")
        by_centres = self._name in ("buildings", "manning_areas")
        with burning(geometries):
            self.places.add_geometries(geometries, names, wheres, frame, ways, by_centres, burn)


def as_cells(given: Any, name: str, grid: Raster) -> Any:
    """Places in map coordinates as a list of `(row, column)`, and others as they are."""
    if parts_on_map(given) is None:
        return given
    places = Located(given, name, grid, "area").places
    with Wording(grid) as wording:
        wording.report(places.check_on_map(name))
    return places.all_cells()
