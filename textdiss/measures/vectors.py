"""Distances between embedding vectors."""

from dataclasses import dataclass

import numpy as np

from textdiss.corpus.corpus import Corpus
from textdiss.measures.base import DenseMeasure, Traits, unit_rows


class VectorMeasure(DenseMeasure):
    """A measure that reads a corpus's vectors."""

    reads = "vectors"

    @property
    def _traits(self) -> Traits:
        return super()._traits._replace(is_local=True)

    def represent(self, corpus: Corpus) -> np.ndarray:
        if corpus.vectors is None:
            raise ValueError(
                f"{self.name} reads embedding vectors, and this corpus has none. "
                "Make it with embed=True, or embed= a model, or use corpus.with_vectors."
            )
        return corpus.vectors.astype(float)


@dataclass(frozen=True)
class Euclidean(VectorMeasure):
    r""":math:`\sqrt{\sum_i (u_i - v_i)^2}`."""

    def between(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return np.linalg.norm(x - y, axis=1)


@dataclass(frozen=True)
class Manhattan(VectorMeasure):
    r""":math:`\sum_i |u_i - v_i|`."""

    def between(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return np.abs(x - y).sum(axis=1)


@dataclass(frozen=True)
class Angular(VectorMeasure):
    r"""The angle between the vectors, divided by :math:`\pi`."""

    def represent(self, corpus: Corpus) -> np.ndarray:
        return unit_rows(super().represent(corpus))

    def between(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        # The arccosine of the dot product would lose half its digits for small angles.
        return 2 / np.pi * np.arctan2(np.linalg.norm(x - y, axis=1), np.linalg.norm(x + y, axis=1))
