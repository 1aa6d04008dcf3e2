"""Fills stores through the real writer.

with Store.open(tmp_path / "archive", create=True) as store:
    save(store, "https://example.org/a", "First text.", "Second text.", collections=["news"])
"""

import random
from datetime import UTC, datetime, timedelta
from html import escape
from itertools import accumulate, batched

from trapper.extract.reading import EXTRACTOR_VERSION
from trapper.scope import Scope
from trapper.store import clock, text_file
from trapper.store.layout import file_hash, media_path
from trapper.store.records import Check, Entry, Exchange, Record, SavedImage, Source


def day(number, second=0):
    """Noon on the given day of 2026, counted from 1."""
    start = datetime(2026, 1, 1, 12, tzinfo=UTC)
    return clock.stamp(start + timedelta(days=number - 1, seconds=second))


def exchange(url, at=None, status=200):
    return Exchange(at or day(1), url, status, [("Content-Type", "text/html; charset=utf-8")])


def version_entry(
    url,
    text,
    version=1,
    *,
    at=None,
    title="A page",
    author="",
    links=(),
    images=None,
    collections=(),
    scope=None,
    cause="site",
    raw=None,
):
    """One version, saved on day `version`. `images` maps a URL to bytes, or None if it failed."""
    at, scope, images = at or day(version), scope or Scope(), images or {}
    saved = [
        SavedImage(address, media_path(body, "png"), "", "image/png")
        if body
        else SavedImage(address, "", "http_error")
        for address, body in images.items()
    ]
    passage = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in text.split("\n\n"))
    passage += "".join(f'<a href="{escape(link)}">link</a>' for link in links)
    page = passage + "".join(f'<img src="{escape(address)}">' for address in images)
    shown = "".join(f'<img src="../../../../{i.filename}">' for i in saved if i.filename)
    raw = raw or f"<!doctype html><title>{escape(title)}</title><main>{page}</main>".encode()
    record = Record(
        url=url,
        version=version,
        cause=cause,
        first_saved=at if version == 1 else day(1),
        exchange=exchange(url, at),
        kind="html",
        content_hash=file_hash(page.encode()),
        extractor=EXTRACTOR_VERSION,
        scope=scope,
        files={},
        metadata={"title": title, "author": author},
        links=list(links),
        images=saved,
    )
    outcome = "new" if version == 1 else "changed" if cause == "site" else "unchanged"
    return Entry(
        url,
        source=Source(url, at, scope, list(collections)) if version == 1 else None,
        record=record,
        files={
            "raw.html": raw,
            "snippet.html": (passage + shown).encode(),
            "text.txt": text_file.compose(text, links, images, []).encode(),
        },
        media={media_path(body, "png"): body for body in images.values() if body},
        check=Check(url, at, outcome, version=version, raw_hash=file_hash(raw)),
    )


def check_entry(url, outcome, at=None, **fields):
    return Entry(url, check=Check(url, at or clock.now(), outcome, **fields))


def commit(store, *entries, job="archive"):
    with store.writer(job) as writer:
        writer.commit(entries)
        writer.finish("done", {"counts": {"rows": len(entries)}})


def save(store, url, *texts, **options):
    """Add each text as the next version of `url`. Options are those of `version_entry`."""
    state = store.state(url)
    first = state.next_version if state else 1
    commit(store, *(version_entry(url, text, n, **options) for n, text in enumerate(texts, first)))


def generated_url(number):
    return f"https://site{number % 200}.example/news/story-{number}"


def generated_entries(sources, versions=1, words=600):
    """Seeded pages. Each has the word `story<number>`, and each version one edited paragraph."""
    chance = random.Random(0)
    syllables = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
    vocabulary = ["".join(chance.choices(syllables, k=chance.randint(1, 4))) for _ in range(30_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))
    paragraphs = [
        " ".join(chance.choices(vocabulary, cum_weights=weights, k=50)).capitalize() + "."
        for _ in range(5000)
    ]
    for version in range(1, versions + 1):
        for number in range(sources):
            parts = random.Random(number).sample(paragraphs, max(1, words // 50))
            parts.insert(len(parts) // 2, f"This is story{number}, in its edition {version}.")
            yield version_entry(
                generated_url(number),
                "\n\n".join(parts),
                version,
                at=day(version, number),
                title=f"Story {number}",
                links=[generated_url(number + 1)],
                collections=[f"group-{number % 10}"],
            )


def fill(store, sources, versions=1, words=600):
    with store.writer("archive") as writer:
        for group in batched(generated_entries(sources, versions, words), 500, strict=False):
            writer.commit(group)
        writer.finish("done", {"counts": {"new": sources, "changed": sources * (versions - 1)}})
