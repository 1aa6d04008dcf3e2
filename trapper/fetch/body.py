"""Undo a body's Content-Encoding, noticing what is cut off and bounding what it inflates to."""

import zlib

import brotli

from trapper.errors import RowFailure

GZIP_MAGIC = b"\x1f\x8b"


def decode_body(data: bytes, encodings: str, limit: int) -> tuple[bytes, bool]:
    """The body, and whether it is whole. Decoding stops soon after `limit` bytes."""
    whole = True
    for encoding in reversed(encodings.lower().replace(" ", "").split(",")):
        if data and encoding in ("zstd", "compress"):
            raise RowFailure("bad_encoding", f"the body is in {encoding}, which was not asked for")
        if data and encoding in ("br", "gzip", "x-gzip", "deflate"):
            try:
                data, ended = (_unbrotli if encoding == "br" else _inflate)(data, limit)
            except zlib.error, brotli.error:
                raise RowFailure("bad_encoding", f"the body is not valid {encoding}") from None
            whole = whole and ended
    return data, whole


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
