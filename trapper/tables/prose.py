"""Links in running text, and the look of a link."""

import re

SCHEME = r"(?:https?|hxxps?|ftp|tg)://"
HOST = r"(?:[^\W_][\w-]{0,62}\.){1,8}"
# In a sentence, a name with no scheme, `www.` or path is a site only under one of these.
COMMON_TLDS = "com|org|net|edu|gov|info|io|tv|news|ru|ua|uk|de|fr|ca|au|eu|nl|рф"
STOPS = r'\s<>"“”«»，。、；！？（）「」【】\u200b\u2190-\u2bff\U0001f000-\U0001faff'  # emoji too
# A comma, semicolon or bar ends a link only if another one follows.
TAIL = rf"(?>(?:[^{STOPS},;|\]]++|[,;|](?!['(\[]?(?:{SCHEME}|www\.))|\](?!\())*)"
LINK = re.compile(
    rf"(?i:{SCHEME})(?=[\w\[]){TAIL}"
    rf"|(?<![\w@./\\%=-])(?:(?i:www)\.(?=\w)|{HOST}(?:[a-z]{{2,24}}|[A-Z]{{2,3}})(?::\d+)?/){TAIL}"
    rf"|(?<![\w@./\\%=-]){HOST}(?:{COMMON_TLDS})(?![\w@-]|\.\w)(?:\?\w{TAIL})?"
)
WHOLE_LINK = re.compile(
    r"[<(\"']?(?:[a-z][a-z0-9+]{1,15}://\S|www\.\w"
    rf"|(?:{HOST}(?P<tld>[^\W\d_]{{2,24}}|xn--[\w-]+)|localhost(?=[:/])|\d{{1,3}}(?:\.\d{{1,3}}){{3}})"
    r"(?::\d+)?(?:(?P<path>[/?#])\S*)?$)",
    re.IGNORECASE,
)
FILE_ENDING = re.compile(
    r"csv|tsv|tab|txt|text|xls[xmb]?|ods|json|jsonl|ndjson|s?html?|xml|pdf|docx?|md|gz|zip|log|lst"
    r"|jpe?g|png|gif|webp|svg|mp[34]|ogg",
    re.IGNORECASE,
)
CJK = re.compile("[\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]")
BRACKETS = {")": "(", "]": "[", "}": "{"}
SENTENCE_MARKS = ".,;:!?'’*`|"


def is_link(text: str) -> bool:
    """Whether a cell is written as a link. Whether that link is valid is the job's question."""
    match = WHOLE_LINK.match(text.strip())
    return bool(match and (match["path"] or not FILE_ENDING.fullmatch(match["tld"] or "")))


def split_links(text: str) -> list[str]:
    """Each link in a piece of prose. A lone link, or text with none, comes back as it is."""
    one_word = " " not in text and text.isprintable()
    if one_word and "," not in text and ";" not in text and "|" not in text and text.isascii():
        return [text]
    found = [
        match
        for match in LINK.finditer(text)
        if not text.startswith(("](", "</a>"), match.end())  # the label of a link that is there too
    ]
    if not found or (one_word and len(found) == 1 and not CJK.search(text, 0, found[0].start())):
        return [text]
    return [without_sentence_marks(match[0]) for match in found]


def without_sentence_marks(link: str) -> str:
    if link.endswith(("…", "...")):  # it may have been cut short, which the job needs to see
        return link
    unmatched = {close: link.count(close) - link.count(open_) for close, open_ in BRACKETS.items()}
    end = len(link)
    while end and ((last := link[end - 1]) in SENTENCE_MARKS or unmatched.get(last, 0) > 0):
        unmatched[last] = unmatched.get(last, 0) - 1
        end -= 1
    return link[:end]
