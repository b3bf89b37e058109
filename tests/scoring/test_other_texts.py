"""What a value depends on besides its two texts, and that ``other=`` pins that down."""

import re
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import textdiss as td
from textdiss.measures.base import traits
from textdiss.measures.names import MEASURES
from textdiss.measures.profiles import DISTANCES, TRANSFORMS

NAMES = [*MEASURES, *map("+".join, product(TRANSFORMS, DISTANCES))]
# A default m must suit the questioned texts too, as tests/measures/test_length_free.py checks.
AT_A_FIXED_M = [
    {"ness": td.NESS(50), "truncated_jsd": td.TruncatedJSD(m=50)}.get(name, name) for name in NAMES
]
OBJECTS = [
    td.Profile("icos", "fr", shortlist=True),
    td.Rarefied("cosine_delta", draws=2),
    td.Rarefied("irho", length=50, draws=2),
    td.Anchored("rarefied_jsd"),
    td.Learned(lambda known: td.BurrowsDelta(50, known)),
]


@pytest.fixture(scope="module")
def read(addresses):
    """Read some openings, of unequal lengths, afresh: so vocabularies and ids differ too."""
    texts = [text[: 900 + 170 * k] for k, text in enumerate(addresses["text"][100:112])]
    vectors = np.random.default_rng(0).normal(size=(len(texts), 4))

    def read(*numbers):
        corpus = td.Corpus.from_texts({str(k): texts[n] for k, n in enumerate(numbers)})
        return replace(corpus, vectors=vectors[list(numbers)], embed=td.Embedder())

    return read


def stated_dependence():
    """Read the API page's table: whether each name is said to depend on the other texts."""
    page = (Path(__file__).parents[2] / "book/api.md").read_text("utf-8")
    rows = [line.split("|")[1:4] for line in page.splitlines() if line.startswith("| `")]
    return {
        name: not depends_on.strip().startswith("the two texts")
        for names, _, depends_on in rows
        for name in re.findall(r"`([\w+]+)`", names)
    }


@pytest.mark.parametrize("name", NAMES)
def test_the_api_page_says_truly_what_a_measure_depends_on(read, name):
    stated = stated_dependence()
    transform, plus, distance = name.partition("+")
    said_to_depend = stated[distance] or stated[transform + plus] if plus else stated[name]
    one, other = (
        td.paired(read(10, 11, *company), [("0", "1")], name)[0]
        for company in ((0, 1, 2, 3), (4, 5, 6, 7, 8))
    )
    assert (abs(one - other) > 1e-9) == said_to_depend
    assert traits(td.as_measures(name)[name]).depends_on_corpus == said_to_depend


@pytest.mark.parametrize("measure", [*AT_A_FIXED_M, *OBJECTS], ids=lambda m: getattr(m, "name", m))
def test_with_other_a_value_does_not_depend_on_the_batch(read, measure):
    """Texts 0 and 1 are shorter than any that is known, and text 11 is longer."""
    known, batch = read(2, 3, 4, 5, 6, 7), [0, 11, 1, 9]
    together = td.pairwise(read(*batch), measure, other=known).to_numpy()
    for row, number in enumerate(batch[1:3], 1):
        alone = read(number)
        assert td.pairwise(alone, measure, other=known).iloc[0].tolist() == pytest.approx(
            together[row]
        )
        nearest = td.nearest(alone, measure, k=1, other=known)
        assert nearest["distance"][0] == pytest.approx(together[row].min())
    listed = td.pair_distances(read(*batch[:2]), [("1", "3")], measure, other=known)
    assert listed.iloc[0, 0] == pytest.approx(together[1, 3])


def test_too_few_known_texts_are_pooled_with_a_warning(read):
    with pytest.warns(UserWarning, match="needs 3 texts.*other= has 2.*both corpora"):
        found = td.pairwise(read(0, 1), "cosine_delta", other=read(2, 3))
    assert np.allclose(found, td.pairwise(read(0, 1, 2, 3), "cosine_delta").iloc[:2, 2:])


def test_a_disputed_federalist_essay_keeps_its_neighbour_in_any_company(source):
    book = source("federalist/18.txt").read_text("utf-8")
    _, *parts = re.split(r"FEDERALIST\.? No\. (\d+)", book)
    essays = dict(zip(parts[::2], parts[1::2], strict=True))
    disputed = {str(n): essays.pop(str(n)) for n in (*range(49, 59), 62, 63)}
    known = td.Corpus.from_texts(essays)

    def neighbours(texts):
        found = td.nearest(td.Corpus.from_texts(texts), "cosine_delta", k=1, other=known)
        return found["neighbour"].tolist()

    assert neighbours(disputed) == [neighbours({n: text})[0] for n, text in disputed.items()]


def test_across_languages_depends_on_the_batch_only_if_asked_to():
    english, german = td.datasets.ntrex("en"), td.datasets.ntrex("de")

    def first_value(texts, **options):
        sides = [
            c.select(ids)
            for ids in (english.ids[:texts], english.ids[60:])
            for c in (english, german)
        ]
        return td.across_languages(*sides, **options).iloc[0, 0]

    assert first_value(2) == pytest.approx(first_value(30))
    assert first_value(2, statistics="pooled") != pytest.approx(
        first_value(30, statistics="pooled")
    )
    with pytest.raises(ValueError, match="'anchors' or 'pooled'"):
        first_value(2, statistics="texts")
