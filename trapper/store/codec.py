"""Records to JSON and back. Reading raises ValueError for anything that is not a whole record."""

import json
from collections.abc import Callable
from dataclasses import asdict, is_dataclass
from datetime import datetime
from functools import cache
from types import UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

import orjson

from trapper.store.layout import file_hash
from trapper.store.records import Record

_CHECKSUM = b',\n  "checksum": "'
_TIMES = ("added_on", "at")  # those of files that have no checksum


def dump(value: object, *, pretty: bool = False) -> bytes:
    try:
        return orjson.dumps(value, option=orjson.OPT_INDENT_2 if pretty else 0)
    except orjson.JSONEncodeError:  # a lone surrogate, as in a header that is not UTF-8
        text = json.dumps(value, default=asdict, ensure_ascii=False, indent=2 if pretty else None)
        return text.encode(errors="replace")


def dump_file(value: object) -> bytes:
    return dump(value, pretty=True) + b"\n"


def dump_record(record: Record) -> bytes:
    """The record, closed with a hash of its own bytes."""
    return _with_checksum(dump(record, pretty=True).removesuffix(b"\n}"))


def checksum_holds(content: bytes) -> bool:
    return content == _with_checksum(content.rpartition(_CHECKSUM)[0])


def _with_checksum(head: bytes) -> bytes:
    return head + _CHECKSUM + file_hash(head).encode() + b'"\n}\n'


def load[T](kind: type[T], content: bytes | str) -> T:
    return convert(kind, orjson.loads(content))


def convert[T](kind: type[T], value: object) -> T:
    try:
        return _reader(kind)(value)  # type: ignore[no-any-return,arg-type]
    except (TypeError, AttributeError) as error:
        raise ValueError(f"not a {kind.__name__}: {error}") from error


@cache
def _reader(hint: Any) -> Callable[[Any], Any]:
    """A function that checks parsed JSON against a type and builds it. Unknown keys are dropped."""
    origin, arguments = get_origin(hint), get_args(hint)
    if isinstance(hint, type) and is_dataclass(hint):
        return _dataclass_reader(hint)
    if origin is UnionType:
        present = _reader(arguments[0])
        return lambda value: None if value is None else present(value)
    if origin is list:
        item, as_list = _reader(arguments[0]), _reader(list)
        return lambda value: list(map(item, as_list(value)))
    if origin is tuple:
        items = [_reader(argument) for argument in arguments]
        return lambda value: tuple([read(v) for read, v in zip(items, value, strict=True)])
    if origin is dict:
        item = _reader(arguments[1])
        return lambda value: {key: item(v) for key, v in value.items()}
    expected = str if origin is Literal else object if hint is Any else hint

    def plain(value: object) -> object:
        if not isinstance(value, expected):
            raise TypeError(f"{type(value).__name__} in place of {expected.__name__}")
        return value

    return plain


def _dataclass_reader(kind: type) -> Callable[[Any], Any]:
    hints = get_type_hints(kind)
    readers = {name: _reader(hint) for name, hint in hints.items()}
    times = [name for name in _TIMES if name in hints]

    def read(fields: dict[str, Any]) -> Any:
        for name, value in list(fields.items()):
            if name not in hints:
                del fields[name]
            elif type(value) is not hints[name]:
                fields[name] = readers[name](value)
        for name in times:
            datetime.fromisoformat(fields.get(name, ""))
        return kind(**fields)

    return read
