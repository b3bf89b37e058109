"""The running text of the benchmark's corpora, less whatever would give a label away.

Each reader returns a table with a row for each text, its ``text`` and its labels.
"""

import html
import json
import re
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from textdiss.io.decoding import decode
from textdiss.io.files import is_archive, members, on_disk
from textdiss.io.sources import state_of_the_union
from textdiss.io.sources.fetching import Find, at_hand
from textdiss.io.sources.forsyth_sharoff import pentaglossal_texts, sampler_texts
from textdiss.io.sources.gutenberg import MIRROR, TokenisedBooks, excerpt
from textdiss.messages import listing
from textdiss.scoring.tasks import shipped_corpus
from textdiss.stats.design import merged

_SPEECH_WORDS, _ESSAY_WORDS = 1000, 250
_FIRST_SPEECHES, _LAST_SPEECHES, _YEARS_APART = 1947, 2022, 3
# How the names of each country, and of its people, begin.
_COUNTRIES = {
    "ALB": "Albani", "ARG": "Argentin", "AUT": "Austria", "BEL": "Belgi", "BGR": "Bulgari",
    "BOL": "Bolivia|Plurinational", "BRA": "Brazil", "CHL": "Chile", "COL": "Colombia",
    "CUB": "Cuba", "DNK": "Denmark|Danish|Danes", "ECU": "Ecuador", "ESP": "Spain|Spani",
    "ETH": "Ethiopia", "FIN": "Finland|Finn", "GHA": "Ghana", "GIN": "Guinea",
    "GRC": "Greece|Greek|Hellenic", "GTM": "Guatemala", "HTI": "Haiti", "IRQ": "Iraq",
    "JOR": "Jordan|Hashemite", "KHM": "Cambodia|Kampuchea|Khmer", "LAO": "Lao", "LBN": "Leban",
    "LBR": "Liberia", "MAR": "Morocc", "MEX": "Mexic", "MYS": "Malay", "NLD": "Netherlands|Dutch",
    "NPL": "Nepal", "PAN": "Panama", "RUS": "Russia|Soviet|USSR", "SLE": "Sierra|Leone",
    "SLV": "El Salvador|Salvador", "SYR": "Syria", "TUN": "Tunisia", "TUR": "Turk|Türk",
    "UKR": "Ukrain", "URY": "Uruguay",
}  # fmt: skip
_COUNTRY = re.compile(rf"\b(?:{'|'.join(_COUNTRIES.values())})[\w'’]*")
_YEAR = re.compile(r"\b(?:1[789]|20)\d\d\b")
_SESSION = re.compile(
    r"\b(?:\w+ty[-\s]+)?\w+(?:st|nd|rd|th)\s+(?=(?:regular\s+)?(?:session|anniversary))|"
    r"\b\d\d-\d{5}\b|^\d+\.\s",  # the record's numbers, of its pages and paragraphs
    re.IGNORECASE | re.MULTILINE,
)
_SIGN_OFF = re.compile(
    r"\(\(.*|(?:^|--| -)[^\n]{0,40}?(?:news?room|news ?desk|bureau)(?:\W+(?:tel\W+)?\d.*|\W*\Z)|"
    r"(?:air cargo newsroom )?\b(?:tel|fax)\W+\d.*|^--.*\d{4}.*|\S+@\S+|"
    r"\([^()\n]*\$[^()\n]*=[^()\n]*\)",  # the exchange rate tells the desk
    re.IGNORECASE | re.MULTILINE,
)
_NOT_THE_POSTERS = re.compile(
    r"^[ \t]*(?:\w{0,4}>|[|:#}]|In article|Archive-name|Newsgroups:|From:|Subject:).*|"
    r"^.*(?:writes|wrote|says|said)\s*(?::|\.\.\.)\s*$|"
    r"^M[ -`]{55,}$|\S{40,}|\S+@\S+|\b(?:alt|comp|misc|rec|sci|soc|talk)\.[\w.*-]+",
    re.MULTILINE,
)
_SIGNATURE = re.compile(r"^(?:--+|[-=_*]{10,}) *(?:\n.*){1,10}\Z", re.MULTILINE)
_STAGE_DIRECTION = re.compile(
    r"\[[^\]\n]*\]|\((?:Applause|Laughter)[^)\n]*\)|^(?:The President|Audience members?)\.",
    re.MULTILINE | re.IGNORECASE,
)


