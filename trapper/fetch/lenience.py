"""Read the slightly wrong answers that browsers read and aiohttp's parser refuses."""

import re
from typing import Any

from aiohttp import ClientPayloadError
from aiohttp.client_proto import ResponseHandler

MAX_HEAD = 2**20  # a longer one goes to the parser as it is
END_OF_HEAD = re.compile(rb"\n\r?\n")
FIELD = re.compile(rb"\n([!#$%&'*+.^_`|~\w-]+)[ \t]*:(.*(?:\n[ \t].*)*)")
INTERIM = re.compile(rb"HTTP/\S+ +1")


def mend(head: bytes) -> tuple[bytes, int | None]:
    """The head without lines that are not fields or lengths that are spare, and the body's length.

    `head` ends before its last line feed. Lengths that disagree stay, for the parser to refuse.
    """
    lines, chunked = [head.partition(b"\n")[0]], False
    lengths: set[bytes] = set()
    for name, value in FIELD.findall(head):
        if (lower := name.lower()) == b"content-length":
            lengths.update(map(bytes.strip, value.split(b",")))
        else:
            chunked |= lower == b"transfer-encoding" and b"chunked" in value.lower()
            lines.append(name + b":" + value)
    if chunked:
        lengths.clear()
    lines += [b"Content-Length: %b\r" % length for length in lengths]
    length = lengths.pop() if len(lengths) == 1 else b""
    return b"\n".join([*lines, b"\r\n"]), int(length[:20]) if length.isdigit() else None


class LenientProtocol(ResponseHandler):
    _head: bytes | None = None  # what has come of it; None once it is whole
    _body_left: int | None = None

    def set_response_params(self, **parameters: Any) -> None:
        self._head, self._body_left = b"", None
        super().set_response_params(**parameters)

    def connection_lost(self, exc: BaseException | None) -> None:
        # aiohttp takes even a reset for the proper end of a body of no stated length.
        if exc and self._payload and not self._payload.is_eof():
            self._payload.set_exception(ClientPayloadError("the connection was reset"))
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        heads = b""
        while self._head is not None and data:
            searched, data = max(0, len(self._head) - 2), (self._head + data).lstrip(b"\r\n")
            if end := END_OF_HEAD.search(data, searched):
                head, length = mend(data[: end.start()])
                heads, data = heads + head, data[end.end() :]
                self._head, self._body_left = (b"", None) if INTERIM.match(head) else (None, length)
            elif len(data) > MAX_HEAD:
                self._head = None
            else:
                self._head, data = data, b""
        if self._body_left is not None:
            if len(data) > self._body_left:  # a cache's or a script's afterword
                data = data[: self._body_left]
                self.force_close()
            self._body_left -= len(data)
        super().data_received(heads + data)
