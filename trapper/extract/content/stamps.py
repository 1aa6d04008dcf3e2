"""Labels that tick by themselves: "Posted 2 hours ago", "311 views"."""

import re

from trapper.extract.content.blocks import HEADINGS, Block, Box, Run

_AMOUNT = r"(?:\d{1,4}|an?|one|a few|eine[mr]|une?|una|um|uma)"
_SHORT_UNIT = (
    r"(?:s|m|h|secs?|seconds?|mins?|minut[aeoy]?[sn]?|hrs?|hours?|sekunden?|stunden?|std"
    r"|secondes?|heures?|segundos?|horas?|or[ae]|uur|godz\w{0,4}|секунд[уы]?|минут[уы]?|час\w{0,2})"
)
_UNIT = (
    rf"(?:{_SHORT_UNIT}|d|w|y|mo|days?|weeks?|months?|yrs?|years?|tag(?:en)?|wochen?|monat(?:en)?"
    r"|jahr(?:en)?|jours?|semaines?|mois|ans?|d[ií]as?|semanas?|m[eê]s(?:es)?|a[ñn]os?|giorn[oi]"
    r"|settiman[ae]|mes[ei]|ann[oi]|dag(?:en)?|weken|maand(?:en)?|jaar|dni|tygod\w{1,3}|lata?"
    r"|день|дн\w{1,2}|недел\w|месяц\w{0,2}|года?|лет)"
)
_SPAN = rf"(?:(?:about|over|almost|less than) )?(?:{_AMOUNT} ?{_UNIT}\b,? ?){{1,2}}"
_AGO = (
    rf"(?:\b{_SPAN}(?:ago|fa|geleden|temu|назад)\b|\b(?:vor|il y a|hace|há) {_SPAN}"
    r"|\d{1,4} ?(?:秒|分钟?|分鐘|小时|小時|時間|天|日|周|週間?|个月|[かヶ]月|年)前"
    r"|\d{1,4} ?(?:초|분|시간|일|주|개월|년) 전|\b(?:just now|moments ago)\b)"
)
_VERB = (
    r"(?:(?:(?:this )?(?:page|article|post|document) (?:was )?)?(?:last |zuletzt )?"
    r"(?:update|posted|updated|published|edited|modified|asked|answered|active"
    r"|submitted|commented|replied|reviewed|checked|refreshed|added|created|changed|revised|seen"
    r"|aktualisiert|veröffentlicht|publié|mis à jour"
    r"|publicado|actualizado|atualizado|обновлено|опубликовано):? )"
)
_COUNTED = (
    r"views?|reads|likes?|shares|comments?|repl(?:y|ies)|followers|upvotes|reactions"
    r"|aufrufe|kommentare?|vues|commentaires?|vistas|visitas|comentarios?|просмотр\w{0,2}"
)
_COUNT = r"\d[\d,. ]{0,12}[km]?"
_COUNTER = (
    rf"(?:{_COUNT} ?(?:{_COUNTED})|(?:{_COUNTED}):? \(?{_COUNT}\)?"
    rf"|(?:viewed|read) {_COUNT} times)\.?"
)
_GAUGE = (
    rf"{_COUNT} (?:people|users|readers|visitors|guests)(?: are)?(?: currently)?"
    r" (?:reading|viewing|watching|online)\b.{0,25}"
    r"|(?:page )?(?:generated|rendered|loaded|served) in [\d.,]+ ?(?:ms|s|sec|seconds)\.?"
    r"|(?:this )?page (?:was )?(?:generated|rendered|served) (?:at|on)"
    r" [\w ,/.-]{0,30}\d:\d\d[\w :.+]*"
    r"|(?:request|ray|trace|correlation) id:? [\w-]{8,}"
    rf"|{_COUNT} (?:out of {_COUNT} )?(?:\w+ )?found this (?:\w+ )?(?:helpful|useful)\.?"
)
_BYLINE = r"(?:by (?:\S{1,30} ){0,3}?\S{1,30}?,? ?)"

_MAY_TICK = re.compile(
    r"ago\b|just now|today|yesterday|vor |il y a|hace|há| fa\b|geleden|temu|назад|前|전| id"
)
_DIGIT = re.compile(r"\d")
_MAY_COUNT = re.compile(
    rf"{_COUNTED}|viewed|read|viewing|watching|online|ed (?:in \d|at|on)|found this"
)
_AGO_WORD = re.compile("ago|fa|geleden|temu|назад|vor |il y a |hace |há |前|전|just now")
_ANY_AGO = re.compile(_AGO)
_WHEN = "\0"  # stands in for "2 hours ago"
_NEAR_DAY = r"(?:today|yesterday)(?:,? at [\d:]+ ?(?:[ap]m)?)?"
_TIME_LABEL = re.compile(
    rf"{_VERB}({_BYLINE})?(?:{_WHEN}|{_NEAR_DAY}) ?({_BYLINE})?\.?"
    rf"|({_BYLINE})?{_WHEN} ?({_BYLINE})?"
)
_COUNTER_LABEL = re.compile(f"{_COUNTER}|{_GAUGE}")
_SEPARATOR = re.compile(r"[|·•()\0]| [-–—/] |, |(?<=ago)\. ")
_LINE_LENGTH = 120
_PROSE_WORDS = 6


def steady_text(block: Block, box: Box) -> str:
    """The block's text without its ticking labels. The same words in a sentence are a claim."""
    if len(block.text) <= _LINE_LENGTH and box.tag not in HEADINGS and not box.preformatted:
        line = block.text.lower()
        may_tick = _MAY_TICK.search(line) or (_DIGIT.search(line) and _MAY_COUNT.search(line))
        if may_tick and (steady := _without_labels(block, box)) is not None:
            return steady
    for run in block.runs:
        if run.marks and _is_relative_time(run):
            return "".join(each.text for each in block.runs if not _is_relative_time(each))
    return block.text


def _is_relative_time(run: Run) -> bool:
    return "time" in run.marks and _ANY_AGO.search(run.text.lower()) is not None


def _without_labels(block: Block, box: Box) -> str | None:
    """What is left of a line of labels; None when the line is anything else."""
    # In a table or a plain list, "311 comments" is more likely a finding than a counter.
    may_count = not block.is_row and (box.tag != "li" or bool(box.classes))
    if not _unlabelled(block.text, may_count):
        return ""
    for pieces in ([block.text], [run.text for run in block.runs]):
        parts = [" ".join(part.split()) for piece in pieces for part in _SEPARATOR.split(piece)]
        steady = [_unlabelled(part, may_count) for part in parts]
        if steady != parts:
            rest = " ".join(filter(None, steady))
            is_prose = rest.endswith(".") or sum(map(str.islower, rest.split())) >= _PROSE_WORDS
            return None if is_prose else rest
    return None


def _unlabelled(part: str, may_count: bool) -> str:
    lower = part.lower()
    timeless = _ANY_AGO.sub(_WHEN, lower) if _AGO_WORD.search(lower) else lower
    if label := _TIME_LABEL.fullmatch(timeless):
        return "".join(filter(None, label.groups()))
    return "" if may_count and _COUNTER_LABEL.fullmatch(lower) else part
