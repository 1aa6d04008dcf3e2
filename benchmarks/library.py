"""Do one job as a user's script would: library.py JOB OPTIONS_AS_JSON [INPUT...]."""

import csv
import json
import sys
from pathlib import Path
from typing import Any

import trapper


def read_meta(inputs: list[str], output: str, **options: Any) -> None:
    with open(output, "w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["status", "title"])
        for name in inputs:
            if name.endswith(".html"):
                writer.writerow(["ok", trapper.meta_from_html(Path(name).read_bytes())["title"]])
                continue
            for url in Path(name).read_text(encoding="utf-8").splitlines():
                try:
                    writer.writerow(["ok", trapper.meta_from_url(url, **options)["title"]])
                except trapper.RowFailure:
                    writer.writerow(["failed", ""])


def main(job: str, options: dict[str, Any], inputs: list[str]) -> None:
    if job == "links":
        trapper.resolve_links(Path(inputs[0]).read_text(encoding="utf-8").splitlines(), **options)
    elif job == "meta":
        read_meta(inputs, **options)
    elif job == "archive":
        trapper.Archive(options.pop("store")).add(inputs[0], **options)
    else:
        trapper.Archive(options.pop("store")).update(**options)


if __name__ == "__main__":
    main(sys.argv[1], json.loads(sys.argv[2]), sys.argv[3:])
