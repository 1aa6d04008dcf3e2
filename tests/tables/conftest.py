import pytest


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Save a file in the working folder and return its name."""
    monkeypatch.chdir(tmp_path)

    def save(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return name

    return save
