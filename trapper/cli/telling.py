"""What the store commands print."""

import sys
from collections.abc import Mapping
from io import TextIOWrapper

import click

from trapper.terminal import printable

SOME_FAILED = 3  # the exit status


def show(text: str) -> None:
    """A result, whose control characters the caller has dealt with, on any kind of terminal."""
    if isinstance(sys.stdout, TextIOWrapper) and sys.stdout.errors != "backslashreplace":
        sys.stdout.reconfigure(errors="backslashreplace")
    click.echo(text)


def tell(message: str) -> None:
    click.echo(printable(message), err=True)


def tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)


def not_replaced(names: list[str]) -> list[str]:
    return [f"{name} has been edited, so it was not replaced" for name in names]
