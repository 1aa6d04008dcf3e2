"""What differs between two versions: words, links, images and embedded media."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cached_property
from html import unescape
from typing import NamedTuple, Self
from unicodedata import normalize

from trapper.extract.fingerprint import INVISIBLE, image_identity, link_identity
from trapper.reports.diff.text import TextDiff
from trapper.reports.saved import SavedVersion
from trapper.store.records import Record
from trapper.terminal import counted

# A snippet is sanitised, so its markup has this one spelling.
ANCHOR = re.compile(r'<a href="([^"]*+)"[^<>]*+>((?>(?:[^<]++|<(?!/?a[ >]))*))</a>')
TAG = re.compile(r"<[^<>]*+>")
NOT_BY_SITE = {
    "settings": "Read again after the phrases or selector changed; not an edit by the site",
    "extractor": "Read again by a newer trapper; not an edit by the site",
}


class Reference(NamedTuple):
    """An address that one version has and the other lacks."""

    added: bool  # or else removed
    url: str
    filename: str = ""  # of a saved image, relative to the store
    label: str = ""  # the words of a link that now leads elsewhere


class Change:
    def __init__(
        self,
        old: Record,
        old_text: str,
        new: Record,
        new_text: str,
        late_images: Mapping[str, str],
    ) -> None:
        self.old = old
        self.new = new
        self.text = TextDiff(_visible(old_text), _visible(new_text))
        self.links = _differing(old.links, new.links, link_identity)
        self.images = _differing_images(old, new, late_images)
        self.media = _differing(old.media, new.media, link_identity)

    @classmethod
    def between(cls, old: SavedVersion, new: SavedVersion, late_images: Mapping[str, str]) -> Self:
        """The snippets also show a link that was pointed at an address the page has anyway."""
        change = cls(old.record, old.watched_text, new.record, new.watched_text, late_images)
        counting = {False: set(old.record.links), True: set(new.record.links)}
        repointed = [r for r in _repointed(old.snippet, new.snippet) if r.url in counting[r.added]]
        named = {(link.added, link.url) for link in repointed}
        change.links = repointed + [r for r in change.links if (r.added, r.url) not in named]
        return change

    @property
    def by_site(self) -> bool:
        return self.new.cause == "site"

    @property
    def references(self) -> dict[str, list[Reference]]:
        kinds = {"link": self.links, "image": self.images, "embed": self.media}
        return {noun: found for noun, found in kinds.items() if found}

    @cached_property
    def summary(self) -> str:
        if not self.by_site:
            return NOT_BY_SITE.get(self.new.cause, "Not an edit by the site")
        parts = [_tally("word", self.text.words_added, self.text.words_removed)]
        if self.text and not parts[0]:
            parts = ["Punctuation or symbols changed"]
        for noun, found in self.references.items():
            added = sum(reference.added for reference in found)
            parts.append(_tally(noun, added, len(found) - added))
        if self.old.scope != self.new.scope:  # and the old copy lacks the new phrases
            parts.append("the phrases or selector changed too, which may account for some of this")
        if told := "; ".join(filter(None, parts)):
            return told
        if self.new.kind == "html":
            return "The same words and addresses, but links or images stand in other places"
        return "The file changed, but not in any text that can be read from it"

    def __repr__(self) -> str:
        return f"<Change {self.old.version} → {self.new.version}: {self.summary}>"


def _visible(text: str) -> str:
    """What decides whether there is a new version should also decide what is marked."""
    for character in INVISIBLE:
        text = text.replace(character, "")
    return normalize("NFC", text)


def _tally(noun: str, added: int, removed: int) -> str:
    if added and removed:
        return f"{counted(added, noun)} added, {removed:,} removed"
    if added or removed:
        return f"{counted(added or removed, noun)} {'added' if added else 'removed'}"
    return ""


def _differing(old: list[str], new: list[str], identity: Callable[[str], str]) -> list[Reference]:
    before, after = ({identity(url): url for url in urls} for urls in (old, new))
    return [
        *(Reference(False, url) for key, url in before.items() if key not in after),
        *(Reference(True, url) for key, url in after.items() if key not in before),
    ]


def _repointed(old_snippet: str, new_snippet: str) -> list[Reference]:
    old, new = (ANCHOR.findall(snippet) for snippet in (old_snippet, new_snippet))
    if old == new:
        return []
    before, after = _labelled(old), _labelled(new)
    removed, added = (
        Counter(key for key, _ in one) - Counter(key for key, _ in other)
        for one, other in ((before, after), (after, before))
    )
    labels = {label for label, _ in removed if label} & {label for label, _ in added}
    return [
        Reference(is_added, url, label=key[0])
        for is_added, links, differing in ((False, before, removed), (True, after, added))
        for key, url in dict(links).items()
        if key in differing and key[0] in labels
    ]


def _labelled(anchors: list[tuple[str, str]]) -> list[tuple[tuple[str, str], str]]:
    """Each link's words and identity, with its address."""
    plain = ((unescape(TAG.sub("", inner)), unescape(href)) for href, inner in anchors)
    return [((" ".join(words.split()), link_identity(url)), url) for words, url in plain]


def _differing_images(old: Record, new: Record, late: Mapping[str, str]) -> list[Reference]:
    before, after = ({image.url: image.filename for image in r.images} for r in (old, new))
    found = [
        Reference(added, url, (after if added else before)[url] or late.get(url, ""))
        for added, url, *_ in _differing(list(before), list(after), image_identity)
    ]
    for url, filename in after.items():
        if filename and before.get(url) not in (None, "", filename):  # a new picture, same address
            found += [Reference(False, url, before[url]), Reference(True, url, filename)]
    return found
