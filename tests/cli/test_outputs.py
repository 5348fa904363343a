"""An output appears whole or not at all, and nothing earlier is lost."""

import os
import pty
import resource
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from maps import Raster, between, gdal, write
from program import MULBUL, answer, refusal, run

BOWL = between(6, [6, 2, 6])


def noise(side):
    return write("dem.tif", np.random.default_rng(1).random((side, side), np.float32), unit="m")


def test_only_overwrite_replaces_an_output_and_its_sidecars():
    dem = write("dem.tif", BOWL)
    Path("out.tif").write_text("earlier")
    Path("out.tif.aux.xml").write_text(
        "<PAMDataset><GeoTransform>1,1,0,1,0,1</GeoTransform></PAMDataset>"
    )
    assert "--overwrite" in refusal("fill", dem, "out.tif")
    assert Path("out.tif").read_text() == "earlier"
    answer("fill", dem, "out.tif", "--overwrite")
    assert Raster("out.tif").dataset.GetGeoTransform() == Raster(dem).dataset.GetGeoTransform()


def test_an_input_is_never_replaced():
    dem = write("dem.tif", BOWL)
    os.symlink(dem, "link.tif")
    gdal.Translate("dem.vrt", dem)
    gdal.BuildVRT("deep.vrt", ["dem.vrt"])
    for source in (dem, "link.tif", "dem.vrt", "deep.vrt"):
        assert "is an input" in refusal("fill", source, "./dem.tif", "--overwrite")
    assert "is an input" in refusal("fill", write("new.tif.ovr", BOWL), "new.tif", "--overwrite")
    outlets = write("outlets.tif", BOWL)
    assert "is an input" in refusal("fill", dem, outlets, "--outlets", outlets, "--overwrite")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["gone/out.tif"], "the folder gone does not exist"),
        (["out.tif", "--depth", "gone/depth.tif"], "the folder gone does not exist"),
        (["out.asc"], ".tif or .tiff"),
        (["out.tif", "--picture", "out.jpg"], ".png"),
        (["out.tif", "--depth", "./out.tif"], "two outputs"),
    ],
)
def test_a_bad_name_is_refused_and_leaves_nothing(words, cause):
    assert cause in refusal("fill", write("dem.tif", BOWL), *words)
    assert os.listdir() == ["dem.tif"]


@pytest.mark.parametrize(
    ("side", "words"), [(600, []), (600, ["--compress", "none"]), (20, ["--picture", "p.png"])]
)
def test_a_write_that_fails_is_named_and_loses_nothing(side, words):
    dem = noise(side)
    Path("out.tif").write_text("earlier")
    done = run(
        "fill",
        dem,
        "out.tif",
        "--overwrite",
        *words,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000)),
    )
    assert done.returncode == 3
    assert "File too large" in done.stderr
    assert sorted(os.listdir()) == ["dem.tif", "out.tif"]
    assert Path("out.tif").read_text() == "earlier"


@pytest.mark.parametrize("awaited", [".mulbul-*", ".mulbul-*/out.tif"])
def test_ctrl_c_leaves_nothing(awaited):
    command = [MULBUL, "fill", noise(3000), "out.tif", "--depth", "depth.tif", "--threads", "1"]
    with subprocess.Popen(
        command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        while not list(Path().glob(awaited)):
            assert process.poll() is None
            time.sleep(0.002)
        process.send_signal(signal.SIGINT)
    assert process.returncode == -signal.SIGINT
    assert os.listdir() == ["dem.tif"]


def test_progress_shows_on_a_terminal_only():
    def held_up(stderr):
        command = [MULBUL, "fill", "dem.tif", "out.tif", "--overwrite", "--outlets", "late.csv"]
        process = subprocess.Popen(command, stderr=stderr)
        with open("late.csv", "w") as late:
            time.sleep(0.4)
            late.write("x,y\n300001,4099999\n")
        return process.communicate()[1]

    noise(50)
    os.mkfifo("late.csv")
    screen, terminal = pty.openpty()
    held_up(terminal)
    os.set_blocking(screen, False)
    assert b"% reading" in os.read(screen, 1000)
    assert held_up(subprocess.PIPE) == b""
