"""What openpyxl leaves out when it streams a sheet."""

import re
from collections.abc import Iterator
from itertools import islice
from xml.parsers import expat
from zipfile import ZipFile

from openpyxl.packaging.relationship import get_dependents
from openpyxl.utils.cell import range_boundaries

HYPERLINK = re.compile(r'(?:_xlfn\.)?HYPERLINK\(\s*"((?>(?:[^"]|"")*))"\s*[,;)]', re.IGNORECASE)
MAX_LINK_SPAN = 1000  # cells under one hyperlink

Position = tuple[int, int]  # the row from 1, the column from 0


class SheetExtras:
    """Hyperlink targets, formulas saved without a result, and cells merged over several rows."""

    def __init__(self, package: ZipFile, part: str) -> None:
        self.targets: dict[Position, str] = {}
        self.formulas: dict[Position, str] = {}
        self.merged_down: dict[int, list[tuple[int, int]]] = {}  # top row: column and bottom row
        relations = "{}/_rels/{}.rels".format(*part.rsplit("/", 1))
        related = get_dependents(package, relations) if relations in package.namelist() else []
        self.addresses = {relation.id: relation.Target for relation in related}
        self.cell: dict[str, str] = {}
        self.formula: list[str] = []
        self.result: list[str] = []
        self.parser = expat.ParserCreate(namespace_separator=" ")
        self.parser.StartElementHandler, self.parser.EndElementHandler = self.start, self.end
        with package.open(part) as xml:
            self.parser.ParseFile(xml)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(" ")[2]:
            case "c":
                self.cell = attributes
            case "f":
                self.parser.CharacterDataHandler = self.formula.append
            case "v" if self.formula:
                self.parser.CharacterDataHandler = self.result.append
            case "hyperlink":
                relation = next((v for k, v in attributes.items() if k.endswith(" id")), None)
                if address := self.addresses.get(relation):
                    fragment = attributes.get("location")
                    address += f"#{fragment}" if fragment else ""
                    self.targets.update(dict.fromkeys(positions(attributes["ref"]), address))
            case "mergeCell":
                left, top, _, bottom = edges(attributes["ref"])
                if bottom > top:
                    self.merged_down.setdefault(top, []).append((left - 1, bottom))

    def end(self, tag: str) -> None:
        self.parser.CharacterDataHandler = None
        if self.formula and tag.endswith(" c"):
            text = "".join(self.formula)
            for position in positions(self.cell["r"]) if "r" in self.cell else ():
                if link := HYPERLINK.match(text):
                    self.targets[position] = link[1].replace('""', '"')
                    self.formulas[position] = self.targets[position]
                elif not self.result and self.cell.get("t") != "str":
                    self.formulas[position] = f"={text}"
            self.formula.clear()
            self.result.clear()


def edges(reference: str) -> list[int]:
    return [edge or 1 for edge in range_boundaries(reference)]


def positions(reference: str) -> Iterator[Position]:
    left, top, right, bottom = edges(reference)
    span = ((row, index) for row in range(top, bottom + 1) for index in range(left - 1, right))
    return islice(span, MAX_LINK_SPAN)
