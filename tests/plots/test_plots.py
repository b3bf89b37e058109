import matplotlib.pyplot as plt
import pandas as pd
import pytest

import textdiss as td
from textdiss.display import Table

IDS = ["$\\broken{$", "<b>", "=SUM(A1)", "_d"]


@pytest.fixture
def corpus():
    texts = dict(zip(IDS, ["x y y", "x y w", "z w w", "z w v"], strict=True))
    yield td.Corpus.from_texts(
        texts, pd.DataFrame({"id": IDS, "$\\by$": ["$\\a$", "$\\A$ ", "_b", "_b"]})
    )
    plt.close("all")


@pytest.mark.parametrize("name", td.plots.__all__)
def test_each_plot_draws_awkward_names_on_the_axes_it_is_given(corpus, name):
    table, by = td.pairwise(corpus), "$\\by$"
    args = {
        "heatmap": [table], "dendrogram": [table, corpus, by], "text_map": [table, corpus, by],
        "word_shift": [td.explain(corpus, *IDS[:2])],
    }.get(name, [corpus, by])  # fmt: skip
    _, ax = plt.subplots()
    assert getattr(td.plots, name)(*args, ax=ax) is ax and ax.has_data()
    ax.figure.canvas.draw()  # fails if a name is read as a formula


def test_the_dendrogram_puts_like_texts_together_and_lists_each_group_once(corpus):
    ax = td.plots.dendrogram(td.pairwise(corpus), corpus, "$\\by$")
    leaves = [label.get_text() for label in ax.get_yticklabels()]
    assert abs(leaves.index("=SUM(A1)") - leaves.index("_d")) == 1
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["\\$\\a\\$", "_b"]


def test_ids_stay_text_in_a_notebook(corpus):
    results = td.pairwise(corpus).round(2), td.nearest(corpus).head(), corpus.metadata
    for shown in (corpus, *results, Table(td.nearest(corpus), "<i>")):
        page = shown._repr_html_()
        assert "&lt;b&gt;" in page and "tex2jax_ignore" in page
    assert "\\<b\\>" in Table(td.nearest(corpus), "")._repr_markdown_()
