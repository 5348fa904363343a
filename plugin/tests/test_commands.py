"""Each algorithm is its command: the same options, files, notes and errors."""

import json
import shlex
import time
from pathlib import Path

import pytest
from osgeo import ogr
from qgis import core
from running import Log, algorithm, command, example, run
from studies import DAM, DEM, FLOOD, HOUSES, STUDIES, WALK


def described(name, *kinds):
    lines = command(*name.split(), "--describe").stdout.splitlines()
    return [fields[2:] for fields in (line.split("\t") for line in lines) if fields[0] in kinds]


def contents(folder):
    """A report holds its command line, and a GeoPackage and the list of digests the time."""
    found = {}
    for path in folder.rglob("*.*"):
        name = str(path.relative_to(folder))
        if path.suffix == ".gpkg":
            file = ogr.Open(str(path))
            found[name] = {each.GetName(): [f.ExportToJson() for f in each] for each in file}
        elif path.suffix == ".html" or path.name.startswith("."):
            found[name] = None
        elif not name.endswith(".aux.xml"):
            found[name] = path.read_bytes()
    return found


def test_there_is_an_algorithm_for_each_map_command_and_no_other():
    provider = core.QgsApplication.processingRegistry().providerById("mulbul")
    maps = {name for name, _, group in described("", "command") if group != "Puzzles"}
    assert {each.name() for each in provider.algorithms()} == maps == set(STUDIES)


@pytest.mark.parametrize("name", STUDIES)
def test_every_option_has_a_parameter_with_its_help(name):
    made = algorithm(name)
    for option, text, *_ in described(name, "operand", "option"):
        parameter = made.parameterDefinition(option.lstrip("-").replace("-", "_").upper())
        if option in ("--help", "--json", "--quiet"):
            assert parameter is None
        else:
            assert text in parameter.description().replace("\n", " ")


@pytest.mark.parametrize(
    ("name", "key", "kind", "is_advanced"),
    [
        ("flood", "DEM", "raster", False),
        ("flood", "DIR", "folderDestination", False),
        ("flood", "RAIN", "string", False),
        ("flood", "RUNOFF_RASTER", "raster", True),
        ("flood", "STORM", "source", False),
        ("flood", "HOLES", "enum", True),
        ("flood", "ONLY", "enum", True),
        ("fill", "DEPTH", "rasterDestination", False),
        ("fill", "PICTURE", "fileDestination", False),
        ("spread", "ROUTES", "vectorDestination", False),
        ("wildfire", "FROM_POINT", "point", False),
        ("wildfire", "MOISTURE_FILE", "file", False),
        ("escape", "EXITS_WORD", "enum", False),
        ("escape", "PEOPLE_LAYERS", "multilayer", True),
        ("escape", "WEIGHT", "field", False),
        ("escape", "NETWORK", "boolean", False),
        ("escape", "THREADS", "string", True),
    ],
)
def test_a_parameter_has_the_widget_of_what_it_takes(name, key, kind, is_advanced):
    made = algorithm(name)
    parameter = made.parameterDefinition(key)
    assert parameter.type() == kind
    assert bool(parameter.flags() & parameter.Flag.FlagAdvanced) == is_advanced


@pytest.mark.parametrize("name", STUDIES)
def test_it_writes_and_says_what_the_command_does(name, tmp_path, monkeypatch):
    parameters, words = STUDIES[name]
    ours, theirs, log = tmp_path / "qgis", tmp_path / "terminal", Log()
    ours.mkdir()
    theirs.mkdir()
    monkeypatch.chdir(theirs)
    summary = json.loads(command(name, *words, "--json").stdout)
    monkeypatch.chdir(ours)
    results = run(name, parameters, log)

    assert contents(ours) == contents(theirs)
    assert json.loads(results["SUMMARY"]) == summary
    assert log.warnings == [finding["message"] for finding in summary["findings"]]
    made = algorithm(name)
    outputs = {each.name() for each in made.outputDefinitions()}
    files = {key: Path(results[key]) for key in outputs & set(results) - {"SUMMARY", "WARNINGS"}}
    written = {ours / file for file in contents(theirs) if "/." not in file}
    assert {path for path in files.values() if path.is_file()} == written


