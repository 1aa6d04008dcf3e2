"""What the markup of a page with little text gives away."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

# Only what a vendor's challenge page has: their sensor scripts are on ordinary pages as well.
_CHALLENGES = {
    "Cloudflare": "#challenge-form, #challenge-running, #challenge-error-text, #challenge-stage,"
    " #cf-error-details, .cf-browser-verification, script[src*='/orchestrate/']",
    "Akamai": "#sec-if-cpt-container, #sec-cpt-if, #sec-container #sec-text-container",
    "DataDome": "iframe[src*='captcha-delivery.com'], script[src*='captcha-delivery.com']",
    "Imperva": "iframe[src*='_Incapsula_Resource'], #distilIdentificationBlock",
    "PerimeterX": "#px-captcha, script[src*='captcha.px-cdn.net']",
    "Anubis": "#anubis_challenge, script[src*='/x/cmd/anubis/']",
    "AWS WAF": "body > #challenge-container:empty",
    "DDoS-Guard": "#ddg-captcha, script[src*='/ddos-guard/js-challenge']",
    "Fastly": "script[src*='/_fs-ch-'][src*='script.js'], link[href*='/_fs-ch-']",
    "SiteGround": "meta[content*='/.well-known/sgcaptcha']",
    "Amazon": "form[action*='/errors/validateCaptcha']",
}
_CHALLENGE_SCRIPTS = {
    "_cf_chl_opt": "Cloudflare",
    "captcha-delivery.com": "DataDome",
    "gokuProps": "AWS WAF",
    "AwsWafIntegration.checkForceRefresh": "AWS WAF",
    "bm-verify": "Akamai",
    "sucuri_cloudproxy_js": "Sucuri",
    'window["bobcmn"]': "F5",
}
_CAPTCHAS = ".g-recaptcha, .h-captcha, .cf-turnstile, iframe[src*='captcha'], img[src*='captcha']"
_MOUNTS = "#root, #app, #__next, #__nuxt, #___gatsby, #react-root, #svelte, app-root, [ng-view]"
_MEDIA = "img, video, audio, iframe, embed, object, frame, canvas, body > svg, main > svg"
_NOT_CONTENT = re.compile(r"logo|spinner|load(?:er|ing)|pixel|spacer|icon|splash", re.IGNORECASE)
_CHROME = {"header", "nav", "footer", "aside", "noscript"}
_UNSEEN = {"script", "style", "noscript", "template"}
_MOST_NODES = 200
_APPLICATION_SIZE = 100_000


def challenge_vendor(tree: LexborHTMLParser) -> str:
    if tree.css_first(", ".join(_CHALLENGES.values())):
        return next(name for name, selector in _CHALLENGES.items() if tree.css_first(selector))
    scripts = [node.text() for node in tree.css("script:not([src])")[:10]]
    found = (name for mark, name in _CHALLENGE_SCRIPTS.items() if any(mark in s for s in scripts))
    return next(found, "")


def has_captcha(tree: LexborHTMLParser) -> bool:
    return tree.css_first(_CAPTCHAS) is not None


def has_password_box(tree: LexborHTMLParser) -> bool:
    return tree.css_first("input[type='password' i]") is not None


def has_message_form(tree: LexborHTMLParser) -> bool:
    """Contact and comment forms have captchas and ask for logins, on real pages."""
    return tree.css_first("form textarea:not([name*='captcha'])") is not None


def runs_scripts(tree: LexborHTMLParser) -> bool:
    """Whether a browser would do more with the page than show it."""
    selector = "script:not([type*='json']), meta[http-equiv='refresh' i]"
    return tree.css_first(selector) is not None


def has_empty_mount(tree: LexborHTMLParser) -> bool:
    """Whether the element that a script would build the page in is still empty."""
    if visible_text(tree.css_first("main, article"), 1):
        return False  # the mount is a widget's
    return any(_is_blank(node) for node in tree.css(_MOUNTS)[:3])


def is_mostly_script(tree: LexborHTMLParser, little: int) -> bool:
    """Whether the page is an application's code and data, with under `little` characters shown."""
    if visible_text(tree.css_first("h1"), 1) or len(visible_text(tree.body, little)) >= little:
        return False
    return sum(len(script.text()) for script in tree.css("script")) > _APPLICATION_SIZE


def has_empty_main(tree: LexborHTMLParser) -> bool:
    mains = tree.css("main, [role='main']")[:3]
    return bool(mains) and all(_is_blank(node) for node in mains)


def shows_media(node: LexborHTMLParser | LexborNode) -> bool:
    return any(_is_content(media) for media in node.css(_MEDIA)[:_MOST_NODES])


def labels(tree: LexborHTMLParser, selector: str, most: int) -> list[str]:
    return [
        node.text(separator=" ") or node.attributes.get("value") or ""
        for node in tree.css(selector)[:most]
    ]


def visible_text(node: LexborNode | None, most: int) -> str:
    """About the first `most` characters that a reader would see, a text node a line."""
    found: list[str] = []
    for child in node.traverse(include_text=True) if node else ():
        words = (child.text_content or "").strip()
        if words and child.parent and child.parent.tag not in _UNSEEN:
            found.append(words[:most])
            most -= len(words)
            if most <= 0:
                break
    return "\n".join(found)


def _is_blank(node: LexborNode) -> bool:
    return not visible_text(node, 1) and not shows_media(node)


def _is_content(media: LexborNode) -> bool:
    values = media.attributes
    if values.get("width") in ("0", "1") or "hidden" in values:
        return False
    file_name = (values.get("data-src") or values.get("src") or "")[-200:].rpartition("/")[2]
    if _NOT_CONTENT.search(file_name) and not file_name.endswith("="):
        return False
    node = media.parent
    for _ in range(_MOST_NODES):
        if node is None or node.tag in _CHROME:
            break
        node = node.parent
    return node is None or node.tag not in _CHROME