def _files(folder: Path, pattern: str, encoding: str = "utf-8") -> pd.DataFrame:
    """Read the files, loose or in archives, whose paths end with a pattern, and add its groups."""
    with ExitStack() as stack:
        paths = [path for path in sorted(folder.rglob("*")) if path.is_file()]
        found = [on_disk(path, path) for path in paths if not is_archive(path)]
        found += [file for path in paths if is_archive(path) for file in members(path, stack)]
        rows = [
            {**match.groupdict(), "text": decode(file.read(), file.name, encoding).text}
            for file in found
            if (match := re.search(rf"(?:^|/){pattern}$", file.path.as_posix()))
        ]
    if not rows:
        raise FileNotFoundError(f"{folder} has none of the files that book/data.md describes.")
    return pd.DataFrame(rows).drop_duplicates()  # an archive may lie beside its contents


def _by_id(table: pd.DataFrame, ids: pd.Series, *labels: str) -> pd.DataFrame:
    return table.set_axis(ids.tolist())[["text", *labels]].sort_index()


def _books(find: Find, ids: list[str], cut: Callable[[str, list[str]], list[str]]) -> pd.DataFrame:
    raw = TokenisedBooks([find("gutenberg")], ids, MIRROR, None)
    texts = {book: " ".join(cut(book, raw.tokens_of(book))) for book in ids if book in raw.keys}
    return pd.DataFrame({"text": texts})


def books(find: Find) -> pd.DataFrame:
    """Return the tokens of the sample's dated books."""
    return _books(find, shipped_corpus("books").ids, lambda _, tokens: tokens)


def excerpts(find: Find) -> pd.DataFrame:
    """Return the tokens of their excerpts."""
    return _books(find, shipped_corpus("excerpts").ids, excerpt)


def reuters(find: Find) -> pd.DataFrame:
    """Return the stories of C50, without their journalists' names, desks and telephone numbers."""
    table = _files(find("c50"), r"(?P<author>\w[\w']*)/(?P<story>\d+)newsML\.txt")
    names = [re.sub(r"(?<=[a-z])(?=[A-Z])", r"\\W*", name) for name in table["author"].unique()]
    texts = table["text"].map(html.unescape).str.replace(_SIGN_OFF, " ", regex=True)
    table["text"] = texts.str.replace(re.compile("|".join(names)), " ", regex=True)
    table = table.drop_duplicates("story", keep=False)  # a story that two of them signed
    return _by_id(table, table["story"], "author")


def _own_words(post: str) -> str:
    body = _SIGNATURE.sub("", post.partition("\n\n")[2].rstrip())
    return _NOT_THE_POSTERS.sub(" ", body)


def newsgroups(find: Find) -> pd.DataFrame:
    """Return the posts, without headers, quotations, signatures, addresses or groups' names."""
    pattern = r"20news-bydate-test/(?P<group>[\w.-]+)/(?P<post>\d+)"
    table = _files(find("newsgroups"), pattern, "latin-1")
    senders = table["text"].str.extract(r"(?m)^From:.*?([\w.+-]+@[\w.-]+|$)")[0].str.lower()
    table = table.assign(poster=pd.factorize(senders, sort=True)[0])
    table["text"] = table["text"].map(_own_words)
    return _by_id(table, table["group"] + "/" + table["post"], "group", "poster")


def _middle(text: str, length: int) -> str:
    """Return so many words from the middle of a text, or nothing if it is too short."""
    words = text.split()
    start = (len(words) - length) // 2
    return " ".join(words[start : start + length]) if start >= 0 else ""


def un(find: Find) -> pd.DataFrame:
    """Return the middle of each speech, without countries' names, years or sessions' numbers."""
    pattern = rf"(?P<name>(?P<country>{'|'.join(_COUNTRIES)})_\d+_(?P<year>\d+))\.txt"
    table = _files(find("un"), pattern).astype({"year": int})
    table = table[table["year"].isin(range(_FIRST_SPEECHES, _LAST_SPEECHES + 1, _YEARS_APART))]
    for giveaway in (_SESSION, _YEAR, _COUNTRY):
        table["text"] = table["text"].str.replace(giveaway, " ", regex=True)
    table["text"] = table["text"].map(partial(_middle, length=_SPEECH_WORDS))
    return _by_id(table, table["name"], "country", "year")


