"""What changed between versions: `comparison` finds it, `pages` and `plain` show it."""
