"""The one writer: rows to CSV, TSV, JSON Lines, JSON, xlsx, plain text or standard output."""

import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from io import TextIOWrapper
from pathlib import Path
from typing import BinaryIO

from trapper.errors import UsageError
from trapper.tables.atomic import replacing
from trapper.tables.cells import cell_text, json_encoder, line_maker
from trapper.terminal import printable

SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".xlsx")
STANDARD_OUTPUT = ("-", "/dev/stdout")

Write = Callable[[Sequence[object]], object]


class RowWriter:
    """Takes rows as values in the order of the columns."""

    def __init__(self, write: Write) -> None:
        self.write = write

    def write_all(self, rows: Iterable[Sequence[object]]) -> None:
        write = self.write
        for row in rows:
            write(row)


@contextmanager
def open_writer(
    path: str | Path | None, columns: Sequence[str], *, text_column: str = ""
) -> Iterator[RowWriter]:
    """Write rows in the format that the suffix names. The file appears when the block ends well."""
    if not path or str(path) in STANDARD_OUTPUT:
        with standard_output(columns) as write:
            yield RowWriter(write)
        return
    suffix = known_suffix(path, text_ok=bool(text_column))
    with replacing(path) as file, formatter(file, suffix, columns, text_column) as write:
        yield RowWriter(write)


def formatter(
    file: BinaryIO, suffix: str, columns: Sequence[str], text_column: str
) -> AbstractContextManager[Write]:
    if suffix == ".xlsx":
        from trapper.tables.xlsx_writer import xlsx_rows

        return xlsx_rows(file, columns)
    if suffix == ".txt":
        return text_rows(file, columns.index(text_column))
    if suffix in (".csv", ".tsv"):
        return delimited_rows(file, columns, "," if suffix == ".csv" else "\t")
    return json_rows(file, columns, array=suffix == ".json")


def encoded(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")  # half a surrogate pair is spelled out


@contextmanager
def delimited_rows(file: BinaryIO, columns: Sequence[str], delimiter: str) -> Iterator[Write]:
    line = line_maker(delimiter)
    # Without the byte-order mark, Excel reads the file in the local code page.
    file.write(encoded(f"\ufeff{line(columns)}\r\n"))
    yield lambda values: file.write(encoded(line(values) + "\r\n"))


@contextmanager
def text_rows(file: BinaryIO, index: int) -> Iterator[Write]:
    yield lambda values: file.write(encoded(" ".join(cell_text(values[index]).splitlines()) + "\n"))


@contextmanager
def json_rows(file: BinaryIO, columns: Sequence[str], *, array: bool) -> Iterator[Write]:
    encode = json_encoder()
    before, after = ("\n", "") if array else ("", "\n")

    def write(values: Sequence[object]) -> None:
        nonlocal before
        text = encode(dict(zip(columns, map(finite, values), strict=True)))
        if not text.isascii():
            for line_break in "\x85\u2028\u2029":  # some readers split lines at these too
                text = text.replace(line_break, f"\\u{ord(line_break):04x}")
        file.write(encoded(before + text + after))
        before = ",\n" if array else ""

    file.write(b"[" if array else b"")
    yield write
    file.write(b"\n]\n" if array else b"")


def finite(value: object) -> object:
    """JSON has no NaN or infinity."""
    return None if isinstance(value, float) and not math.isfinite(value) else value


@contextmanager
def standard_output(columns: Sequence[str]) -> Iterator[Write]:
    """CSV. Once the other end of a pipe has gone, the job goes on and its rows are dropped."""
    stream, line = sys.stdout, line_maker()
    terminal = stream.isatty()
    if isinstance(stream, TextIOWrapper):
        encoding = None if terminal else "utf-8"
        stream.reconfigure(encoding=encoding, errors="backslashreplace", newline="")

    def drop_the_rest() -> None:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())

    def write(values: Sequence[object]) -> None:
        text = line(values) + "\n"
        try:
            stream.write(printable(text) if terminal else text)
        except BrokenPipeError:
            drop_the_rest()

    write(columns)
    try:
        yield write
    finally:
        try:
            stream.flush()
        except BrokenPipeError:
            drop_the_rest()


