"""What a box's tag, role, class and id suggest that it is."""

import re

from trapper.extract.content.blocks import Attributes


class Hint:
    """A bit each. They are plain numbers because NumPy is slower with an enum."""

    NAVIGATION = 1 << 0
    HEADER = 1 << 1
    FOOTER = 1 << 2
    SIDEBAR = 1 << 3
    RELATED = 1 << 4
    SHARING = 1 << 5
    COMMENTS = 1 << 6
    ADVERT = 1 << 7
    PROMOTION = 1 << 8
    OVERLAY = 1 << 9
    CONSENT = 1 << 10
    CONTROL = 1 << 11
    BYLINE = 1 << 12
    CAPTION = 1 << 13
    HIDDEN = 1 << 14
    MAIN = 1 << 15
    ARTICLE = 1 << 16
    PROSE = 1 << 17
    CARD = 1 << 18
    PRODUCT = 1 << 19
    FORUM = 1 << 20
    PANEL = 1 << 21
    LIST = 1 << 22
    TABLE = 1 << 23
    QUOTE = 1 << 24
    CONTENTS = 1 << 25
    EXTRA = 1 << 26


# What is around the content on most pages.
CHROME = (
    Hint.NAVIGATION | Hint.FOOTER | Hint.SIDEBAR | Hint.RELATED | Hint.SHARING | Hint.PROMOTION
    | Hint.ADVERT | Hint.OVERLAY | Hint.CONSENT
)  # fmt: skip
FURNITURE = CHROME | Hint.COMMENTS
# What a document may also have a section about.
TOPICS = (CHROME & ~Hint.FOOTER & ~Hint.SIDEBAR) | Hint.CONTROL | Hint.BYLINE | Hint.CAPTION


_TAGS = {
    Hint.NAVIGATION: "nav menu",
    Hint.HEADER: "header",
    Hint.FOOTER: "footer",
    Hint.SIDEBAR: "aside",
    Hint.OVERLAY: "dialog",
    Hint.CONTROL: "button label fieldset search",
    Hint.CAPTION: "figcaption",
    Hint.HIDDEN: "noscript",
    Hint.MAIN: "main",
    Hint.ARTICLE: "article",
    Hint.PANEL: "details",
    Hint.LIST: "ul ol dl",
    Hint.TABLE: "table",
    Hint.QUOTE: "blockquote",
}
_WORDS = {
    Hint.NAVIGATION: "nav navi navbar navigation menu menubar submenu megamenu mainmenu subnav"
    " topnav sidenav breadcrumb breadcrumbs crumbs pagination pager paging pagenav skip"
    " dropdown toolbar prev previous next navbox drawer offcanvas",
    Hint.HEADER: "header masthead topbar logo announcement",
    Hint.FOOTER: "footer foot contentinfo copyright colophon",
    Hint.SIDEBAR: "sidebar aside complementary rail sidebox",
    Hint.RELATED: "related relatedposts recommended recommendation recommendations recirc"
    " recirculation popular trending similar suggestions recent latest outbrain taboola"
    " yarpp crp morestories moreposts readnext alsolike upsell upsells crosssell mostread",
    Hint.SHARING: "share shares sharing sharedaddy social socials follow addthis addtoany likes"
    " shariff feedback helpful",
    Hint.COMMENTS: "comment comments commentlist disqus respond kommentar kommentare",
    Hint.ADVERT: "ad ads advert advertisement adsbygoogle adslot adunit sponsored dfp werbung"
    " adcontainer adwrapper newsletter",
    Hint.PROMOTION: "advertising sponsor promo promotion cta subscribe subscription signup"
    " optin donate paywall",
    Hint.OVERLAY: "modal popup popover dialog alertdialog lightbox tooltip toast",
    Hint.CONSENT: "cookie cookies consent gdpr onetrust cookiebot cmplz didomi cky borlabs"
    " usercentrics osano truste cookiebanner cookieconsent",
    Hint.CONTROL: "btn button buttons form search filter filters facet facets sort login actions"
    " controls tools cart vote rating",
    Hint.BYLINE: "meta byline author authors bio date time timestamp dateline postmeta tags"
    " categories published views signature profile user avatar stats",
    Hint.CAPTION: "caption credit credits gallery slideshow photo figure",
    Hint.HIDDEN: "hidden hide sr visually visuallyhidden invisible nocontent",
    Hint.MAIN: "main maincontent primary",
    Hint.ARTICLE: "article post entry story hentry",
    Hint.PROSE: "articlebody articletext entrycontent postcontent articlecontent postbody storybody"
    " richtext markdown prose rte wysiwyg description texteditor bodytext postmessage usertext"
    " cooked messagebody messagecontent blogcontent",
    Hint.CARD: "card cards teaser tile excerpt carousel slider swiper slide widget textwidget",
    Hint.PRODUCT: "product products price collection",
    Hint.FORUM: "forum thread topic message reply answer question discussion postbit",
    Hint.PANEL: "accordion disclosure expandable faq faqs collapse collapsible tabpanel tab tabs",
    Hint.EXTRA: "more also suggested side secondary disclaimer notice banner extras",
    Hint.CONTENTS: "toc tableofcontents ofcontents",
}
_BY_TAG = {tag: hint for hint, tags in _TAGS.items() for tag in tags.split()}
_BY_WORD = {word: hint for hint, words in _WORDS.items() for word in words.split()}
_BY_PAIR = {word: hint for word, hint in _BY_WORD.items() if len(word) > 4}  # "entry-content"
# Generated names change with each build, and spell short words such as "ad" by chance.
_MODULE_HASH = re.compile(r"__(?![a-z]+$)[\w-]{5}$")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# These classes tell of a state, a subject or a style, and not of the box itself.
_NOT_A_KIND = frozenset({
    "has", "no", "not", "with", "without", "is", "tag", "category", "categories", "overflow", "bg",
    "text", "border", "css", "sc", "jsx", "svelte", "astro",
})  # fmt: skip
_NAMING = ("role", "itemprop", "data-testid", "data-component")
_TELLING = {
    "hidden": [(re.compile(""), Hint.HIDDEN)],
    "aria-hidden": [(re.compile("true"), Hint.HIDDEN)],
    "style": [(re.compile("display: ?none|visibility: ?hidden"), Hint.HIDDEN)],
    "aria-label": [
        (re.compile(r"(?i)^(?:ad|advert|advertisement|sponsored)$"), Hint.ADVERT),
        (re.compile(r"(?i)^cookie (?:banner|consent|notice)"), Hint.CONSENT),
    ],
    **{
        name: [(re.compile(""), Hint.ADVERT)]
        for name in ("data-ad", "data-ad-slot", "data-ad-unit")
    },
}
HINTING_ATTRIBUTES = frozenset({*_NAMING, *_TELLING})
_NAME_LENGTH = 80
_LIST_LENGTH = 300
_KNOWN_NAMES = 2_000
_ADVERT_LABELS = frozenset(
    {"advertisement", "sponsored", "anzeige", "werbung", "publicité", "publicidad", "реклама"}
)
_ACCEPT_LABEL = re.compile(
    r"(?:accept|allow|reject|decline)(?: all)?(?: cookies)?|(?:i )?agree|got it|ok"
    r"|(?:alle )?(?:akzeptieren|zustimmen)|(?:tout )?accepter|ac[ce]p?t?t[ai]r?(?: t\w+)?|aceitar"
)
_RELATED_LABEL = re.compile(
    r"(?:related|similar|recommended|popular|trending|latest|recent|more|top)"
    r" (?:articles?|posts?|stor(?:y|ies)|news|content|reads?|reading|coverage|videos|products)"
    r"|related|trending(?: now)?|most (?:read|popular|viewed|shared)|recommended(?: for you)?"
    r"|read (?:more|next|also)|also read|up next|(?:next|previous)(?: article| post| story)?"
    r"|don[’']t miss|more (?:from|on|like) .+"
    r"|you (?:may|might) (?:also )?(?:like|enjoy|be interested).*"
    r"|(?:ähnliche|weitere|verwandte) (?:artikel|beiträge)|mehr zum thema|meistgelesen"
    r"|(?:lesen sie|das könnte \w+) auch.*|auch interessant|(?:[àa] )?lire aussi"
    r"|sur le même (?:sujet|thème)|articles (?:similaires|liés)|les plus lus"
    r"|(?:noticias|artículos) relacionad[ao]s|te puede interesar|lo más leído|leia (?:também|mais)"
    r"|leggi anche|lees ook|(?:czytaj|zobacz) (?:także|też|również)|читайте также"
    r"|関連記事|相关(?:文章|阅读|新闻|推荐)|관련 ?기사"
)


