"""Uses an installed package. scripts/test-installs runs this.

It has only NumPy beside it; or with --manual it has its extras, and runs docs/python.md.
"""

import contextlib
import doctest
import importlib.metadata
import re
import sys
import tempfile
import warnings
from pathlib import Path

import mulbul
import numpy as np

CHECKOUT = Path(__file__).resolve().parents[2]
PACKAGE = Path(mulbul.__file__).parent


def check_metadata():
    assert PACKAGE.is_relative_to(sys.prefix)
    assert (PACKAGE / "py.typed").exists()
    assert (PACKAGE / "_core.pyi").exists()
    assert mulbul.__version__ == importlib.metadata.version("mulbul")
    required = [line for line in importlib.metadata.requires("mulbul") if "extra" not in line]
    assert [line.split(">")[0] for line in required] == ["numpy"]


def run_docstrings():
    """Each function on grids has an example there."""
    modules = [module for name, module in sys.modules.items() if name.startswith("mulbul")]
    return tuple(map(sum, zip(*map(doctest.testmod, modules), strict=True)))


def check_options():
    """Those that no docstring shows, against answers worked out by hand."""
    bank = [[9] * 5, [9, 2, 3, 1, 0], [9] * 5]
    assert mulbul.fill(bank, breach=1)[1].tolist() == [9, 2, 2, 1, 0]

    pit = [[5, 5, 5], [5, 1, 4], [5, 5, 5]]
    assert mulbul.flood(pit, initial_loss=0.25).depth(1)[1, 1] == 0.75
    assert np.isclose(mulbul.flood(pit, curve_number=50).flow(0.3048)[0, 0], 0.127)
    assert mulbul.flood(pit, sea=(1, 2), sea_level=4.5).depth(0)[1, 1] == 3.5
    storm = mulbul.Storm.of_depths([100, 200], [0.25, 0.5])
    assert mulbul.flood(pit).arrival(storm, deeper_than=0.5)[1, 1] == 150

    corridor, crowd = np.ones((1, 11)), {"people": (0, 0), "weight": [92]}
    # A door of 1 m passes 0.91 a second, so the last waits 100 s and walks 10.
    assert np.isclose(mulbul.escape(corridor, (0, 10), queues=True, **crowd).clearance, 110)
    assert mulbul.escape(corridor, (0, 10), rank=(0, 5), **crowd).ranking["people_lost"] == [92]
    cut = mulbul.escape(corridor, (0, 10), hazard=5 * corridor, add_exits=1, **crowd)
    assert cut.new_exits["people_saved"] == [92]


def check_libraries():
    maps = Path("/proc/self/maps").read_text()
    loaded = set(re.findall(r"/\S*/lib(?:hwy|tbb|fmt|gdal)\S*", maps))
    assert not any("gdal" in path for path in loaded)
    if "--bundled" in sys.argv:
        assert {Path(path).parent for path in loaded} == {PACKAGE.with_name("mulbul.libs")}, loaded
        assert all(any(name in path for path in loaded) for name in ("libhwy", "libtbb"))


def run_manual():
    """It has every study on the example valley, road networks among them."""
    blocks = re.findall(r"```pycon\n(.*?)```", (CHECKOUT / "docs/python.md").read_text(), re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, "python.md", None, 0)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("examples").symlink_to(CHECKOUT / "examples")
        return doctest.DocTestRunner().run(examples)


if __name__ == "__main__":
    warnings.simplefilter("ignore", mulbul.Note)
    check_metadata()
    if "--manual" in sys.argv:
        failed, tried = run_manual()
    else:
        failed, tried = run_docstrings()
        check_options()
        check_libraries()
    assert tried > 0
    assert failed == 0
    print(f"mulbul {mulbul.__version__} passes {tried} examples in {sys.prefix}")
