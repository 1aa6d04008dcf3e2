"""Run a program, and measure it together with every process that it starts."""

import os
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

SAMPLE_EVERY = 0.05  # seconds
PEAK_MEMORY = re.compile(r"VmHWM:\s*(\d+) kB")


@dataclass(frozen=True)
class Measured:
    seconds: float
    cpu_seconds: float
    megabytes: float
    status: int
    output: str


def measure(command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> Measured:
    peaks, ended = [0.0], threading.Event()

    def watch() -> None:
        while not ended.wait(SAMPLE_EVERY if len(peaks) > 20 else SAMPLE_EVERY / 5):
            peaks.append(sum(_peak_megabytes(process.pid)))

    with tempfile.TemporaryFile("w+", errors="replace") as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
        threading.Thread(target=watch, daemon=True).start()
        try:
            _, status, usage = os.wait4(process.pid, 0)
        except BaseException:
            process.terminate()
            process.wait()
            raise
        finally:
            ended.set()
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        cpu_seconds = usage.ru_utime + usage.ru_stime
        return Measured(seconds, cpu_seconds, max(peaks), process.returncode, output.read())


def _peak_megabytes(pid: int | str) -> Iterator[float]:
    """Each living process's own high-water mark, so that a spike between samples still counts."""
    with suppress(OSError):  # it has just ended
        if peak := PEAK_MEMORY.search(Path(f"/proc/{pid}/status").read_text()):
            yield int(peak[1]) / 1024
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                yield from _peak_megabytes(child)
