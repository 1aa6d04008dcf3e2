"""Weigh the signs that a page is a wall. The more text it has, the more proof it takes."""

import re
from functools import cache

from selectolax.lexbor import LexborHTMLParser

from trapper.errors import RowFailure
from trapper.extract.walls import markup, redirects, wording
from trapper.extract.walls.wording import fold

# Sizes of main text, in characters.
_BARE = 200  # no more than a template's leftovers
_BRIEF = 500  # one sign is enough
_SHORT = 2500  # the wordiest challenge pages
_OPENING = 600  # where a wall has had its say
_HEADLINE = 90

_WHAT = {
    "blocked": "a bot check or a refusal",
    "soft_404": 'a "not found" page',
    "login_wall": "a sign-in page",
    "consent_wall": "a consent page",
    "error_page": "an error page",
}
_TITLE_BREAK = re.compile(r" [-–—/:]{1,2} |[|·•»«｜]")
_SENTENCE_BREAK = re.compile(r"[.!?]\s|[\n。！？]")
_QUOTED = re.compile(r"[\"“„«「`][^\"“”«»」`\n]*[\"”“»」`]|(?<!\w)['‘][^\n]{3,120}?['’](?!\w)")


def judge_page(tree: LexborHTMLParser, text: str, url: str, final_url: str) -> RowFailure | None:
    """Why a page served with status 200 is not the page that was asked for, or None if it is.

    `text` is its clean main text, and `tree` the page as served, scripts and forms included.
    """
    if failure := redirects.judge_redirect(url, final_url):
        return failure
    text = text.strip()
    if len(text) > _SHORT:
        return _not_found_above_teasers(tree, text, url)
    if vendor := markup.challenge_vendor(tree):
        return RowFailure("blocked", f"The site served a bot check ({vendor}) in place of the page")
    gate = redirects.gate_reached(url, final_url)
    if gate and (len(text) <= _BRIEF or markup.has_password_box(tree) or gate == "consent_wall"):
        return redirects.gate_failure(gate, final_url)
    return _worded_wall(tree, text, url) or _cookie_wall(tree, text, url) or _hollow(tree, text)


def judge_text(text: str, url: str, final_url: str) -> RowFailure | None:
    """The same for a plain-text body, such as a download script's "File not found"."""
    if failure := redirects.judge_redirect(url, final_url):
        return failure
    if len(text) > _BARE:
        return None
    if not text.strip():
        return RowFailure("empty_page", "The file is empty")
    reason, words = _headline([text])
    return _failure(reason, words) if reason else None


def _worded_wall(tree: LexborHTMLParser, text: str, url: str) -> RowFailure | None:
    # An extractor may take a wall's few words for page chrome, and find nothing else.
    seen = text or markup.visible_text(tree.body, _OPENING)
    headlines = _titles(tree) + markup.labels(tree, "h1", 3) + seen.split("\n", 3)[:3:2]
    headed, headline = _headline(headlines)
    told, sentence = _sentence(seen[:_OPENING])
    if (headed or told) == "login_wall" and redirects.gate_named(url) == "login_wall":
        return None
    prose = _prose_size(text)
    if headed and not _is_subject(headline, url, prose):
        confirmed = told == headed or (headed == "login_wall" and markup.has_password_box(tree))
        if confirmed or (prose <= _BRIEF and _leads(headline, tree, seen)):
            return _failure(headed, headline)
    if told and len(text) <= _BRIEF * (2 if told == "login_wall" else 1):
        beside_form = told in ("blocked", "login_wall") and markup.has_message_form(tree)
        if not beside_form:
            return _failure(told, sentence)
    return None


def _not_found_above_teasers(tree: LexborHTMLParser, text: str, url: str) -> RowFailure | None:
    """A "not found" page is long when its template goes on to list other things to read."""
    first_line = text[: _HEADLINE + 1].partition("\n")[0]
    reason, headline = _headline([*_titles(tree), first_line])
    if reason != "soft_404" or _is_subject(headline, url, len(text)):
        return None
    said = text[:_OPENING]
    if headline != first_line:  # the extractor may have taken the teasers alone
        said += "\n" + markup.visible_text(tree.body, 20 * _OPENING)
    if _prose_size(text) <= _BRIEF or _sentence(said)[0] == reason:
        return _failure(reason, headline)
    return None


