"""`escape` on a grid, with people who differ, queue and fill their exits."""

from pathlib import Path

import numpy as np
import pytest
from maps import assert_equal, at, read, read_table, summary, write
from program import AS_SAVED, refusal, run


def corridor(*options, length=11):
    """Its exit is the last cell, and the hazard comes everywhere at 20 s."""
    wave = write("wave.tif", np.full((1, length), 20.0), unit="s")
    scene = "--hazard", wave, "--speed", "1m/s", "--no-report"
    return "escape", "open", "out", *scene, *options


def test_people_have_their_own_speed_and_delay_only_when_asked():
    rows = f"{at(0, 0)},1.44,\n{at(0, 0)},,0.2\n{at(0, 0)},1 m/s,5 s\n"
    Path("homes.csv").write_text("x,y,speed_km_h,Delay (min)\n" + rows)
    scene = corridor("--exits", at(10, 0), "--people", "homes.csv")
    assert summary(*scene)["people"]["escapes"] == 3
    summary(*scene, "--person-fields")
    people = read_table("out/people.csv")
    assert_equal([float(row["margin_s"]) for row in people], [-5, -2, 5], 1e-9)
    assert_equal([float(row["speed_needed_m_s"]) for row in people], [0.5, 10 / 8, 10 / 15], 1e-9)
    assert {row["reached_s"] for row in people} == {"20"}
    assert_equal(read("out/load.tif"), np.ones((1, 11)))

    Path("homes.csv").write_text(f"x,y,pace\n{at(0, 0)},1\n")
    assert "no field such as speed_m_s" in refusal(*scene, "--person-fields", "--overwrite")


def test_a_field_that_seems_meant_to_be_read_is_named():
    Path("homes.csv").write_text(f"x,y,speed_m_s,premovement_min,Residents\n{at(0, 0)},1,5,3\n")
    scene = corridor(
        "--exits", at(10, 0), "--people", "homes.csv", "--person-fields", "--overwrite"
    )
    notes = run(*scene).stderr
    assert '"premovement_min" is not read' in notes
    assert '"Residents" has head counts' in notes
    assert "head counts" not in run(*scene, "--weight", "residents").stderr


CURVES = {how: save("time_s,share\n0,0\n40,1\n") for how, save in AS_SAVED.items()} | {
    "per cent": "time (min);left (%)\n0;0\n0,5;75\n1;100\n",
    "signs": "time,share\n0 s,0%\n40 s,100%\n",
}


@pytest.mark.parametrize("how", CURVES)
def test_a_departure_curve_as_people_save_it(how):
    Path("curve.csv").write_bytes(CURVES[how].encode())
    Path("hall.csv").write_text(f"x,y,heads\n{at(0, 0)},100\n")
    people = "--people", "hall.csv", "--weight", "heads", "--delays", "curve.csv"
    assert summary(*corridor("--exits", at(10, 0), *people))["people"]["escapes"] == 25


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("0,0\n9,0.9", "its last share is 0.9"), ("0,0.6\n9,0.4\n20,1", "share falls at 9 s")],
)
def test_shares_that_are_no_curve_are_refused(rows, cause):
    Path("curve.csv").write_text(f"time_s,share\n{rows}\n")
    scene = corridor("--exits", "edge", "--people", at(0, 0), "--delays", "curve.csv")
    assert f"curve.csv: {cause}" in refusal(*scene).replace("its share falls", "share falls")


def test_full_exits_turn_people_away():
    Path("exits.csv").write_text(f"name,x,y,capacity\nnear,{at(1, 0)},3\nfar,{at(10, 0)},4\n")
    Path("hall.csv").write_text(f"x,y,heads\n{at(0, 0)},9\n")
    scene = corridor("--exits", "exits.csv", "--people", "hall.csv", "--weight", "heads")
    assert summary(*scene)["turned_away"] == 0
    found = summary(*scene, "--capacities")
    assert (found["turned_away"], found["people"]["too_late"]) == (2, 2)
    exits = [(row["people"], row["last_out_s"]) for row in read_table("out/exits.csv")]
    assert exits == [("3", "1"), ("4", "10")]


def test_each_stretch_of_edge_is_a_row_and_a_gate():
    floor = np.pad(np.ones((20, 40)), 1)
    floor[0, 5:9] = floor[-1, 30:34] = 1
    Path("hall.csv").write_text(
        'heads,WKT\n200,"POLYGON(({0} {1},{2} {1},{2} {3},{0} {3},{0} {1}))"\n'.format(
            *at(1, 1, 0.25).split(","), *at(40, 20, 0.25).split(",")
        )
    )
    people = "--people", "hall.csv", "--weight", "heads", "--scatter", "--no-report"
    scene = "escape", write("floor.tif", floor, size=0.25), "out", "--exits", "edge", *people
    assert "--queues counts the waiting" in run(*scene).stderr
    found = summary(*scene, "--queues")
    assert [way["name"] for way in found["exits"]] == ["edge"]
    doors = read_table("out/exits.csv")
    assert [door["name"] for door in doors] == ["edge 1", "edge 2"]
    busiest = max(int(door["people"]) for door in doors)
    assert found["clearance_s"] == pytest.approx(busiest / 0.91, rel=0.02)
    assert [gate["width_m"] for gate in read_table("out/queues.csv")[:2]] == ["1", "1"]
    assert read_table("out/people.csv")[0]["people_out"] == "200"


def test_the_what_ifs_name_the_place():
    Path("homes.csv").write_text(f"x,y\n{at(0, 0)}\n{at(12, 0)}\n{at(30, 0)}\n")
    asked = "--rank", at(5, 0), "--rank", at(35, 0), "--add-exits", "2"
    summary(*corridor("--exits", at(40, 0), "--people", "homes.csv", *asked, length=41))
    assert [(row["name"], row["people_lost"]) for row in read_table("out/ranking.csv")] == [
        ("2", "1"),
        ("1", "0"),
    ]
    assert Path("out/new_exits.csv").read_text() == f"x,y,people_saved\n{at(0, 0)},2\n"


def test_those_whom_the_hazard_only_cuts_off_are_isolated():
    ground = write("ground.tif", np.ones((1, 11)))
    wave = "--hazard", f"{at(4, 0)},{at(5, 0)}", "--hazard-at", "1s"
    found = summary("escape", ground, "out", "--exits", at(10, 0), "--people", at(0, 0), *wave)
    assert (found["isolated"], found["people"]["too_late"]) == (1, 1)


def test_a_users_own_exits_csv_in_the_folder_is_left_alone():
    Path("out").mkdir()
    Path("out/exits.csv").write_text(given := f"x,y\n{at(10, 0)}\n")
    done = run(*corridor("--exits", "out/exits.csv", "--people", at(0, 0)))
    assert (done.returncode, Path("out/exits.csv").read_text()) == (0, given)


def test_a_road_that_is_narrower_than_its_cells_keeps_its_width():
    Path("lane.csv").write_text('heads,WKT\n100,"LINESTRING(0 0,300 0)"\n')
    scene = "escape", "lane.csv", "out", "--cell-size=10m", "--width=1.3m", "--queues"
    people = "--people", "lane.csv", "--weight", "heads", "--exits", "299,0"
    assert summary(*scene, *people)["queues"][0]["longest_wait_s"] == pytest.approx(99 / 1.3)
