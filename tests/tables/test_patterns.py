import re
from pathlib import Path

import pytest

import trapper


@pytest.mark.parametrize("part", ["tables", "reports", "store"])
def test_no_group_is_repeated_possessively(part):
    """Debian 12's Python 3.11.2 matches `(?:a|bc)*+` wrongly. `(?>(?:a|bc)*)` means the same."""
    for path in Path(trapper.__file__).with_name(part).rglob("*.py"):
        assert not re.search(r"\)[*+?]\+", path.read_text(encoding="utf-8")), path
