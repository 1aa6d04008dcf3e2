"""Declared options as click parameters."""

from collections.abc import Callable, Mapping
from typing import Any

import click

from trapper.options.declare import Options, boolean


def declared[F: Callable[..., Any]](options: type[Options]) -> Callable[[F], F]:
    """Give a command every option of `options`; `input` becomes its arguments."""

    def decorate(function: F) -> F:
        for name, declaration in reversed(options.declarations().items()):
            if name == "input":
                function = click.argument("input", nargs=-1, required=True)(function)
                continue
            spellings = filter(None, (declaration.short, f"--{name.replace('_', '-')}"))
            function = click.option(
                *spellings,
                name,
                is_flag=declaration.parse is boolean,
                multiple=declaration.repeatable,
                metavar=declaration.metavar or None,
                default=None,
                help=declaration.help,
            )(function)
        return function

    return decorate


def given(arguments: Mapping[str, object]) -> dict[str, object]:
    """Only the options that the user typed."""
    return {name: value for name, value in arguments.items() if value not in (None, ())}
