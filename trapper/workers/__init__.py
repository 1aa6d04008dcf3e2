"""Extraction runs in worker processes, so that a crash or a hang costs one row."""
