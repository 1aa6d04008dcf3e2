"""How likely each block is to be content, by the trees that scripts/train_content.py grows."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Self

import numpy as np

from trapper.extract.content.layout import Array

SCALE = 1_000  # leaves are whole numbers, so that every machine adds them up alike
_BATCH = 384  # blocks: the answers to all questions then stay in the processor's cache


@dataclass(frozen=True)
class Trees:
    """Boosted trees that ask one question a level, so a block's answers spell its leaf's number."""

    features: list[str]
    columns: Array  # for each question, the feature that it asks about
    borders: Array  # and the value above which the answer is yes
    levels: Array  # for each level and tree, the question
    leaves: Array  # for each tree and leaf, its share of the log odds

    @classmethod
    def from_weights(cls, weights: dict[str, Any]) -> Self:
        columns, borders = zip(*weights["questions"], strict=True)
        return cls(
            weights["features"],
            np.array(columns),
            np.array(borders, np.float32)[:, None],
            np.array([tree["questions"] for tree in weights["trees"]]).T,
            np.array([tree["leaves"] for tree in weights["trees"]], np.int32),
        )

    def likelihood(self, features: Iterable[tuple[str, Array]]) -> Array:
        rows = {name: row for row, name in enumerate(self.features)}
        table = np.empty((0, 0), np.float32)
        for name, values in features:
            if not table.size:
                table = np.empty((len(rows), len(values)), np.float32)
            table[rows.pop(name)] = values
        if rows:
            raise ValueError(f"the trees were grown on other features: {', '.join(rows)}")
        batches = range(0, table.shape[1], _BATCH)
        odds = np.concatenate([self._log_odds(table[:, at : at + _BATCH]) for at in batches])
        likelihood: Array = 1 / (1 + np.exp(-odds / SCALE))
        return likelihood

    def _log_odds(self, table: Array) -> Array:
        answers = (table.take(self.columns, axis=0) > self.borders).view(np.uint8)
        leaf = np.zeros((len(self.leaves), table.shape[1]), np.uint8)
        for questions in self.levels:
            leaf += leaf
            leaf += answers.take(questions, axis=0)
        size, step = self.leaves.size, self.leaves.shape[1]
        firsts = np.arange(0, size, step, dtype=np.min_scalar_type(size))[:, None]
        odds: Array = self.leaves.take(firsts + leaf).sum(axis=0, dtype=np.int32)
        return odds


@cache
def trained_trees() -> Trees:
    weights = files("trapper.extract.content").joinpath("weights.json")
    return Trees.from_weights(json.loads(weights.read_bytes()))
