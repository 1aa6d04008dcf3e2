"""Imports point one way: cli, api, then spiders and pipelines, then fetch and the plain modules."""

import ast
import inspect
from pathlib import Path

import pytest

import trapper

PACKAGE = Path(trapper.__file__).parent
LAYERS = [
    ("__main__",),
    ("cli",),
    ("cluster",),
    ("__init__", "api"),
    ("spiders", "pipelines"),
    ("items",),
    ("fetch", "run", "settings"),
    ("alerts", "reports", "tracking", "links", "options"),
    ("workers",),
    ("store", "extract"),
    ("tables",),
    ("urls", "terminal"),
    ("errors", "scope", "version"),
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}
PLAIN = {part for part, depth in DEPTH.items() if depth > DEPTH["fetch"]}
NETWORK_CLIENTS = ("aiohttp", "httpx", "requests", "urllib3", "urllib.request", "http.client.HTTP")
MODULES = sorted(path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.py"))


def imports(module):
    for node in ast.walk(ast.parse((PACKAGE / module).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("module", MODULES)
def test_imports_point_down(module):
    part = module.split("/")[0].removesuffix(".py")
    for name in imports(module):
        top, inner, *_ = [*name.split("."), ""]
        if top == "trapper":
            assert DEPTH.get(inner, DEPTH["__init__"]) >= DEPTH[part], name
        if part in PLAIN:
            assert top not in ("scrapy", "twisted", "playwright"), name
        if part != "fetch":
            assert not name.startswith(NETWORK_CLIENTS), name


def test_a_notebook_can_show_every_public_signature():
    """Annotations name classes that are imported only on a call."""
    functions = [
        function
        for owner in (trapper, trapper.Archive)
        for name, function in inspect.getmembers(owner, inspect.isfunction)
        if not name.startswith("_")
    ]
    assert trapper.resolve_links in functions
    for function in (trapper.Archive, *functions):
        assert inspect.signature(function).parameters
