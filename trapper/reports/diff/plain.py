"""A comparison as lines of text, coloured for a terminal or marked with [-old-]{+new+}."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from click import style

from trapper.reports.diff.change import Change
from trapper.reports.times import moment
from trapper.terminal import printable

if TYPE_CHECKING:
    from trapper.reports.diff.comparison import Comparison

MARKS = {"": ("{}", None), "del": ("[-{}-]", "red"), "ins": ("{{+{}+}}", "green")}


def as_text(comparison: Comparison, *, colour: bool = False) -> str:
    """The marks stay when there is colour, for readers who cannot tell red from green."""

    def paint(text: str, hue: str | None = None, bold: bool | None = None) -> str:
        text = printable(" ".join(text.split("\n")))
        return style(text, fg=hue, bold=bold) if colour and (hue or bold) else text

    def edits(change: Change) -> Iterator[str]:
        yield ""
        yield paint(f"Version {change.old.version} to {change.new.version}", "cyan")
        for excerpt in change.text.excerpts():
            pieces = (paint(MARKS[mark][0].format(text), MARKS[mark][1]) for text, mark in excerpt)
            yield f"  {''.join(pieces).strip()}"
        for noun, references in change.references.items():
            for added, url, _, label in references:
                line = f"  {'+' if added else '-'} {noun} {url}" + (label and f' on "{label}"')
                yield paint(line, "green" if added else "red")

    first = comparison.versions[0]
    lines = [paint(comparison.title, bold=True)] if comparison.title != comparison.url else []
    lines += [paint(comparison.url), comparison.summary, ""]
    lines.append(paint(f"  {first.version:>3}  {moment(first.exchange.accessed_on)}"))
    for step in comparison.steps:
        when = moment(step.new.exchange.accessed_on)
        lines.append(paint(f"  {step.new.version:>3}  {when}  {step.summary}"))
    for change in comparison.shown:
        lines += edits(change)
    return "\n".join(lines)
