"""Declaring options, and reading them from strings (`-a name=value`) or Python values."""

import json
import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, Self

from trapper.errors import UsageError


class Declaration(NamedTuple):
    parse: Callable[[Any], Any]  # raises ValueError that says what was expected
    help: str
    metavar: str
    short: str
    repeatable: bool


def option[T](
    default: T,
    parse: Callable[[Any], T],
    help: str,
    *,
    metavar: str = "",
    short: str = "",
    repeatable: bool = False,
) -> T:
    declaration = Declaration(parse, help, metavar, short, repeatable)
    return field(default_factory=lambda: default, metadata={"declaration": declaration})


def flag(help: str, *, short: str = "") -> bool:
    return option(False, boolean, help, short=short)


def repeated(help: str, *, metavar: str, short: str = "") -> tuple[str, ...]:
    none: tuple[str, ...] = ()
    return option(none, texts, help, metavar=metavar, short=short, repeatable=True)


@dataclass(frozen=True, kw_only=True)
class Options:
    @classmethod
    def declarations(cls) -> dict[str, Declaration]:
        return {each.name: each.metadata["declaration"] for each in fields(cls)}

    @classmethod
    def parse(cls, given: Mapping[str, object]) -> Self:
        """Check and convert what a user gave. None means "not given"."""
        declared = cls.declarations()
        values = {}
        for spelling, value in given.items():
            name = spelling.replace("-", "_")
            if name not in declared:
                raise UsageError(f"no option {spelling!r}; there are {', '.join(declared)}")
            if value is None:
                continue
            try:
                values[name] = declared[name].parse(value)
            except (TypeError, ValueError) as error:
                raise UsageError(f"--{name.replace('_', '-')}: {error}") from None
        options = cls(**values)
        options.protect_files({name.replace("-", "_"): value for name, value in given.items()})
        return options

    def protect_files(self, given: Mapping[str, object]) -> None:
        """Refuse an output that would land on a file which another option names."""


def text(value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise ValueError(f"expected text, not {value!r}")
    return str(value)


def path(value: object) -> str:
    """Neither `-a name=~/x` nor a notebook passes through a shell's expansion."""
    return os.path.expanduser(text(value))


def texts(value: Any) -> tuple[str, ...]:
    """One text, several, or a JSON list of them."""
    if isinstance(value, str) and value.lstrip().startswith(('["', "[]", '[ "')):
        value = json.loads(value)
    return (text(value),) if isinstance(value, str | os.PathLike) else tuple(map(text, value))


def boolean(value: object) -> bool:
    spelling = str(value).strip().lower()
    if spelling not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError(f"expected true or false, not {value!r}")
    return spelling in ("true", "yes", "on", "1")


def seconds(value: Any) -> float:
    try:
        number = float(value)
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise ValueError(f"expected a number of seconds, not {value!r}")
    return number


def positive_seconds(value: object) -> float:
    if not (number := seconds(value)):
        raise ValueError("must be more than 0")
    return number


def count(value: object) -> int:
    if not str(value).strip().isdecimal() or not int(str(value)):
        raise ValueError(f"expected a whole number from 1, not {value!r}")
    return int(str(value))


def one_of(*choices: str) -> Callable[[object], str]:
    def parse(value: object) -> str:
        if (choice := str(value).strip().lower()) not in choices:
            raise ValueError(f"expected {' or '.join(choices)}, not {value!r}")
        return choice

    return parse


def json_object(value: object) -> Mapping[str, Any]:
    """A mapping, or the path of a JSON file that holds one."""
    if isinstance(value, Mapping):
        return value
    from trapper.tables.text import InputFile

    source = path(value)
    try:
        with InputFile(source).open() as file:
            loaded = json.load(file)
    except UsageError as error:
        raise ValueError(str(error)) from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{value} is not valid JSON: {error}") from None
    if not isinstance(loaded, dict):
        raise ValueError(f"{value} must hold a JSON object")
    return loaded
