"""Fill the templates. Everything is escaped, and each page's policy admits only our own code."""

import base64
import hashlib
import re
from functools import cache
from importlib.resources import files
from itertools import chain

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from trapper.reports.times import day, moment
from trapper.terminal import counted
from trapper.version import VERSION

TEMPLATES = files("trapper.reports") / "templates"
# Characters that XML forbids, that UTF-8 cannot hold, or that reverse the text after them.
UNSHOWABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff\u202d\u202e]")


@cache
def asset(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")


@cache
def policy_hash(name: str) -> str:
    """What a content security policy calls an inline style or script."""
    digest = hashlib.sha256(asset(name).encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"


@cache
def design() -> str:
    """Changes whenever the same records could give other pages."""
    templates = sorted(entry.name for entry in TEMPLATES.iterdir() if entry.is_file())
    return hashlib.sha256("".join([VERSION, *map(asset, templates)]).encode()).hexdigest()


def paragraphs(lines: list[str]) -> list[str]:
    return "\n".join(lines).rstrip().split("\n\n") if lines else []


def is_web_address(url: str) -> bool:
    return url[:8].lower().startswith(("http://", "https://"))


@cache
def environment() -> Environment:
    jinja = Environment(
        loader=FunctionLoader(asset),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,  # it slows compiling, and these templates have no constants to fold
    )
    jinja.filters.update(day=day, moment=moment, counted=counted, number="{:,}".format)
    jinja.filters.update(chained=chain.from_iterable, paragraphs=paragraphs)
    jinja.tests["web_address"] = is_web_address
    jinja.globals = {
        "dict": dict,
        "inline": lambda name: Markup(asset(name)),
        "policy_hash": lambda name: Markup(policy_hash(name)),
        "trapper_version": VERSION,
    }
    return jinja


def render(template: str, **values: object) -> str:
    return UNSHOWABLE.sub("\ufffd", environment().get_template(template).render(values))
