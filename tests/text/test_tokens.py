import time
import unicodedata
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.tokenize import PunktSentenceTokenizer, TreebankWordTokenizer

from textdiss.io.documents import RawText
from textdiss.text.tokens import (
    TOKENIZERS,
    WORD,
    count_unicode_tokens,
    normalised,
    paper_tokens,
    punctuated_tokens,
    split_chunk,
    unicode_tokens,
)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Café naïve", ["café", "naïve"]),
        (unicodedata.normalize("NFD", "Café naïve"), ["café", "naïve"]),
        ("Война и мир, ёж", ["война", "и", "мир", "ёж"]),
        ("Ο λόγος", ["ο", "λόγος"]),
        ("δ’ δ\u0313 Δ\u0313 δ᾽ ῥ\u0313", ["δ", "δ", "δ", "δ", "ῥ"]),
        ("παρ\u0313 παῤ δι\u0313, τ\u0313ἄρα", ["παρ", "παρ", "δι", "τ'ἄρα"]),
        (
            unicodedata.normalize("NFD", "οὐ εἰ κἀγώ ἔῤῥει ἰέναι"),
            ["οὐ", "εἰ", "κἀγώ", "ἔῤῥει", "ἰέναι"],
        ),
        ("हिन्दी भाषा।", ["हिन्दी", "भाषा"]),
        ("你好，世界", ["你", "好", "世", "界"]),
        ("‘Don’t,’ he said", ["don't", "he", "said"]),
        ("_very_ 1999 co\u00adoperate", ["very", "cooperate"]),
        ("İSTANBUL İzmir", ["istanbul", "izmir"]),
        ("كتـــاب ـــ", ["كتاب"]),
        ("don´t don`t don′t ``go''", ["don't", "don't", "don't", "go"]),
        ("Acme™ Acme® results¹² ²And", ["acme", "acme", "results", "and"]),
        ("Ann① 1½in CO₂", ["ann", "in", "co2"]),
        ('צה״ל צה"ל ח"כים ב"הארץ"', ["צה״ל", "צה״ל", "ח״כים", "ב", "הארץ"]),
        ("צה”ל", ["צה״ל"]),
        ("col·legi", ["col·legi"]),
        ("one_x000D_\ntwo", ["one", "two"]),
    ],
)
def test_default_tokeniser_reads_any_script(text, tokens):
    assert unicode_tokens(text) == tokens


@given(st.text("abÉé'’ 你,-1\n", max_size=40))
def test_fast_counting_matches_the_tokens(text):
    assert count_unicode_tokens(text) == Counter(unicode_tokens(text))


@given(st.text("ab019'é²٣", max_size=5))
def test_the_shortcut_for_a_plain_chunk_matches_the_pattern(chunk):
    assert list(split_chunk(chunk)) == WORD.findall(normalised(chunk))


@given(st.text("abÉ'’`´ 你,.-_1¹™“…\n", max_size=40))
def test_punctuated_tokens_are_the_words_and_some_marks(text):
    words = [token for token in punctuated_tokens(text) if any(map(str.isalpha, token))]
    assert words == unicode_tokens(text)


def test_a_mark_is_one_token_however_it_is_typed():
    marks = ['"', "yes", "...", "no", "—", "don't", "!", '"']
    assert (
        punctuated_tokens("“Yes… no—don’t!”") == punctuated_tokens('"Yes... no--don\'t!"') == marks
    )


def test_elision_parts_an_article_from_its_word():
    tokens = TOKENIZERS["punctuated+elision"]("Qu’aujourd’hui, dell'arte")
    assert tokens == ["qu'", "aujourd'hui", ",", "dell'", "arte"]


@given(
    st.lists(
        st.sampled_from(
            [
                "The",
                "cat.",
                "Mr.",
                "don't",
                '"Go!"',
                "a-b",
                "x,",
                "(so).",
                "cannot",
                "it's",
                "I.",
                "--",
            ]
        )
    )
)
def test_fast_paper_tokeniser_matches_nltk(words):
    text = " ".join(words)
    sentences = PunktSentenceTokenizer().tokenize(text)
    naive = [
        w.lower() for s in sentences for w in TreebankWordTokenizer().tokenize(s) if w.isalpha()
    ]
    assert paper_tokens(text) == naive


@pytest.mark.parametrize(("book", "most"), [("105", 0.0005), ("1661", 0.005), ("2701", 0.03)])
def test_paper_tokeniser_comes_close_to_spgc(source, book, most):
    ours = Counter(paper_tokens(RawText(book, source(f"spgc/pg{book}.txt").read_bytes()).text()))
    theirs = Counter(source(f"spgc/PG{book}_tokens.txt").read_text("utf-8").split())
    assert ((ours - theirs) + (theirs - ours)).total() / theirs.total() < most


def test_work_between_sentences_does_not_count_towards_nltks_regex_limit(monkeypatch):
    monkeypatch.setattr(pytest.importorskip("nltk.redos"), "DEFAULT_TIMEOUT", 0.2)
    real, work = PunktSentenceTokenizer.text_contains_sentbreak, [0.3]

    def slow(self, text):
        end = time.process_time() + (work.pop() if work else 0)
        while time.process_time() < end:
            pass
        return real(self, text)

    monkeypatch.setattr(PunktSentenceTokenizer, "text_contains_sentbreak", slow)
    assert paper_tokens("The sea. " * 300) == ["the", "sea"] * 300
