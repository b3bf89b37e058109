"""A fitted measure says when it is used where it does not belong."""

import warnings
from dataclasses import replace

import pandas as pd
import pytest

import textdiss as td
from textdiss import storage


@pytest.mark.parametrize("name", ["style", "topic", "period"])
@pytest.mark.parametrize("language", ["fr", "de"])
def test_another_language_is_refused(name, language):
    stories = td.datasets.ntrex(language)
    for text_id in stories.ids[:10]:
        with pytest.raises(ValueError, match="vocabulary covers only.*another language"):
            td.pairwise(stories.select([text_id]), name)


def test_so_it_is_by_a_measure_of_ones_own():
    english = td.datasets.ntrex("en")
    own = td.fit(replace(td.datasets.pentaglossal("en"), tokenizer=english.tokenizer), "type")
    with warnings.catch_warnings(action="error"):
        td.pairwise(english, own)
    with pytest.raises(ValueError, match="vocabulary covers only"):
        td.pairwise(td.datasets.ntrex("de"), own)


def test_a_stray_in_a_library_is_named_and_is_far_from_the_rest():
    english, french = td.datasets.ntrex("en"), td.datasets.ntrex("fr")
    library = td.concat({"en": english, "fr": french.select(french.ids[:1])})
    with pytest.warns(td.MismatchWarning, match=f"'fr/{french.ids[0]}'"):
        means = td.pairwise(library, "style").mean()
    assert means.iloc[-1] > means.median()


def test_english_of_any_kind_is_not(sample):
    with warnings.catch_warnings(action="error"):
        for corpus in (td.datasets.ntrex("en"), td.datasets.pentaglossal("en"), sample):
            td.paired(corpus, [corpus.ids[:2]], "style")
        td.distance("Ahoy there, Queequeg Tashtego!", "Blockchain is a buzzword.", "style")


def stories_by(column, *authors):
    stories = td.datasets.ntrex("en")
    stories = stories.select(stories.ids[: 3 * len(authors)])
    return replace(stories, metadata=pd.DataFrame({column: 3 * authors}, stories.ids))


@pytest.mark.parametrize(
    ("column", "name"),
    [
        ("author", "Dickens, Charles"),
        ("Author", "charles dickens"),
        ("author", "Dickens"),
        ("author", "Dickens, Charles (1812-1870)"),
        ("author", "C. Dickens"),
        ("writer", "Herbert George Wells"),
        ("writer", "H. G. Wells"),
        ("author", "Honore de Balzac"),
        ("author", "Sir Arthur Conan Doyle"),
        ("author", "HG Wells"),
        ("folder", "dickens"),
        ("folder", "dickens_charles"),
    ],
)
def test_other_books_by_a_known_author_are_warned_of(column, name):
    with pytest.warns(UserWarning, match=f"fitted to other texts of '{name[:8]}"):
        td.evaluate(stories_by(column, name, "Zadie Smith"), column, "style", pairs=50)


@pytest.mark.parametrize(("column", "name"), [("author", "Monica Dickens"), ("city", "London")])
def test_a_namesake_is_not(column, name):
    with warnings.catch_warnings(action="error"):
        warnings.simplefilter("ignore", td.LengthWarning)
        td.evaluate(stories_by(column, name, "Zadie Smith"), column, "style", pairs=50)


def test_a_saved_measure_remembers_its_authors_and_one_without_them_loads(addresses, tmp_path):
    corpus = td.read_corpus(addresses.query("year >= 1961"))
    known, new = corpus.select(corpus.ids[::2]), corpus.select(corpus.ids[1::2])
    td.fit(known, "president", words=200).save(file := tmp_path / "style.parquet")
    pairs, loaded = td.draw_pairs(new, "president", 50), td.Fitted.load(file)
    with pytest.warns(UserWarning, match="other texts of"):
        td.score_pairs(new, pairs, td.Rarefied(loaded, draws=1))
    with pytest.warns(UserWarning, match="other texts of"):
        td.cross_validate(new, pairs, loaded, unit="president")

    table, header = storage.read_table(file, "measure")
    del header["units"], header["coverage"]
    storage.write_table(table, file, header)
    assert td.pairwise(new, td.Fitted.load(file)).equals(td.pairwise(new, loaded))


def test_numbered_passages_of_one_length_are_not_taken_for_those_it_saw(addresses):
    def numbered(table):
        words = table["text"].str.findall("[a-z]+").str[:300].str.join(" ")
        return td.read_corpus(table[["president"]].assign(text=words))

    known, new = numbered(addresses[:40]), numbered(addresses[-40:])
    style = td.fit(known, "president", words=200)
    assert (style.seen(known), style.seen(new)) == (40, 0)


def test_a_fit_by_books_remembers_their_authors_too(addresses):
    corpus = td.read_corpus(addresses[-40:].assign(book=lambda table: table["id"]))
    style = td.fit(corpus.select(corpus.ids[::2]), "president", units="book", words=200)
    with pytest.warns(UserWarning, match="other texts of"):
        td.evaluate(corpus.select(corpus.ids[1::2]), "president", style, pairs=50)
