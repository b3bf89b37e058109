import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import textdiss as td
from textdiss.replication.book import Ledger, Solution, check, figures, share, shared


def between(low, high):
    return td.Estimate((low + high) / 2, np.linspace(low, high))


@pytest.fixture
def building(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTDISS_RESULTS", str(tmp_path / "results"))


def test_each_verdict_follows_its_rule():
    ledger = Ledger("test")
    ledger.within_interval("", "inside", "0.5", between(0.4, 0.6))
    ledger.within_interval("", "outside", "0.7", between(0.4, 0.6))
    for low, high in ((0.1, 0.2), (-0.1, 0.2), (-0.2, -0.1)):
        ledger.positive_difference("", f"{low} to {high}", between(low, high))
    ledger.rederived("", "wrong", "1", "2", False)
    assert ledger.summary()["verdict"].tolist() == [
        "reproduced", "differs", "reproduced", "not testable here", "differs", "corrected",
    ]  # fmt: skip


def test_a_false_claim_is_reported_to_a_reader(capsys):
    check(True, "this holds")
    check(False, "Jaccard wins")
    assert capsys.readouterr().out.endswith("no longer holds: Jaccard wins.\n")


def test_a_false_claim_fails_a_build_unless_it_is_of_another_corpus(building, monkeypatch, capsys):
    with pytest.raises(AssertionError, match="Jaccard wins"):
        check(False, "Jaccard wins")
    monkeypatch.setenv("TEXTDISS_CORPUS", "spgc")
    check(False, "Jaccard wins")
    assert "no longer holds" in capsys.readouterr().out


def test_shared_scores_come_back_in_their_order(building):
    scores = pd.DataFrame({"y": [between(0, 1), between(1, 2)], "x": between(2, 3)}, ["b", "a"])
    share("scores", scores)
    assert shared("scores").map(str).equals(scores.map(str))


def test_a_solution_is_folded_and_stays_text():
    page = Solution("The answer is <b>.")._repr_mimebundle_()["text/html"]
    assert page.startswith("<details><summary") and "&lt;b&gt;" in page


def test_a_readers_measures_get_colours_of_their_own():
    looks = figures.styles(["jaccard", "jsd(1.35)", "$\\mine{$"])
    assert len({look.colour for look in looks.values()}) == 3
    figures.ranking(
        figures.panels(["x"], "", ""), pd.DataFrame({"x": between(0, 1)}, index=list(looks))
    )
    plt.gcf().canvas.draw()  # fails if a name is read as a formula
    plt.close()
