import re
from dataclasses import dataclass, replace
from functools import partial

import pytest
from nltk.tokenize import RegexpTokenizer

import textdiss as td

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def grams(text, n):
    return [text[k : k + n] for k in range(len(text) - n + 1)]


@dataclass
class Grams:
    n: int
    calls: int = 0

    def __call__(self, text):
        self.calls += 1
        return grams(text, self.n)


def with_a_global(n):
    return eval("lambda text: grams(text, N)", {"grams": grams, "N": n})


def read(tokenizer, text="Some words here"):
    return td.Corpus.from_texts({"a": text}, tokenizer=tokenizer)


@pytest.mark.parametrize(
    "make",
    [
        lambda n: lambda text: grams(text, n),
        lambda n: lambda text, size=n: grams(text, size),
        lambda n: partial(grams, n=n),
        lambda n: re.compile("." * n).findall,
        lambda n: Grams(n).__call__,
        with_a_global,
        Grams,
    ],
)
def test_settings_tell_two_tokenisers_apart_and_use_does_not(make):
    three = make(3)
    assert read(three).tokenizer == read(three, "Other words").tokenizer == read(make(3)).tokenizer
    with pytest.raises(ValueError, match="tokenised differently"):
        td.pairwise(read(three), other=read(make(4)))


@pytest.mark.parametrize(
    "make",
    [
        lambda word: partial(lambda text, stop: [w for w in text if w not in stop], stop={word}),
        lambda word: RegexpTokenizer(f"{word}|e").tokenize,
    ],
)
def test_contents_that_could_be_a_cache_get_a_warning(make):
    assert td.pairwise(read(make("o")), other=read(make("o"))).iloc[0, 0] == 0
    with pytest.warns(UserWarning, match="may have been tokenised differently"):
        td.pairwise(read(make("o")), other=read(make("s")))


def test_a_name_from_format_1_still_matches():
    new = read(str.split)
    assert td.pairwise(new, other=replace(new, tokenizer="custom:str.split")).iloc[0, 0] == 0
