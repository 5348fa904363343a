"""Runs the built programs as a user would."""

import os
import resource
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MULBUL_BUILD", ROOT / "build/release"))
MULBUL = BUILD / "bin/mulbul"
EXAMPLES = ROOT / "examples"
SANITIZED = "-fsanitize" in (BUILD / "CMakeCache.txt").read_text()
slow = pytest.mark.skipif(SANITIZED or "MULBUL_SLOW" not in os.environ, reason="it is slow")


def run(*arguments, stdin="", program=MULBUL, **options):
    data = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run(
        [program, *map(str, arguments)], input=data, capture_output=True, check=False, **options
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


def answer(*arguments, **options):
    done = run(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def refusal(*arguments, **options):
    done = run(*arguments, **options)
    assert done.returncode == 2, done.stdout + done.stderr
    return done.stderr


def peak_bytes(*arguments):
    """Resident. A child of Python would start from Python's own peak."""
    done = run("--format=%M", MULBUL, *arguments, program="time")
    assert done.returncode == 0, done.stderr
    return int(done.stderr.split()[-1]) * 1024


def data(name):
    """A file or folder of the real data; the test is skipped without it."""
    folder = os.environ.get("MULBUL_DATA")
    if not folder or not (Path(folder) / name).exists():
        pytest.skip(f"MULBUL_DATA has no {name}")
    return Path(folder) / name


def limit_memory(size):
    """For `preexec_fn`. Sanitizers reserve terabytes, so they go unlimited."""
    return None if SANITIZED else lambda: resource.setrlimit(resource.RLIMIT_AS, (size, size))


AS_SAVED = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \n"),
    "trailing spaces": lambda text: text.replace("\n", " \t \n"),
    "indented": lambda text: "  " + text.replace("\n", "\n  "),
    "no last newline": lambda text: text.rstrip("\n"),
}
