"""The commands as `mulbul [COMMAND] --describe` gives them. cli/description.hpp has the format."""

import re
from dataclasses import dataclass

Records = list[list[str]]


@dataclass(frozen=True)
class Option:
    """An option or an operand."""

    name: str
    help: str
    group: str
    forms: tuple[str, ...]  # What it takes: placeholders, and words to type. A flag has none.
    required: bool
    repeats: bool
    needs: tuple[str, ...]
    excludes: tuple[str, ...]

    @property
    def is_operand(self) -> bool:
        return not self.name.startswith("-")

    @property
    def is_folder(self) -> bool:
        return self.forms == ("DIR",)

    @property
    def extensions(self) -> list[str]:
        """Of the file that it names for writing, if it does."""
        return [form.removeprefix("OUT.") for form in self.forms if form.startswith("OUT.")]


@dataclass(frozen=True)
class Command:
    name: str
    summary: str
    group: str
    options: tuple[Option, ...]
    files: tuple[str, ...]  # All that it may write in its DIR.
    footer: str

    @property
    def writes_maps(self) -> bool:
        return any(o.is_operand and (o.is_folder or o.extensions) for o in self.options)

    def is_common(self, option: Option) -> bool:
        """Whether it is required, is in the help's notes and examples, or stands for such a one."""
        shown = set(re.findall(r"--[a-z-]+", self.footer))
        return option.required or not shown.isdisjoint((option.name, *option.excludes))


def records_of(text: str) -> Records:
    return [line.split("\t") for line in text.splitlines()]


def of_kind(records: Records, *kinds: str) -> Records:
    """Their fields, from the name on."""
    return [record[2:] for record in records if record[0] in kinds]


def read_command(name: str, group: str, records: Records) -> Command:
    takes = {fields[0]: fields[1] for fields in of_kind(records, "takes")}

    def read_option(fields: list[str]) -> Option:
        name, text, group, placeholder, _, required, repeats, needs, excludes = fields[:9]
        forms = takes.get(name, placeholder if name.startswith("-") else name)
        return Option(
            name,
            text,
            group,
            tuple(forms.split("|")) if forms else (),
            bool(required),
            bool(repeats),
            tuple(needs.split()),
            tuple(excludes.split()),
        )

    return Command(
        name,
        of_kind(records, "summary")[0][1],
        group,
        tuple(map(read_option, of_kind(records, "operand", "option"))),
        tuple(fields[0] for fields in of_kind(records, "file")),
        "\n".join(fields[1] for fields in of_kind(records, "footer")),
    )
