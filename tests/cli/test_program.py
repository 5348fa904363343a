import gzip
import os
import pty
import re
import subprocess

import pytest
from program import BUILD, EXAMPLES, MULBUL, ROOT, answer, data, refusal, run

COMMANDS = ["fire", "rain", "check", "fill", "drainage", "flood", "inundate", "spread", "escape"]
COMMANDS += ["wildfire"]


def test_version():
    assert re.fullmatch(r"mulbul \d+\.\d+\.\d+\n", answer("--version"))


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(command):
    for page in (answer("--help"), answer(command, "--help")):
        assert f"mulbul {command}" in page.split("Examples:")[1]


def test_the_man_page_and_completions_have_every_option(tmp_path):
    answer(ROOT / "packaging/help/generate.sh", MULBUL, program="sh", cwd=tmp_path)
    man = gzip.decompress((tmp_path / "mulbul.1.gz").read_bytes()).decode().replace("\\-", "-")
    bash, fish, zsh = ((tmp_path / f"mulbul.{end}").read_text() for end in ("bash", "fish", "zsh"))
    for command in COMMANDS:
        options = set(
            re.findall(r"^ {2,10}(?:-h, *)?--([a-z-]+)", answer(command, "--help"), re.MULTILINE)
        )
        for text, section, option in [
            (man, rf"\.SH MULBUL {command.upper()}\n(.*?)\.SH", r"\\fB\\&--([a-z-]+)"),
            (bash, rf" {command}\) words='(.*?)'", r"--([a-z-]+)"),
            (fish, rf"__mulbul_in {command}'( -l \S+)", r"-l (\S+)"),
            (zsh, rf" {command}\) _arguments(.*?);;", r"'\*?--([a-z-]+)"),
        ]:
            assert set(re.findall(option, "".join(re.findall(section, text, re.DOTALL)))) == options


def test_a_command_describes_its_options():
    records = [line.split("\t") for line in answer("flood", "--describe").splitlines()]
    described = {name: rest for _, _, name, _, *rest in records}
    assert described["DEM"] == ["Operands", "", "", "required", "", "", ""]
    assert described["--rain"] == ["The rain", "LENGTH", "", "", "repeats", "", ""]
    assert described["--holes"][1:3] == ["drain|hold", "drain hold"]
    assert described["--runoff"][:3] == ["The rain", "FRACTION|RASTER", ""]


@pytest.mark.parametrize("words", [[], ["smoke"], ["fire", "a", "b"], ["rain", "--threads", "0"]])
def test_bad_usage_points_to_help(words):
    assert "--help" in refusal(*words)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["watershed", "a", "b"], 'no such command: "watershed"; the nearest is "drainage"'),
        (["flod", "--help"], 'the nearest is "flood"'),
        (["fier"], 'the nearest is "fire"'),
        (["ESCAPE"], 'the nearest is "escape"'),
        (["evacuate"], 'the nearest is "escape"'),
        (["help"], 'the nearest is "--help"'),
        (["dem.tif", "fill"], '"dem.tif"; the commands are fill, drainage,'),
        (["--json", "rain"], '"--json" goes after the command'),
        (["--verison"], "the nearest is --version"),
        (["rain", "-json"], "the nearest is --json"),
        (["fire", "--explian"], 'no such option: "--explian"; the nearest is --explain'),
        (["flood", "a", "b", "--rian", "60mm"], "the nearest is --rain"),
    ],
)
def test_a_misspelling_is_named_with_what_is_nearest(words, said):
    assert said in refusal(*words)


def test_the_commands_are_grouped_by_subject(tmp_path):
    expected = "Water fill drainage flood inundate Fire spread wildfire Getting out escape"
    expected += " Puzzles fire rain check"
    listed = answer("--help").split("--version")[1].split("Examples:")[0]
    assert (
        " ".join(re.findall(r"^(?:  )?([A-Z][a-z ]+(?=:$)|[a-z]+)", listed, re.MULTILINE))
        == expected
    )
    answer(ROOT / "packaging/help/generate.sh", MULBUL, program="sh", cwd=tmp_path)
    man = gzip.decompress((tmp_path / "mulbul.1.gz").read_bytes()).decode().split(".SH MULBUL")[0]
    names = re.findall(r"^(?:\.SS |\\fB\\&(?=\w+\\fR))([\w ]+)", man, re.MULTILINE)
    assert " ".join(names) == f"Options {expected}"


def test_the_puzzles_start_without_gdal():
    loaded = run("rain", stdin="1", env=os.environ | {"LD_DEBUG": "libs"}).stderr
    assert "libhwy" in loaded
    assert "gdal" not in loaded


def test_a_file_that_cannot_be_read_is_named(tmp_path):
    assert "gone.txt: No such file" in refusal("fire", tmp_path / "gone.txt")
    assert "Is a directory" in refusal("rain", tmp_path)


def test_a_result_that_cannot_be_written_is_a_failure():
    with open("/dev/full", "w") as full:
        command = [MULBUL, "fire", EXAMPLES / "office.txt"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, check=False)
    assert done.returncode == 3
    assert b"No space left" in done.stderr


@pytest.mark.parametrize(("command", "typed", "result"), [("fire", "@", 1), ("rain", "2 0 3", 2)])
def test_says_what_it_waits_for_on_a_terminal(command, typed, result):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, f"{typed}\n\x04".encode())
    done = subprocess.run(
        [MULBUL, command], stdin=terminal, capture_output=True, timeout=20, check=True
    )
    assert b"waiting for" in done.stderr
    assert int(done.stdout) == result


@pytest.mark.parametrize("name", ["library", "town"])
def test_a_cpp_example_prints_what_its_comments_say(name, monkeypatch):
    source = (EXAMPLES / f"{name}.cpp").read_text()
    monkeypatch.chdir(ROOT)
    stated = re.findall(r";  // (\S+)$", source, re.MULTILINE)
    assert answer(program=BUILD / f"examples/{name}_example").split() == stated


def test_the_docs_show_the_first_cpp_example_as_it_is():
    source = (EXAMPLES / "library.cpp").read_text()
    assert f"```cpp\n{source}```" in (ROOT / "docs/cpp.md").read_text()


def test_the_demo_runs_every_command():
    shown = re.findall(r"^show mulbul (\w+)", (ROOT / "scripts/demo").read_text(), re.MULTILINE)
    assert set(shown) == set(COMMANDS)


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_docs_links_lead_somewhere_and_the_readme_has_every_page():
    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"/{page.name})" not in readme] == []


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
@pytest.mark.heavy
def test_the_docs_examples_print_what_they_show(page, tmp_path):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    if " data/" in page.read_text():
        (tmp_path / "data").symlink_to(data("."))
    path = {"PATH": f"{MULBUL.parent}:{os.environ['PATH']}"}
    for block in re.findall(r"```console\n(.*?)```", page.read_text(), re.DOTALL):
        for command, shown in re.findall(
            r"^\$ ((?:.*\\\n)*.*)\n((?:[^$].*\n)*)", block, re.MULTILINE
        ):
            done = subprocess.run(
                command,
                shell=True,
                cwd=tmp_path,
                env=os.environ | path,
                text=True,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                check=False,
            )
            assert done.stdout == shown, command
