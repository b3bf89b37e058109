"""`pair_test` on running text."""

import numpy as np
import pytest

import textdiss as td


@pytest.fixture(scope="module")
def paragraphs(addresses):
    return addresses.query("1880 <= year < 1900")["text"].str.split("\n+", regex=True).tolist()


def found(first, second, **options):
    corpus = td.Corpus.from_texts({"a": " ".join(first), "b": " ".join(second)})
    return td.pair_test(corpus, "a", "b", draws=99, **options)


@pytest.mark.parametrize(("permute", "least", "most"), [("blocks", 0, 0.1), ("words", 0.5, 1)])
@pytest.mark.simulation
def test_only_as_a_bag_of_words_does_a_speech_differ_from_itself(paragraphs, permute, least, most):
    p_values = [found(own[::2], own[1::2], permute=permute).p_value for own in paragraphs]
    assert least <= np.mean(np.array(p_values) <= 0.05) <= most


@pytest.mark.simulation
def test_nor_do_random_piles_of_its_passages(paragraphs):
    rng, p_values = np.random.default_rng(0), []
    for words in (" ".join(own).split() for own in paragraphs * 3):
        passages = [" ".join(own) for own in np.array_split(words, len(words) // 500)]
        p_values.append(found(*np.array_split(rng.permutation(passages), 2)).p_value)
    assert np.mean(np.array(p_values) <= 0.05) <= 0.1


def test_speeches_of_two_ages_differ(paragraphs, addresses):
    result = found(paragraphs[0], [addresses["text"].iloc[-1]])
    assert result.p_value <= 0.02 and result.null_mean < result.low < result.value < result.high
    assert result.measure == "jsd(1)" and result.block > 100


def test_counts_alone_are_refused_with_the_remedy(sample):
    with pytest.raises(ValueError, match="running text.*permute='words'"):
        td.pair_test(sample, *sample.ids[:2])
