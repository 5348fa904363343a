"""A grid as the caller gave it, and results in the same form."""

import numbers
import sys
from functools import cached_property
from typing import Any

import numpy as np

from . import _core, _georeference
from ._axes import axes_of
from ._cells import Nodata, as_array, check_real, float_type, in_type, masked_like
from ._checks import note, quantity
from ._declared import Declared
from ._types import Array, Frame

_COMMON_MARKERS = (-9999, -32767, -32768, -99999, -999999)


def is_a(value: object, module: str, name: str) -> bool:
    """`isinstance`, without importing a module that the caller does not use."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def given_sizes(given: Any) -> _core.CellSizes:
    sides = [given] * 2 if np.ndim(given) == 0 else given
    if len(sides) != 2:
        raise ValueError(f"cell_size must be one length, or (width, height), not {given!r}")
    width, height = (quantity(side, "cell_size", "metres", positive=True) for side in sides)
    return _core.CellSizes(width, height)


class Raster:
    """`values` has two axes. It stays a Dask array only if `lazy`."""

    def __init__(
        self,
        given: Any,
        name: str,
        nodata: Any = None,
        *,
        option: str = "nodata",
        lazy: bool = False,
    ) -> None:
        if is_a(given, "xarray", "Dataset"):
            raise TypeError(f"{name} is a Dataset; pass one of its variables: {list(given)}")
        self.name = name
        self.labelled: Any = given if is_a(given, "xarray", "DataArray") else None
        self.plane: Any = None
        self.attrs: dict[str, Any] = {}
        self.nodata = Nodata.of(nodata, option)
        declared = None
        if self.labelled is not None:
            self.labelled, self._assumed = _georeference.labelled_of(given, name)
            self.plane = _georeference.plane_of(self.labelled, name)
            # A comparison keeps the attributes of what was compared.
            if given.dtype != np.bool_:
                declared = Declared(self.plane, name)
                self.attrs = declared.attrs
                self.nodata = Nodata.of(nodata, option, declared.nodata, labelled=True)
            given = declared.cells if declared else self.plane
        elif not is_a(given, "dask.array", "Array"):
            given = as_array(given, name)
        check_real(given.dtype, name)
        if given.ndim != 2:
            raise ValueError(
                f"{name} must have two axes, rows and columns, but its shape is {given.shape}"
                + (f"; pick a band, as in {name}[0]" * (given.ndim > 2))
            )
        self._cells, self._lazy = given, lazy
        self.shape: tuple[int, ...] = given.shape
        self.has_gaps = declared is not None and declared.has_gaps
        self.is_depth = declared is not None and declared.is_depth
        self._height_unit = str(self.attrs.get("units", ""))
        self.unit = "" if declared and declared.unit_is_vertical else self._height_unit
        self.has_unit = self.unit.lower() not in ("", "unknown", "unspecified", "none")
        self.scale = float(self.attrs.get("scale_factor", 1))
        self.offset = float(self.attrs.get("add_offset", 0))

    def __getstate__(self) -> dict[str, Any]:
        """Only what results take from it, which is not its values."""
        state = {"name": self.name, "shape": self.shape, "frame": self.frame}
        if (given := self.labelled) is not None:
            labels = given.coords.to_dataset(), given.dims, given.shape, self.plane.rio.grid_mapping
            return state | {"labels": labels, "axes": axes_of(self.plane)}
        is_masked = isinstance(self.values, np.ma.MaskedArray)
        return state | ({"mask": np.ma.getmask(self.values)} if is_masked else {})

    def __setstate__(self, state: dict[str, Any]) -> None:
        blank: Any = np.broadcast_to(np.uint8(0), state["shape"])
        if "mask" in state:
            blank = np.ma.MaskedArray(blank, state["mask"])
        elif "labels" in state:
            import rioxarray  # noqa: F401
            import xarray

            coordinates, dims, shape, mapping = state["labels"]
            blank = np.broadcast_to(np.uint8(0), shape)
            blank = xarray.DataArray(blank, coordinates.coords, dims)
            if mapping in blank.coords:
                blank.encoding["grid_mapping"] = mapping
            if axes := state["axes"]:
                blank.rio.set_spatial_dims(y_dim=axes[0], x_dim=axes[1], inplace=True)
        Raster.__init__(self, blank, state["name"])
        self.frame = state["frame"]

    @cached_property
    def values(self) -> Array:
        cells: Any = self._cells.data if is_a(self._cells, "xarray", "DataArray") else self._cells
        is_dask = is_a(cells, "dask.array", "Array")
        values: Array = as_array(cells, self.name) if not is_dask else cells
        return cells.compute() if is_dask and not self._lazy else values

    @property
    def dtype(self) -> np.dtype[Any]:
        dtype: np.dtype[Any] = self._cells.dtype
        return dtype

    def window(self, row: int, column: int, rows: int, columns: int) -> "Raster":
        """Those cells, for their values. Of a lazy array, no others are read."""
        part = object.__new__(Raster)
        vars(part).update(vars(self), shape=(rows, columns), frame=None)
        vars(part).pop("values", None)
        part._cells = self._cells[row : row + rows, column : column + columns]
        return part

    @cached_property
    def frame(self) -> Frame | None:
        """Where it lies, if it says."""
        try:
            return None if self.plane is None else _georeference.frame_of(self.plane, self.name)
        except ValueError:
            return None

    def frame_for(self, use: str) -> Frame:
        if self.plane is None:
            raise ValueError(
                f"{use} needs a grid with map coordinates, but {self.name} is a plain array; "
                "open it with rioxarray.open_rasterio"
            )
        return self.frame or _georeference.frame_of(self.plane, self.name)

    def check_on(self, first: "Raster") -> "Raster":
        """Refuses a raster that is not on the grid of the first."""
        if self.shape != first.shape:
            fault = f"its shape is {self.shape}, and not {first.shape}"
        elif (
            self.plane is None
            or first.plane is None
            or _georeference.on_one_grid(self.plane, first.plane)
        ):
            return self
        else:
            fault = "its axes, coordinates or CRS differ"
        raise ValueError(
            f"{self.name} is not on the grid of {first.name}: {fault}; "
            f"resample it, as with {self.name}.rio.reproject_match"
        )

    def reals(self, dtype: Any = None, unit: float = 1) -> Array:
        """Unpacked, times `unit`, and with NaN for nodata. It may be the caller's own memory."""
        nodata = self.nodata.find(self.values)
        plain = (self.scale, self.offset, unit) == (1, 0, 1)
        dtype = dtype or (float_type(self.values.dtype) if plain else np.float64)
        values = in_type(self.values, dtype, nodata, self.name)
        if nodata is not None and nodata.any():
            values = np.where(nodata, values.dtype.type(np.nan), values)
        return values if plain else (values * self.scale + self.offset) * unit

    def reals_in(self, unit: str) -> Array:
        """As float64; in "metres" or "metres a second", from the unit that it declares."""
        values = self.reals(np.float64)
        measures = {
            "metres": (_core.metres_in, "length"),
            "metres a second": (_core.speed_in, "rate"),
        }
        if unit not in measures or not self.has_unit:
            return values
        size_of, what = measures[unit]
        if (size := size_of(self.unit)) is None:
            raise ValueError(
                f"{self.name} is in {self.unit!r}, which is no unit of {what} known here"
            )
        return values * size

    def cell_sizes(self, given: Any) -> _core.CellSizes:
        if given is None and self.plane is not None:
            if self._assumed:
                note(self._assumed)
            return _georeference.cell_sizes(self.plane, self.name)
        return given_sizes(1 if given is None else given)

    def check_frame(self, *, is_measured: bool) -> list[_core.Finding]:
        """What a flat grid gets wrong there."""
        return _georeference.check_frame(self.frame, is_measured=is_measured)

    def height_unit(self, given: Any) -> float:
        """The metres in the unit of the heights, once they are unpacked."""
        self._check_not_depths()
        if given is not None:
            given = quantity(given, "height_unit", "metres, such as 0.3048", positive=True)
        if (declared := _core.metres_in(self._height_unit)) is not None:
            if given not in (None, declared):
                note(
                    f"{self.name} declares its heights in {self._height_unit}, so height_unit is "
                    f"not used; if that is stale, mend it with {self.name}.assign_attrs(units=...)"
                )
            return declared
        if given is not None:
            return float(given)
        if self.has_unit:
            raise ValueError(
                f"{self.name} is in {self.unit!r}, which is no unit of height known here; "
                "if it holds heights, give height_unit, in metres"
            )
        return 1 if self.plane is None else _georeference.assumed_height_unit(self.plane, self.name)

    def likely_height_unit(self, given: Any) -> float:
        """The same with no note or refusal, where it changes no result."""
        is_usable = isinstance(given, numbers.Real) and 0 < float(given) < np.inf
        return _core.metres_in(self._height_unit) or (float(given) if is_usable else 1)

    def _check_not_depths(self) -> None:
        if self.is_depth:
            raise ValueError(
                f"{self.name} holds depths, which count downward, by its CRS or its attribute "
                "'positive'; negate it, then mend those with assign_attrs and rio.write_crs"
            )

    def check_scheme(self, scheme: str | None) -> None:
        """Refuses directions that declare another scheme; with None, any that declare one."""
        if self.unit.startswith("D8 ") and (own := self.unit.removeprefix("D8 ")) != scheme:
            raise ValueError(
                f"{self.name} holds flow directions; drainage takes it with directions={own!r}"
            )

    def check_rising(self) -> None:
        self.check_scheme(None)
        self._check_not_depths()
        if not self.scale > 0:
            raise ValueError(
                f"{self.name} has a scale_factor of {self.scale}, so higher values are not higher "
                "ground; open it with mask_and_scale=True"
            )

    def note_undeclared_nodata(self) -> None:
        """For heights that the library will see only once converted. It reads some of the rows."""
        rows = self.values[:: min(self.values.size // 2**19 + 1, 64)]
        data = np.ma.getdata(rows)
        if data.dtype.kind not in "if" or data.itemsize == 1 or not (low := data <= -9999).any():
            return
        if (declared := self.nodata.find(rows)) is not None:
            low &= ~declared
        if (found := np.intersect1d(data[low], _COMMON_MARKERS)).size:
            note(
                f"{self.name} has cells of {found[0]:.0f} that are not declared as nodata, so they "
                f"are taken as heights; if they are not, pass nodata={found[0]:.0f} or mask them"
            )

    def note_grey(self) -> None:
        """For bytes that are taken as speeds."""
        white = self.values == 255
        if (declared := self.nodata.find(self.values)) is not None:
            white &= ~declared
        if self.scale == 1 and white.any():
            note(
                f"{self.name} has values of 255, as a grey picture does, which are taken as "
                f"255 m/s; if it is a drawing, pass {self.name} > 127"
            )

    def like(self, values: Array) -> Any:
        """Values of the same kind as its own, with all its metadata."""
        if self.labelled is None:
            return values
        if self.labelled.ndim > 2:
            kept = (axis in self.plane.dims for axis in self.labelled.dims)
            values = values[tuple(slice(None) if is_kept else np.newaxis for is_kept in kept)]
        result = self.labelled.copy(deep=False, data=values)
        result.attrs = dict(self.attrs or result.attrs)
        if self.values.dtype != self.labelled.dtype:  # widened, to hold NaN
            result.encoding.pop("rasterio_dtype", None)
            result.encoding.pop("dtype", None)
        return result

    def hazard(self, seconds: Array, tags: dict[str, str]) -> Any:
        """Arrivals, with attributes that tell `escape` what they leave out."""
        result = self.result(seconds, "arrival", "s")
        if self.labelled is not None:
            result.attrs |= tags
        return result

    def result(self, values: Array, name: str, units: str | None, nodata: Any = None) -> Any:
        """Another quantity on the same grid."""
        if self.labelled is None:
            return masked_like(values, self.values)
        result = self.like(values).rename(name)
        result.attrs = {"units": units} if units else {}
        result.encoding = {}
        if nodata is not None:
            result.attrs["_FillValue"] = values.dtype.type(nodata)
        if (mapping := self.plane.rio.grid_mapping) in result.coords:
            result.encoding["grid_mapping"] = mapping
        return result
