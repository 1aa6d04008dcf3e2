"""The library. `trapper/__init__.py` loads each part on first use."""
