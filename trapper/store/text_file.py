"""text.txt: the clean text, then a rule and the links, images, embedded media and notes."""

from collections.abc import Iterable

_RULE = "\n\n" + "=" * 40 + "\n"
_NOTES = "Around the text:\n"


def compose(
    text: str, links: Iterable[str], images: Iterable[str], media: Iterable[str], notes: str = ""
) -> str:
    lists = []
    for heading, urls in (("Links", links), ("Images", images), ("Embedded media", media)):
        if lines := [line for url in urls if (line := " ".join(url.split()))]:
            lists.append(f"{heading}:\n" + "\n".join(lines) + "\n")
    if notes:  # they have no blank line, and so no rule
        lists.append(f"{_NOTES}{notes}\n")
    # The last rule is always ours: a text that holds one gets another, even with no lists.
    if lists or _RULE in text + "\n":
        return text + _RULE + "\n".join(lists)
    return text + "\n" if text else ""


def notes(content: str) -> str:
    """The `notes` that `compose` was given."""
    _, rule, lists = content.rpartition(_RULE)
    return f"\n{lists}".partition(f"\n{_NOTES}")[2].removesuffix("\n") if rule else ""


def clean_text(content: str) -> str:
    """The `text` that `compose` was given."""
    text, rule, _ = content.rpartition(_RULE)
    return text if rule else content.removesuffix("\n")
