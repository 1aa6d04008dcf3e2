"""Jobs under Scrapyd: how each says that it ended, and shards over several nodes."""
