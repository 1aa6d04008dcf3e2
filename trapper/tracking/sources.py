"""From the rows that name one URL to the source that is tracked."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from trapper.errors import RowFailure
from trapper.scope import Scope
from trapper.store.records import Source

CLEAR = "-"  # a cell that takes a saved phrase away; a blank one keeps it
SCOPE_COLUMNS = ("opening", "middle", "closing", "selector")
RENDER_CELLS = {
    "": "",
    "auto": "auto",
    **dict.fromkeys(("always", "yes", "y", "true", "1", "1.0", "x"), "always"),
    **dict.fromkeys(("never", "no", "n", "false", "0", "0.0"), "never"),
}


class Wish(NamedTuple):
    """What one row asks for."""

    url: str
    scope_cells: Sequence[str]
    collections: Sequence[str]
    render: str


def render_wish(cell: str) -> str:
    if cell.lower() not in RENDER_CELLS:
        raise RowFailure("bad_render", f'render is "{cell}"; expected auto, always or never')
    return RENDER_CELLS[cell.lower()]


def collection_names(cell: str) -> list[str]:
    """One name, or a JSON list of them as `export` writes it."""
    try:
        names = json.loads(cell) if cell.startswith("[") else [cell]
    except ValueError, RecursionError:
        names = [cell]
    return [str(name) for name in names if name]


def granted(saved: Source, wishes: Sequence[Wish]) -> Source:
    """The source with the rows' wishes laid over it."""
    scopes = {tuple(wish.scope_cells) for wish in wishes if any(wish.scope_cells)}
    if len(scopes) > 1:
        raise RowFailure(
            "conflicting_rows",
            f"rows give this URL {len(scopes)} different sets of phrases or selectors; keep one",
        )
    renders = {wish.render for wish in wishes if wish.render}
    if len(renders) > 1:
        raise RowFailure("conflicting_rows", "rows give this URL different values of render")
    cells = dict(zip(SCOPE_COLUMNS, scopes.pop(), strict=True)) if scopes else {}
    scope: Scope = replace(
        saved.scope, **{name: "" if cell == CLEAR else cell for name, cell in cells.items() if cell}
    )
    added = (name for wish in wishes for name in wish.collections)
    return replace(
        saved,
        scope=scope,
        collections=list(dict.fromkeys([*saved.collections, *added])),
        render=renders.pop().replace("auto", "") if renders else saved.render,
        tracked=True,
    )
