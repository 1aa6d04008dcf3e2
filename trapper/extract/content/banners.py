"""Consent banners, which come and go, and so must have no say in what the content is."""

from selectolax.lexbor import LexborNode

from trapper.extract.content.hints import Hint, word_hints

_BANNER_LENGTH = 1_000


def consent_banners(body: LexborNode) -> list[LexborNode]:
    """Each small box of the body that is named for consent and has a button."""
    return [node for node in body.iter() if node.tag == "div" and _is_banner(node)]


def _is_banner(node: LexborNode) -> bool:
    attributes = node.attributes
    names = f"{attributes.get('id') or ''} {attributes.get('class') or ''}"
    return (
        bool(word_hints(names) & Hint.CONSENT)
        and node.css_first("button") is not None
        and node.css_first("h1, main, article") is None
        and len(node.text(strip=True)) < _BANNER_LENGTH
    )
