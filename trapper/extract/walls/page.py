"""Weigh the signs that a page is a wall. The more text it has, the more proof it takes."""

import re

from selectolax.lexbor import LexborHTMLParser

from trapper.errors import RowFailure
from trapper.extract.walls import markup, redirects, wording
from trapper.extract.walls.wording import fold, regex

# Sizes of main text, in characters.
_BARE = 200  # no more than a template's leftovers
_BRIEF = 500  # one sign is enough
_TEASER = 1000  # what a paywall lets through
_SHORT = 2500  # the wordiest challenge pages
_OPENING = 600  # where a wall has had its say
_HEADLINE = 90

TITLE_BREAK = re.compile(r" [-–—/:]{1,2} |[|·•»«｜]")
_SENTENCE_BREAK = re.compile(r"[.!?]\s|[\n。！？]")
_QUOTED = re.compile(
    r"[\"“„«「`][^\"“”«»」`\n]{0,300}[\"”“»」`]|(?<!\w)['‘][^\n]{3,120}?['’](?!\w)"
)


def judge_page(tree: LexborHTMLParser, text: str, url: str, final_url: str) -> RowFailure | None:
    """Why a page served with status 200 is not the page that was asked for, or None if it is.

    `text` is its clean main text, and `tree` the page as served, scripts and forms included.
    """
    if failure := redirects.judge_redirect(url, final_url):
        return failure
    text = text.strip()
    gate = redirects.gate_reached(url, final_url)
    if gate and (len(text) <= _BRIEF or gate == "consent_wall" or markup.has_password_box(tree)):
        return redirects.gate_failure(gate, final_url)
    if len(text) > _SHORT:
        return _long_wall(tree, text, url)
    if vendor := markup.challenge_vendor(tree):
        return RowFailure("blocked", f"The site served a bot check ({vendor}) in place of the page")
    # An extractor may take a wall's few words for page chrome, and find nothing else.
    seen = text or markup.visible_text(tree.body, _TEASER)
    return (
        _headed_wall(tree, seen, url)
        or _spoken_wall(tree, seen, url)
        or _cookie_wall(tree, seen, url)
        or _bare_sign_in(tree, seen, url)
        or _hollow(tree, text)
    )


def judge_text(text: str, url: str, final_url: str) -> RowFailure | None:
    """The same for a plain-text body, such as a download script's "File not found"."""
    if failure := redirects.judge_redirect(url, final_url):
        return failure
    if len(text) > _BARE or text.strip().isdigit():
        return None
    if not text.strip():
        return RowFailure("empty_page", "The file is empty")
    reason, words = _headline([text])
    return _failure(reason, words) if reason else None


def _headed_wall(tree: LexborHTMLParser, text: str, url: str) -> RowFailure | None:
    """A page that is headed as a wall, and either says so again or says little else."""
    titles, own_headings = _titles(tree), markup.labels(tree, "main h1, article h1", 3)
    first_lines = [line for line in text[:_BARE].splitlines() if line][:3]
    headings = own_headings or markup.labels(tree, "h1", 3)
    reason, headline = _headline([*titles, *headings, *first_lines])
    prose = _prose_size(text)
    if not reason or _is_subject(tree, text, reason, headline, url):
        return None
    # A sign-in box has a heading too, but it does not lead the page.
    leads = headline in titles + own_headings or (
        not own_headings and fold(text[:_BARE]).startswith(fold(headline))
    )
    if not leads and markup.has_message_form(tree):
        return None
    if leads and prose <= (_BRIEF if " " in headline.strip() or reason == "soft_404" else _BARE):
        return _failure(reason, headline)
    if reason == "login_wall":
        confirmed = headline in titles + own_headings and markup.has_password_box(tree)
    elif reason == "consent_wall" and _asks_for_cookies(tree, text):
        confirmed = headline in titles or leads
    else:
        confirmed = (leads or prose <= _BRIEF) and _sentence(text[:_OPENING])[0] == reason
    return _failure(reason, headline) if confirmed else None


def _spoken_wall(tree: LexborHTMLParser, text: str, url: str) -> RowFailure | None:
    """A brief page that tells its visitor that it is a wall, or a teaser cut short by one."""
    if len(text) > _TEASER:
        return None
    reason, sentence = _sentence(text)
    if len(text) > _BRIEF and reason != "login_wall":
        reason = ""
    if not reason:  # the extractor leaves out calls to subscribe
        article = markup.visible_text(tree.css_first("article, main"), 2 * _TEASER)
        found = regex(wording.PAYWALL).search(fold(article))
        reason, sentence = ("login_wall", found[0]) if found else ("", "")
    if not reason or (reason != "blocked" and reason == redirects.gate_named(url)):
        return None
    beside_form = reason in ("blocked", "login_wall") and markup.has_message_form(tree)
    return None if beside_form else _failure(reason, sentence)


def _bare_sign_in(tree: LexborHTMLParser, text: str, url: str) -> RowFailure | None:
    """A page with nothing to read but the labels of a sign-in form, whatever its headline."""
    if len(text) > _BARE or redirects.gate_named(url) or not markup.has_password_box(tree):
        return None
    if not any(regex(wording.PASSWORD).fullmatch(fold(line)) for line in text.splitlines()):
        return None
    return RowFailure("login_wall", "The page shows nothing but a sign-in form")


