"""From a byline's words to the names in it."""

import re
from collections.abc import Iterable

from trapper.extract.metadata.dates import find_dates
from trapper.extract.metadata.months import month_number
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
    r"|text|texte|texto|tekst|words|writer|verfasser(?:in)?|redaktion(?=:)|yazar|penulis|szerző|kirjoittaja"
    r"|tác\sgiả|авторы?|текст|συντάκτης|作者|著者|撰文|记者|記者|文|글|작성자|लेखक|نویسنده|الكاتب"
)
# What opens a byline: "Posted by", "Von", "Автор:".
OPENER = re.compile(
    rf"(?:(?:(?:{_VERBS})\s)?(?:{_BY})(?:\s?:\s?|\s|$)|(?:{_LABELS})\s?(?:[:：/／]\s?|$)"
    r"|(?:بقلم|كتب|מאת|โดย|napisał\(a\)|napisała?):?(?:\s|$))",
    re.IGNORECASE,
)
PROFILE_LINK = re.compile(
    r"/(?:authors?|autor(?:en)?|auteurs?|profiles?|members?|users?|u|people|by)/."
)
_END = re.compile(
    r"\s[-–—/]\s|[|•·»›©\[<]|\s@|\s(?:on|am|in|at|le|em|op|for|from|um|vom|IN|ON)(?:\s|$)"
    r"|\b(?:[Ll]ast\s)?(?:[Uu]pdated|[Pp]ublished|[Pp]osted|[Rr]eviewed|[Ee]dited|[Aa]ktualisiert)\b"
    r"|\s\d+(?:\s|$)|\s(?:[Ii]llustration|[Ff]oto|[Pp]hoto)\w*\b"
)
_COMMA = re.compile(r"[,，،、]\s?(?:(?:and|und|et|&)\s)?")
_INVERTED = re.compile(r"[^\s\u0600-\u06ff\u3000-\ud7af]+, \S+(?: \S+)?")  # "Curie, Marie"
_AND = re.compile(r"\s(?:and|und|et|och|og|и|e|y|i|en|&|\+)\s")
_ASIDE = re.compile(r"\s\([^()]*\)?")
_ROLE = re.compile(
    r"\b(?:editor|writer|reporter|correspondent|contributor|columnist|director|manager|founder"
    r"|ceo|cto|president|analyst|specialist|expert|producer|professor|journalist|redakteur(?:in)?"
    r"|korrespondent(?:in)?|head of|engineer|officer|strategist)\b",
    re.IGNORECASE,
)
_SUFFIX = re.compile(r"(?:[JS]r|Ph\.?D|M\.?D|[BM]Sc|Esq|Inc|Ltd|[A-Z]{2,5})\.?")
_NOT_A_NAME = re.compile(
    r"://|www\.|\.com/|^/|\S@\S+\.|[<>{}=%?!:]|^[\W\d_]*$|^[0-9a-f-]{20,}$"
    r"|^(?:admin(?:istrator)?|webmaster|unknown|anonymous|authors?|autor|user|guest|by|n/a|name"
    r"|super user|publisher"
    r"|default|share|follow|home|about|contact|more|posts?|profile|e-?mail|twitter)$"
    r"|\b(?:about the|all posts|view all|read more|comments?|min read|log ?in|sign in|ago)\b",
    re.IGNORECASE,
)
_PARTICLES = frozenset(
    {"de", "del", "della", "der", "den", "van", "von", "da", "das", "do", "dos", "di", "du", "la",
     "le", "al", "el", "bin", "ibn", "ben", "zu", "ter", "y", "e", "of", "the", "i", "staff",
     "team", "editors", "&", "and"}
)  # fmt: skip


def declared_names(values: Iterable[str], *, one_each: bool = False) -> list[str]:
    """Return the names in a field that is meant to hold nothing else."""
    if one_each:
        return _distinct(value for value in values if _may_be_name(value))
    return _distinct(name for value in values for name in _names(value))


def written_names(text: str, *, linked: bool = False) -> list[str]:
    """Return the names that a visible byline starts with. A link may also hold a user name."""
    names = []
    for name in _names(text):
        if not (_looks_like_name(name) or (linked and len(name.split()) <= 2)):
            break
        if month_number(name) and len(name) > 4:
            break
        names.append(name)
    return _distinct(names)


def _names(text: str) -> list[str]:
    text = text[:LONGEST_BYLINE]
    if (opener := OPENER.match(text)) and opener[0].strip() not in ("De", "Di", "Da"):
        text = text[opener.end() :]
    if date := next(find_dates(text), None):
        text = text[: date.start] + " "
    text = _ASIDE.sub("", _END.split(text, maxsplit=1)[0])
    return [name for group in text.split(";") for name in _listed(group) if _may_be_name(name)]


def _listed(text: str) -> list[str]:
    """Split at commas and "and", stopping where a job or a place follows the names."""
    parts = [name for part in _COMMA.split(text) if (name := part.strip(" ,:-–—/／@*"))]
    if len(parts) == 2 and " " not in parts[0] and _INVERTED.fullmatch(", ".join(parts)):
        return [", ".join(parts)]
    names: list[str] = []
    for part in parts:
        spaced = bool(names) and " " in names[-1]
        if spaced and _SUFFIX.fullmatch(part):
            names[-1] += f", {part}"
        elif (names and _ROLE.search(part)) or (spaced and " " not in part):
            break
        else:
            # "Ann Lee and Bo Chen" are two, but "Morgan & Morgan" and "Ortega y Gasset" are one.
            sides = _AND.split(part)
            names += sides if all(" " in side for side in sides) else [part]
    return names


def _may_be_name(name: str) -> bool:
    return 1 < len(name) <= LONGEST_NAME and not _NOT_A_NAME.search(name)


def _looks_like_name(name: str) -> bool:
    parts = name.split()
    return len(parts) <= 5 and not any(part.islower() and part not in _PARTICLES for part in parts)


def _distinct(names: Iterable[str]) -> list[str]:
    first: dict[str, str] = {}
    for name in names:
        first.setdefault(letters(name), name)
    return list(first.values())
