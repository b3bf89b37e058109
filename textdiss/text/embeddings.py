"""Texts to vectors: embed a text chunk by chunk, and average."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import regex
from numpy.typing import ArrayLike
from scipy import sparse

from textdiss import parallel
from textdiss.cache import Cache
from textdiss.storage import PathLike, fingerprint
from textdiss.text.matrices import indicator, row_sums
from textdiss.text.tokens import UNSPACED

PAPER_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
Encode = Callable[[list[str]], ArrayLike]
_FUNCTION = "the function "  # before its name, where a model's would stand
_JOB_CHUNKS = 64  # what a kill can lose for each worker: a few seconds
# By precision. In float32, larger batches leave the processor's cache, and are slower.
_CPU_BATCH_WORDS = {"float32": 512, "bfloat16": 3300}
_GPU_BATCH = 64
# In a script without spaces, four characters pass for a word.
_WRITTEN_WORD = regex.compile(rf"(?:{UNSPACED}\p{{M}}*){{1,4}}|[\S--{UNSPACED}]+", regex.V1)
_DOCUMENT_PROMPTS = ("document", "passage", "corpus")  # as the library's encode_document has them


@dataclass(frozen=True)
class Embedder:
    """A model, and how texts are cut up for it.

    Parameters
    ----------
    model
        A sentence-transformers model's name on the Hugging Face hub, or its folder. Or a function,
        or any object with a method ``encode``, that takes a list of strings and returns a vector
        for each. That is called once, with all the chunks of a corpus, and is not cached.
    chunk_words
        Words in a chunk. A chunk that overflows the model is split again, never cut off.
    budget
        Embed only this many evenly spaced chunks of each text. ``None`` embeds them all, as
        Shade & Altmann do.
    precision
        ``"float32"``, or ``"bfloat16"``, which gives all but the same vectors. It is faster
        on a processor that has instructions for it, and slower on any other.
    as_written
        Whether the model reads the text itself, with its capitals, punctuation and spacing, or the
        tokens joined by spaces, as in the first paper. By default only that paper's model reads
        tokens.
    prompt
        What to put before each chunk, such as ``"query: "``, or ``""`` for none. By default, the
        model's default prompt. If it has none, text as written gets its prompt for documents.
    weighted
        Whether a chunk counts in the mean by its number of words. With ``False``, as in the first
        paper, a last chunk of one word counts as much as a full one.

    Examples
    --------
    >>> import textdiss as td
    >>> td.Embedder(chunk_words=2, budget=2).chunks("a b c d e f g h".split())
    ['c d', 'g h']
    >>> td.Embedder(chunk_words=2).chunks("Call me,  Ishmael.")
    ['Call me,', 'Ishmael.']
    """

    model: Any = PAPER_MODEL  # its name, once the embedder is made
    chunk_words: int = 206
    budget: int | None = None
    precision: str = field(default="float32", compare=False)
    as_written: bool | None = field(default=None, compare=False)
    prompt: str | None = None
    weighted: bool = field(default=True, compare=False, kw_only=True)
    function: Encode | None = field(default=None, compare=False, repr=False, kw_only=True)

    def __post_init__(self) -> None:
        if not isinstance(self.model, str | os.PathLike):
            function = getattr(self.model, "encode", self.model)
            if not callable(function):
                raise TypeError(
                    "embed= takes True, a model's name or folder, a function or a td.Embedder, and "
                    f"not a {type(self.model).__name__}. For vectors, use corpus.with_vectors."
                )
            object.__setattr__(self, "function", function)
            name = getattr(function, "__qualname__", type(function).__name__)
            object.__setattr__(self, "model", _FUNCTION + name)
        object.__setattr__(self, "model", os.path.expanduser(self.model))
        if self.as_written is None:
            object.__setattr__(self, "as_written", self.model != PAPER_MODEL)
        if self.chunk_words < 1 or (self.budget is not None and self.budget < 1):
            raise ValueError("chunk_words and budget must be at least 1.")
        if self.precision not in _CPU_BATCH_WORDS:
            raise ValueError(f"precision must be float32 or bfloat16, not {self.precision!r}.")

    @property
    def is_lost(self) -> bool:
        """Whether it stands for a function that a saved corpus could not keep."""
        return self.function is None and self.model.startswith(_FUNCTION)

    def chunks(self, tokens: Sequence[str]) -> list[str]:
        """Return the pieces that are embedded: of a list of tokens, or of a text as written."""
        if not isinstance(tokens, str):
            return [" ".join(tokens[part]) for part in self._parts(len(tokens))]
        spans = [word.span() for word in _WRITTEN_WORD.finditer(tokens)]
        # A few words say little out of their context, so at the end they join the last chunk.
        spare = len(spans) % self.chunk_words
        if len(spans) > self.chunk_words and 0 < 4 * spare < self.chunk_words:
            spans[-spare - 1 :] = [(spans[-spare - 1][0], spans[-1][1])]
        chosen = (spans[part] for part in self._parts(len(spans)))
        return [tokens[own[0][0] : own[-1][1]] for own in chosen]

    def _parts(self, words: int) -> list[slice]:
        size = self.chunk_words
        total = -(-words // size)
        kept = min(total, self.budget or total)
        chosen = ((2 * k + 1) * total // (2 * kept) for k in range(kept))
        return [slice(i * size, (i + 1) * size) for i in chosen]


Embed = bool | PathLike | Encode | Embedder | None


def as_embedder(embed: Embed) -> Embedder | None:
    """Return the `Embedder` that an ``embed=`` argument stands for."""
    if embed is None or isinstance(embed, Embedder):
        return embed
    if isinstance(embed, bool):
        return Embedder() if embed else None
    return Embedder(embed)


def embedder_fields(embedder: Embedder) -> dict[str, Any]:
    """Return what a file's header records of an `Embedder`. Of a function, that is its name."""
    return {f.name: getattr(embedder, f.name) for f in fields(embedder) if f.name != "function"}


