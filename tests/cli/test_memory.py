"""Under any cap on memory, a run answers or says why not, and leaves nothing behind."""

import os
import re
import resource
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from maps import at, write, write_features
from program import BUILD, EXAMPLES, MULBUL, SANITIZED, answer, limit_memory, peak_bytes, run, slow
from studies import STUDIES, Town, contents, each_study

pytestmark = [
    pytest.mark.skipif(SANITIZED, reason="the sanitizers cannot be limited"),
    pytest.mark.heavy,
]
MIB = 1 << 20
NOT_LOADED = 127


def noise(side):
    """A pit in every nine cells, and one pond with a ragged shore."""
    heights = np.random.default_rng(1).normal(0, 0.05, (side, side)).astype(np.float32)
    heights[[0, -1]] = heights[:, [0, -1]] = 0.05
    return write("dem.tif", heights, unit="m")


def capped(size, *words):
    os.makedirs("out", exist_ok=True)
    done = run(*words, "--quiet", preexec_fn=limit_memory(size), timeout=600)
    assert done.returncode == 0 or os.listdir("out") == []
    return done


@pytest.fixture(scope="module")
def loaded():
    """About the least cap under which GDAL's libraries load."""
    caps = range(32 * MIB, 2048 * MIB, 8 * MIB)
    return next(
        cap
        for cap in caps
        if run("fill", "--help", preexec_fn=limit_memory(cap)).returncode != NOT_LOADED
    )


def refusals_on_the_way(cap, *words):
    """Gives the run what each refusal asks for, until it answers."""
    messages = ""
    while (done := capped(cap, *words)).returncode != 0:
        assert done.returncode == 2, done.stderr
        needed, *free = map(int, re.findall(r"(\d+) MiB", done.stderr))
        cap += (needed - free[0] + 2 if free else 8) * MIB
        messages += done.stderr
    return messages


def test_pits_and_outlines_are_in_the_estimate(loaded):
    words = ["flood", noise(900), "out", "--rain", "60mm", "--only", "ponds"]
    messages = refusals_on_the_way(loaded + 48 * MIB, *words)
    assert "pits need" in messages
    assert "outlining" in messages


def test_a_raster_of_people_is_in_the_estimate(loaded):
    ground = write("ground.tif", np.ones((500, 500), np.uint8))
    words = ["escape", ground, "out", "--exits=edge", "--people", ground, "--only=walk_time"]
    assert "250,000 places need" in refusals_on_the_way(loaded + 48 * MIB, *words)


@pytest.mark.parametrize(("name", "cause"), [("a.csv", "lines"), ("a.geojsonl", "places so far")])
def test_so_is_a_long_list_of_them(loaded, name, cause):
    feature = '{"type":"Feature","geometry":{"type":"Point","coordinates":[0.5,0.5]}}\n'
    Path("a.csv").write_text("x,y\n" + "0.5,0.5\n" * 50_000)
    Path("a.geojsonl").write_text(feature * 50_000)
    Path("plan.txt").write_text("..\n")
    words = ["escape", "plan.txt", "out", "--people", name, "--only=walk_time"]
    assert f"{cause} need" in refusals_on_the_way(loaded + 48 * MIB, *words)


@pytest.mark.parametrize(
    "words",
    [
        ["escape", "ground.tif", "out", "--exits", at(0, 0), "--only=outcome", "--people"],
        ["spread", "ground.tif", "out/a.tif", "--from", at(0, 0), "--picture=out/a.png", "--to"],
    ],
    ids=lambda words: words[0],
)
def test_routes_are_in_the_estimate(loaded, words):
    write("ground.tif", np.array([[1, 1, 0, 1] * 750, [0, 1, 1, 1] * 750], np.uint8))  # it winds
    Path("row.csv").write_text("x,y\n" + "".join(f"{at(i // 2 * 2 + 1, 1)}\n" for i in range(3000)))
    assert "3,000 routes need" in refusals_on_the_way(loaded + 48 * MIB, *words, "row.csv")


@pytest.mark.parametrize("network", [False, True])
def test_a_straight_route_takes_no_room_for_its_length(network):
    """Held cell by cell, these would take 72 MB; or 36 MB as the network's arcs."""
    ground = write("ground.tif", np.ones((3, 3000), np.uint8))
    ends = ",".join(at(column, 1).replace(",", " ") for column in (0, 2999))
    roads = write_features(Path("roads.geojson"), [(f"LINESTRING ({ends})", {})])
    Path("row.csv").write_text("x,y\n" + "".join(f"{at(i, 1)}\n" for i in range(3000)))
    words = ["escape", *([roads, "--network"] if network else [ground]), "out", "--overwrite"]
    words += ["--exits", at(0, 1), "--people", "row.csv", "--only"]
    assert peak_bytes(*words, "routes") < peak_bytes(*words, "people") + 16 * MIB