def sotu(find: Find) -> pd.DataFrame:
    """Return the State of the Union addresses, without years, applause or speakers' labels."""
    table = state_of_the_union.catalogue()
    texts = table["fileid"].map(lambda name: state_of_the_union.address(name).read_text("utf-8"))
    texts = texts.str.replace(_STAGE_DIRECTION, " ", regex=True).str.replace(_YEAR, " ", regex=True)
    table = table.assign(text=texts, president=table["president_full"])
    return _by_id(table, table["fileid"], "president", "year")


def pan(collection: str, find: Find) -> pd.DataFrame:
    """Return each text of one set of PAN's training problems once, with a number for its author.

    A problem's known texts have one author, as has its unknown text if the answer is yes. Problems
    that share a text share that author. Two that share none may do so too, unknown to us.
    """
    pattern = rf"{collection}/train/(?:(?P<problem>\w+)/)?(?P<name>known\d+|unknown|truth)\.txt"
    table = _files(find("pan14"), pattern).sort_values(["problem", "name"])
    truth = " ".join(table["text"][table["name"] == "truth"])
    table = table[table["name"] != "truth"]
    numbers, texts = pd.factorize(table["text"].str.split().str.join(" "))
    is_ours = table["name"].ne("unknown") | table["problem"].isin(re.findall(r"(\w+)\s+Y", truth))
    problems = pd.Series(numbers[is_ours]).groupby(table["problem"][is_ours].to_numpy())
    authors = merged(np.arange(len(texts)), [rows.to_numpy() for _, rows in problems])
    names = (table["problem"] + "/" + table["name"]).groupby(numbers).first()
    return _by_id(pd.DataFrame({"text": texts, "author": authors}), names, "author")


def dutch_essays(find: Find) -> pd.DataFrame:
    """Return the middles of PAN's Dutch essays. Whole, their lengths would tell their authors."""
    table = pan("du_essays", find)
    return table.assign(text=table["text"].map(partial(_middle, length=_ESSAY_WORDS)))


def lee(find: Find) -> pd.DataFrame:
    """Return Lee, Pincombe and Welsh's 50 news items."""
    items = find("lee/lee.cor").read_text("latin-1").splitlines()
    return pd.DataFrame({"text": items}, [str(number) for number in range(1, len(items) + 1)])


def lee_similarities(find: Find) -> np.ndarray:
    """Return their readers' mean rating of each pair, as a full table."""
    upper = np.loadtxt(find("lee/similarities0-1.txt"))
    return np.maximum(upper, upper.T)


def banking(find: Find) -> pd.DataFrame:
    """Return the training questions of Banking77."""
    table = pd.read_csv(find("queries/banking77.csv"))
    return table.rename(columns={"category": "intent"}, index=str)


def clinc(find: Find) -> pd.DataFrame:
    """Return the training requests of CLINC150."""
    requests = json.loads(find("queries/clinc150.json").read_text("utf-8"))["train"]
    return pd.DataFrame(requests, columns=["text", "intent"]).rename(index=str)


def brown(find: Find) -> pd.DataFrame:
    """Return the Brown corpus, under the ids of `datasets.brown_and_lob`."""
    texts, _ = sampler_texts("brown", find)
    return pd.DataFrame({"text": texts}).add_prefix("Brown ", axis="index")


def pentaglossal(language: str, find: Find) -> pd.DataFrame:
    """Return the rated texts in one language. A model reads Chinese without spaces."""
    table = pd.DataFrame({"text": pentaglossal_texts(find)[language]})
    return table.replace(r"\s+", "", regex=True) if language == "zh" else table


READERS: dict[str, Callable[[Find], pd.DataFrame]] = {
    **{read.__name__: read for read in (books, excerpts, brown, reuters, lee, banking, clinc)},
    **{read.__name__: read for read in (newsgroups, un, sotu, dutch_essays)},
    **{f"pentaglossal_{code}": partial(pentaglossal, code) for code in ("en", "ru", "zh")},
    "english_essays": partial(pan, "en_essays"),
    "greek_articles": partial(pan, "gr_articles"),
    "spanish_articles": partial(pan, "sp_articles"),
}


def running_texts(name: str, folder: Path | None) -> dict[str, str]:
    """Return the text of each of a shipped corpus's ids, from sources that are at hand."""
    texts, ids = READERS[name](partial(at_hand, folder=folder))["text"], shipped_corpus(name).ids
    if missing := [text_id for text_id in ids if text_id not in texts.index]:
        raise FileNotFoundError(f"The sources of {name} lack {listing(missing)}.")
    return texts[ids].to_dict()
