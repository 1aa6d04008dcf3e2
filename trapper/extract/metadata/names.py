"""From a byline's words to the names in it."""

import re
from collections.abc import Iterable

from trapper.extract.metadata.dates import find_dates
from trapper.extract.metadata.values import letters

LONGEST_NAME = 70
LONGEST_BYLINE = 600

_VERBS = (
    r"written|posted|published|submitted|created|reported|authored|story|words|text|article|post"
    r"|started|geschrieben|veröffentlicht|verfasst|erstellt|gepostet|ein\sbeitrag|ein\sartikel"
    r"|écrit|publié|rédigé|posté|escrito|publicado|postado|scritto|pubblicato|geschreven"
    r"|geplaatst|skrevet|skriven|ditulis"
)
_BY = r"by|von|par|por|door|przez|oleh|av|af|di|da|de"
_LABELS = (
    r"authors?|author\(s\)|autor(?:in|en|a|es|zy|ka)?|autor\(en\)|auteure?s?|autore|autrice"
    r"|text|texte|texto|tekst|words|writer|verfasser(?:in)?|yazar|penulis|szerző|kirjoittaja"
    r"|tác\sgiả|авторы?|текст|συντάκτης|作者|著者|撰文|记者|記者|文|글|작성자|लेखक|نویسنده|الكاتب"
)
# What opens a byline: "Posted by", "Von", "Автор:".
OPENER = re.compile(
    rf"(?:(?:(?:{_VERBS})\s)?(?:{_BY})(?:\s?:\s?|\s|$)|(?:{_LABELS})\s?(?:[:：/／]\s?|$)"
    r"|(?:بقلم|كتب|מאת|โดย|napisał\(a\)|napisała?):?(?:\s|$))",
    re.IGNORECASE,
)
_END = re.compile(
    r"\s[-–—/]\s|[|•·»›©\[]|\s\(|\s@|\s(?:on|am|in|at|le|el|em|op|for|für|from|um|vom)\s"
    r"|\b(?:[Ll]ast\s)?(?:[Uu]pdated|[Pp]ublished|[Pp]osted|[Rr]eviewed|[Ee]dited|[Aa]ktualisiert)\b"
    r"|\s\d+\s"
)
_BETWEEN = re.compile(r"\s?[,;،、]\s?(?:(?:and|und|et)\s)?|\s(?:and|und|et|och|og|и|&|\+)\s")
_ROLE = re.compile(
    r"\b(?:editor|writer|reporter|correspondent|contributor|columnist|director|manager|founder"
    r"|ceo|cto|president|analyst|specialist|expert|producer|professor|journalist|redakteur(?:in)?"
    r"|korrespondent(?:in)?|head of|engineer|officer|strategist)\b",
    re.IGNORECASE,
)
_SUFFIX = re.compile(r"(?:[JS]r|Ph\.?D|M\.?D|Inc|Ltd|LLC|II+)\.?")
_NOT_A_NAME = re.compile(
    r"://|^www\.|^/|\S@\S+\.|[<>{}=%?!:]|^[\W\d_]*$|^[0-9a-f-]{20,}$"
    r"|^(?:admin(?:istrator)?|webmaster|unknown|anonymous|authors?|autor|user|guest|by|n/a|name"
    r"|super user|default|share|follow|home|about|contact|more|posts?|profile|e-?mail|twitter)$"
    r"|\b(?:about the|all posts|view all|read more|comments?|min read|log ?in|sign in|ago)\b",
    re.IGNORECASE,
)
_PARTICLES = frozenset(
    {"de", "del", "della", "der", "den", "van", "von", "da", "das", "do", "dos", "di", "du", "la",
     "le", "al", "el", "bin", "ibn", "ben", "zu", "ter", "y", "e", "of", "the", "i", "staff",
     "team"}
)  # fmt: skip


def declared_names(values: Iterable[str]) -> list[str]:
    """Return the names in a field that is meant to hold nothing else."""
    return _distinct(name for value in values for name in _names(value))


def written_names(text: str, *, linked: bool = False) -> list[str]:
    """Return the names that a visible byline starts with. A link may also hold a user name."""
    names = []
    for name in _names(text):
        if not (_looks_like_name(name) or (linked and len(name.split()) <= 2)):
            break
        names.append(name)
    return _distinct(names)


def _names(text: str) -> list[str]:
    text = text[:LONGEST_BYLINE]
    if (opener := OPENER.match(text)) and opener[0].strip() not in ("De", "Di", "Da"):
        text = text[opener.end() :]
    if date := next(find_dates(text), None):
        text = text[: date.start] + " "
    names: list[str] = []
    for part in _BETWEEN.split(_END.split(text, maxsplit=1)[0]):
        name = part.strip(" ,;:-–—/@*")
        if names and _SUFFIX.fullmatch(name):
            names[-1] += f", {name}"
        elif names and _ROLE.search(name):
            break
        elif 1 < len(name) <= LONGEST_NAME and not _NOT_A_NAME.search(name):
            names.append(name)
    # "Curie, Marie" is one person.
    if len(names) == 2 and " " not in names[0] and f"{names[0]}, {names[1]}" in text:
        return [", ".join(names)]
    return names


def _looks_like_name(name: str) -> bool:
    parts = name.split()
    return len(parts) <= 5 and not any(part.islower() and part not in _PARTICLES for part in parts)


def _distinct(names: Iterable[str]) -> list[str]:
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(letters(name), name)
    return list(first.values())
