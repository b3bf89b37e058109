"""Tokens to vectors: embed a text chunk by chunk, and average."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from textdiss import parallel
from textdiss.io.storage import Cache, fingerprint

PAPER_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_JOB_CHUNKS = 64  # what a kill can lose for each worker: a few seconds
# By precision. In float32, larger batches leave the processor's cache, and are slower.
_CPU_BATCH_WORDS = {"float32": 512, "bfloat16": 3300}
_GPU_BATCH = 64


@dataclass(frozen=True)
class Embedder:
    """A sentence-transformers model, and how texts are cut up for it.

    Parameters
    ----------
    model
        A name on the Hugging Face hub, or a folder.
    chunk_words
        Words in a chunk. A chunk that overflows the model is split again, never cut off.
    budget
        Embed only this many evenly spaced chunks of each text. ``None``, which embeds them
        all, is the method of Shade & Altmann.
    precision
        ``"float32"``, or ``"bfloat16"``, which gives all but the same vectors. It is faster
        on a processor that has instructions for it, and slower on any other.

    Examples
    --------
    >>> Embedder(chunk_words=2, budget=2).chunks("a b c d e f g h".split())
    ['c d', 'g h']
    """

    model: str = PAPER_MODEL
    chunk_words: int = 206
    budget: int | None = None
    precision: str = field(default="float32", compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "model", str(self.model))
        if self.chunk_words < 1 or (self.budget is not None and self.budget < 1):
            raise ValueError("chunk_words and budget must be at least 1.")
        if self.precision not in _CPU_BATCH_WORDS:
            raise ValueError(f"precision must be float32 or bfloat16, not {self.precision!r}.")

    def chunks(self, tokens: Sequence[str]) -> list[str]:
        """Return the pieces of a text that are embedded."""
        size = self.chunk_words
        total = -(-len(tokens) // size)
        kept = min(total, self.budget or total)
        chosen = ((2 * k + 1) * total // (2 * kept) for k in range(kept))
        return [" ".join(tokens[i * size : (i + 1) * size]) for i in chosen]


def embed(
    texts: Iterable[Sequence[str]],
    embedder: Embedder,
    *,
    scheduler: str | None = None,
    jobs: int = 1,
) -> np.ndarray:
    """Return, for each list of chunks, the mean of their vectors, not normalised again.

    Chunks are cached by model and content, so a repeated or nested passage costs nothing and
    a killed run resumes. With ``jobs=-1`` every core runs its own copy of the model.
    """
    cache, identity = Cache("embeddings"), f"{_identity(embedder.model)}:{embedder.precision}"
    keys: list[list[str]] = []

    def missing() -> Iterator[dict[str, str]]:
        job: dict[str, str] = {}
        queued: set[str] = set()
        for chunks in texts:
            keys.append([fingerprint(identity, chunk) for chunk in chunks])
            known = cache.get_many(keys[-1])
            for key, chunk in zip(keys[-1], chunks, strict=True):
                if key not in known and key not in queued:
                    job[key] = chunk
                    queued.add(key)
                if len(job) == _JOB_CHUNKS:
                    yield job
                    job = {}
        if job:
            yield job

    if jobs != 1 and scheduler is None and _torch().cuda.is_available():
        jobs = 1
    done = parallel.run(partial(_embed_job, embedder), missing(), scheduler=scheduler, jobs=jobs)
    for vectors in parallel.progress(done, f"Embedding, in batches of {_JOB_CHUNKS} chunks"):
        cache.update(vectors)
    means = []
    for text in keys:
        known = cache.get_many(text)
        means.append(np.mean([np.frombuffer(known[key], np.float32) for key in text], axis=0))
    return np.array(means)


def _identity(model: str) -> str:
    """Name a model, so that a folder whose files changed is not taken for the old one."""
    if not Path(model).is_dir():
        return model
    files = sorted(file for file in Path(model).resolve().rglob("*") if file.is_file())
    return fingerprint(*(f"{f}:{f.stat().st_size}:{f.stat().st_mtime_ns}" for f in files))


def _torch() -> Any:
    try:
        import sentence_transformers  # noqa: F401
        import torch
    except ImportError as error:
        raise ImportError(
            'Embeddings need the embed extra: run pip install ".[embed]" in the clone.'
        ) from error
    return torch


@lru_cache(maxsize=2)
def load_model(model: str, precision: str = "float32") -> Any:
    """Load a model, on a GPU if there is one."""
    dtype = getattr(_torch(), precision)
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging

    had_progress_bar = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        return SentenceTransformer(model).to(dtype)
    except (OSError, ValueError) as error:
        raise OSError(
            f"Cannot load the model {model!r}. Check its name and your connection to "
            "huggingface.co, or download it elsewhere and pass its folder."
        ) from error
    finally:
        if had_progress_bar:
            logging.enable_progress_bar()


@contextmanager
def _few_compiled_kernels(precision: str) -> Iterator[None]:
    """In bfloat16, torch would keep a kernel for every length of chunk: hundreds of megabytes.

    It reads these two variables when it compiles the first one.
    """
    names = ("LRU_CACHE_CAPACITY", "ONEDNN_PRIMITIVE_CACHE_CAPACITY")
    unset = [name for name in names if precision == "bfloat16" and name not in os.environ]
    os.environ.update(dict.fromkeys(unset, "32"))
    try:
        yield
    finally:
        for name in unset:
            os.environ.pop(name, None)


def _fit(chunk: str, encoder: Any) -> list[str]:
    """Halve a chunk until every piece is within the model's limit."""
    length = len(encoder.tokenizer(chunk, verbose=False)["input_ids"])
    if encoder.max_seq_length is None or length <= encoder.max_seq_length:
        return [chunk]
    units, glue = (chunk.split(" "), " ") if " " in chunk else (list(chunk), "")
    half = len(units) // 2
    return _fit(glue.join(units[:half]), encoder) + _fit(glue.join(units[half:]), encoder)


def _embed_job(embedder: Embedder, job: dict[str, str]) -> dict[str, bytes]:
    encoder = load_model(embedder.model, embedder.precision)
    pieces = [_fit(chunk, encoder) for chunk in job.values()]
    flat = [piece for chunk in pieces for piece in chunk]
    longest = max(piece.count(" ") + 1 for piece in flat)
    on_cpu = max(1, _CPU_BATCH_WORDS[embedder.precision] // longest)
    batch = on_cpu if encoder.device.type == "cpu" else _GPU_BATCH
    with _few_compiled_kernels(embedder.precision):
        vectors = encoder.encode(flat, batch_size=batch, show_progress_bar=False)
    by_chunk = np.split(vectors, np.cumsum([len(chunk) for chunk in pieces])[:-1])
    return {
        key: np.average(rows, axis=0, weights=[len(p) for p in chunk]).astype(np.float32).tobytes()
        for key, rows, chunk in zip(job, by_chunk, pieces, strict=True)
    }
