"""Undo a body's Content-Encoding, noticing what is cut off and refusing what is too large."""

import zlib

import brotli

from trapper.errors import RowFailure

GZIP_MAGIC = b"\x1f\x8b"


def too_large(limit: int) -> RowFailure:
    return RowFailure("too_large", f"the body is larger than the limit of {limit:,} bytes")


def cut_off() -> RowFailure:
    return RowFailure("cut_off", "the body stopped before its end")


def decode_body(data: bytes, encodings: str, limit: int, *, partial: bool = False) -> bytes:
    """With `partial`, only the start of the body is wanted: return up to `limit` bytes of it."""
    for encoding in reversed(encodings.lower().replace(" ", "").split(",")):
        try:
            if encoding == "br" and data:
                data, whole = _unbrotli(data, limit)
            elif encoding in ("gzip", "x-gzip", "deflate") and data:
                data, whole = _inflate(data, limit)
            else:
                continue
        except (zlib.error, brotli.error):
            raise RowFailure("bad_encoding", f"the body is not valid {encoding}") from None
        if len(data) > limit and not partial:
            raise too_large(limit)
        if not whole and not partial:
            raise cut_off()
    return data[:limit]


def _inflate(data: bytes, limit: int) -> tuple[bytes, bool]:
    # "deflate" comes with and without zlib's header, and gzip may have several members.
    wrapped = data.startswith(GZIP_MAGIC) or int.from_bytes(data[:2]) % 31 == 0
    output = bytearray()
    for _ in range(1000):
        stream = zlib.decompressobj(32 + zlib.MAX_WBITS if wrapped else -zlib.MAX_WBITS)
        output += stream.decompress(data, limit + 1 - len(output))
        data = stream.unused_data
        if len(output) > limit or not data.startswith(GZIP_MAGIC):
            return bytes(output), stream.eof
    raise zlib.error("too many members")


def _unbrotli(data: bytes, limit: int) -> tuple[bytes, bool]:
    stream = brotli.Decompressor()
    return stream.process(data, output_buffer_limit=limit + 1), stream.is_finished()
