import pytest

from tests.support.services import Place, postgres, remote, s3  # noqa: F401
from trapper.store.store import Store


@pytest.fixture(params=["disk and SQLite", "S3 and PostgreSQL"])
def place(request, tmp_path):
    if request.param.startswith("disk"):
        return Place(str(tmp_path / "archive"))
    return request.getfixturevalue("remote")


@pytest.fixture
def store(place):
    with Store.open(*place, create=True) as opened:
        yield opened
