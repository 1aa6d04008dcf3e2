"""The manual's examples run, its commands exist, and its links lead somewhere."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from string import Template

import click
import pytest

from examples.demo_site import serving
from trapper import cli

ROOT = Path(__file__).parent.parent
PAGES = {
    page.name: page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page], re.MULTILINE | re.DOTALL)


@pytest.fixture
def demo_site(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples" / "site", tmp_path / "site")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    with serving(tmp_path / "site") as site:
        monkeypatch.setenv("http_proxy", site.address)
        monkeypatch.setenv("https_proxy", site.address)
        yield


def test_the_readme_shows_real_output(demo_site):
    steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks("README.md", "console")), re.M)
    assert len(steps) >= 4
    for command, shown in steps:
        assert subprocess.check_output(command, shell=True, text=True) == shown, command


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")])
def test_python_examples_give_what_they_show(page, demo_site):
    examples = doctest.DocTestParser().get_doctest(
        "".join(blocks(page, "pycon")), {}, page, page, 0
    )
    result = doctest.DocTestRunner().run(examples)
    assert result.attempted
    assert not result.failed


@pytest.mark.parametrize("page", PAGES)
def test_shell_examples_are_valid_commands(page):
    script = "".join(blocks(page, "sh")).replace("\\\n", " ")
    variables = dict(re.findall(r'^(\w+)="([^"]*)"', script, re.MULTILINE))
    script = Template(script).safe_substitute(variables)
    for line in re.findall(r"^trapper [^|>\n]*", script, re.MULTILINE):
        _, name, *arguments = shlex.split(line, comments=True)
        command = cli.trapper.get_command(click.Context(cli.trapper), name)
        assert command, line
        command.make_context(name, arguments)


@pytest.mark.parametrize("name", cli.COMMANDS)
def test_every_command_and_option_is_documented(name):
    manual = "\n".join(PAGES.values())
    assert f"trapper {name}" in manual
    command = cli.trapper.get_command(click.Context(cli.trapper), name)
    options = [each.opts for each in command.params if isinstance(each, click.Option)]
    assert [spellings for spellings in options if not any(s in manual for s in spellings)] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    folder = ROOT if page == "README.md" else ROOT / "docs"
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = folder / (name or page)
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
            assert anchor in slugs, f"{name}#{anchor}"
