"""A real PostgreSQL and a real S3 server (SeaweedFS) on loopback.

The fixtures `postgres` and `s3` give running servers, which a test may `stop()` and `start()`.
`remote` gives an unused store location and a catalog URL, and sets the AWS_* variables.
"""

import glob
import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

import pytest

HOST = "127.0.0.1"


class Place(NamedTuple):
    """Arguments for `Store.open`."""

    location: str
    catalog: str = ""


def free_ports(count):
    with ExitStack() as stack:
        servers = [stack.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in servers]


class Service:
    stop_signal = signal.SIGKILL

    def __init__(self):
        # Not under pytest's folder: that is closed to other users, and too long for a socket.
        self.folder = Path(tempfile.mkdtemp(prefix="trapper-service-"))
        self.process = None
        self.run_as = {}

    def start(self):
        if self.process:
            return
        log = self.folder / "log.txt"
        with log.open("ab") as output:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, stdout=output, stderr=output, **self.run_as
            )
        deadline = time.monotonic() + 120
        while not self.is_ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError(
                    f"{type(self).__name__} did not start:\n{log.read_text()[-3000:]}"
                )
            time.sleep(0.1)

    def stop(self):
        """Abruptly, as a crash would. The data stays for the next `start`."""
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()
            self.process = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)


class Postgres(Service):
    stop_signal = signal.SIGQUIT

    def __init__(self):
        pytest.importorskip("psycopg")
        debian = sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True)
        initdb = shutil.which("initdb", path=os.pathsep.join([*os.get_exec_path(), *debian]))
        if not initdb:
            pytest.skip("needs PostgreSQL (initdb and postgres)")
        super().__init__()
        self.programs = Path(initdb).resolve().parent
        (self.port,) = free_ports(1)
        self.password = secrets.token_hex(8)
        self.url = f"postgresql://trapper:{self.password}@{HOST}:{self.port}/postgres"
        if os.geteuid() == 0:  # PostgreSQL will not run as root
            import pwd

            nobody = pwd.getpwnam("nobody")
            self.run_as = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
        (self.folder / "password").write_text(self.password)
        (self.folder / "password").chmod(0o644)
        options = "-D data -U trapper --pwfile password -A scram-sha-256 -E UTF8 --locale C -N"
        subprocess.run(
            [initdb, *options.split()],
            cwd=self.folder,
            check=True,
            capture_output=True,
            **self.run_as,
        )

    def command(self):
        return [
            self.programs / "postgres",
            "-D",
            "data",
            "-h",
            HOST,
            "-p",
            str(self.port),
            "-k",
            "",
            "-F",
        ]

    def is_ready(self):
        import psycopg

        with suppress(psycopg.OperationalError), psycopg.connect(self.url, connect_timeout=5):
            return True
        return False


class S3(Service):
    bucket = "archive"

    def __init__(self):
        pytest.importorskip("obstore")
        self.weed = shutil.which("weed")
        if not self.weed:
            pytest.skip("needs SeaweedFS (weed)")
        super().__init__()
        names = [
            f"{part}.port{kind}"
            for part in ("master", "volume", "filer", "s3")
            for kind in ("", ".grpc")
        ]
        self.ports = dict(zip(names, free_ports(len(names)), strict=True))
        self.endpoint = f"http://{HOST}:{self.ports['s3.port']}"
        self.key, self.secret = "trapper", secrets.token_hex(16)
        self.environment = {
            "AWS_ENDPOINT_URL": self.endpoint,
            "AWS_ACCESS_KEY_ID": self.key,
            "AWS_SECRET_ACCESS_KEY": self.secret,
            "AWS_REGION": "us-east-1",
        }
        credentials = [{"accessKey": self.key, "secretKey": self.secret}]
        user = {"name": "trapper", "credentials": credentials, "actions": ["Admin"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [user]}))

    def command(self):
        options = {
            **self.ports,
            "dir": self.folder,
            "ip": HOST,
            "ip.bind": HOST,
            "master.electionTimeout": "1s",
            "master.telemetry": "false",
            "master.volumeSizeLimitMB": 1024,
            "volume.max": 100,
            "volume.minFreeSpace": "100MiB",
            "filer.localSocket": self.folder / "filer.sock",
            "s3": "true",
            "s3.config": self.folder / "s3.json",
            "s3.localSocket": self.folder / "s3.sock",
            "s3.port.iceberg": 0,
        }
        return [self.weed, "server", *(f"-{name}={value}" for name, value in options.items())]

    def stop(self):
        super().stop()
        for part in ("master", "volume", "filer", "s3"):
            port = self.ports[f"{part}.port.grpc"]
            Path(f"/tmp/seaweedfs-{part}-grpc-{port}.sock").unlink(missing_ok=True)

    def is_ready(self):
        """SeaweedFS makes a bucket on an administrator's first write to it."""
        from obstore.exceptions import BaseError
        from obstore.store import S3Store

        client = S3Store(
            self.bucket,
            endpoint=self.endpoint,
            access_key_id=self.key,
            secret_access_key=self.secret,
            client_options={"allow_http": True, "timeout": "10s"},
            retry_config={"max_retries": 0},
        )
        with suppress(BaseError, OSError):
            client.put("ready", b"ready" * 10_000)
            return True
        return False


_servers = {}


def _shared(kind, request):
    """One server of a kind for the whole session, wherever the fixtures are imported."""
    if kind not in _servers:
        _servers[kind] = kind()
        request.config.add_cleanup(_servers[kind].__exit__)
    _servers[kind].start()
    return _servers[kind]


@pytest.fixture
def postgres(request):
    return _shared(Postgres, request)


@pytest.fixture
def s3(request, monkeypatch):
    server = _shared(S3, request)
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)
    return server


@pytest.fixture
def remote(s3, postgres):
    return Place(f"s3://{s3.bucket}/{secrets.token_hex(6)}", postgres.url)
