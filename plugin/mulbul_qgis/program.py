"""Finds the program, and asks it what it can do."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .description import Command, of_kind, read_command, records_of


class ProgramError(Exception):
    """Its text is for the user."""


@dataclass(frozen=True)
class Program:
    path: str
    version: str
    commands: tuple[Command, ...]
    unsafe_kinds: frozenset[str]  # Of findings by which results may look safer than they are.


def find_program(setting: str) -> str:
    """The one that is set; else the one installed with this plugin, or the one on the PATH."""
    if setting:
        return setting
    folder = Path(__file__).resolve().parents[1]
    is_installed = folder.match("share/qgis/python/plugins")
    beside = shutil.which(folder.parents[3] / "bin/mulbul") if is_installed else None
    if found := beside or shutil.which("mulbul"):
        return str(found)
    raise ProgramError("The program mulbul is not on the PATH")


def ask(path: str, *words: str) -> str:
    try:
        done = subprocess.run(
            [path, *words],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=30,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ProgramError(f"{path} cannot be run: {error}") from error
    if done.returncode != 0:
        raise ProgramError(f"{path} {' '.join(words)} failed: {done.stderr.strip()}")
    return done.stdout


def read_program(path: str) -> Program:
    records = records_of(ask(path, "--describe"))
    unsafe_kinds = frozenset(fields[0] for fields in of_kind(records, "warning"))
    if not unsafe_kinds:
        raise ProgramError(f"{path} is not mulbul, or is older than this plugin")

    def read(fields: list[str]) -> Command:
        name, _, group = fields[:3]
        return read_command(name, group, records_of(ask(path, name, "--describe")))

    # Each map command loads GDAL, and QGIS waits for this as it starts.
    with ThreadPoolExecutor() as pool:
        commands = [c for c in pool.map(read, of_kind(records, "command")) if c.writes_maps]
    return Program(path, ask(path, "--version").split()[-1], tuple(commands), unsafe_kinds)
