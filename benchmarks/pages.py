"""Seeded pages, pictures and PDFs. No two numbers give the same one."""

import json
import struct
import textwrap
import zlib
from collections.abc import Container, Iterator
from itertools import islice
from random import Random

from benchmarks.prose import paragraph, phrase, slug
from tests.support import pdfs

IMAGES = 3  # in each article
LINES_A_PAGE = 52
ICON = '<svg class="icon" viewBox="0 0 24 24"><path d="M4 12l6 6L20 6l-2-2-8 10-4-4z"/></svg>'


def article(number: int, text_bytes: int = 0) -> bytes:
    """A news page of about 150 KB, most of it scripts, styles, menus and teasers.

    `text_bytes` makes the article itself that long.
    """
    chance = Random(number)
    title, author = f"{phrase(chance, 7)} {number}", phrase(chance, 2).title()
    day = f"2026-{number % 12 + 1:02}-{number % 28 + 1:02}"
    text = _text(chance, text_bytes or int(chance.lognormvariate(8.7, 0.6)))
    for image in range(IMAGES):
        text.insert(
            chance.randint(1, len(text)),
            f'<figure><img src="/image/{number}-{image}.png" width="800" height="450" alt="">'
            f"<figcaption>{phrase(chance, 8)}</figcaption></figure>",
        )
    facts = {"@type": "NewsArticle", "headline": title, "datePublished": day}
    facts |= {"author": {"@type": "Person", "name": author}}
    return f"""<!doctype html><html lang="en"><head><meta charset="utf-8">
<title>{title} | The Example Post</title><meta name="description" content="{phrase(chance, 20)}">
<meta property="og:title" content="{title}"><meta property="og:type" content="article">
<meta property="og:site_name" content="The Example Post">
<meta property="og:image" content="/image/{number}-0.png">
<script type="application/ld+json">{json.dumps(facts)}</script>
<style>{_styles(chance)}</style>{_scripts(chance)}</head><body class="single post-{number}">
<div id="cookie-notice"><p>We use cookies.</p><button>Accept</button></div>
<header class="site-header"><nav class="main-menu">{_menus(chance, 8)}</nav></header>
<div class="page"><div class="row"><main><article class="post"><h1>{title}</h1>
<p class="byline">By <a rel="author" href="/staff/{number % 40}">{author}</a>
<time datetime="{day}">{day}</time></p><div class="share">{ICON * 5}</div>
<div class="post-body">{"".join(text)}</div></article>
<section class="related">{_teasers(chance, 8)}</section></main>
<aside class="sidebar">{_teasers(chance, chance.randint(10, 40))}</aside></div></div>
<footer class="site-footer">{_menus(chance, 5)}</footer>{_scripts(chance)}</body></html>""".encode()


def note(number: int) -> bytes:
    """A page of about 1 KB."""
    chance = Random(number)
    text = "".join(f"<p>{paragraph(chance)}</p>" for _ in range(3))
    return f"""<!doctype html><html lang="en"><meta charset="utf-8"><title>Note {number}</title>
<nav><a href="/">Home</a></nav><main><h1>Note {number}</h1>{text}</main></html>""".encode()


def picture(name: str) -> bytes:
    """A grey PNG of 20 KB."""
    width, height, chance = 200, 100, Random(name)
    pixels = b"".join(b"\0" + chance.randbytes(width) for _ in range(height))
    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(pixels, 0), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


def pdf(number: int, pages: int, edited: Container[int] = ()) -> bytes:
    """Full pages of prose. Each names a fee, which is higher on the `edited` pages."""
    lines, drawn = _lines(Random(number)), []
    for page in range(pages):
        fee = f"The fee under section {page} is {'ninety' if page in edited else 'forty'} euros."
        column = pdfs.column(60, 60, [*islice(lines, LINES_A_PAGE - 2), "", fee])
        drawn.append(pdfs.Page(b"".join(column)))
    return bytes(pdfs.build_pdf(drawn, info={"Title": f"Report {number}"}))


def _lines(chance: Random) -> Iterator[str]:
    while True:
        yield from textwrap.wrap(paragraph(chance), 85)
        yield ""


def _text(chance: Random, size: int) -> list[str]:
    blocks = [f"<p>{paragraph(chance)}</p>\n" for _ in range(3)]
    while size > 0:
        blocks.append(_block(chance))
        size -= len(blocks[-1])
    return blocks


def _block(chance: Random) -> str:
    match chance.randrange(20):
        case 0 | 1:
            return f"<h2>{phrase(chance, 5)}</h2>\n"
        case 2:
            return f"<ul>{''.join(f'<li>{phrase(chance, 12)}</li>' for _ in range(4))}</ul>\n"
        case 3:
            return f"<blockquote><p>“{paragraph(chance)}”</p></blockquote>\n"
        case 4:
            cells = (f"<td>{phrase(chance, 2)}<td>{chance.randrange(900)}" for _ in range(4))
            return f"<table><tr>{'<tr>'.join(cells)}</table>\n"
        case 5 | 6 | 7 | 8 | 9:
            link = f"https://source{chance.randrange(99)}.example/{slug(chance)}?utm_source=post"
            return (
                f'<p>{phrase(chance, 8)} <a href="{link}">{phrase(chance, 3).lower()}</a> '
                f"<em>{phrase(chance, 2).lower()}</em>. {paragraph(chance)}</p>\n"
            )
    return f"<p>{paragraph(chance)}</p>\n"


def _menus(chance: Random, count: int) -> str:
    def item() -> str:
        link = (
            f'<a class="menu-link" href="/{slug(chance, 3)}"><span>{phrase(chance, 2)}</span></a>'
        )
        return f'<li class="menu-item menu-item-{chance.randrange(9999)}">{link}</li>\n'

    lists = ("".join(item() for _ in range(chance.randint(8, 20))) for _ in range(count))
    return "".join(f'<div class="menu-group">{ICON}<ul>{items}</ul></div>' for items in lists)


def _teasers(chance: Random, count: int) -> str:
    return "".join(
        f'<div class="card" data-id="{chance.getrandbits(64):x}"><div class="card-picture">'
        f'<img loading="lazy" src="/image/teaser-{chance.randrange(999)}.png" alt=""></div>'
        f'<div class="card-text"><h3><a href="/news/{slug(chance)}">{phrase(chance, 8)}</a></h3>'
        f'<p>{phrase(chance, 18)}</p><span class="age">{ICON}{chance.randint(2, 23)} hours ago'
        "</span></div></div>\n"
        for _ in range(count)
    )


def _styles(chance: Random) -> str:
    return "".join(
        f".c{chance.getrandbits(24):x} > a{{display:flex;margin:0 {chance.randrange(40)}px;"
        f"color:#{chance.getrandbits(24):06x}}}"
        for _ in range(chance.randint(100, 700))
    )


def _scripts(chance: Random) -> str:
    def script() -> str:
        state = {f"{chance.getrandbits(48):x}": paragraph(chance) for _ in range(20)}
        return f"<script>(function(w){{(w.q=w.q||[]).push({json.dumps(state)})}})(window)</script>"

    return "".join(script() for _ in range(chance.randint(2, 10)))
