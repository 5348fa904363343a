"""The plugin in the rest of QGIS: its settings, dialog, models and qgis_process."""

import configparser
import json
import os
import shutil
import subprocess
import time
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from qgis import core, gui, utils
from running import BUILD, ZIP, algorithm, command, run
from studies import CHASE, DEM, FIRE, FLOOD, HOMES, HOUSES, STUDIES, WALK

# Debian 12's qgis_process is a script that passes this program an option which it refuses.
QGIS_PROCESS = shutil.which("qgis_process.bin") or "qgis_process"


def test_the_zip_has_the_programs_version_and_one_folder():
    archive, metadata = zipfile.ZipFile(ZIP), configparser.ConfigParser()
    metadata.read_string(archive.read("mulbul_qgis/metadata.txt").decode())
    assert command("--version").stdout.split() == ["mulbul", metadata["general"]["version"]]
    assert {name.split("/")[0] for name in archive.namelist()} == {"mulbul_qgis"}


@pytest.fixture
def set_program():
    from processing.core.ProcessingConfig import ProcessingConfig

    provider = core.QgsApplication.processingRegistry().providerById("mulbul")

    def set_to(path):
        ProcessingConfig.setSettingValue("MULBUL_PROGRAM", path)
        provider.refreshAlgorithms()
        return provider

    path = os.environ["PATH"]
    os.environ["PATH"] = str(Path.cwd())
    yield set_to
    os.environ["PATH"] = path
    set_to("")


def test_the_setting_names_the_program(set_program):
    assert "not on the PATH" in set_program("").warningMessage()
    assert not set_program(str(BUILD / "bin/mulbul")).warningMessage()
    assert "OUT" in run("fill", {"DEM": DEM, "OUT": "filled.tif"})


@pytest.mark.parametrize(
    "path", ["/bin/true", "/bin/false", __file__], ids=["mute", "fails", "text"]
)
def test_a_wrong_program_is_named_with_the_remedy(path, set_program):
    provider = set_program(path)
    assert not provider.algorithms()
    assert path in provider.warningMessage()
    assert "Settings > Options" in provider.warningMessage()


def test_a_model_takes_one_commands_arrivals_to_the_next():
    import processing

    source = core.QgsProcessingModelChildParameterSource
    model = core.QgsProcessingModelAlgorithm("fire and flight")
    steps = {
        "wildfire": FIRE | {"DIR": "burn", "LOAD": False},
        "escape": WALK | {"PEOPLE": HOMES, "DELAY": "10min", "NEIGHBOURS": "8", "LOAD": False},
    }
    for name, parameters in steps.items():
        child = core.QgsProcessingModelChildAlgorithm(f"mulbul:{name}")
        child.setChildId(name)
        for key, value in parameters.items():
            child.addParameterSources(key, [source.fromStaticValue(value)])
        if name == "escape":
            child.addParameterSources("HAZARD", [source.fromChildOutput("wildfire", "ARRIVAL_TIF")])
        model.addChildAlgorithm(child)
    assert model.toFile("model.model3")
    saved = core.QgsProcessingModelAlgorithm()
    assert saved.fromFile("model.model3")

    results = processing.run(saved, {})["CHILD_RESULTS"]["escape"]
    assert json.loads(results["SUMMARY"])["people"]["too_late"] > 0


@pytest.fixture
def dialog_for(application):
    from processing.gui.AlgorithmDialog import AlgorithmDialog

    return lambda name: AlgorithmDialog(algorithm(name))


def finish(dialog, application):
    dialog.runAlgorithm()
    deadline = time.monotonic() + 120
    while not dialog.wasExecuted():
        assert time.monotonic() < deadline
        application.processEvents()
        time.sleep(0.01)


@pytest.mark.parametrize("name", STUDIES)
def test_the_dialog_gives_the_same_answer_in_the_background(name, dialog_for, application, project):
    parameters = STUDIES[name][0]
    expected = run(name, parameters)["SUMMARY"]
    shutil.rmtree("out", ignore_errors=True)
    dialog = dialog_for(name)
    dialog.setParameters(parameters)
    finish(dialog, application)
    assert dialog.results()["SUMMARY"] == expected
    assert bool(project.mapLayers())


def test_the_dialog_keeps_several_choices(dialog_for, application):
    dialog = dialog_for("flood")
    dialog.setParameters(FLOOD | {"ONLY": ["flow", "onset"]})
    finish(dialog, application)
    assert {key for key in dialog.results() if "_" in key} == {"FLOW_TIF", "ONSET_TIF"}


def test_qgis_process_runs_it_with_the_program_that_is_installed_beside_it(tmp_path):
    plugins = tmp_path / "prefix/share/qgis/python/plugins"
    zipfile.ZipFile(ZIP).extractall(plugins)
    for folder in "bin", "libexec":
        shutil.copytree(BUILD / folder, tmp_path / "prefix" / folder)
    changes = {"QGIS_PLUGINPATH": plugins, "QGIS_CUSTOM_CONFIG_PATH": tmp_path, "PATH": os.defpath}

    def qgis_process(*words):
        done = subprocess.run(
            [QGIS_PROCESS, *words],
            env=os.environ | changes,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    qgis_process("plugins", "enable", "mulbul_qgis")
    words = [f"{key}={value}" for key, value in (FLOOD | {"ONLY": "depth,onset"}).items()]
    answer = json.loads(qgis_process("run", "mulbul:flood", "--json", "--", *words))
    assert Path(answer["results"]["DEPTH_TIF"]).is_file()
    assert str(tmp_path / "prefix/bin/mulbul") in json.dumps(answer["log"])


def test_a_warning_outlasts_the_dialog_in_the_message_bar(monkeypatch):
    bar = gui.QgsMessageBar()
    window = SimpleNamespace(messageBar=lambda: bar)
    monkeypatch.setattr(utils, "iface", window)
    run("escape", CHASE | {"PEOPLE": HOUSES, "SNAP": "15m"})
    assert [item.text() for item in bar.items()] == ["The results may look safer than they are"]


def test_the_plugin_unloads_and_starts_again():
    registry = core.QgsApplication.processingRegistry()
    plugin = utils.plugins["mulbul_qgis"]
    plugin.unload()
    assert registry.providerById("mulbul") is None
    plugin.initGui()
    assert registry.algorithmById("mulbul:fill") is not None
