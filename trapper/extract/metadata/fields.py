"""The standard fields, in output order."""

FIELDS = (
    "title",
    "author",
    "image",
    "content",
    "type",
    "twitter_handle",
    "site_name",
    "url",
    "pubdate",
    "media",
    "audio",
    "language",
    "canonical_url",
    "modified",
    "publisher",
)
