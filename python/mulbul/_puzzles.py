"""The two puzzles, as the judges define them."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._cells import as_array
from ._checks import thread_count


def fire(plan: str | Iterable[Iterable[str]]) -> int | None:
    """The fewest seconds in which the person steps off a burning plan, or None if they cannot.

    `plan` is one case in any form that `mulbul fire` reads, or its rows: `#` is a wall, `.` floor,
    `*` fire and `@` the person. Each second the fire spreads to its four neighbours and the person
    takes a step. A cell may be entered only strictly before the fire gets there.

    >>> fire(["####", "*@..", "####"])
    3
    >>> fire(["##*#", "#@..", "####"]) is None
    True
    """
    if not isinstance(plan, str):
        try:
            plan = "\n".join("".join(row) for row in plan)
        except TypeError as error:
            raise TypeError(
                f"plan must be text or rows of text, not this {type(plan).__name__}; "
                "decode bytes, and read a file with read_text()"
            ) from error
    return _core.fire(plan.encode(errors="replace").decode())


def rain(heights: ArrayLike, *, threads: int | None = None) -> int:
    """The water held by a row of columns, or by a terrain of unit cubes.

    A row drains at both ends. A terrain drains at its edges, and flows between four neighbours.
    Heights are whole numbers, and they and the total must fit int64.

    >>> rain([7, 1, 5, 0, 3, 1])
    7
    >>> rain([[6, 6, 6], [6, 2, 6], [0, 5, 6]])
    3
    """
    workers = thread_count(threads)
    given = as_array(heights, "heights")
    if given.dtype.kind not in "biuf":
        raise TypeError(f"heights must be whole numbers that fit int64, not {given.dtype}")
    if given.ndim not in (1, 2):
        raise ValueError(f"heights must be a row or a grid, but its shape is {given.shape}")
    if np.ma.is_masked(given):
        raise ValueError("heights has masked cells, and rain knows no nodata; use fill")
    with np.errstate(invalid="ignore"):
        whole = np.require(given, np.int64, ["C_CONTIGUOUS", "ALIGNED", "ENSUREARRAY"])
    if not np.can_cast(given.dtype, np.int64) and (
        (whole != given).any() or ((whole < 0) != (given < 0)).any()
    ):
        raise ValueError("heights must be whole numbers that fit int64; for any others, use fill")
    return _core.rain_on_row(whole) if whole.ndim == 1 else _core.rain_on_grid(whole, workers)
