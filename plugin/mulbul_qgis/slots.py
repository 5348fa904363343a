"""Which parameters a command has. An option has one for each kind of value that it takes."""

import re
from dataclasses import dataclass
from enum import Enum

from .description import Command, Option

# The plugin gives these itself, or has another way to the same end.
JSON = "--json"
WITHOUT_PARAMETERS = (JSON, "--help", "--quiet")


class Kind(Enum):
    """The value is what a label calls it."""

    FLAG = "flag"
    WORD = "choice"
    TEXT = "typed"
    FIELD = "field"
    POINT = "point"
    RASTER = "raster"
    VECTOR = "vector layer"
    TABLE = "table"
    LAYERS = "more layers"
    FILE = "file"
    OUT = "output"
    FOLDER = "folder"


KINDS = {
    "CSV": [Kind.TABLE],
    "DEM": [Kind.RASTER],
    "DIR": [Kind.FOLDER],
    "FIELD": [Kind.FIELD],
    "FILE": [Kind.FILE],
    "PLACES": [Kind.VECTOR, Kind.TEXT, Kind.LAYERS],
    "POINT": [Kind.POINT],
    "RASTER": [Kind.RASTER],
    "SERIES": [Kind.TABLE],
    "VECTOR": [Kind.VECTOR],
}


@dataclass(frozen=True)
class Slot:
    option: Option
    kind: Kind
    forms: tuple[str, ...]  # Those of the option that it is for.
    is_first: bool
    is_alone: bool

    @property
    def name(self) -> str:
        """Such as RUNOFF, and RUNOFF_RASTER for a second kind."""
        return key_of(self.option.name) + ("" if self.is_first else f"_{self.kind.name}")


def key_of(name: str) -> str:
    """What Processing calls an option or a file."""
    return re.sub(r"\W", "_", name.lstrip("-")).upper()


def kinds_of(form: str) -> list[Kind]:
    if form.startswith("OUT."):
        return [Kind.OUT]
    return KINDS.get(form, [Kind.WORD if re.fullmatch(r"[a-z0-9_]+", form) else Kind.TEXT])


def slots_of_option(option: Option) -> list[Slot]:
    forms: dict[Kind, list[str]] = {} if option.forms else {Kind.FLAG: []}
    for form in option.forms:
        for kind in kinds_of(form):
            forms.setdefault(kind, []).append(form)
    return [
        Slot(option, kind, tuple(forms[kind]), place == 0, len(forms) == 1)
        for place, kind in enumerate(forms)
    ]


def slots_of(command: Command) -> list[Slot]:
    options = [option for option in command.options if option.name not in WITHOUT_PARAMETERS]
    return [slot for option in options for slot in slots_of_option(option)]
