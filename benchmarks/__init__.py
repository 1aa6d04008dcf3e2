"""Time trapper on loopback. Run `python -m benchmarks --help` in a checkout."""
