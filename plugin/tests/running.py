"""Runs an algorithm as a script in QGIS would, and a command as a terminal would."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from qgis import core

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MULBUL_BUILD", ROOT / "build/release"))
ZIP = BUILD / "plugin/mulbul_qgis.zip"

# QGIS writes statistics beside each raster that it opens, so it gets a copy of the examples.
EXAMPLES = tempfile.TemporaryDirectory()
shutil.copytree(ROOT / "examples", EXAMPLES.name, dirs_exist_ok=True)


def example(name):
    return f"{EXAMPLES.name}/{name}"


def command(*words):
    return subprocess.run(
        [BUILD / "bin/mulbul", *words], capture_output=True, text=True, check=False
    )


def algorithm(name):
    return core.QgsApplication.processingRegistry().createAlgorithmById(f"mulbul:{name}")


class Log(core.QgsProcessingFeedback):
    def __init__(self):
        super().__init__()
        self.lines, self.warnings, self.errors, self.commands = [], [], [], []

    def pushInfo(self, text):
        self.lines.append(text)

    def pushWarning(self, text):
        self.warnings.append(text)

    def reportError(self, text, fatalError=False):
        self.errors.append(text)

    def pushCommandInfo(self, text):
        self.commands.append(text)


def run(name, parameters, log=None):
    import processing

    return processing.run(f"mulbul:{name}", dict(parameters), feedback=log)


def load(name, parameters):
    """The layers in the project afterwards, by name and from the top down."""
    import processing

    log = Log()
    processing.runAndLoadResults(f"mulbul:{name}", dict(parameters), feedback=log)
    assert not [error for error in log.errors if "not correctly generated" in error]
    nodes = core.QgsProject.instance().layerTreeRoot().findLayers()
    return {node.name(): node.layer() for node in nodes}


def is_shown(layer):
    return core.QgsProject.instance().layerTreeRoot().findLayer(layer.id()).isVisible()
