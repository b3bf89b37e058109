"""Put two corpora together, if they count the same things."""

import numpy as np
from scipy import sparse

from textdiss.corpus.corpus import Corpus, from_matrix
from textdiss.messages import MismatchWarning, warn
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
    warn_of_dropped_words(corpus, other)


def warn_of_dropped_words(corpus: Corpus, other: Corpus) -> None:
    """Warn if ``corpus`` was cut down, and may have lost words that ``other`` has."""
    is_cut_otherwise = corpus.selection not in (None, other.selection)
    if is_cut_otherwise and not set(corpus.vocabulary).issuperset(other.vocabulary):
        warn(
            "The corpora were cut down to different words, so a word that one has dropped will "
            "seem absent from its texts. Cut one, and then give the other "
            ".keep(words=first.vocabulary).",
            MismatchWarning,
        )


def check_same_vectors(corpus: Corpus, other: Corpus) -> None:
    """Refuse two corpora whose vectors lie in different spaces."""
    if corpus.embed != other.embed:
        raise ValueError("The corpora were embedded differently. Give both the same embed=.")
    if corpus.embed and other.embed and corpus.embed.as_written != other.embed.as_written:
        warn(
            "One corpus was embedded as written and the other as tokens, which adds to every "
            "distance between them. Give both the same td.Embedder(model, as_written=...).",
            MismatchWarning,
        )
    are_of_tokens = corpus.embed is not None and not corpus.embed.as_written
    if are_of_tokens and not same_tokenizer(corpus.tokenizer, other.tokenizer):
        warn(
            "The vectors are of tokens, and the corpora were tokenised differently "
            f"({corpus.tokenizer!r} and {other.tokenizer!r}), which adds to every distance.",
            MismatchWarning,
        )


def stack(corpus: Corpus, other: Corpus) -> Corpus:
    """Put one corpus under another, over both vocabularies. Clashing ids get a suffix."""
    words = corpus.vocabulary
    if other.vocabulary != words[: len(other.vocabulary)]:
        words = list(dict.fromkeys(words + other.vocabulary))
    parts = [columns_for(c.counts, c.vocabulary, words) for c in (corpus, other)]
    counts = sparse.vstack(parts, format="csr")
    lengths = np.concatenate([corpus.lengths, other.lengths])
    relative = corpus.relative or other.relative
    if relative:
        counts, lengths = counts.multiply(1 / lengths[:, None]).tocsr(), np.ones_like(lengths)
    taken, suffix = set(corpus.ids), ""
    while not taken.isdisjoint(i + suffix for i in other.ids):
        suffix += " (other)"
    ids = corpus.ids + [i + suffix for i in other.ids]
    both = corpus.vectors is not None and other.vectors is not None and corpus.embed == other.embed
    return from_matrix(
        counts,
        words,
        ids,
        lengths=lengths,
        vectors=np.vstack([corpus.vectors, other.vectors]) if both else None,  # type: ignore[list-item]
        # Only a measure that takes any tokeniser meets two, and it must know of any punctuation.
        tokenizer=other.tokenizer if other.tokenizer.startswith("punctuated") else corpus.tokenizer,
        features=corpus.features,
        embed=corpus.embed if both else None,
        relative=relative,
        selection=corpus.selection or other.selection,
    )