def known_suffix(path: str | Path, *, text_ok: bool) -> str:
    suffix = Path(path).suffix.lower()
    allowed = (*SUFFIXES, ".txt") if text_ok else SUFFIXES
    if str(path) == os.devnull:
        return ".csv"
    if suffix not in allowed:
        raise UsageError(f"{path}: the output's name must end in one of {', '.join(allowed)}")
    return suffix


def check_output(path: str | Path | None, inputs: Sequence[str], *, text_ok: bool = False) -> None:
    """Refuse, before any work is done, a table that could not or should not be written."""
    if path and str(path) not in STANDARD_OUTPUT:
        known_suffix(path, text_ok=text_ok)
        check_place(path, inputs, saved_pages=True)


def check_place(path: str | Path, inputs: Sequence[str], *, saved_pages: bool = False) -> None:
    """Refuse a file of any kind that cannot be written or that is one of the inputs."""
    try:
        target = Path(os.path.realpath(path))
        with suppress(FileNotFoundError, NotADirectoryError):
            target.stat()  # `exists` would hide a name that is too long, or a loop of links
        if target.is_dir():
            raise UsageError(f"{path}: this is a folder; give the output a file name")
        if os.path.exists(path) and not os.path.isfile(path):
            return
        if any(is_read_from(target, name, saved_pages) for name in inputs):
            raise UsageError(f"{path}: the output would overwrite an input; choose another name")
        folder = next(parent for parent in target.parents if parent.exists())
        if not folder.is_dir():
            raise UsageError(f"{path}: cannot be written, because {folder} is not a folder")
        if not os.access(folder, os.W_OK | os.X_OK):
            raise UsageError(f"{path}: cannot be written, because {folder} is read-only")
        if target.exists() and not os.access(target, os.W_OK):
            raise UsageError(f"{path}: cannot be written, because the file is read-only")
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise UsageError(f"{path}: cannot be written: {cause}") from None


def is_read_from(target: Path, name: str, saved_pages: bool) -> bool:
    """Whether `target` is this input, or a file that belongs to it if it is a folder."""
    name = name if os.path.exists(name) else os.path.expanduser(name)
    if not os.path.isdir(name):
        return is_same_file(target, name)
    from trapper.tables.folders import EXPORT_NAME, export_parts, saved_page_files

    if not target.exists():  # the next run would take it for a part of the export
        named = EXPORT_NAME.fullmatch(target.name)
        return bool(named) and target.is_relative_to(os.path.realpath(name))
    files = [*map(str, export_parts(Path(name))), *(saved_page_files(name) if saved_pages else ())]
    return any(is_same_file(target, file) for file in files)


def is_same_file(target: Path, name: str) -> bool:
    try:
        if name == "-":
            return os.path.samestat(os.fstat(sys.stdin.fileno()), target.stat())
        return target.samefile(name) if target.exists() else target == Path(name).resolve()
    except OSError, ValueError:
        return False


def partial_name(output: str) -> str:
    """Where a job that is stopped leaves its rows, so that an earlier output stays whole."""
    return str(Path(output).with_suffix(f".partial{Path(output).suffix}"))


def carried_names(user_columns: Sequence[str], own_columns: Sequence[str]) -> list[str]:
    """The user's columns in an output: `input_<name>` where the name is taken, in any case."""
    own = {name.casefold() for name in own_columns}
    taken = own | {name.casefold() for name in user_columns}
    names = []
    for name in user_columns:
        if name.casefold() in own:
            while name.casefold() in taken:
                name = f"input_{name}"
            taken.add(name.casefold())
        names.append(name)
    return names
