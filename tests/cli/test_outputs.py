"""An output appears whole or not at all, and nothing earlier is lost."""

import fcntl
import os
import pty
import re
import resource
import shutil
import signal
import subprocess
import time
from itertools import accumulate, product
from pathlib import Path

import numpy as np
import pytest
from maps import Raster, between, gdal, write
from program import MULBUL, answer, refusal, run, slow
from studies import STUDIES, Town, contents, each_study

BOWL = between(6, [6, 2, 6])
RECORD = ".written-by-mulbul"
FULL = r"mulbul: \S*out\S*: cannot write.*: .*(No space left|disk is full).*\n"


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


def sizes_in(folder):
    return [path.stat().st_size for path in Path(folder).iterdir()]


def rerun(study):
    """A command, and what it writes. `out` is left with what it wrote of a smaller town."""
    os.mkdir("smaller")
    os.chdir("smaller")
    answer(*Town(31).command(study))
    os.chdir("..")
    command = [*Town(41).command(study), "--overwrite", "--quiet"]
    answer(*command)
    os.rename("out", "whole")
    os.rename("smaller/out", "out")
    return command, contents("whole")


@each_study("inundate", "wildfire")
def test_a_limit_on_a_files_size_loses_nothing(study):
    command, _ = rerun(study)
    earlier, most = contents("out"), max(sizes_in("whole")) // 2
    done = run(*command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most, most)))
    assert done.returncode == 3
    assert re.match(r"mulbul: \S*out/\S+: cannot write: ", done.stderr)
    assert contents("out") == earlier


def in_order_written(folder):
    return sorted(Path(folder).glob("[!.]*"), key=lambda path: path.stat().st_mtime_ns)


@slow
@pytest.mark.parametrize("study", STUDIES)
def test_a_disk_that_fills_at_each_file_in_turn(study):
    """A file system of the test's own, which runs out of pages or of inodes."""
    private = ["--map-root-user", "--mount", "sh", "-c"]
    if run(*private, "mount -t tmpfs tmpfs .", program="unshare").returncode != 0:
        pytest.skip("this system lets no user mount a file system")
    command, whole = rerun(study)
    earlier, page = contents("out"), resource.getpagesize()
    os.rename("out", "earlier")
    os.mkdir("out")
    taken = sum(-(-size // page) for size in sizes_in("earlier"))
    sizes = (-(-path.stat().st_size // page) for path in in_order_written("whole"))
    ends = list(accumulate(sizes, initial=taken))
    pages = {end + more for end in ends for more in (-1, 0, 1)} - {taken - 1} | {2 * ends[-1]}
    limits = [f"size={count * page}" for count in sorted(pages)]
    limits += [f"nr_inodes={len(earlier) + count}" for count in range(1, 2 * len(whole) + 3)]
    script = 'mount -t tmpfs -o $0 tmpfs out && cp -a earlier/. out && "$@"'
    script += "; code=$?; cp -a out left; exit $code"
    messages, answered = "", False
    for limit in limits:
        done = run(*private, script, limit, MULBUL, *command, program="unshare")
        if done.returncode == 0:
            answered = True
            assert contents("left") == whole, limit
        else:
            assert done.returncode == 3, (limit, done.stderr)
            assert re.fullmatch(FULL, done.stderr), (limit, done.stderr)
            assert contents("left") == earlier, limit
        messages += done.stderr
        shutil.rmtree("left")
    assert answered
    assert [name for name in whole if name.removesuffix(".aux.xml") not in messages] in (
        [],
        [RECORD],
    )


@slow
@pytest.mark.parametrize("study", STUDIES)
def test_a_signal_at_each_file_in_turn(study):
    command, whole = rerun(study)
    earlier = contents("out")
    names = [path.name for path in in_order_written("whole")]
    for ending, name in product([signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ["", *names]):
        lock = os.open("out", os.O_RDONLY)
        fcntl.flock(lock, fcntl.LOCK_EX)  # so that the run cannot finish first
        left = set(Path("out").glob(f".mulbul-*/{name}"))
        with subprocess.Popen(
            [MULBUL, *command], preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        ) as process:
            while set(Path("out").glob(f".mulbul-*/{name}")) == left:
                assert process.poll() is None
                time.sleep(0.001)
            process.send_signal(ending)
        os.close(lock)
        assert process.returncode == -ending
        assert contents("out", but_hidden_folders=ending == signal.SIGKILL) == earlier
    answer(*command)
    assert contents("out", but_hidden_folders=True) == whole
