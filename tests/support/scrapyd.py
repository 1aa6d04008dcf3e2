"""Real Scrapyd nodes on loopback, in an environment that has trapper's dependencies alone."""

import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
import sysconfig
import venv
from base64 import b64encode
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from tests.support.command import wait_until
from tests.support.services import HOST, free_ports

ROOT = Path(__file__).parents[2]
LOGIN = {"SCRAPYD_USERNAME": "trapper", "SCRAPYD_PASSWORD": secrets.token_hex(8)}


def bare_python(folder):
    """A Python with links to every installed package but trapper, and to no .pth file."""
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/*/site-packages")
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "trapper" not in entry.name and entry.suffix != ".pth":
            (packages / entry.name).symlink_to(entry)
    return folder / "bin" / "python"


def clean_checkout(folder):
    """What a commit of the working tree would hold: nothing that git ignores."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    listed = subprocess.run(command, cwd=ROOT, capture_output=True, check=True)
    for name in filter(None, listed.stdout.decode().split("\0")):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder


class Scrapyd:
    """Runs with examples/scrapyd.conf as it stands."""

    def __init__(self, python, folder, variables):
        (self.port,) = free_ports(1)
        self.url = f"http://{HOST}:{self.port}"
        self.python, self.folder, self.process = python, folder, None
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(folder), **LOGIN, **variables}
        shutil.copy(ROOT / "examples" / "scrapyd.conf", folder)

    def start(self):
        if self.process:
            return
        with (self.folder / "scrapyd.log").open("ab") as log:
            self.process = subprocess.Popen(
                [self.python, "-m", "scrapyd", "--pidfile="],
                cwd=self.folder,
                env=self.environment | {"SCRAPYD_HTTP_PORT": str(self.port)},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        wait_until(self._answers)

    def _answers(self):
        assert self.process.poll() is None, self.log()
        with suppress(OSError):
            return self.call("daemonstatus.json")
        return False

    def kill(self):
        """Scrapyd and its jobs at once, as a power cut would."""
        if self.process:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None

    def deploy(self, checkout):
        config = checkout / "scrapy.cfg"
        target = f"\n[deploy:node]\nurl = {self.url}/\nproject = trapper\n"
        login = f"username = trapper\npassword = {LOGIN['SCRAPYD_PASSWORD']}\n"
        config.write_text((ROOT / "scrapy.cfg").read_text() + target + login)
        done = subprocess.run(
            [sys.executable, "-m", "scrapyd_client.deploy", "node"],
            cwd=checkout,
            env={"PATH": os.environ["PATH"], "HOME": str(self.folder)},
            capture_output=True,
            text=True,
        )
        # It exits 0 even when the node refuses the egg.
        assert '"spiders": 4' in done.stdout, done.stdout + done.stderr

    def call(self, path, **form):
        login = b64encode(":".join(LOGIN.values()).encode()).decode()
        request = Request(
            f"{self.url}/{path}",
            urlencode(form).encode() or None,
            {"Authorization": f"Basic {login}"},
        )
        with urlopen(request, timeout=120) as answer:
            return json.load(answer)

    def schedule(self, spider, **arguments):
        return self.call("schedule.json", project="trapper", spider=spider, **arguments)["jobid"]

    def result(self, spider, job):
        wait_until(lambda: self.call(f"status.json?job={job}")["currstate"] == "finished", 180)
        return self.call(f"logs/trapper/{spider}/{job}.json")

    def log(self):
        return "".join(path.read_text() for path in self.folder.rglob("*.log"))
