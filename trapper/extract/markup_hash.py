"""A hash of all the markup that a passage could be read from."""

import re
from hashlib import sha256

from selectolax.lexbor import LexborHTMLParser

# The serialiser escapes < and > in text and attributes, so every match is a real element.
UNREAD = re.compile(
    r"<(?:script[ >](?>[^<]*(?:<(?!/script>)[^<]*)*)</script>"
    r"|style[ >](?>[^<]*(?:<(?!/style>)[^<]*)*)</style>"
    r"|!--.*?-->"
    r'|(?:meta|link|input type="hidden") [^>]*>'
    # Except in these, whose text is shown as it is.
    r"|((xmp|plaintext|iframe|noembed|noframes)[ >].*?</\2>))",
    re.DOTALL,
)


def markup_hash(tree: LexborHTMLParser, url: str) -> str:
    """Scripts, styles, comments, meta tags and form tokens are left out: nonces live there."""
    kept = "".join(filter(None, UNREAD.split(tree.html or "")))
    return sha256(f"{url} {kept}".encode(errors="replace")).hexdigest()
