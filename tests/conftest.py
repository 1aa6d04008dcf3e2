import os

import pytest
from hypothesis import settings

from tests.support import web
from tests.support.command import Runner

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
    del os.environ[name]  # nothing may leave loopback


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if os.environ.get("CI") and report.skipped:
        report.outcome = "failed"
        report.longrepr = f"In CI a skipped test is a failure: {report.longrepr}"
    return report


@pytest.fixture
def new_site():
    sites = []

    def start(**keywords):
        sites.append(web.Site(**keywords))
        return sites[-1]

    yield start
    for each in sites:
        each.stop()


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture
def trust_test_ca(tmp_path_factory, monkeypatch):
    path = tmp_path_factory.mktemp("ca") / "ca.pem"
    web.authority().cert_pem.write_to_path(path)
    monkeypatch.setenv("SSL_CERT_FILE", str(path))


@pytest.fixture
def proxy(new_site, trust_test_ca):
    """Plays real host names: `proxy.add("https://example.org/a", html)`, `--proxy proxy.base`."""
    return new_site()


@pytest.fixture
def trapper(tmp_path):
    return Runner(tmp_path)