def class_hints(tag: str, classes: str) -> tuple[int, int]:
    """The sum of the hints of a box's tag and classes, and a number for its kind."""
    tag, classes = tag[:_NAME_LENGTH], classes[:_LIST_LENGTH]
    found = _BY_NAME[tag] if "-" in tag else _BY_TAG.get(tag, 0)
    kind = classes.partition(" ")[0].rstrip("0123456789")
    return found | word_hints(classes), hash((tag, kind))


def attribute_hints(attributes: Attributes) -> int:
    found = 0
    for name in HINTING_ATTRIBUTES.intersection(attributes):
        value = attributes[name] or ""
        if name in _NAMING:
            found |= word_hints(value)
        for pattern, hint in _TELLING.get(name, ()):
            if pattern.search(value):
                found |= hint
    return found


def word_hints(words: str) -> int:
    found = 0
    for word in words[:_LIST_LENGTH].split():
        found |= _BY_NAME[word]
    return found


def accepts(label: str) -> bool:
    return _ACCEPT_LABEL.fullmatch(label.lower()) is not None


def label_hint(text: str) -> int:
    """What a label such as "Most read" or "Advertisement" says of the links that follow it."""
    label = text.lower().rstrip(" :.…")
    if label in _ADVERT_LABELS:
        return Hint.ADVERT
    return Hint.RELATED if _RELATED_LABEL.fullmatch(label) else 0


def _name_hints(name: str) -> int:
    if name.partition("-")[0] in _NOT_A_KIND or ":" in name or "[" in name:
        return 0
    if "__" in name:
        name = _MODULE_HASH.sub("", name)
    found, before = 0, ""
    for written in _WORD.findall(name):
        word = written.lower()
        if word in _BY_WORD and (len(word) > 3 or word == "nav" or _stands_apart(written, name)):
            found |= _BY_WORD[word]
        if before:
            found |= _BY_PAIR.get(before + word, 0)
        before = word
    return found


def _stands_apart(word: str, name: str) -> bool:
    """Hashes spell short words too, so one counts only as a part of its own, such as "ad2"."""
    parts = name.replace("_", "-").split("-")
    return any(word in part and len(part) <= len(word) + 1 and part[0].isalpha() for part in parts)


class _KnownNames(dict[str, int]):
    """Kept small: a site repeats its own names, and a look-up in a large table is slow."""

    def __missing__(self, name: str) -> int:
        if len(self) >= _KNOWN_NAMES:
            self.clear()
        stem = name.rstrip("0123456789")
        if stem != name and stem.endswith("-") and "__" not in stem:
            return self[stem]  # "menu-item-2041" is on one page, but "menu-item-" is on many
        found = self[name] = _name_hints(name)
        return found


_BY_NAME = _KnownNames()
