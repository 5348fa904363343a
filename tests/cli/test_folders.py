"""What goes into a DIR, and what --overwrite takes out of it."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from maps import at, read, summary, write
from program import answer, refusal, run
from studies import held_in

RECORD = ".written-by-mulbul"
FLOOD = ["flood", "dem.tif", "out"]
ESCAPE = ["escape", "open", "out", "--dem", "dem.tif", "--exits", "edge"]
WHOLE_FLOOD = [*FLOOD, "--rain", "60mm", "--intensity", "40mm/h", "--buildings", at(4, 4)]
WHOLE_ESCAPE = [*ESCAPE, "--people", at(4, 4), "--speeds", "1m/s"]
MINE = "name,x,y\nmine,1,2\n"
each_whole = pytest.mark.parametrize("whole", [WHOLE_FLOOD, WHOLE_ESCAPE], ids=["flood", "escape"])


@pytest.fixture(autouse=True)
def terrain(in_empty_folder):
    write("dem.tif", np.random.default_rng(1).random((9, 9), np.float32), unit="m")
    os.mkdir("out")


def listing():
    return set(os.listdir("out")) - {RECORD}


def overwrite(*words):
    """The notes on the folder."""
    findings = summary(*words)["findings"]
    return " ".join(note["message"] for note in findings if note["kind"] == "outputs")


@pytest.mark.parametrize(("command", "name"), [(FLOOD, "buildings.csv"), (ESCAPE, "people.csv")])
def test_a_users_file_with_an_outputs_name_stays(command, name):
    Path("out", name).write_text(MINE)
    answer(*command)
    assert f"out/{name} is not a file that mulbul wrote" in overwrite(*command)
    assert Path("out", name).read_text() == MINE


@pytest.mark.parametrize(
    ("command", "name"),
    [(WHOLE_FLOOD, "buildings.csv"), (WHOLE_ESCAPE, "people.csv"), (FLOOD, "report.html")],
)
def test_nor_is_it_replaced(command, name):
    Path("out", name).write_text(MINE)
    for words in ([], ["--overwrite"]):
        assert f"{name}: this is not a file that mulbul wrote" in refusal(*command, *words)
    assert os.listdir("out") == [name]
    assert Path("out", name).read_text() == MINE


def test_what_is_removed_is_named_and_a_copied_folder_is_known():
    answer(*WHOLE_FLOOD)
    os.rename("out", "earlier")
    shutil.copytree("earlier", "out", copy_function=shutil.copyfile)
    for name in ("depth.tif.ovr", "onset.tif.aux.xml", "buildings.csv.msk", "notes.txt"):
        Path("out", name).write_text(MINE)
    before = listing()
    done = run(*FLOOD, "--overwrite")
    gone = {"arrival.tif", "buildings.csv", "depth.png", "depth.tif", "flow.tif"}
    gone |= {"depth.tif.ovr", "onset.tif.aux.xml"}
    assert before - listing() == gone
    assert ", ".join(f"out/{name}" for name in sorted(gone)) in done.stderr


def test_a_users_raster_keeps_its_sidecars():
    write("out/depth.tif", [[1]])
    Path("out/depth.tif.aux.xml").write_text("<PAMDataset/>")
    shutil.copy("dem.tif", "out/arrival.tif.ovr")
    before = listing()
    overwrite(*FLOOD)
    assert before < listing()


def test_an_edited_file_is_the_users():
    answer(*WHOLE_ESCAPE)
    table = Path("out/people.csv")
    edited = table.read_text().replace("safe", "SAFE")
    table.write_text(edited)
    for _ in range(2):
        assert "has been changed since" in refusal(*WHOLE_ESCAPE, "--overwrite")
        assert "people.csv has been changed since" in overwrite(*ESCAPE)
    assert table.read_text() == edited
    table.unlink()
    overwrite(*WHOLE_ESCAPE)


def test_a_geopackage_that_was_only_opened_is_not_edited():
    answer(*FLOOD)
    with closing(sqlite3.connect("out/ponds.gpkg")) as opened:
        opened.execute("PRAGMA journal_mode=WAL")
    assert overwrite(*FLOOD) == ""
    with closing(sqlite3.connect("out/ponds.gpkg")) as opened:
        opened.execute("PRAGMA journal_mode=WAL")
        opened.execute("CREATE TABLE layer_styles (style)")
        assert "has been changed since" in refusal(*FLOOD, "--overwrite")
    assert "has been changed since" in refusal(*FLOOD, "--overwrite")


@pytest.mark.parametrize("target", ["../kept.csv", "nowhere"])
def test_a_link_is_the_users(target):
    answer(*WHOLE_FLOOD)
    os.rename("out/buildings.csv", "kept.csv")
    os.symlink(target, "out/buildings.csv")
    assert "not a file that mulbul wrote" in refusal(*WHOLE_FLOOD, "--overwrite")
    overwrite(*FLOOD)
    assert os.readlink("out/buildings.csv") == target


@each_whole
def test_a_folder_with_no_record_is_known_by_its_contents(whole):
    """As release 0.1.0 left it."""
    answer(*whole)
    os.remove(f"out/{RECORD}")
    assert overwrite(*whole) == ""
    os.remove(f"out/{RECORD}")
    overwrite(*whole, "--only", "report")
    assert listing() == {"report.html"}


def test_so_is_a_table_that_was_edited_there():
    answer(*WHOLE_FLOOD)
    os.remove(f"out/{RECORD}")
    next_day = os.stat("out/onset.tif").st_mtime + 86400
    os.utime("out/buildings.csv", (next_day, next_day))
    for _ in range(2):
        assert "buildings.csv has been changed" in overwrite(*FLOOD)


@pytest.mark.parametrize("after_a_run", [False, True])
def test_a_table_copied_from_another_run_is_the_users(after_a_run):
    answer(*WHOLE_ESCAPE)
    os.rename("out", "other")
    os.mkdir("out")
    if after_a_run:
        answer(*ESCAPE)
    shutil.copy("other/people.csv", "out")
    overwrite(*ESCAPE)
    assert "people.csv" in listing()


def test_two_commands_share_a_folder():
    answer(*WHOLE_FLOOD)
    overwrite(*WHOLE_ESCAPE, "--hazard", "out/arrival.tif")
    Path("out/ponds.csv").write_text(Path("out/ponds.csv").read_text() + "a remark\n")
    assert "ponds.csv has been changed" in overwrite(*FLOOD, "--only", "onset")
    assert {"people.csv", "outcome.tif.aux.xml", "ponds.csv"} < listing()
    assert "arrival.tif" not in listing()


@each_whole
@pytest.mark.heavy
def test_only_writes_the_same_files_and_summary(whole):
    def totals(*words):
        return json.loads(answer(*whole, *words, "--json")) | {"findings": None}

    expected = totals()
    names = listing()
    os.rename("out", "whole")
    for stem in {name.split(".")[0] for name in names}:
        assert totals("--only", stem) == expected
        assert listing() == {name for name in names if name.startswith(stem + ".")}
        for name in listing() - {"report.html", "ponds.gpkg", "routes.gpkg"}:  # they are stamped
            assert held_in(Path("out", name)) == held_in(Path("whole", name))
        shutil.rmtree("out")


def test_only_takes_lists_and_may_repeat():
    answer("flood", "--only", "Onset, ponds", "dem.tif", "out", "--only", "catchments")
    assert listing() == {"onset.tif", "ponds.csv", "ponds.gpkg", "catchments.tif"}
    assert read("out/onset.tif").shape == (9, 9)


@pytest.mark.parametrize(
    ("words", "cause", "right"),
    [
        ([*FLOOD, "--only=onset,pond"], "pond", "catchments, onset, ponds, report"),
        ([*FLOOD, "--only=onset.tif"], "no output is called", "catchments, onset, ponds, report"),
        ([*FLOOD, "--only", ""], "no output is called", "catchments, onset, ponds, report"),
        ([*FLOOD, "--only=depth"], "depth needs --rain", "catchments, onset, ponds, report"),
        ([*FLOOD, "--only=report", "--no-report"], "--no-report", "catchments, onset, ponds"),
        ([*ESCAPE, "--only=routes"], "--people", "latest_departure, outcome, report, walk_time"),
        ([*WHOLE_ESCAPE, "--only=routes", "--no-routes"], "--no-routes", "speed_needed, walk_time"),
    ],
)
def test_only_lists_the_right_names(words, cause, right):
    message = refusal(*words)
    assert cause in message
    assert message.endswith(f" {right}\n")
    assert os.listdir("out") == []


def test_a_plan_brings_its_person():
    Path("plan.txt").write_text("#@.\n")
    answer("escape", "plan.txt", "out", "--only", "people")
    assert listing() == {"people.csv"}
