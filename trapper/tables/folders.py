"""Which files a folder stands for, when it is given as an input."""

import os
import re
from pathlib import Path

PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".pdf")
EXPORT_NAME = re.compile(r"result\.json|messages\d*\.html")


def saved_page_files(path: str) -> list[str]:
    if not os.path.isdir(path):
        return [path] if path.lower().endswith(PAGE_SUFFIXES) else []
    pages = []
    for folder, folders, files in os.walk(path):
        # A browser keeps the frames and advertisements of page.html in page_files.
        parts = {f"{os.path.splitext(name)[0]}_files" for name in files}
        folders[:] = sorted(name for name in folders if name not in parts and name[0] != ".")
        pages += [
            os.path.join(folder, name)
            for name in sorted(files)
            if name.lower().endswith(PAGE_SUFFIXES) and name[0] != "."
        ]
    return pages


def export_parts(folder: Path) -> list[Path]:
    """The files that hold a Telegram export's messages, in either format."""
    return [
        Path(parent, name)
        for parent, _, names in os.walk(folder)
        for name in filter(EXPORT_NAME.fullmatch, names)
    ]
