"""Readable file names that are safe on Linux, macOS and Windows."""

import re
import unicodedata

MAX_BYTES = 200  # of the 255 that a name may have; the rest is for the caller's suffixes
RESERVED = re.compile(r"(?:con|prn|aux|nul|(?:com|lpt)[0-9¹²³])(?=\.|$)", re.IGNORECASE)
EDGES = "-._"


def safe_name(text: str, max_length: int = 80) -> str:
    """Letters and digits of any script, with `-` for the rest. Never empty, hidden or a path.

    Case is kept, so callers that need distinct names compare them with `casefold`.
    """
    text = unicodedata.normalize("NFC", text[: 20 * MAX_BYTES])
    kept = "".join(c if c in EDGES or unicodedata.category(c)[0] in "LMN" else "-" for c in text)
    name = re.sub(r"[-.]{2,}", "-", kept).strip(EDGES)[:max_length]
    name = name.encode()[:MAX_BYTES].decode(errors="ignore").rstrip(EDGES)
    if RESERVED.match(name):
        name = f"_{name}"[:max_length].rstrip(EDGES)
    return name or "untitled"[:max_length]
