"""Grow the trees that tell a page's main content from the rest, or measure them.

    pip install catboost
    python scripts/train_content.py CORPUS             # writes the package's weights.json
    python scripts/train_content.py CORPUS --folds 5   # scores each site by trees that never saw it

CORPUS holds pages/<id>.html.gz and pages.jsonl. A line of that has `id`, `url`, `encoding` (when
it is known) and either the true `text`, or phrases that the text must be `with` and `without`.
After writing new weights, raise EXTRACTOR_VERSION in trapper/extract/reading.py.
"""

import argparse
import gzip
import json
import re
import tempfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unicodedata import normalize
from urllib.parse import urlsplit

import numpy as np
from catboost import CatBoost

from trapper.extract.content.blocks import Outline
from trapper.extract.content.choice import choose
from trapper.extract.content.features import describe
from trapper.extract.content.layout import Array, Layout
from trapper.extract.content.model import SCALE, Trees
from trapper.extract.content.text import clean_text
from trapper.extract.passage import page_outline, page_title
from trapper.extract.tree import parse

WEIGHTS = Path(__file__).parents[1] / "trapper/extract/content/weights.json"
BOOSTING: dict[str, Any] = {
    "loss_function": "CrossEntropy",
    "iterations": 180,
    "depth": 6,
    "learning_rate": 0.105,
    "border_count": 32,
    "rsm": 0.35,
    "l2_leaf_reg": 50,
    "random_seed": 0,
    "thread_count": 1,
    "verbose": False,
    "allow_writing_files": False,
}
PHRASE_WEIGHT = 0.04  # where a page with its full text weighs about 1
LIGHT_WEIGHT = 0.003  # lighter blocks are sampled

# Thai, Lao, Burmese, Khmer, kana and Han are written without spaces: each character is a word.
_WORD = re.compile(r"([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u3400-\u9fff])")
_RUN = 4


@dataclass
class Example:
    labels: dict[str, Any]
    page: Outline
    layout: Layout
    features: dict[str, Array]
    targets: Array  # for each block, how much of it is content
    weights: Array


def words(text: str) -> list[str]:
    folded = normalize("NFKC", text).casefold().replace("\xad", "")
    return re.findall(r"\w+", _WORD.sub(r" \1 ", folded))


def runs_of(tokens: list[str]) -> list[tuple[str, ...]]:
    return [tuple(tokens[at : at + _RUN]) for at in range(max(len(tokens) - _RUN + 1, 1))]


def label_by_text(blocks: list[list[str]], truth: str) -> tuple[Array, Array]:
    """A block is content as far as its runs of words are in the truth. Copies share the credit."""
    on_page = runs_of([word for block in blocks for word in block])
    wanted, present = Counter(runs_of(words(truth))), Counter(on_page)
    credit = np.array([min(1, wanted[run] / present[run]) for run in on_page])
    lines = Counter(tuple(words(line)) for line in truth.splitlines())
    copies = Counter(map(tuple, blocks))
    targets, at = np.zeros(len(blocks)), 0
    for index, block in enumerate(blocks):
        end = at + len(block)
        if len(block) >= _RUN:
            targets[index] = credit[at : end - _RUN + 1].mean()
        elif block:
            as_line = min(1, lines[tuple(block)] / copies[tuple(block)])
            targets[index] = credit[max(0, end - _RUN) : at + 1].max(initial=as_line)
        at = end
    # Pages count alike, but a huge page with a tiny text must not drown the others.
    size = wanted.total() + 100
    weights = np.array([len(block) for block in blocks]) / size
    return targets, weights * min(1, 3 * size / (at + 1)) ** 0.5


def label_by_phrases(blocks: list[list[str]], labels: dict[str, Any]) -> tuple[Array, Array]:
    texts = [" ".join(block) for block in blocks]
    targets, weights = np.zeros(len(blocks)), np.zeros(len(blocks))
    for target, key in enumerate(("without", "with")):
        for phrase in filter(None, (" ".join(words(each)) for each in labels.get(key, ()))):
            found = [index for index, text in enumerate(texts) if phrase in text]
            if len(found) == 1 or (found and not target):
                targets[found], weights[found] = target, PHRASE_WEIGHT / len(found)
    return targets, weights


