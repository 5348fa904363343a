"""The command keeps all that tests/released records. Run as a program, this adds to the record."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
from maps import read, summary
from osgeo import gdal, ogr
from program import MULBUL, ROOT, answer

sys.path.append(str(ROOT / "tests"))
from released import record

INPUTS = record.FOLDER / "inputs"
OPTIONS = record.load("options.toml")
RUNS = record.load("runs.toml")
# Scripts compare these with fixed words, so the words are recorded too.
WORDS = {"format", "kind", "outcome", "verdict"}
TYPES = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}


def option_facts(command):
    text = answer(command, "--help").split("Examples:")[0]
    positionals = re.findall(
        r"^  ([A-Z]+)(?: [a-z|]+)?((?: \.\.\.)?(?: REQUIRED)?)(?:  |$)", text, re.MULTILINE
    )
    facts = {"positionals": ["".join(words) for words in positionals]}
    option = r"^ +(?:(-\w), *)?(--[\w-]+)( (?!Excludes:|Needs:)\S)?"
    for short, long, value in re.findall(option, text, re.MULTILINE):
        facts |= dict.fromkeys(filter(None, [short, long]), "value" if value else "switch")
    return facts


def json_types(value, path="json"):
    """Pairs of a path and a type, at every depth."""
    is_word = isinstance(value, str) and path.rpartition(".")[2] in WORDS
    yield path, f"'{value}'" if is_word else TYPES[type(value)]
    if isinstance(value, dict):
        for key, item in value.items():
            yield from json_types(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from json_types(item, f"{path}[]")


def json_facts(text):
    types = {}
    for path, kind in json_types(json.loads(text)):
        types.setdefault(path, set()).add(kind)
    # A later release may find more, so each kind of finding is a fact of its own.
    findings = {f"finding {kind}": True for kind in sorted(types.pop("json.findings[].kind", []))}
    return {path: " or ".join(sorted(kinds)) for path, kinds in types.items()} | findings


def raster_facts(path, name):
    dataset = gdal.Open(str(path))
    facts = {name: f"{dataset.GetDriver().ShortName}, bands: {dataset.RasterCount}"}
    for number in range(1, dataset.RasterCount + 1):
        band = dataset.GetRasterBand(number)
        facts[f"{name} band {number}"] = (
            f"{gdal.GetDataTypeName(band.DataType)}, nodata {band.GetNoDataValue()}, "
            f"unit '{band.GetUnitType()}', named '{band.GetDescription()}'"
        )
        if classes := band.GetCategoryNames():
            facts[f"{name} classes"] = classes
    return facts


def vector_facts(path, name):
    dataset = ogr.Open(str(path))
    facts = {name: [layer.GetName() for layer in dataset]}
    for layer in dataset:
        shape = ogr.GeometryTypeToName(layer.GetGeomType())
        fields = [f"{field.name}: {field.GetTypeName()}" for field in layer.schema]
        facts[f"{name} layer {layer.GetName()}"] = [shape, *fields]
    return facts


def table_facts(path, name):
    columns = list(zip(*csv.reader(path.read_text().splitlines()), strict=True))
    words = {f"{name} {head}": " ".join(cells) for head, *cells in columns if head in WORDS}
    return {name: [column[0] for column in columns]} | words


def file_facts(path, name):
    match path.suffix:
        case ".tif":
            return raster_facts(path, name)
        case ".gpkg" | ".geojson":
            return vector_facts(path, name)
        case ".csv":
            return table_facts(path, name)
        case _:
            return {name: "file"}


def run_facts(line, folder):
    """Of a shell command, run in an empty folder with a copy of the inputs."""
    shutil.copytree(INPUTS, folder, dirs_exist_ok=True)
    inputs = set(folder.iterdir())
    path = {"PATH": f"{MULBUL.resolve().parent}:{os.environ['PATH']}"}
    done = subprocess.run(
        line,
        shell=True,
        cwd=folder,
        env=os.environ | path,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    print(done.stderr.decode(), end="")  # pytest shows it on a failure
    facts = {"status": done.returncode}
    if "--json" in line and done.stdout:
        facts |= json_facts(done.stdout)
    for output in sorted(set(folder.rglob("*")) - inputs):
        if output.is_file():
            facts |= file_facts(output, str(output.relative_to(folder)))
    return facts


@pytest.mark.parametrize("command", OPTIONS)
def test_a_command_keeps_its_options(command):
    assert record.losses(OPTIONS[command], option_facts(command)) == []


@pytest.mark.parametrize("command", OPTIONS)
def test_each_option_is_used_in_a_run_that_is_not_refused(command):
    used = {"positionals", "-h", "--help"}
    if command not in ("spread", "escape"):
        used.add("--where")  # it is refused for a grid, and only those two take roads
    for line, facts in RUNS.items():
        if line.startswith(f"mulbul {command} ") and facts["status"] < 2:
            used.update(line.split())
    assert set(OPTIONS[command]) - used == set()


@pytest.mark.parametrize(
    "line",
    [pytest.param(line, marks=[pytest.mark.heavy] if " check " in line else []) for line in RUNS],
)
def test_a_run_keeps_its_status_json_and_files(line, tmp_path):
    assert record.losses(RUNS[line], run_facts(line, tmp_path)) == []


def test_a_released_arrival_is_still_a_hazard():
    """Where every cell is an exit, one can wait until the water comes."""
    hazard = INPUTS / "arrival.tif"
    summary("escape", "open", "out", "--hazard", hazard, "--exits", "300000,4100000,300080,4100050")
    arrival = read(hazard)
    assert 0 < np.isfinite(arrival).sum() < arrival.size
    np.testing.assert_array_equal(read("out/latest_departure.tif"), arrival)


if __name__ == "__main__":
    record.extend("options.toml", {command: option_facts(command) for command in OPTIONS})
    with tempfile.TemporaryDirectory() as scratch:
        runs = {line: run_facts(line, Path(scratch, str(i))) for i, line in enumerate(RUNS)}
    record.extend("runs.toml", runs)