def stored_embedder(recorded: Mapping[str, Any]) -> Embedder:
    """Return the `Embedder` in a file's header. Formats 1 and 2 lack the later choices."""
    return Embedder(**{"as_written": False, "weighted": False, **recorded})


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
    if embedder.is_lost:
        raise ValueError(
            f"This corpus was stored, and {embedder.model} that embedded it was not. Give it "
            "again, as in td.Corpus.from_texts(corpus.texts, embed=..., window=...)."
        )
    if embedder.function is not None:
        return _by_function(list(texts), embedder.function, embedder)
    cache, identity = Cache("embeddings"), f"{_identity(embedder.model)}:{embedder.precision}"
    if embedder.as_written or embedder.prompt is not None:  # either can change the prompt
        identity += f":{embedder.as_written}:{embedder.prompt!r}"
    keys: list[list[str]] = []
    weights: list[list[int] | None] = []

    def missing() -> Iterator[dict[str, str]]:
        job: dict[str, str] = {}
        queued: set[str] = set()
        for chunks in texts:
            keys.append([fingerprint(identity, chunk) for chunk in chunks])
            weights.append(list(map(_words_in, chunks)) if embedder.weighted else None)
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
    for text, sizes in zip(keys, weights, strict=True):
        known = cache.get_many(text)
        rows = [np.frombuffer(known[key], np.float32) for key in text]
        means.append(np.average(rows, axis=0, weights=sizes))
    return np.array(means, np.float32)


def _by_function(texts: list[Sequence[str]], function: Encode, embedder: Embedder) -> np.ndarray:
    """One call serves a function that learns from the strings that it is given, too."""
    chunks = [chunk for text in texts for chunk in text]
    prompted = [(embedder.prompt or "") + chunk for chunk in chunks]
    vectors = checked_vectors(function(prompted), len(chunks), f"The result of {embedder.model}")
    weights = np.array([_words_in(chunk) if embedder.weighted else 1 for chunk in chunks])
    members = indicator(np.repeat(np.arange(len(texts)), list(map(len, texts))), None, weights)
    return (members @ vectors / row_sums(members)[:, None]).astype(vectors.dtype)


