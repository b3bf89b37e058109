"""The texts of Part II: the Pentaglossal corpus and its ratings, Brown, LOB and NTREX."""

import lzma
import re
import zipfile

import pandas as pd

from textdiss.io.sources.fetching import Find, fetch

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


def _lines(file: str, find: Find = fetch) -> list[str]:
    data = find(file).read_bytes()
    text = (lzma.decompress(data) if file.endswith(".xz") else data).decode("utf-8-sig")
    return text.rstrip("\n").split("\n")


def pentaglossal_ratings(find: Find = fetch) -> pd.DataFrame:
    """Return the Functional Text Dimensions of the 113 texts, by name."""
    table = pd.read_csv(find("sharoff/en.csv"), sep="\t", index_col=0).iloc[_FIRST - 1 : _LAST]
    return table.rename(index=lambda name: re.sub(r"^__id__\d+-|_EN\.txt$", "", name, flags=re.I))


def pentaglossal_texts(find: Find = fetch) -> dict[str, Texts]:
    """Return the English, Russian and Chinese texts, by name."""
    names = pentaglossal_ratings(find).index
    with zipfile.ZipFile(find("sharoff/5g-zh.zip")) as archive:
        members = (archive.read(name).decode() for name in archive.namelist())
        chinese = {
            int(m[1]): m.string for text in members if (m := re.match(r"__id__(\d+)-", text))
        }
    lines = {
        "en": _lines("sharoff/en.ol.xz", find)[_FIRST - 1 : _LAST],
        "ru": _lines("sharoff/ru.ol.xz", find)[_FIRST_RUSSIAN - 1 :][: len(names)],
        "zh": [chinese[number] for number in range(_FIRST, _LAST + 1)],
    }
    return {
        language: {name: _MARKUP.sub(" ", text) for name, text in zip(names, texts, strict=True)}
        for language, texts in lines.items()
    }


def sampler_texts(name: str, find: Find = fetch) -> tuple[Texts, pd.DataFrame]:
    """Return the 500 texts of "brown" or "lob", and their genres."""
    labels = pd.read_csv(find(f"sharoff/{name}-annot.dat"), sep="\t", index_col="ID")
    texts = dict(zip(labels.index, _lines(f"sharoff/{name}.ol.xz", find), strict=True))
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
