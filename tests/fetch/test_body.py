import gzip
import zlib

import brotli
import pytest

from trapper.errors import RowFailure
from trapper.fetch.body import decode_body

TEXT = b"".join(b"line %d of the rules\n" % n for n in range(2000))
ENCODED = [
    ("gzip", gzip.compress(TEXT)),
    ("X-GZIP", gzip.compress(TEXT[:100]) + gzip.compress(TEXT[100:])),
    ("deflate", zlib.compress(TEXT)),
    ("deflate", zlib.compress(TEXT, wbits=-15)),
    ("br", brotli.compress(TEXT)),
    ("gzip, br", brotli.compress(gzip.compress(TEXT))),
]


@pytest.mark.parametrize(("encoding", "data"), ENCODED, ids=range(len(ENCODED)))
def test_whole_and_cut(encoding, data):
    assert decode_body(data, encoding, len(TEXT)) == (TEXT, True)
    start, whole = decode_body(data[:-20], encoding, len(TEXT))
    assert TEXT.startswith(start)
    assert not whole


@pytest.mark.parametrize(("encoding", "pack"), [("gzip", gzip.compress), ("br", brotli.compress)])
def test_a_bomb_is_not_inflated(encoding, pack):
    assert 1000 < len(decode_body(pack(bytes(5_000_000)), encoding, 1000)[0]) < 100_000


def test_what_is_not_the_encoding_it_claims_fails():
    with pytest.raises(RowFailure, match="not valid gzip"):
        decode_body(b"<html>plain</html>", "gzip", 1000)


def test_a_charset_in_the_wrong_header_is_no_encoding():
    assert decode_body(TEXT, "UTF-8", len(TEXT)) == (TEXT, True)