def checked_vectors(given: Any, rows: int, name: str) -> np.ndarray:
    """Return a user's vectors as a new array of floats, if there is a finite one for each row."""
    try:
        vectors = np.asarray(given.toarray() if sparse.issparse(given) else given)
        vectors = vectors.astype(np.float32 if vectors.dtype == np.float32 else float)
    except (TypeError, ValueError, RuntimeError) as error:
        raise ValueError(f"{name} is not a table of numbers: {error}") from error
    if vectors.ndim != 2 or len(vectors) != rows or not vectors.size:
        raise ValueError(
            f"{name} must have a row of numbers for each of {rows:,} texts, but its shape is "
            f"{vectors.shape}."
        )
    if not (is_finite := np.isfinite(vectors).all(axis=1)).all():
        raise ValueError(f"{name} has NaN or inf, first in row {is_finite.argmin() + 1:,}.")
    return vectors


def _words_in(chunk: str) -> int:
    return len(_WRITTEN_WORD.findall(chunk)) or 1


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


def load_model(model: str, precision: str = "float32") -> Any:
    """Load a model, on a GPU if there is one."""
    return _loaded(model, precision, _identity(model))


@lru_cache(maxsize=2)
def _loaded(model: str, precision: str, identity: str) -> Any:
    """``identity`` is only part of the key, so that a folder that changed is loaded again."""
    dtype = getattr(_torch(), precision)
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging

    had_progress_bar = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        encoder = SentenceTransformer(model).to(dtype)
    except (OSError, ValueError) as error:
        raise OSError(
            f"Cannot load the model {model!r}. Check its name and your connection to "
            "huggingface.co, or download it elsewhere and pass its folder."
        ) from error
    finally:
        if had_progress_bar:
            logging.enable_progress_bar()
    # A static model takes any length, but its bare tokeniser may have been saved with a limit.
    if hasattr(_reader(encoder).tokenizer, "no_truncation"):
        _reader(encoder).tokenizer.no_truncation()
    return encoder


def _reader(encoder: Any) -> Any:
    """Return the module that takes the text. Some models route queries to another one."""
    first = encoder[0]
    route = getattr(first, "default_route", None)
    return first.sub_modules[route][0] if route else first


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


def _prompt(embedder: Embedder, encoder: Any) -> str:
    """Return what goes before each chunk."""
    if embedder.prompt is not None:
        return embedder.prompt
    names = [encoder.default_prompt_name, *(_DOCUMENT_PROMPTS if embedder.as_written else ())]
    return next(filter(None, map(encoder.prompts.get, names)), "")


def _fit(chunk: str, prompt: str, reader: Any) -> list[str]:
    """Halve a chunk until every piece, after the prompt, is within the model's limit."""
    has_limit = callable(reader.tokenizer) and reader.max_seq_length is not None
    if not has_limit:  # a static model, or one of word vectors, has a bare tokeniser
        return [chunk]
    if len(reader.tokenizer(prompt + chunk, verbose=False)["input_ids"]) <= reader.max_seq_length:
        return [chunk]
    if len(chunk) < 2:
        raise ValueError(
            f"The prompt leaves no room for text in the model's {reader.max_seq_length} tokens."
        )
    units, glue = (chunk.split(" "), " ") if " " in chunk else (list(chunk), "")
    half = len(units) // 2
    halves = glue.join(units[:half]), glue.join(units[half:])
    return [piece for part in halves if part for piece in _fit(part, prompt, reader)]


def _embed_job(embedder: Embedder, job: dict[str, str]) -> dict[str, bytes]:
    encoder = load_model(embedder.model, embedder.precision)
    prompt = _prompt(embedder, encoder)
    pieces = [_fit(chunk, prompt, _reader(encoder)) for chunk in job.values()]
    flat = [piece for chunk in pieces for piece in chunk]
    longest = max(map(_words_in, flat))
    on_cpu = max(1, _CPU_BATCH_WORDS[embedder.precision] // longest)
    batch = on_cpu if encoder.device.type == "cpu" else _GPU_BATCH
    with _few_compiled_kernels(embedder.precision):
        vectors = encoder.encode(flat, prompt=prompt, batch_size=batch, show_progress_bar=False)
    by_chunk = np.split(vectors, np.cumsum([len(chunk) for chunk in pieces])[:-1])
    return {
        key: np.average(rows, axis=0, weights=[len(p) for p in chunk]).astype(np.float32).tobytes()
        for key, rows, chunk in zip(job, by_chunk, pieces, strict=True)
    }