def _cookie_wall(tree: LexborHTMLParser, text: str, url: str) -> RowFailure | None:
    """A page with nothing to read but its cookie notice."""
    if not _regex(wording.COOKIE_NOTICE).search(fold(text[:_BARE])):
        return None
    paragraphs = [fold(line) for line in text.splitlines() if len(line) > _HEADLINE]
    if not all(re.search("cookie|consent|partner|privacy", line) for line in paragraphs):
        return None
    if re.search("cookie|privacy|datenschutz", fold(" ".join([url, *_titles(tree)]))):
        return None
    buttons = markup.labels(tree, "button, input[type='submit'], [role='button']", 30)
    if any(_regex(wording.ACCEPT_BUTTON).search(fold(label[:_HEADLINE])) for label in buttons):
        return RowFailure("consent_wall", "The page shows nothing but a request to accept cookies")
    return None


def _hollow(tree: LexborHTMLParser, text: str) -> RowFailure | None:
    if len(text) > _BRIEF:
        return None
    lines = [fold(line) for line in text.splitlines()]
    asks_for_script = bool(_regex(wording.NEEDS_SCRIPT).search(" ".join(lines)))
    waits = any(_regex(wording.LOADING).fullmatch(line) for line in lines)
    is_blank = not any(lines) and not markup.shows_media(tree)
    is_bare = len(text) <= _BARE
    if markup.runs_scripts(tree) and (
        is_blank
        or asks_for_script
        or (is_bare and (waits or markup.has_empty_mount(tree) or markup.has_empty_main(tree)))
    ):
        return RowFailure("script_shell", "The page is an empty shell that scripts fill in")
    if is_blank and markup.has_captcha(tree):
        return RowFailure("blocked", "The page shows nothing but a captcha")
    if is_blank or (is_bare and markup.has_empty_main(tree)):
        return RowFailure("empty_page", "The page has no content")
    return None


def _titles(tree: LexborHTMLParser) -> list[str]:
    title = tree.head.css_first("title") if tree.head else None
    return _TITLE_BREAK.split(title.text()[:300]) if title else []


def _headline(candidates: list[str]) -> tuple[str, str]:
    """The first candidate that is, in whole, a wall's headline: its reason and its words."""
    vague = ("", "")
    for candidate in candidates:
        if len(candidate.strip()) > _HEADLINE:
            continue
        folded = fold(candidate)
        core = " ".join(wording.FILLER.sub("", folded).split())
        for reason, source in wording.HEADLINES.items():
            if _regex(source).fullmatch(core):
                return reason, candidate
        if wording.ERROR_HEADLINE.fullmatch(folded):
            vague = ("error_page", candidate)
    return vague


def _sentence(text: str) -> tuple[str, str]:
    """The first sentence in which a wall speaks for itself, and is not quoted or described."""
    for sentence in _SENTENCE_BREAK.split(_QUOTED.sub(" ", text)):
        folded = fold(sentence)
        for reason, source in wording.SENTENCES.items():
            found = _regex(source).search(folded)
            if found and not _regex(wording.HEDGES).search(folded, 0, found.start()):
                return reason, sentence
    return "", ""


def _leads(headline: str, tree: LexborHTMLParser, text: str) -> bool:
    """Whether the headline is the page's own, and not that of a box beside other content."""
    if headline in _titles(tree):
        return True
    others = [h1 for h1 in markup.labels(tree, "main h1, article h1", 3) if h1 != headline]
    return not others and fold(headline) in fold(text[:_BARE])


def _is_subject(headline: str, url: str, prose: int) -> bool:
    """Whether the page is about its headline, as /status/404 is about "404 Not Found"."""
    words, in_url = fold(headline).split(), redirects.url_words(url)
    return prose > _BARE and (set(words) <= set(in_url) or ("404" in words and "404" in in_url))


def _prose_size(text: str) -> int:
    """How much of the text is paragraphs, as against headings and lists of links."""
    return sum(len(line) for line in text.splitlines() if len(line) > _HEADLINE)


def _failure(reason: str, words: str) -> RowFailure:
    quote = " ".join("".join(c if c.isprintable() else " " for c in words).strip("# ").split())
    return RowFailure(reason, f'The site served {_WHAT[reason]}: "{quote[:120]}"')


@cache
def _regex(source: str) -> re.Pattern[str]:
    return re.compile(wording.pattern(source))
