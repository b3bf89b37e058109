"""Put corpora together, if they count the same things."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, permutations
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from textdiss.corpus.corpus import Corpus, from_matrix, running_text, with_text
from textdiss.corpus.labels import optional_column
from textdiss.corpus.metadata import one_under_another
from textdiss.corpus.passages import passage_starts
from textdiss.corpus.running_text import RunningText
from textdiss.messages import LeftOutWarning, MismatchWarning, warn
from textdiss.text.counting import by_frequency
from textdiss.text.features import Elastigrams
from textdiss.text.matrices import columns_for
from textdiss.text.tokenizer_names import same_tokenizer


def check_comparable(corpus: Corpus, other: Corpus) -> None:
    """Refuse two corpora whose counts do not count the same things."""
    if not same_tokenizer(corpus.tokenizer, other.tokenizer):
        raise ValueError(
            f"The corpora were tokenised differently ({corpus.tokenizer!r} and "
            f"{other.tokenizer!r}). Read both with the same tokenizer=."
        )
    if corpus.tokenizer == "unicode" and corpus is not other:
        _warn_of_old_spellings(corpus, other)
    check_same_features(corpus, other)


def _warn_of_old_spellings(corpus: Corpus, other: Corpus) -> None:
    """Format 1 kept the dot of a lower-case İ, and Arabic's tatweel."""
    spellings = ("".join(each.vocabulary) for each in (corpus, other))
    has_old = ["i\u0307" in words or "\u0640" in words for words in spellings]
    if any(has_old) and not all(has_old):
        warn(
            "One corpus spells words with İ or tatweel as the default tokeniser no longer does, so "
            "they match none in the other. Read its texts again.",
            MismatchWarning,
        )


def check_same_features(corpus: Corpus, other: Corpus) -> None:
    """Refuse two corpora whose counts are of different things, whatever their tokens were."""
    if isinstance(corpus.features, Elastigrams) and isinstance(other.features, Elastigrams):
        if corpus.vocabulary != other.vocabulary:
            raise ValueError(
                "The corpora have different features. Read one with "
                "features=td.Elastigrams(n, m, vocabulary=other.vocabulary)."
            )
    elif corpus.features != other.features:
        raise ValueError(
            f"The corpora have different features ({corpus.features} and {other.features}). "
            "Read both with the same features=."
        )
    check_no_dropped_words(corpus, other)


def check_no_dropped_words(corpus: Corpus, other: Corpus) -> None:
    """Refuse a ``corpus`` that was cut down, and may have lost words that ``other`` has."""
    is_cut_otherwise = corpus.selection not in (None, other.selection)
    if is_cut_otherwise and not set(corpus.vocabulary).issuperset(other.vocabulary):
        raise ValueError(
            "The corpora were cut down to different words, so a word that one has dropped will "
            "seem absent from its texts. Cut one, and then give the other "
            ".keep(words=first.vocabulary)."
        )


def check_same_vectors(corpus: Corpus, other: Corpus) -> None:
    """Refuse two corpora whose vectors lie in different spaces."""
    # A stored corpus has lost its function, and is known only by that function's name.
    ours, theirs = (each.embed.function if each.embed else None for each in (corpus, other))
    functions_differ = ours is not None and theirs is not None and ours != theirs
    if corpus.embed != other.embed or functions_differ:
        raise ValueError("The corpora were embedded differently. Give both the same embed=.")
    widths = {each.vectors.shape[1] for each in (corpus, other) if each.vectors is not None}
    if len(widths) > 1:
        raise ValueError(f"The corpora's vectors have {min(widths)} and {max(widths)} numbers.")
    if corpus.embed and other.embed and corpus.embed.as_written != other.embed.as_written:
        raise ValueError(
            "One corpus was embedded as written and the other as tokens, which adds to every "
            "distance between them. Give both the same td.Embedder(model, as_written=...)."
        )
    are_of_tokens = corpus.embed is not None and not corpus.embed.as_written
    if are_of_tokens and not same_tokenizer(corpus.tokenizer, other.tokenizer):
        raise ValueError(
            "The vectors are of tokens, and the corpora were tokenised differently "
            f"({corpus.tokenizer!r} and {other.tokenizer!r}), which adds to every distance. Read "
            "both with the same tokenizer=."
        )


def stack(corpus: Corpus, other: Corpus) -> Corpus:
    """Put one corpus under another, for a measure to compare. Clashing ids get a suffix."""
    taken, suffix = set(corpus.ids), ""
    while not taken.isdisjoint(i + suffix for i in other.ids):
        suffix += " (other)"
    return _stacked([corpus, other], corpus.ids + [i + suffix for i in other.ids])