def read_examples(corpus: Path) -> Iterator[Example]:
    with (corpus / "pages.jsonl").open(encoding="utf-8") as lines:
        labelled = [row for row in map(json.loads, lines) if row.get("text") or row.get("with")]
    for labels in labelled:
        body = gzip.decompress((corpus / "pages" / f"{labels['id']}.html.gz").read_bytes())
        tree = parse(body, f"text/html; charset={labels.get('encoding', '')}")
        page = page_outline(tree)
        if not page.blocks:
            print(f"{labels['id']} has no text, and is left out")
            continue
        layout = Layout(page, page_title(tree), labels.get("url", ""))
        blocks = [words(text) for text in layout.texts]
        truth = labels.get("text")
        marked = label_by_text(blocks, truth) if truth else label_by_phrases(blocks, labels)
        yield Example(labels, page, layout, dict(describe(layout)), *marked)


def train(examples: list[Example]) -> dict[str, Any]:
    table = np.hstack([np.array(list(each.features.values()), np.float32) for each in examples]).T
    targets = np.concatenate([each.targets for each in examples])
    weights = np.concatenate([each.weights for each in examples])
    sample = np.random.default_rng(0).random(len(weights)) < weights / LIGHT_WEIGHT
    weights = np.maximum(weights[sample], LIGHT_WEIGHT)
    model = CatBoost(BOOSTING)
    model.fit(table[sample], targets[sample], sample_weight=weights / weights.mean())
    with tempfile.TemporaryDirectory() as folder:
        model.save_model(f"{folder}/model.json", format="json")
        grown = json.loads(Path(folder, "model.json").read_bytes())
    return as_weights(grown["oblivious_trees"], list(examples[0].features))


def as_weights(grown: list[dict[str, Any]], features: list[str]) -> dict[str, Any]:
    questions: dict[tuple[int, float], int] = {}
    trees = []
    for tree in grown:
        asked = [(split["float_feature_index"], split["border"]) for split in tree["splits"]]
        numbers = [questions.setdefault(question, len(questions)) for question in asked]
        leaves = [round(value * SCALE) for value in tree["leaf_values"]]
        while len(numbers) < BOOSTING["depth"]:  # a short tree gets a question that changes nothing
            numbers.append(0)
            leaves *= 2
        # CatBoost's first question gives the lowest bit of a leaf's number; ours, the highest.
        trees.append({"questions": numbers[::-1], "leaves": leaves})
    return {"features": features, "questions": list(questions), "trees": trees}


def precision_and_recall(labels: dict[str, Any], text: str) -> tuple[float, float]:
    if labels.get("text"):
        wanted, given = Counter(runs_of(words(labels["text"]))), Counter(runs_of(words(text)))
        right = (wanted & given).total()
        return right / given.total(), right / wanted.total()
    joined = " ".join(words(text))
    right, wrong = (
        sum(bool(words(phrase)) and " ".join(words(phrase)) in joined for phrase in phrases)
        for phrases in (labels["with"], labels.get("without", ()))
    )
    return right / max(right + wrong, 1), right / len(labels["with"])


def fold_of(example: Example, folds: int) -> int:
    site = urlsplit(example.labels.get("url", "")).hostname or example.labels["id"]
    return zlib.crc32(site.removeprefix("www.").encode()) % folds


def cross_validate(examples: list[Example], folds: int) -> None:
    results = defaultdict(list)
    for fold in range(folds):
        trees = Trees.from_weights(train([e for e in examples if fold_of(e, folds) != fold]))
        for example in (e for e in examples if fold_of(e, folds) == fold):
            page, labels = example.page, example.labels
            chosen = choose(example.layout, trees.likelihood(example.features.items()))
            text = clean_text(page.boxes, [page.blocks[index] for index in chosen.text])
            groups = ["all", labels.get("page_type", "")] if labels.get("text") else ["phrases"]
            for group in groups:
                results[group].append(precision_and_recall(labels, text))
    for group, pages in sorted(results.items()):
        precision, recall = np.mean(pages, axis=0)
        f1 = 2 * precision * recall / (precision + recall)
        print(f"{group:14}{len(pages):5} pages  P {precision:.3f}  R {recall:.3f}  F1 {f1:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--folds", type=int, help="cross-validate by site, and write nothing")
    args = parser.parse_args()
    examples = list(read_examples(args.corpus))
    if args.folds:
        cross_validate(examples, args.folds)
    else:
        WEIGHTS.write_text(json.dumps(train(examples), separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
