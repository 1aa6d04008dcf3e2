"""Each option is declared once, as a dataclass field, for the command, spider and library."""
