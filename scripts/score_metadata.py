"""Print the accuracy of titles, authors and dates on a labelled corpus.

Usage: python scripts/score_metadata.py CORPUS

CORPUS holds pages.jsonl and pages/ID.html.gz. Each line has `id`, `url` and `source`, any of the
labels `title`, `author` and `date`, and `encoding` if the page was saved again as UTF-8.
"""

import argparse
import gzip
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from trapper.extract.metadata.reader import read_metadata
from trapper.extract.tree import decode, parse

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u3400-\u9fff\U00020000-\U0003ffff"
WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
JOINERS = frozenset({"by", "and", "von", "und", "par", "et", "por", "y"})


def words(text: str) -> list[str]:
    return WORD.findall(unicodedata.normalize("NFKC", text).replace("\xad", "").casefold())


# For each label, our field and what must be equal.
LABELS: dict[str, tuple[str, Callable[[str], object]]] = {
    "title": ("title", words),
    "author": ("author", lambda name: set(words(name)) - JOINERS),
    "date": ("pubdate", lambda date: date.strip()[:10]),
}


def tally(corpus: Path) -> dict[str, Counter[str]]:
    counts = {label: Counter[str]() for label in LABELS}
    with (corpus / "pages.jsonl").open(encoding="utf-8") as lines:
        for page in map(json.loads, lines):
            if page["source"] == "metascraper":  # a program's output, not labels
                continue
            body = gzip.decompress((corpus / "pages" / f"{page['id']}.html.gz").read_bytes())
            html = decode(body, "text/html; charset=utf-8" if page.get("encoding") else "")
            fields = read_metadata(parse(html), page.get("url"))
            for label, (field, key) in LABELS.items():
                if page.get(label):
                    same = key(fields[field]) == key(page[label])
                    counts[label][
                        "empty" if not fields[field] else "right" if same else "wrong"
                    ] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    for label, count in tally(parser.parse_args().corpus).items():
        if total := count.total():
            shares = (f"{kind} {count[kind] / total:.3f}" for kind in ("right", "wrong", "empty"))
            print(f"{label:<7}{total:>5} pages", *shares, sep="  ")


if __name__ == "__main__":
    main()