def _stacked(
    parts: Sequence[Corpus], ids: list[str], metadata: pd.DataFrame | None = None
) -> Corpus:
    """Put corpora one under another, over all their words, and with vectors if those are alike."""
    first, words = parts[0], parts[0].vocabulary
    if any(part.vocabulary != words[: len(part.vocabulary)] for part in parts[1:]):
        words = list(dict.fromkeys(chain.from_iterable(part.vocabulary for part in parts)))
    counts = sparse.vstack([columns_for(p.counts, p.vocabulary, words) for p in parts], "csr")
    lengths = np.concatenate([part.lengths for part in parts])
    if relative := any(part.relative for part in parts):
        counts, lengths = counts.multiply(1 / lengths[:, None]).tocsr(), np.ones_like(lengths)
    vectors = [p.vectors for p in parts if p.vectors is not None and p.embed == first.embed]
    has_vectors = len(vectors) == len(parts) and len({v.shape[1] for v in vectors}) == 1
    # Only a measure that takes any tokeniser meets two, and it must know of any punctuation.
    last = parts[-1].tokenizer
    return from_matrix(
        counts,
        words,
        ids,
        metadata,
        lengths,
        vectors=np.vstack(vectors) if has_vectors else None,
        tokenizer=last if last.startswith("punctuated") else first.tokenizer,
        features=first.features,
        embed=first.embed if has_vectors else None,
        relative=relative,
        selection=next(filter(None, (part.selection for part in parts)), None),
        is_word_list=all(part.is_word_list for part in parts),
    )


def concat(corpora: Mapping[Any, Corpus] | Iterable[Corpus], name: str | None = None) -> Corpus:
    """Return one corpus with the texts of several, which must have been counted alike.

    It has all their words and all their columns of metadata. It has vectors, and running text, if
    every one of them has. If two share an id, then all ids, and the ``source`` of each passage,
    get their corpus's key in front, as in ``"human/7"``.

    Parameters
    ----------
    corpora
        A dictionary, or a list, whose keys are then 0, 1 and so on.
    name
        The new metadata column that holds each text's key. By default it is ``corpus`` for a
        dictionary, and a list gets none.

    Examples
    --------
    >>> import textdiss as td
    >>> a, b = td.Corpus.from_texts({"x": "Some text."}), td.Corpus.from_texts({"y": "More text."})
    >>> td.concat({"human": a, "model": b}, name="writer").metadata["writer"].to_dict()
    {'x': 'human', 'y': 'model'}
    """
    if isinstance(corpora, Mapping):
        by_key, name = dict(corpora), name or "corpus"
    else:
        by_key = dict(enumerate(corpora)) if isinstance(corpora, Iterable) else {}
    parts = list(by_key.values())
    _check_parts(parts, name)
    if len({i for part in parts for i in part.ids}) < sum(map(len, parts)):
        parts = [_with_prefix(part, f"{key}/") for key, part in by_key.items()]
    metadata = one_under_another([part.metadata for part in parts])
    if name:
        metadata[name] = [key for key, part in by_key.items() for _ in part.ids]
    whole = _stacked(parts, [i for part in parts for i in part.ids], metadata)
    if any(part.vocabulary != whole.vocabulary for part in parts):
        counts, words = by_frequency(whole.counts, whole.vocabulary)
        whole = replace(whole, counts=counts, vocabulary=words)

    texts = [text for part in parts if (text := running_text(part))]
    if 0 < len(texts) < len(parts):
        warn("Only some of the corpora have running text, so it is left out.", LeftOutWarning)
    if whole.vectors is None and any(part.vectors is not None for part in parts):
        warn("Only some of the corpora have vectors, so they are left out.", LeftOutWarning)
    return with_text(whole, RunningText.stacked(texts) if len(texts) == len(parts) else None)


def _check_parts(parts: list[Corpus], name: str | None) -> None:
    if not (parts and all(isinstance(part, Corpus) for part in parts)):
        raise TypeError("concat takes a list or a dictionary of one or more corpora.")
    if name and any(optional_column(part.metadata.columns, name) for part in parts):
        raise ValueError(f"The metadata already has a column {name!r}. Choose another name=.")
    if len({part.relative for part in parts}) > 1:
        raise ValueError("Some of the corpora have counts, and some only relative frequencies.")
    for pair in permutations(parts, 2):
        check_no_dropped_words(*pair)
    for part in parts[1:]:
        check_comparable(parts[0], part)
    embedded = [part for part in parts if part.vectors is not None]
    for part in embedded[1:]:
        check_same_vectors(embedded[0], part)


def _with_prefix(corpus: Corpus, prefix: str) -> Corpus:
    metadata = corpus.metadata
    is_passage = ~np.isnan(passage_starts(corpus.ids, metadata))
    if is_passage.any():
        sources = metadata["source"]
        metadata = metadata.assign(source=sources.mask(is_passage, prefix + sources.astype(str)))
    return replace(corpus, ids=[prefix + i for i in corpus.ids], metadata=metadata)
