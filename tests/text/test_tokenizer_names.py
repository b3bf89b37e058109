import re
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pytest
from nltk.tokenize import RegexpTokenizer

import textdiss as td

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def grams(text, n):
    return [text[k : k + n] for k in range(len(text) - n + 1)]


@dataclass(slots=True)
class Grams:
    n: int
    calls: int = 0

    def __call__(self, text):
        self.calls += 1
        return grams(text, self.n)


class SetLater:
    def set_n(self, n):
        self.n = n
        return self

    def __call__(self, text):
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
        lambda n: partial(grams, n=np.int64(n)),
        lambda n: type("Subclass", (SetLater,), {"n": n})(),
        lambda n: SetLater().set_n(n),
        with_a_global,
        Grams,
    ],
)
def test_settings_tell_two_tokenisers_apart_and_use_does_not(make):
    three = make(3)
    assert read(three).tokenizer == read(three, "Other words").tokenizer == read(make(3)).tokenizer
    with pytest.raises(ValueError, match="tokenised differently"):
        td.pairwise(read(three), "jsd", other=read(make(4)))


@pytest.mark.parametrize(
    "make",
    [
        lambda word: partial(lambda text, stop: [w for w in text if w not in stop], stop={word}),
        lambda word: partial(lambda text, stop: sorted({*text} - {*stop}), stop=np.array([word])),
        lambda word: RegexpTokenizer(f"{word}|e").tokenize,
    ],
)
def test_contents_that_could_be_a_cache_get_a_warning(make):
    assert td.pairwise(read(make("o")), "jsd", other=read(make("o"))).iloc[0, 0] == 0
    with pytest.warns(UserWarning, match="may have been tokenised differently"):
        td.pairwise(read(make("o")), "jsd", other=read(make("s")))


def test_a_name_from_format_1_still_matches():
    new = read(str.split)
    assert td.pairwise(new, "jsd", other=replace(new, tokenizer="custom:str.split")).iloc[0, 0] == 0


def test_a_closure_may_have_a_variable_that_was_never_bound():
    def make(stemming):
        if stemming:
            stem = str.lower
        return lambda text: [stem(word) if stemming else word for word in text.split()]

    assert "Some" in read(make(False)).vocabulary


def test_the_spellings_of_format_1_get_a_warning():
    old, new = td.Corpus.from_counts({"a": {"İzmir".lower(): 1}}), read("unicode", "İzmir")
    with pytest.warns(UserWarning, match="İ or tatweel"):
        td.pairwise(new, "jsd", other=old)
