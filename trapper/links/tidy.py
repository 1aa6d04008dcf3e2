"""Take off what prose and scrapers leave round a link."""

import re
import unicodedata

OPENERS = "([{<«\"'“‘„‹*"
PUNCTUATION = ".,;:!?…\"'”’“»›>*。，、！"
BRACKETS = {")": "(", "]": "[", "}": "{"}
INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u2060\ufeff"))
GLUED_LINK = re.compile(r"(?<=[^\W_])https?://|(?<=[,;|])https?://")
FILE_WITH_SPACES = re.compile(r"[^\s/]+//[^\s/]+/[^:?\n\t]*\.(?:pdf|docx?|xlsx?|pptx?|jpe?g|png)")
# A YouTube handle can end in a dot.
KEEPS_FINAL_DOT = re.compile(r"youtube\.com/(?:@|%40)[^/?#@%]+(?:%[^/?#@%]+)*\Z", re.IGNORECASE)


def tidy(line: str) -> str:
    if not line.isascii():
        # JSON can hold half an emoji, which cannot be encoded.
        line = line.translate(INVISIBLE).encode(errors="ignore").decode()
    text = line.strip()
    if "&amp;" in text:
        text = text.replace("&amp;", "&")
    if "](http" in text:  # Markdown
        text = text[text.index("](http") + 2 :]
    text = text.lstrip(OPENERS).lstrip()
    if " " in text or not text.isprintable():
        text = _link_before_words(text)
    if text.count("://") > 1 and (glued := GLUED_LINK.search(text, 8)):
        text = text[: glued.start()]
    last = text[-1:]
    return text if last.isalnum() or last == "/" else _trim_end(text)


def _link_before_words(text: str) -> str:
    if text[:8].lower().startswith(("http://", "https://")) and not FILE_WITH_SPACES.fullmatch(
        text
    ):
        return text.split(maxsplit=1)[0]
    return text


def _trim_end(text: str) -> str:
    unpaired = {close: text.count(close) - text.count(opener) for close, opener in BRACKETS.items()}
    end = len(text)
    while end:
        last = text[end - 1]
        if unpaired.get(last, 0) > 0:
            unpaired[last] -= 1
        elif not (last in PUNCTUATION or last.isspace() or _is_emoji(last)):
            break
        end -= 1
    has_one_dot = text.startswith(".", end) and not text.startswith("..", end)
    if has_one_dot and KEEPS_FINAL_DOT.search(text, 0, end):
        end += 1
    return text[:end]


def _is_emoji(character: str) -> bool:
    if character.isascii():
        return False
    return character in "\ufe0f\u200d" or unicodedata.category(character) in ("So", "Sk")
