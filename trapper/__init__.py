"""Count, archive and read a pile of links."""
