"""The corpora of Part II to feature counts, vectors and the distances between ratings."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from textdiss import storage
from textdiss.corpus.corpus import Corpus
from textdiss.io.sources.forsyth_sharoff import (
    Texts,
    ntrex_texts,
    pentaglossal_ratings,
    pentaglossal_texts,
    sampler_texts,
)
from textdiss.replication.prepare.books import write_record
from textdiss.scoring.ratings import rating_distances
from textdiss.text.embeddings import MULTILINGUAL_MODEL, Embedder, embed
from textdiss.text.features import Elastigrams

GRAMS = ((1, 1), (2, 3), (3, 5))
MULTILINGUAL = Embedder(MULTILINGUAL_MODEL, 64, 16, weighted=False)


def _with_multilingual(corpus: Corpus, texts: Mapping[str, str], language: str) -> Corpus:
    """Embed running text, with its case and punctuation; Chinese by characters, unspaced."""
    if language == "zh":
        spaced = map(MULTILINGUAL.chunks, ("".join(text.split()) for text in texts.values()))
        chunks = [[chunk.replace(" ", "") for chunk in text] for text in spaced]
    else:
        chunks = [MULTILINGUAL.chunks(text.split()) for text in texts.values()]
    return replace(corpus, vectors=embed(chunks, MULTILINGUAL), embed=MULTILINGUAL)


def _save(corpus: Corpus, path: Path) -> None:
    vectors = None if corpus.vectors is None else corpus.vectors.astype(np.float16)
    replace(corpus, vectors=vectors).save(path)


def _grams(texts: Texts, n: int, m: int, like: Corpus | None = None) -> Corpus:
    features = Elastigrams(n, m, vocabulary=like.vocabulary if like else None)
    return Corpus.from_texts(texts, tokenizer="segmented", features=features)


def prepare_pentaglossal(out: Path, vectors: bool = False) -> None:
    """Save each language's words and elastigrams, and the distances between the ratings."""
    distances = rating_distances(pentaglossal_ratings())
    names = distances.index.tolist()
    types = pd.DataFrame({"type": [name[:4] for name in names]}, names)
    for language, texts in pentaglossal_texts().items():
        words = Corpus.from_texts(texts, types, tokenizer="segmented")
        words = _with_multilingual(words, texts, language) if vectors else words
        _save(words, out / f"{language}-words.parquet")
        for n, m in GRAMS:
            _save(_grams(texts, n, m), out / f"{language}-{n}_{m}.parquet")
        if language == "en":
            _save(Corpus.from_texts(texts, types, embed=vectors), out / "en-default.parquet")
    storage.write_arrays(out / "criterion.parquet", {"id": names, "distances": distances})
    write_record(out / "record.json", name="pentaglossal", texts=len(names), vectors=vectors)


def prepare_sampler(name: str, out: Path) -> None:
    """Save the 2/3-grams of "lob" or "brown" and of its anchors, by the features of each."""
    texts, genres = sampler_texts(name)
    anchor_texts = pentaglossal_texts()["en"] if name == "lob" else sampler_texts("lob")[0]
    own, anchors = _grams(texts, 2, 3), _grams(anchor_texts, 2, 3)
    _save(replace(own, metadata=genres.rename_axis("id")), out / "texts-own.parquet")
    _save(_grams(anchor_texts, 2, 3, like=own), out / "anchors-own.parquet")
    _save(_grams(texts, 2, 3, like=anchors), out / "texts-anchors.parquet")
    _save(anchors, out / "anchors-anchors.parquet")
    write_record(out / "record.json", name=name, texts=len(own), anchors=len(anchors))


def prepare_brown_and_lob(out: Path) -> None:
    """Save the word counts of both corpora together."""
    tables = []
    for name in ("Brown", "LOB"):
        texts, genres = sampler_texts(name.lower())
        table = pd.DataFrame({"text": texts, "corpus": name}).join(genres)
        tables.append(table.add_prefix(f"{name} ", axis="index"))
    both = pd.concat(tables)
    words = Corpus.from_texts(both.pop("text").to_dict(), both)
    words.save(out / "counts.parquet")
    write_record(out / "record.json", name="brown_and_lob", texts=len(words))


def prepare_ntrex(out: Path, vectors: bool = False) -> None:
    """Save each language's word counts; Chinese is counted by characters."""
    for language, texts in ntrex_texts().items():
        words = Corpus.from_texts(texts)
        words = _with_multilingual(words, texts, language) if vectors else words
        _save(words, out / f"{language}-words.parquet")
    write_record(out / "record.json", name="ntrex", texts=len(words), vectors=vectors)
