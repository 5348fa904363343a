"""The package keeps all that tests/released records. Run as a program, this adds to the record."""

import dataclasses
import enum
import inspect
import sys
from functools import cached_property
from pathlib import Path

import mulbul
import pytest

sys.path.append(str(Path(__file__).resolve().parents[2] / "tests"))
from released import record

RELEASED = record.load("python.toml")


def function_facts(function):
    """A new parameter must have a default, or the list of those required would change."""
    parameters = inspect.signature(function).parameters.values()
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    facts = {
        "(by position)": [p.name for p in named if p.kind != p.KEYWORD_ONLY],
        "(required)": ", ".join(p.name for p in named if p.default is p.empty),
    }
    for p in parameters:
        facts[p.name] = p.kind.description + ("" if p.default is p.empty else f" = {p.default!r}")
    return facts


def class_tables(name, kind):
    if issubclass(kind, enum.Enum):
        return {name: {"(is int)": issubclass(kind, int)} | {m.name: m.value for m in kind}}
    if issubclass(kind, Warning):
        bases = [base.__name__ for base in reversed(kind.__mro__) if base.__module__ == "builtins"]
        return {name: {"(bases)": bases}}
    tables = {name: {}}
    if dataclasses.is_dataclass(kind):
        fields = [field.name for field in dataclasses.fields(kind)]
        tables[name]["(fields)"] = public = [field for field in fields if not field.startswith("_")]
        if public == fields:
            tables[f"{name}()"] = function_facts(kind)
    elif name in ("Series", "Wind"):
        tables[f"{name}()"] = function_facts(kind)
    for key, member in inspect.getmembers(kind):
        if key.startswith("_") or key in ("count", "index"):
            continue
        if isinstance(member, property | cached_property):
            tables[name][key] = "attribute"
        elif callable(member):
            tables[f"{name}.{key}()"] = function_facts(member)
    return tables


def surface():
    ponds = mulbul.flood([[9, 9, 9], [9, 1, 9], [9, 9, 9]]).ponds.dtype
    tables = {
        "__all__": {name: hasattr(mulbul, name) for name in mulbul.__all__},
        "Flood.ponds": {"dtype": [f"{name}: {ponds[name]}" for name in ponds.names]},
    }
    for name in mulbul.__all__:
        member = getattr(mulbul, name, None)
        if inspect.isclass(member):
            tables |= class_tables(name, member)
        elif callable(member):
            tables[f"{name}()"] = function_facts(member)
    return tables


@pytest.mark.parametrize("title", RELEASED)
def test_nothing_released_is_lost(title):
    assert record.losses(RELEASED[title], surface().get(title, {})) == []


if __name__ == "__main__":
    record.extend("python.toml", surface())