@each_study("inundate", "network")
def test_a_run_that_is_given_what_it_asks_for_finishes(loaded, study):
    command = Town(500).command(study)
    assert "need" in refusals_on_the_way(loaded + 48 * MIB, *command)


@slow
@pytest.mark.parametrize("study", STUDIES)
def test_under_any_cap_the_answer_is_the_same_or_there_is_none(loaded, study):
    command = [*Town(200).command(study), "--json"]
    expected = answer(*command, "--quiet"), contents("out")
    cap, answers = loaded, 0
    while answers < 3:
        shutil.rmtree("out")
        done = capped(cap := cap + 7 * MIB, *command)
        if done.returncode == 0:
            answers += 1
            assert (done.stdout, contents("out")) == expected, cap
        else:
            assert done.returncode in {2, 3}, (cap, done.stderr)
            assert re.fullmatch(r"mulbul: .*memory.*\n", done.stderr), (cap, done.stderr)


@slow
@pytest.mark.parametrize("study", STUDIES)
def test_ten_times_the_town(study):
    """Its people are ten times as many, and each goes √10 times as far."""

    def cost(side):
        os.mkdir(str(side))
        os.chdir(str(side))
        done = run("--format=%U %S %M", MULBUL, *Town(side).command(study), program="time")
        os.chdir("..")
        assert done.returncode == 0, done.stderr
        user, system, peak = map(float, done.stderr.split()[-3:])
        return np.array([user + system, peak])

    seconds, memory = cost(1000) / cost(316)
    assert seconds < (40 if "--queues" in STUDIES[study] else 15)
    assert memory < 10


@pytest.mark.parametrize(
    "words",
    [
        ["flood", "dem.tif", "out", "--rain", "60mm", "--buildings"],
        ["escape", "open", "out", "--dem", "dem.tif", "--people", at(9, 9), "--exits"],
        ["spread", "open", "out/a.tif", "--dem", "dem.tif", "--picture", "out/a.png", "--from"],
    ],
    ids=lambda words: words[0],
)
def test_memory_that_runs_out_after_the_estimate(words):
    """The cap is lowered while the run waits for its last input."""
    noise(100)
    os.mkfifo("late.csv")
    ends = []
    for room in (0, 2, 8, 17, 200):
        shutil.rmtree("out", ignore_errors=True)
        os.mkdir("out")
        command = [MULBUL, *words, "late.csv", "--quiet"]
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        ) as process:
            with open("late.csv", "w") as late:
                pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[0])
                cap = pages * resource.getpagesize() + room * MIB
                resource.prlimit(process.pid, resource.RLIMIT_AS, (cap, cap))
                late.write(f"x,y\n{at(50, 50)}\n")
            message = process.communicate(timeout=60)[1]
        ends.append(process.returncode)
        if process.returncode != 0:
            assert (process.returncode, message) == (3, b"mulbul: out of memory\n")
            assert os.listdir("out") == []
    assert (ends[0], ends[-1]) == (3, 0)


def test_a_cap_that_leaves_no_room_to_start(loaded):
    maps = ["fill", noise(9), "out/a.tif"]
    puzzle = ["fire", EXAMPLES / "office.txt", "--gif", "out/a.gif", "--overwrite"]
    for words, caps in [
        (maps, range(loaded - 8 * MIB, loaded + 24 * MIB, 2 * MIB)),
        (puzzle, range(5 * MIB, 12 * MIB, MIB // 16)),
    ]:
        for cap in caps:
            done = capped(cap, *words)
            if done.returncode not in {0, NOT_LOADED}:
                assert done.returncode in {2, 3}
                assert re.match(r"mulbul: .*memory", done.stderr)


@slow
@pytest.mark.parametrize("study", STUDIES)
def test_no_study_reads_memory_that_it_has_not_set(study):
    """The sanitizers cannot see this, nor into other libraries."""
    maps = BUILD / "libexec/mulbul/mulbul-maps"
    answer("--quiet", "--error-exitcode=99", maps, *Town(31).command(study), program="valgrind")