def _long_wall(tree: LexborHTMLParser, text: str, url: str) -> RowFailure | None:
    """A wall is long when its template goes on to list other things to read, or legal terms."""
    first_line = text[: _HEADLINE + 1].partition("\n")[0]
    reason, headline = _headline([first_line, *_titles(tree)])
    if not reason or _is_subject(tree, text, reason, headline, url):
        return None
    said = text[:_BRIEF]
    if reason == "soft_404" and headline != first_line:  # the extractor took the teasers alone
        said = markup.visible_text(tree.body, 20 * _OPENING)
    confirmed = (
        (reason == "soft_404" and _prose_size(text) <= _BRIEF)
        or (reason == "consent_wall" and _cookie_wall(tree, text[:_SHORT], url))
        or _sentence(said)[0] == reason
    )
    return _failure(reason, headline) if confirmed else None


def _cookie_wall(tree: LexborHTMLParser, text: str, url: str) -> RowFailure | None:
    """A page with nothing to read but its cookie notice."""
    if not _asks_for_cookies(tree, text):
        return None
    paragraphs = [fold(line) for line in text.splitlines() if len(line) > _HEADLINE]
    if not all(re.search("cookie|consent|partner|privacy", line) for line in paragraphs):
        return None
    content = markup.visible_text(tree.css_first("main, article"), _SHORT)
    if content and "cookie" not in content.lower():
        return None
    if re.search("cookie|privacy|datenschutz", fold(" ".join([url, *_titles(tree)]))):
        return None
    return RowFailure("consent_wall", "The page shows nothing but a request to accept cookies")


def _asks_for_cookies(tree: LexborHTMLParser, text: str) -> bool:
    if not regex(wording.COOKIE_NOTICE).search(fold(text[:_BARE])):
        return False
    buttons = markup.labels(tree, "button, input[type='submit'], [role='button']", 100)
    return any(regex(wording.ACCEPT_BUTTON).search(fold(label[:_HEADLINE])) for label in buttons)


def _hollow(tree: LexborHTMLParser, text: str) -> RowFailure | None:
    if len(text) > _BRIEF:
        return None
    is_blank = not fold(text) and not markup.shows_media(tree)
    is_unfilled = len(text) <= _BARE and markup.has_empty_main(tree)
    if markup.runs_scripts(tree) and (is_blank or is_unfilled or _awaits_scripts(tree, text)):
        return RowFailure("script_shell", "The page is an empty shell that scripts fill in")
    if is_blank and markup.has_captcha(tree):
        return RowFailure("blocked", "The page shows nothing but a captcha")
    if not text and _prose_size(markup.visible_text(tree.body, 8 * _SHORT)) > _TEASER:
        return RowFailure("empty_page", "No main text was found; a selector or phrases can name it")
    if is_blank or is_unfilled:
        return RowFailure("empty_page", "The page has no content")
    return None


def _awaits_scripts(tree: LexborHTMLParser, text: str) -> bool:
    lines = [fold(line) for line in text.splitlines()]
    rest = [line for line in lines if not regex(wording.WAITING).search(line)]
    if len(rest) < len(lines) and sum(map(len, rest)) <= _HEADLINE:
        return True
    if len(text) <= _BARE and markup.has_empty_mount(tree):
        return True
    return markup.is_mostly_script(tree, _BRIEF)


def _titles(tree: LexborHTMLParser) -> list[str]:
    title = tree.head.css_first("title") if tree.head else None
    return TITLE_BREAK.split(title.text()[:300]) if title else []


def _headline(candidates: list[str]) -> tuple[str, str]:
    """The first candidate that is, in whole, a wall's headline: its reason and its words."""
    vague = ("", "")
    for candidate in candidates:
        if len(candidate.strip()) > _HEADLINE:
            continue
        folded = fold(candidate)
        core = wording.without_filler(folded)
        for reason, source in wording.HEADLINES.items():
            if regex(source).fullmatch(core):
                return reason, candidate
        if wording.NUMBERED_404.match(candidate.strip()):
            return "soft_404", candidate
        if wording.ERROR_HEADLINE.fullmatch(folded):
            vague = ("error_page", candidate)
    return vague


def _sentence(text: str) -> tuple[str, str]:
    """The first sentence in which a wall speaks for itself, and is not quoted or described."""
    for sentence in _SENTENCE_BREAK.split(_QUOTED.sub(" ", text)):
        folded = fold(sentence)
        for reason, source in wording.SENTENCES.items():
            found = regex(source).search(folded)
            if found and not regex(wording.HEDGES).search(folded, 0, found.start()):
                return reason, sentence
    return "", ""


def _is_subject(tree: LexborHTMLParser, text: str, reason: str, headline: str, url: str) -> bool:
    """Whether the address asks for this very page, as /login and /status/404 do."""
    words, in_url = set(fold(headline).split()), set(redirects.url_words(url))
    if "404" in words:
        return "404" in in_url and _prose_size(text) > _BARE
    is_named = words <= in_url or reason == redirects.gate_named(url)
    if is_named and reason == "blocked":  # a bot check can stand at any address, even this one
        checks = markup.has_captcha(tree) or _sentence(text[:_OPENING])[0] == reason
        return _prose_size(text) > 0 and not checks
    return is_named


def _prose_size(text: str) -> int:
    """How much of the text is paragraphs, as against headings and lists of links."""
    return sum(len(line) for line in text.splitlines() if len(line) > _HEADLINE)


def _failure(reason: str, words: str) -> RowFailure:
    quote = wording.quoted(words)
    return RowFailure(reason, f'The site served {wording.DESCRIPTIONS[reason]}: "{quote}"')
