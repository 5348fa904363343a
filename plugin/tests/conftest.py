"""Starts QGIS with no display and an empty profile, and installs the plugin from its zip."""

import os
import sys
import zipfile
from pathlib import Path

import pytest
from qgis import core, utils
from running import BUILD, ZIP


@pytest.fixture(scope="session", autouse=True)
def application(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    os.environ.update(
        QT_QPA_PLATFORM="offscreen",
        QGIS_CUSTOM_CONFIG_PATH=str(home),
        XDG_CONFIG_HOME=str(home),
        XDG_DATA_HOME=str(home),
        XDG_RUNTIME_DIR=str(home),
        PATH=f"{BUILD / 'bin'}:{os.environ['PATH']}",
    )
    qgis = core.QgsApplication([], True)
    qgis.initQgis()
    zipfile.ZipFile(ZIP).extractall(home / "plugins")
    sys.path += [str(Path(qgis.pkgDataPath()) / "python/plugins"), str(home / "plugins")]

    from processing.core.Processing import Processing

    Processing.initialize()
    utils.plugin_paths = [str(home / "plugins")]
    utils.updateAvailablePlugins()
    assert utils.loadPlugin("mulbul_qgis")
    assert utils.startProcessingPlugin("mulbul_qgis")
    yield qgis
    core.QgsProject.instance().clear()
    qgis.exitQgis()


@pytest.fixture(autouse=True)
def project(application, tmp_path, monkeypatch):
    """Each test has an empty one, and a folder of its own to work in."""
    monkeypatch.chdir(tmp_path)
    # An exception in a method that QGIS calls gets no further than this hook.
    raised = []
    monkeypatch.setattr(sys, "excepthook", lambda _, error, __: raised.append(error))
    yield core.QgsProject.instance()
    core.QgsProject.instance().clear()
    if raised:
        raise raised[0]
