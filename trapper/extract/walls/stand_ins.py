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
_STATUS_KEYS = frozenset({"status", "code", "ok", "success", "message", "result", "data"})
_BREAK = re.compile(r"[.!?:;,]\s|[\n。！？…]")
_TAG = re.compile(r"<\?[^<>]*>|</?[\w:-]+ ?/?>")


def judge_stand_in(text: str, saved_text: str) -> RowFailure | None:
    """The failure, if a short text adds only stock words to what is left of the saved one."""
    kept = set(saved_text.splitlines())
    stands_alone = True
    try:
        added = list(_values(json.loads(text)))
    except ValueError:
        lines = list(filter(None, text.splitlines()))
        added = [_TAG.sub("\n", line) for line in lines if line not in kept]
        if not added:
            return None
        stands_alone = len(added) == len(lines)  # under the page's heading, "None" or "412" is news
    parts = (fold(part) for line in added for part in _BREAK.split(line) if part.strip(". "))
    if not all(_is_stock(part, stands_alone) for part in parts):
        return None
    return RowFailure("empty_page", f'The site served only "{wording.quoted(text)}"')


def _values(data: object) -> Iterator[str]:
    if isinstance(data, dict):
        for key, value in data.items():
            if key in ("error", "errors"):
                continue
            if key.lower() not in _STATUS_KEYS and isinstance(value, str | int | float):
                yield key  # {"retracted": true} and {"deaths": 412} say it in their keys
            yield from _values(value) if value is not True else ()
    elif isinstance(data, list):
        for value in data:
            yield from _values(value)
    else:
        yield str(data)


def _is_stock(words: str, stands_alone: bool) -> bool:
    core = wording.without_filler(words)
    return bool(
        regex(wording.HEADLINES["error_page"]).fullmatch(core)
        or regex(wording.WAITING).fullmatch(words)
        or (stands_alone and (not core or regex(wording.STAND_INS).fullmatch(core)))
    )
