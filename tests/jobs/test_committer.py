import asyncio

import pytest

from tests.support.stores import version_entry
from trapper.run.committer import Committer
from trapper.store.store import Store

GOOD, BAD = "https://example.org/good", "https://example.org/bad"


def test_a_group_that_is_refused_does_not_fail_the_next(tmp_path):
    refused = version_entry(BAD, "Text.")
    refused.files["../outside"] = b""

    async def commit_both(writer):
        committer = Committer(writer)
        with pytest.raises(ValueError, match="cannot have files named"):
            await committer.commit(refused)
        await committer.commit(version_entry(GOOD, "Text."))

    with Store.open(tmp_path / "archive", create=True) as store:
        with store.writer("archive", None) as writer:
            asyncio.run(commit_both(writer))
        assert [record.version for record in store.versions(GOOD)] == [1]
