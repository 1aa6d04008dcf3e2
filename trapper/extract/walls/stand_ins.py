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
    tests = [_is_apology, _is_bare_answer]
    try:
        added = list(_values(json.loads(text)))
    except ValueError:
        lines = list(filter(None, text.splitlines()))
        added = [_TAG.sub("\n", line) for line in lines if line not in kept]
        if not added:
            return None
        if len(added) < len(lines):  # under the page's own heading, "None" or "412" is news
            tests.remove(_is_bare_answer)
    parts = (fold(part) for line in added for part in _BREAK.split(line) if part.strip(". "))
    if not all(any(test(part) for test in tests) for part in parts):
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


def _is_apology(words: str) -> bool:
    is_error = regex(wording.HEADLINES["error_page"]).fullmatch(_core(words))
    return bool(is_error or regex(wording.WAITING).fullmatch(words))


def _is_bare_answer(words: str) -> bool:
    core = _core(words)
    return not core or regex(wording.STAND_INS).fullmatch(core) is not None


def _core(words: str) -> str:
    return " ".join(wording.FILLER.sub("", words).split())
