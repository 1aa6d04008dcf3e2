"""Lists that other packages ship, read as files so that the packages are not imported."""

from importlib.util import find_spec
from pathlib import Path


def bundled_text(package: str, name: str) -> str:
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {package!r}")
    return Path(spec.origin).with_name(name).read_text(encoding="utf-8")
