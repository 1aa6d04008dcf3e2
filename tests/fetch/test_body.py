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
def test_whole_cut_and_too_large(encoding, data):
    assert decode_body(data, encoding, len(TEXT)) == TEXT
    with pytest.raises(RowFailure, match="stopped before its end"):
        decode_body(data[:-20], encoding, len(TEXT))
    with pytest.raises(RowFailure, match="larger than the limit"):
        decode_body(data, encoding, len(TEXT) - 1)


def test_a_peek_gives_the_start():
    assert decode_body(gzip.compress(TEXT)[:2000], "gzip", 50, partial=True) == TEXT[:50]


def test_a_charset_in_the_wrong_header_is_no_encoding():
    assert decode_body(TEXT, "UTF-8", len(TEXT)) == TEXT
