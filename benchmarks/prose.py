"""Seeded text with the word frequencies and the punctuation of real prose."""

from functools import cache
from itertools import accumulate
from random import Random

COMMON = (
    "the of and to a in that is for on was with it as by at from said has have are be not this "
    "will but an which were their more been after would they new about year council over also "
    "than when two public first report could into people some last other board water week plan "
    "city under before while school between local court money since work because market health"
)


@cache
def _sentences() -> list[str]:
    chance = Random(0)
    syllables = [a + b + c for a in "bdfghklmnprstvw" for b in "aeiou" for c in ("", "n", "r")]
    rare = ("".join(chance.choices(syllables, k=chance.randint(2, 3))) for _ in range(20_000))
    words = [*COMMON.split(), *rare]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    sentences = []
    for _ in range(10_000):
        picked = chance.choices(words, cum_weights=weights, k=chance.randint(8, 28))
        at = chance.randrange(1, len(picked) - 1)
        picked[at] += chance.choice([",", ",", "’s", " –", f" {chance.randrange(2000)}", " café"])
        sentences.append(" ".join(picked).capitalize() + ".")
    return sentences


def paragraph(chance: Random) -> str:
    return " ".join(chance.choices(_sentences(), k=chance.randint(1, 5)))


def phrase(chance: Random, words: int) -> str:
    return " ".join(chance.choice(_sentences()).split()[:words]).rstrip(".,– ")


def slug(chance: Random, words: int = 5) -> str:
    picked = phrase(chance, words).lower().split()
    return "-".join(word for word in picked if word.isascii() and word.isalnum()) or "news"