def test_a_finding_on_the_unsafe_side_stands_out_from_the_notes():
    log = Log()
    results = run("escape", WALK | {"PEOPLE": HOUSES, "SNAP": "15m"}, log)
    findings = {
        each["kind"]: each["message"] for each in json.loads(results["SUMMARY"])["findings"]
    }
    assert findings["unplaced"] in results["WARNINGS"]
    assert f"The results may look safer than they are: {findings['unplaced']}" in log.errors
    assert len(results["WARNINGS"].splitlines()) == len(log.errors) < len(log.warnings)


def test_an_error_is_in_the_commands_words():
    said = command("flood", DEM, "out", "--rain", "60").stderr.strip()
    with pytest.raises(core.QgsProcessingException) as raised:
        run("flood", FLOOD | {"RAIN": "60"})
    assert "--rain" in said
    assert str(raised.value) == said
    assert not Path("out").exists()


@pytest.mark.parametrize("ground", [{"GROUND_VECTOR": None}, {"GROUND": DEM}])
def test_an_operand_is_given_just_once(ground):
    with pytest.raises(core.QgsProcessingException, match="give one of GROUND, GROUND_VECTOR"):
        run("escape", WALK | ground)


@pytest.mark.parametrize("text", ["--help", "$(touch made) `touch made`; touch made", "-"])
def test_text_is_neither_a_flag_nor_a_shells(text):
    with pytest.raises(core.QgsProcessingException, match="--streams: ") as raised:
        run("drainage", {"DEM": DEM, "DIR": "out", "STREAMS": text})
    assert text[:10] in str(raised.value)
    assert not Path("made").exists()


def test_names_may_start_with_a_dash_and_hold_anything():
    Path("--dem 골짜기'.asc").write_bytes(Path(DEM).read_bytes())
    log = Log()
    sea = {"SEA_TEXT": "300715,4100270", "SEA_LEVEL": "-1m", "ONLY": ["depth", "sea_onset"]}
    results = run("flood", {"DEM": "--dem 골짜기'.asc", "DIR": "-o ut", "RAIN": "9mm"} | sea, log)
    assert results["SEA_ONSET_TIF"] == str(Path("-o ut/sea_onset.tif").absolute())
    assert "ONSET_TIF" not in results
    assert command(*shlex.split(log.commands[0])[1:]).returncode == 0


def test_a_second_run_replaces_the_first_unless_told_not_to():
    run("flood", FLOOD)
    with pytest.raises(core.QgsProcessingException, match="--overwrite"):
        run("flood", FLOOD | {"OVERWRITE": False})
    assert "DEPTH_TIF" in run("flood", FLOOD)


def test_a_file_that_the_run_did_not_write_is_no_output():
    Path("out").mkdir()
    Path("out/arrival.tif").write_text("mine")
    assert "ARRIVAL_TIF" not in run("flood", FLOOD)


def test_a_long_run_shows_progress_and_cancelling_leaves_nothing():
    log, cancelled = Log(), []

    def cancel(share):
        if share > 0 and not cancelled:
            cancelled.append(time.monotonic())
            log.cancel()

    log.progressChanged.connect(cancel)
    with pytest.raises(core.QgsProcessingException, match="Cancelled"):
        run("inundate", DAM | {"UNTIL": "24h", "INTENSITY": "50mm/h", "THREADS": 1}, log)
    assert time.monotonic() - cancelled[0] < 5
    assert not list(Path().rglob("*.*"))


def test_notes_and_bars_may_come_in_any_pieces():
    from mulbul_qgis.process import Listener

    log = Log()
    listener = Listener(log)
    for (
        byte
    ) in "\r[###   ]  42% reading\x1b[K\r\x1b[Kmulbul: note: 5 m³\r\nmulbul: no\r\n".encode():
        listener.take(bytes([byte]))
    assert (log.progress(), log.warnings, listener.errors) == (42, ["5 m³"], ["mulbul: no"])


def test_a_text_plan_is_ground():
    results = run("escape", {"GROUND_FILE": example("floor.txt"), "DIR": "TEMPORARY_OUTPUT"})
    assert Path(results["OUTCOME_TIF"]).parent == Path(results["DIR"])
    assert Path(results["OUTCOME_TIF"]).is_file()
