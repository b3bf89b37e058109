"""The corpora of Part II to feature counts, vectors and the distances between ratings."""

import lzma
import re
import zipfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from textdiss import storage
from textdiss.corpus.corpus import Corpus
from textdiss.replication.prepare.books import write_record
from textdiss.replication.prepare.sources import fetch
from textdiss.scoring.ratings import rating_distances
from textdiss.text.embeddings import Embedder, embed
from textdiss.text.features import Elastigrams

GRAMS = ((1, 1), (2, 3), (3, 5))
MULTILINGUAL = Embedder(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 64, 16, weighted=False
)
NTREX_FILES = {
    "de": "ref.deu",
    "en": "src.eng",
    "fr": "ref.fra",
    "ru": "ref.rus",
    "zh": "ref.zho-CN",
}
_FIRST, _LAST, _FIRST_RUSSIAN = 28, 140, 646  # where the 113 texts stand in their files
_MARKUP = re.compile(r'^__id__\d+-\s*|</?doc\b[^>]*>|\surl="[^"]*"\s*$')
Texts = dict[str, str]


def _lines(file: str) -> list[str]:
    data = fetch(file).read_bytes()
    text = (lzma.decompress(data) if file.endswith(".xz") else data).decode("utf-8-sig")
    return text.rstrip("\n").split("\n")


def pentaglossal_ratings() -> pd.DataFrame:
    """Return the Functional Text Dimensions of the 113 texts, by name."""
    table = pd.read_csv(fetch("sharoff/en.csv"), sep="\t", index_col=0).iloc[_FIRST - 1 : _LAST]
    return table.rename(index=lambda name: re.sub(r"^__id__\d+-|_EN\.txt$", "", name, flags=re.I))


def pentaglossal_texts() -> dict[str, Texts]:
    """Return the English, Russian and Chinese texts, by name."""
    names = pentaglossal_ratings().index
    with zipfile.ZipFile(fetch("sharoff/5g-zh.zip")) as archive:
        members = (archive.read(name).decode() for name in archive.namelist())
        chinese = {
            int(m[1]): m.string for text in members if (m := re.match(r"__id__(\d+)-", text))
        }
    lines = {
        "en": _lines("sharoff/en.ol.xz")[_FIRST - 1 : _LAST],
        "ru": _lines("sharoff/ru.ol.xz")[_FIRST_RUSSIAN - 1 :][: len(names)],
        "zh": [chinese[number] for number in range(_FIRST, _LAST + 1)],
    }
    return {
        language: {name: _MARKUP.sub(" ", text) for name, text in zip(names, texts, strict=True)}
        for language, texts in lines.items()
    }


def sampler_texts(name: str) -> tuple[Texts, pd.DataFrame]:
    """Return the 500 texts of "brown" or "lob", and their genres."""
    labels = pd.read_csv(fetch(f"sharoff/{name}-annot.dat"), sep="\t", index_col="ID")
    texts = dict(zip(labels.index, _lines(f"sharoff/{name}.ol.xz"), strict=True))
    return texts, labels[["Top"]].rename(columns={"Top": "genre"})


def ntrex_texts() -> dict[str, Texts]:
    """Return the 123 documents in each of five languages."""
    documents = pd.Series([line.strip() for line in _lines("ntrex/DOCUMENT_IDS.tsv")])
    return {
        language: pd.Series(_lines(f"ntrex/newstest2019-{file}.txt"))
        .groupby(documents, sort=False)
        .agg(" ".join)
        .to_dict()
        for language, file in NTREX_FILES.items()
    }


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
