"""What a server or an unfinished page says when it has nothing to say: "OK", "Loading", `{}`.

Only stock words count. Any others may be a real notice, however short.
"""

import json
import re
from collections.abc import Iterator

from trapper.errors import RowFailure
from trapper.extract.walls import wording
from trapper.extract.walls.wording import fold, regex

LONGEST = 300  # characters
_BREAK = re.compile(r"[.!?:;,]\s|[\n。！？…]")
_TAG = re.compile(r"<\?[^<>]*>|</?[\w:-]+ ?/?>")


def judge_stand_in(text: str, saved_text: str) -> RowFailure | None:
    """The failure, if a short text adds only stock words to what is left of the saved one."""
    kept = set(saved_text.splitlines())
    try:
        added = list(_values(json.loads(text)))
    except ValueError:
        added = [_TAG.sub("\n", line) for line in text.splitlines() if line and line not in kept]
        if not added:
            return None
    if not all(_is_stock(fold(part)) for line in added for part in _BREAK.split(line)):
        return None
    return RowFailure("empty_page", f'The site served only "{wording.quoted(text)}"')


def _values(data: object) -> Iterator[str]:
    if isinstance(data, dict):
        for key, value in data.items():
            if value is True:  # {"retracted": true} says it in its key
                yield key
            elif key not in ("error", "errors"):
                yield from _values(value)
    elif isinstance(data, list):
        for value in data:
            yield from _values(value)
    else:
        yield str(data)


def _is_stock(words: str) -> bool:
    core = " ".join(wording.FILLER.sub("", words).split())
    return bool(
        not core
        or regex(wording.STAND_INS).fullmatch(core)
        or regex(wording.HEADLINES["error_page"]).fullmatch(core)
        or regex(wording.WAITING).fullmatch(words)
    )
