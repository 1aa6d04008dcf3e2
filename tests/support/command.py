"""Run the real commands in a folder of their own."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

LOOPBACK = ("--allow-private", "--delay", "0")


def environment(**extra):
    """Without the machine's proxies, so that nothing leaves loopback."""
    kept = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
    return kept | {"SCRAPY_SETTINGS_MODULE": "trapper.settings"} | extra


@dataclass
class Runner:
    folder: Path

    def __call__(self, *arguments, program="trapper", stdin="", env=None):
        done = subprocess.run(
            [sys.executable, "-m", program, *map(str, arguments)],
            cwd=self.folder,
            env=environment(**env or {}),
            input=stdin,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def start(self, *arguments, program="trapper", env=None):
        return subprocess.Popen(
            [sys.executable, "-m", program, *map(str, arguments)],
            cwd=self.folder,
            env=environment(**env or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )

    def rows(self, *arguments, **keywords):
        """Run a command that must finish, and return its rows."""
        done = self(*arguments, "-o", "rows.jsonl", **keywords)
        assert done.returncode in (0, 3), done.stderr
        return self.read("rows.jsonl")

    def read(self, name):
        with open(self.folder / name, encoding="utf-8") as lines:
            return [json.loads(line) for line in lines]

    def write(self, name, lines):
        (self.folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return name


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "what the test waits for never happened"
        time.sleep(0.01)
