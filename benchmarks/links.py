"""Seeded lines, as a chat export has them."""

import string
from collections.abc import Iterator
from random import Random

from benchmarks.prose import slug

# Shapes and their shares. These name real hosts, so they are for offline runs only.
SHAPES = {
    "https://www.site{site}.com/news/{slug}-{number}": 22,
    "https://news.paper{site}.co.uk/{slug}?utm_source=telegram&id={number}": 8,
    "blog{site}.org/{slug}": 3,
    "https://t.me/{name}/{number}": 22,
    "https://t.me/{name}": 6,
    "https://youtu.be/{code}?si={code}": 6,
    "https://www.youtube.com/watch?v={code}": 6,
    "https://www.youtube.com/@{name}": 1,
    "https://twitter.com/{name}/status/17{number:017}?s=20": 8,
    "https://www.facebook.com/{name}/posts/{number}": 3,
    "https://www.instagram.com/p/{code}/": 2,
    "https://www.tiktok.com/@{name}/video/73{number:017}": 2,
    "https://vk.com/wall-{site}_{number}": 2,
    "https://rumble.com/v{number}-{slug}.html": 2,
    "https://bit.ly/{number}": 4,
    "https://l.facebook.com/l.php?u=https%3A%2F%2Fsite{site}.com%2F{slug}": 1,
    "{name}@site{site}.com": 1,
    "see {name} later": 1,
}
STATUSES = ("account", "domain", "no_account", "needs_fetch", "email", "not_url")


def shared(count: int) -> Iterator[str]:
    """Nearly every line is distinct, while a few accounts and sites take most of the shares."""
    chance = Random(0)
    slugs = [slug(chance) for _ in range(1000)]
    for shape in chance.choices(list(SHAPES), list(SHAPES.values()), k=count):
        yield shape.format(
            site=int(50_000 ** chance.random()),
            name=f"channel_{int(50_000 ** chance.random())}",
            number=chance.randrange(1, 10**8),
            slug=chance.choice(slugs),
            code="".join(chance.choices(string.ascii_letters, k=10)) + "A",
        )
