"""Run trapper's whole round on a small made-up site. It needs no internet."""

import argparse
import csv
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from demo_site import serving

HERE = Path(__file__).resolve().parent
MARKER = ".made-by-trapper-demo"
SOME_ROWS_FAILED = 3
RESULTS = {
    "report/index.html": "the archive, with every version and change",
    "diffs/index.html": "the edit, side by side",
    "links.html": "who was shared most",
    "delivery": "clean texts by collection, with a manifest for citing",
    "archive": "the store itself: plain files",
}


class Terminal:
    """Shows each command as a user would type it, and runs it in the demo's folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.environment = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}

    def heading(self, text: str) -> None:
        print(f"\n\n{text}\n{'=' * len(text)}")

    def use_proxy(self, address: str) -> None:
        print(f"\n$ export http_proxy={address} https_proxy={address}")
        self.environment |= {"http_proxy": address, "https_proxy": address}

    def run(self, command: str, status: int = 0) -> None:
        print(f"\n$ {command}", flush=True)
        done = subprocess.run(
            [sys.executable, "-m", *shlex.split(command)],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.STDOUT,
        )
        if done.returncode != status:
            sys.exit(f"demo: `{command}` ended with status {done.returncode}, not {status}")

    def cat(self, name: str) -> None:
        print(f"\n$ cat {name}\n{(self.folder / name).read_text(encoding='utf-8')}", end="")

    def show(self, name: str, *columns: str) -> None:
        with open(self.folder / name, encoding="utf-8-sig", newline="") as file:
            rows = [columns, *([row[column] for column in columns] for row in csv.DictReader(file))]
        widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
        print(f"\nSome columns of {name}:")
        for row in rows:
            print("  " + "  ".join(map(str.ljust, row, widths, strict=False)).rstrip())

    def edit(self, page: str, old: str, new: str) -> None:
        path = self.folder / "site" / page
        html = path.read_text(encoding="utf-8")
        if old not in html:
            sys.exit(f"demo: {page} does not say {old!r}")
        path.write_text(html.replace(old, new), encoding="utf-8")
        print(f"  site/{page}: {old!r} becomes {new!r}")


def count_links(terminal: Terminal) -> None:
    terminal.heading("1. Who was shared? Unshorten links, and count them by account or site")
    terminal.run(
        "trapper links shared.txt --shortener short.example"
        " -o links.csv --counts counts.csv --report links.html"
    )
    terminal.show("links.csv", "status", "result", "input")
    terminal.show("counts.csv", "shares", "result")


def read_metadata(terminal: Terminal) -> None:
    terminal.heading("2. What are these pages? Read their metadata")
    terminal.run("trapper meta articles.txt -o meta.csv")
    terminal.show("meta.csv", "title", "author", "pubdate")


def archive(terminal: Terminal) -> None:
    terminal.heading("3. Save pages and a PDF. The last link is dead, on purpose")
    terminal.cat("sources.csv")
    terminal.run("trapper archive sources.csv -o archived.csv", SOME_ROWS_FAILED)
    terminal.show("archived.csv", "outcome", "version", "url", "reason")


def edit_the_sites(terminal: Terminal) -> None:
    terminal.heading("4. The sites change")
    print("\nA real edit: the board quietly raises its limit.")
    terminal.edit("harbour-board.example/discharge-policy.html", "under 25", "under 45")
    print("Only noise: the newspaper has a new script and a new advertisement.")
    article = "harbour-gazette.example/news/ferry-fares.html"
    terminal.edit(article, "a41f07", "c93be2")
    terminal.edit(article, "moorings to let", "sailing lessons")


def find_the_edit(terminal: Terminal) -> None:
    terminal.heading("5. Check again. Only the real edit makes a version")
    terminal.run("trapper update -o updated.csv", SOME_ROWS_FAILED)
    terminal.show("updated.csv", "outcome", "version", "url", "reason")
    terminal.heading("6. See what changed since a given day")
    terminal.cat("cutoffs.csv")
    terminal.run("trapper diff cutoffs.csv --terminal")
    terminal.run("trapper diff cutoffs.csv")


def use_the_archive(terminal: Terminal) -> None:
    terminal.heading("7. Collect clean texts, and search them")
    terminal.cat("reading-list.csv")
    terminal.run("trapper collect reading-list.csv")
    terminal.run("trapper search nitrate limit")
    terminal.heading("8. Export the records, check every hash, and write a site to browse")
    terminal.run("trapper export --all -o versions.csv")
    terminal.show("versions.csv", "version", "current", "title")
    terminal.run("trapper export --all -o archive.warc.gz")
    terminal.run("trapper verify")
    terminal.run("trapper report")


def prepare(folder: Path) -> None:
    if (folder / MARKER).is_file():
        shutil.rmtree(folder)
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        sys.exit(f"demo: {folder} was not made by the demo, so it is left alone; name a new folder")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MARKER).write_text("The next run of the demo replaces this whole folder.\n")
    shutil.copytree(HERE / "site", folder / "site")
    for file in (HERE / "inputs").iterdir():
        shutil.copyfile(file, folder / file.name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", default="demo", type=Path, help="default: ./demo")
    named = parser.parse_args().folder
    folder = named.resolve()
    try:
        prepare(folder)
    except OSError as error:
        sys.exit(f"demo: cannot prepare {folder}: {error}")
    terminal = Terminal(folder)
    with serving(folder / "site") as site:
        print("A server on this machine plays three made-up sites. trapper reaches it as a proxy,")
        print("so nothing is asked of a real host.")
        print(f"\n$ cd {shlex.quote(str(named))}", end="")
        terminal.use_proxy(site.address)
        for step in (count_links, read_metadata, archive, edit_the_sites, find_the_edit):
            step(terminal)
    (folder / "requests.log").write_text("".join(f"{line}\n" for line in site.requests))
    use_the_archive(terminal)
    terminal.heading("Done. Open these")
    width = max(len(str(named / name)) for name in RESULTS)
    for name, what in RESULTS.items():
        print(f"  {named / name!s:<{width}}  {what}")


if __name__ == "__main__":
    main()
