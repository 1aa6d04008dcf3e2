"""Alerts: what the runs' logs hold that a person has not been told yet."""
