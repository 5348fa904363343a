"""The files of a DIR as Processing outputs, and which of them a run wrote."""

from pathlib import Path
from typing import Any

from qgis import core

from .slots import key_of

OUTPUTS = {
    ".tif": core.QgsProcessingOutputRasterLayer,
    ".gpkg": core.QgsProcessingOutputVectorLayer,
    ".csv": core.QgsProcessingOutputVectorLayer,
    ".html": core.QgsProcessingOutputHtml,
}


def output_of(file: str) -> Any:
    return OUTPUTS.get(Path(file).suffix, core.QgsProcessingOutputFile)(key_of(file), file)


def identities(paths: list[Path]) -> dict[Path, tuple[int, int]]:
    """The command moves each new file into place, so one that it has spared keeps its identity."""
    found = {}
    for path in paths:
        try:
            status = path.stat()
        except OSError:
            continue
        found[path] = (status.st_ino, status.st_mtime_ns)
    return found
