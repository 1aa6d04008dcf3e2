VERSION = "0.1.0"  # kept in code: package metadata is out of reach inside a Scrapyd egg
