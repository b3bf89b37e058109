"""The running text that a corpus keeps. Passages and pools point into it, and copy none of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from textdiss.corpus.labels import group_rows
from textdiss.text.counting import tokenize
from textdiss.text.passages import as_written
from textdiss.text.tokens import TOKENIZERS, Tokenizer


def packed(text: str) -> bytes:
    """Return a text in UTF-8. As a string, one curly quote in it would double its size."""
    return text.encode(errors="surrogatepass")


def unpacked(data: bytes) -> str:
    """Undo `packed`."""
    return data.decode(errors="surrogatepass")


class Excerpt(NamedTuple):
    """The ``tokens`` of a text from ``start`` to ``stop``. The text may be at hand `packed`."""

    text: str
    tokens: list[str]
    start: int
    stop: int
    data: bytes | None = None


@dataclass(frozen=True, eq=False, repr=False)
class RunningText:
    """Some texts, each made of one or more spans of the ``originals`` that were read.

    A row of ``spans`` has an original's number, a start, a stop and that original's length, the
    last three in tokens. The spans of text k are the rows from ``bounds[k]`` to ``bounds[k + 1]``.
    """

    originals: list[bytes]
    spans: np.ndarray
    bounds: np.ndarray
    tokenizer: Tokenizer | None  # a user's own is lost when the corpus is stored

    @classmethod
    def of_whole_texts(cls, originals: list[bytes], tokenizer: Tokenizer | None) -> "RunningText":
        """Make a text of each original. Its length plays no part, so it is given as 1."""
        spans = np.ones((len(originals), 4), np.int32)
        spans[:, 0], spans[:, 1] = range(len(originals)), 0
        return cls(originals, spans, np.arange(len(originals) + 1), tokenizer)

    @classmethod
    def stacked(cls, parts: Sequence["RunningText"]) -> "RunningText":
        """Put the texts of some parts one after another."""
        originals: list[bytes] = []
        spans = []
        for part in parts:
            spans.append(part.spans + np.array([len(originals), 0, 0, 0], np.int32))
            originals += part.originals
        bounds = np.cumsum(np.concatenate([[0], *(np.diff(part.bounds) for part in parts)]))
        tokenizer = next(filter(None, (part.tokenizer for part in parts)), None)
        return cls(originals, np.vstack(spans), bounds, tokenizer)

    def __getstate__(self) -> dict[str, Any]:
        """A corpus must go into a cache, or to another process, where a user's function may not."""
        is_ours = self.tokenizer in TOKENIZERS.values()
        return vars(self) | {"tokenizer": self.tokenizer if is_ours else None}

    def take(self, rows: np.ndarray) -> "RunningText":
        """Return some of the texts, and let go of the originals that they do not need."""
        sizes = self.bounds[rows + 1] - self.bounds[rows]
        bounds = np.append(0, np.cumsum(sizes))
        spans = self.spans[
            np.arange(bounds[-1]) + np.repeat(self.bounds[rows] - bounds[:-1], sizes)
        ]
        needed, spans[:, 0] = np.unique(spans[:, 0], return_inverse=True)
        return RunningText([self.originals[k] for k in needed], spans, bounds, self.tokenizer)

    def joined(self, groups: Sequence[np.ndarray]) -> "RunningText":
        """Make one text of each group of rows. Spans that meet end to end become one."""
        taken = self.take(np.concatenate(groups))
        bounds = taken.bounds[np.cumsum([0, *map(len, groups)])]
        original, start, stop, _ = taken.spans.T
        is_first = np.append(True, (original[1:] != original[:-1]) | (start[1:] != stop[:-1]))
        is_first[bounds[:-1]] = True
        spans, firsts = taken.spans[is_first], np.flatnonzero(is_first)
        spans[:, 2] = stop[np.append(firsts[1:], len(stop)) - 1]
        return replace(taken, spans=spans, bounds=np.searchsorted(firsts, bounds))

    @property
    def is_part(self) -> np.ndarray:
        """Whether each span is less than its original."""
        return (self.spans[:, 1] > 0) | (self.spans[:, 2] < self.spans[:, 3])

    def strings(self) -> Iterator[str]:
        """Yield each text as it was written, with a blank line between its spans."""
        parts = np.flatnonzero(self.is_part)
        written: dict[int, str] = {}
        for places in group_rows(self.spans[parts, :1].tolist()).values():
            original, start, stop, length = self.spans[parts[places]].T
            text = unpacked(self.originals[original[0]])
            stretches = as_written(text, self.tokenizer, length[0], start, stop - start)
            written.update(zip(parts[places].tolist(), stretches, strict=True))
        for first, end in pairwise(self.bounds.tolist()):
            yield "\n\n".join(
                written[k] if k in written else unpacked(self.originals[self.spans[k, 0]])
                for k in range(first, end)
            )

    def to_cut(self) -> Iterator[str | Excerpt]:
        """Yield each text as a string or, if it is a passage, as its very tokens."""
        assert self.tokenizer is not None
        is_passage = (np.diff(self.bounds) == 1) & self.is_part[self.bounds[:-1]]
        others, whole = self.take(np.flatnonzero(~is_passage)).strings(), None
        for row, first in enumerate(self.bounds[:-1]):
            if not is_passage[row]:
                yield next(others)
                continue
            original, start, stop, _ = self.spans[first].tolist()
            if whole is None or whole.data is not self.originals[original]:
                text = unpacked(self.originals[original])
                tokens = tokenize(self.tokenizer, text)
                whole = Excerpt(text, tokens, 0, len(tokens), self.originals[original])
            yield whole._replace(start=start, stop=stop)
