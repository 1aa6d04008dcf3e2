"""What a page costs on S3 and PostgreSQL: `python -m benchmarks.cluster FOLDER` (Linux).

FOLDER holds saved web pages (*.html or *.html.gz), which 50 loopback hosts serve 2,000 times.
"""

import gzip
import os
import re
import resource
import socket
import subprocess
import sys
import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psycopg

from tests.support.command import LOOPBACK, environment
from tests.support.services import HOST, S3, Postgres
from tests.support.web import Page, Site

PAGES = 2000
REQUEST = re.compile(rb"(GET|PUT|HEAD|DELETE|POST) /archive(\?)?")


def counting_relay(port, counts):
    """Stands before S3, and returns its own address."""
    server = socket.create_server((HOST, 0), backlog=256)

    def pipe(source, target, outward):
        with suppress(OSError), source:
            while data := source.recv(2**20):
                if outward:
                    counts["KB to S3"] += len(data) / 1000
                    if match := REQUEST.match(data):
                        counts["LIST" if match[2] else match[1].decode()] += 1
                target.sendall(data)

    def accept():
        while True:
            ends = server.accept()[0], socket.create_connection((HOST, port))
            for end in ends:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            for arguments in ((*ends, True), (*ends[::-1], False)):
                threading.Thread(target=pipe, args=arguments, daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()
    return f"http://{HOST}:{server.getsockname()[1]}"


def cpu_ms(pid):
    """Of a server and its children, ended or not."""
    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields = path.read_text().rpartition(")")[2].split()
            if pid in (int(path.parent.name), int(fields[1])):
                ticks += sum(map(int, fields[11:15]))
    return 1000 * ticks / os.sysconf("SC_CLK_TCK")


def meters(s3, postgres, counts):
    with psycopg.connect(postgres.url) as database:
        size, log = database.execute(
            "SELECT pg_database_size(current_database()), pg_current_wal_lsn() - '0/0'"
        ).fetchone()
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return {
        "trapper ms": 1000 * (usage.ru_utime + usage.ru_stime),
        "PostgreSQL ms": cpu_ms(postgres.process.pid),
        "SeaweedFS ms": cpu_ms(s3.process.pid),
        "database KB": size / 1000,
        "WAL KB": int(log) / 1000,
        **counts,
    }


def main(folder):
    paths = sorted(Path(folder).rglob("*.html*"))
    if not paths:
        sys.exit(__doc__)
    bodies = [
        gzip.decompress(p.read_bytes()) if p.suffix == ".gz" else p.read_bytes() for p in paths
    ]
    bodies = [bodies[n % len(bodies)] for n in range(PAGES)]
    print(f"{len(paths)} pages, {sum(map(len, bodies)) / PAGES / 1000:.0f} KB on average")
    sites = [Site() for _ in range(50)]

    def serve(shift=0, ending=b""):
        pages = (Page(bodies[n - shift] + ending, content_type="text/html") for n in range(PAGES))
        return [sites[n % 50].add(f"/page/{n}", page) for n, page in enumerate(pages)]

    with S3() as s3, Postgres() as postgres:
        s3.start()
        postgres.start()
        counts = Counter()
        relay = {"AWS_ENDPOINT_URL": counting_relay(s3.ports["s3.port"], counts)}
        listed = s3.folder / "urls.txt"
        listed.write_text("\n".join(serve()))
        options = ["--store", f"s3://{s3.bucket}/costs", "--catalog", postgres.url, *LOOPBACK]
        options += ["--no-images", "--render", "never", "-o", os.devnull]
        for name, job, change in (
            ("new", ["archive", listed], {}),
            ("same bytes", ["update"], {}),
            ("same content, other bytes", ["update"], {"ending": b"<!-- served later -->"}),
            ("changed", ["update"], {"shift": 1}),
        ):
            serve(**change)
            before = meters(s3, postgres, counts)
            done = subprocess.run(
                [sys.executable, "-m", "trapper", *job, *options],
                env=environment(**s3.environment | relay),
                capture_output=True,
                text=True,
            )
            after = meters(s3, postgres, counts)
            costs = (f"{(after[key] - before.get(key, 0)) / PAGES:.3g} {key}" for key in after)
            print(
                f"{name}: {done.stderr.splitlines()[0]}\n  a page: {', '.join(costs)}", flush=True
            )


if __name__ == "__main__":
    main(sys.argv[1])
