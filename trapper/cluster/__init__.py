"""A job's shards on Scrapyd nodes: scheduling them, and asking how they stand."""
