"""Uses an installed package that has only NumPy beside it. scripts/test-installs runs this."""

import doctest
import importlib.metadata
import re
import sys
from pathlib import Path

import mulbul

package = Path(mulbul.__file__).parent
assert package.is_relative_to(sys.prefix)
assert (package / "py.typed").exists()
assert (package / "_core.pyi").exists()
assert mulbul.__version__ == importlib.metadata.version("mulbul")
required = [line for line in importlib.metadata.requires("mulbul") if "extra" not in line]
assert [line.split(">")[0] for line in required] == ["numpy"]

modules = [module for name, module in sys.modules.items() if name.startswith("mulbul")]
failed, tried = map(sum, zip(*map(doctest.testmod, modules), strict=True))
assert tried > 0
assert failed == 0

loaded = set(re.findall(r"/\S*/lib(?:hwy|tbb|fmt|gdal)\S*", Path("/proc/self/maps").read_text()))
assert not any("gdal" in path for path in loaded)
if "--bundled" in sys.argv:
    assert {Path(path).parent for path in loaded} == {package.with_name("mulbul.libs")}, loaded
    assert all(any(name in path for path in loaded) for name in ("libhwy", "libtbb"))
print(f"mulbul {mulbul.__version__} passes {tried} examples in {sys.prefix}")
