"""Which of some candidates wrote a text, how sure is that, and how often is it wrong?"""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from numbers import Integral
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd

from textdiss import parallel
from textdiss.corpus.corpus import Corpus, can_be_cut, without_vectors
from textdiss.corpus.joining import check_comparable
from textdiss.corpus.passages import passage_starts
from textdiss.markup import literal
from textdiss.measures import engine
from textdiss.measures.base import Measure, traits
from textdiss.measures.delta import frequencies
from textdiss.measures.names import MeasureLike, resolve
from textdiss.messages import (
    AssumptionWarning,
    InputWarning,
    LengthWarning,
    PowerWarning,
    listing,
    warn,
)
from textdiss.scoring.seen import warn_if_seen
from textdiss.stats.calibration import Softmax, balanced_weights
from textdiss.studies.authorship.pieces import (
    check_lengths_are_known,
    cut,
    round_lengths,
    share_of,
    training_length,
)
from textdiss.studies.authorship.whitening import Space, author_means
from textdiss.studies.authorship.word_coverage import Usage, foreign
from textdiss.studies.authorship.works import Works, known_works, warn_if_known
from textdiss.text.features import Characters

_WORDS, _EXPONENT, _RIDGE = 10_000, 0.5, 0.3
# The pieces' length settles a default m, and no value is shown, so it needs no report.
_quiet_about_m = partial(warnings.catch_warnings, action="ignore", category=AssumptionWarning)
_FOLDS = 10
_LOW_SCORE, _LOW_FAMILIARITY = 0.04, 0.01  # the shares of held-out pieces that are called far
# The most pieces to learn from, and to test. A measure compares every pair, so it gets fewer.
_DEFAULT_SIZES, _SIZES_FOR_A_MEASURE = (20_000, 2000), (1000, 500)
_PASSAGE = 250  # tokens
_LONG_BAG, _MUCH_LONGER = 2, 4  # times the longest training pieces, and a questioned text
_COLUMNS = {
    "best": object, "probability": float, "runner_up": object, "runner_up_probability": float,
    "far": "boolean", "accuracy": float, "raw_accuracy": float, "tested_length": "Int64",
    "tested_works": "Int64",
}  # fmt: skip


class Scorer(Protocol):
    """What has been learnt from pieces of every candidate's works."""

    # How far each candidate's profile lies from the mean. Noise in a profile adds to this, and a
    # text's score for its own author falls in proportion.
    sizes: np.ndarray

    def scores(self, texts: Corpus) -> np.ndarray:
        """Return a row for each text and a column for each candidate. Higher is nearer."""

    def lead_by_word(self, text: Corpus, first: int, second: int) -> pd.Series:
        """Split by word how much higher one text scores for one candidate than for another."""


def _setting_apart(cosines: np.ndarray) -> np.ndarray:
    """Return a map that turns unit directions away from each other, given their cosines.

    What several candidates share, such as their period, then counts for less than what parts them.
    """
    inverse = np.linalg.inv(cosines + _RIDGE * np.eye(len(cosines)))
    squares = np.einsum("ij,ij->i", inverse @ cosines, inverse)
    return inverse / np.sqrt(np.maximum(squares, 1e-24))[:, None]


class WhitenedScorer:
    """A text's score is how far it lies from the mean author in the direction of a candidate."""

    def __init__(self, pieces: Works) -> None:
        self.space = Space(pieces, _WORDS, _EXPONENT)
        weighed = self.space.weigh(self.space.profiles)
        squares = np.einsum("ij,ij->i", self.space.profiles, weighed)
        self.sizes = np.sqrt(np.maximum(squares, 1e-24))
        directions = weighed / self.sizes[:, None]
        cosines = directions @ self.space.profiles.T / self.sizes
        self._directions = _setting_apart(cosines) @ directions

    def scores(self, texts: Corpus) -> np.ndarray:
        return self.space.roots(texts) @ self._directions.T - self._directions @ self.space.centre

    def lead_by_word(self, text: Corpus, first: int, second: int) -> pd.Series:
        centred = self.space.roots(text).toarray()[0] - self.space.centre
        weights = self._directions[first] - self._directions[second]
        return pd.Series(centred * weights, self.space.words)


class MeasureScorer:
    """A text's score is minus its mean distance to a candidate's pieces.

    The pieces are of one length, so a candidate gains nothing by having more text.
    """

    def __init__(self, pieces: Works, measure: Measure) -> None:
        self._pieces, self._means = pieces.texts, author_means(pieces)
        if traits(measure).depends_on_corpus:
            measure = measure.with_reference(pieces.texts)
        self._measure = measure
        self.sizes = np.ones(len(pieces.names))  # a mean distance does not depend on the amount

    def scores(self, texts: Corpus) -> np.ndarray:
        batches = [texts]
        if traits(self._measure).depends_on_corpus:  # still, as through a default m: so ask singly
            batches = [texts.select([text_id]) for text_id in texts.ids]
        with _quiet_about_m():
            blocks = [engine.matrix(batch, self._measure, self._pieces) for batch in batches]
        return -(self._means @ np.vstack(blocks).T).T

    def lead_by_word(self, text: Corpus, first: int, second: int) -> pd.Series:
        both, (row,), columns = engine.sides(text, self._pieces, self._measure)
        weights = (self._means[second] - self._means[first]).tocoo()
        with _quiet_about_m():
            terms = [
                weight * self._measure.contributions(both, row, columns[piece])
                for piece, weight in zip(weights.col, weights.data, strict=True)
            ]
        return pd.concat(terms).groupby(level=0).sum()


class _Trials(NamedTuple):
    """Held-out pieces: a row of scores for each, and what else is known of it."""

    scores: np.ndarray
    authors: np.ndarray
    works: np.ndarray
    lengths: np.ndarray
    familiarities: np.ndarray
    handicaps: np.ndarray  # how much larger the author's profile is without the piece's work


class Validation(NamedTuple):
    """What held-out pieces of one length have shown."""

    raw_accuracy: float
    accuracy: float
    length: int
    works: int
    calibration: Softmax
    low_score: float
    low_familiarity: float


def _folds(known: Works) -> pd.Series:
    """Return each work's fold. An author's go to different folds, and an only work to none."""
    first = known.first_rows
    can_be_spared = known.works_of_authors[known.authors[first]] > 1
    folds = np.where(can_be_spared, np.cumsum(can_be_spared) % _FOLDS, -1)
    return pd.Series(folds, known.works[first])


def _accuracy(scores: np.ndarray, authors: np.ndarray, weights: np.ndarray) -> float:
    """A tie for first place counts as a guess among the tied."""
    is_best = scores == scores.max(axis=1, keepdims=True)
    credit = is_best[np.arange(len(authors)), authors] / is_best.sum(axis=1)
    return float(np.average(credit, weights=weights))


def _without_handicap(trials: _Trials, weights: np.ndarray) -> np.ndarray:
    """Give the true authors back what they lost by having a work held out.

    A profile made of fewer works has more noise, and so points less well at its author's next work.
    The rivals keep all their works. Of an author with two, the handicap can cost a fifth of the
    verdicts that the full profile would get right.
    """
    scores, own = trials.scores.copy(), (np.arange(len(trials.authors)), trials.authors)
    usual_lead = max(0.0, weights @ (scores[own] - scores.mean(axis=1)))
    scores[own] += usual_lead * (trials.handicaps - 1)
    return scores


def _summarise(trials: _Trials) -> Validation:
    weights = balanced_weights(trials.authors, trials.works)
    scores = _without_handicap(trials, weights)
    accuracy = _accuracy(scores, trials.authors, weights)

    def quantile(values: np.ndarray, share: float) -> float:
        return np.quantile(values, share, weights=weights, method="inverted_cdf")

    return Validation(
        raw_accuracy=_accuracy(trials.scores, trials.authors, weights),
        accuracy=accuracy,
        length=int(quantile(trials.lengths, 0.5)),
        works=len(np.unique(trials.works)),
        calibration=Softmax.fit(scores, accuracy, weights, trials.works),
        low_score=quantile(scores.max(axis=1), _LOW_SCORE),
        low_familiarity=quantile(trials.familiarities, _LOW_FAMILIARITY),
    )


def validate(
    training: Works, learn: Callable[[Works], Scorer], sizes: np.ndarray, tests: Iterable[Works]
) -> list[Validation]:
    """Cross-validate by work, on each of some sets of test pieces.

    Everything is learnt again in each fold. ``sizes`` is that of the scorer that saw all the works.
    """
    folds, tests = _folds(training), list(tests)
    trials: list[list[_Trials]] = [[] for _ in tests]
    for fold in parallel.progress(sorted(set(folds) - {-1}), "Cross-validating"):
        held_works = folds.index[folds == fold]
        rest = training.where(~np.isin(training.works, held_works))
        scorer, usage = learn(rest), Usage(rest.texts)
        for so_far, pieces in zip(trials, tests, strict=True):
            held = pieces.where(np.isin(pieces.works, held_works))
            so_far.append(
                _Trials(
                    scores=scorer.scores(held.texts),
                    authors=held.authors,
                    works=held.works,
                    lengths=held.texts.lengths,
                    familiarities=usage.familiarity(held.texts),
                    handicaps=(scorer.sizes / sizes)[held.authors],
                )
            )
    return [_summarise(_Trials(*map(np.concatenate, zip(*own, strict=True)))) for own in trials]


def _reads_vectors(measure: Measure, known: Corpus) -> bool:
    """A recipe, such as `Learned`, can say what it reads only once it has been followed."""
    if measure.reads == "counts" and measure.needs_corpus and known.vectors is not None:
        measure = measure.with_reference(known)
    return measure.reads == "vectors"


class Trained:
    """The default scorer or that of a measure, with the ``pieces`` that it has learnt from."""

    def __init__(self, known: Works, measure: Measure | None, length: int, seed: int) -> None:
        self._learn: Callable[[Works], Scorer] = WhitenedScorer
        most_pieces, self._most_tests = _DEFAULT_SIZES
        if measure is not None:
            self._learn = partial(MeasureScorer, measure=measure)
            most_pieces, self._most_tests = _SIZES_FOR_A_MEASURE
        may_draw = measure is None or not _reads_vectors(
            measure, known.texts
        )  # drawn words lack one
        self._known, self._cut = known, partial(cut, known, seed=seed, may_draw=may_draw)
        self.pieces = self._cut(length, share_of(most_pieces, known))
        self.scorer = self._learn(self.pieces)
        self.usage = Usage(self.pieces.texts)

    def validate(self, lengths: Iterable[int]) -> list[Validation]:
        """Cross-validate on pieces of each length."""
        most = share_of(self._most_tests, self._known)
        tests = [self._cut(length, most) for length in lengths]
        return validate(self.pieces, self._learn, self.scorer.sizes, tests)


def _check_candidates(known: Works, by: str) -> bool:
    """Refuse a lone candidate. Return whether any work can be held out, and say what cannot."""
    if len(known.names) < 2:
        raise ValueError(
            f"The known texts have only one {by!r}, {known.names[0]!r}, so there is nothing to "
            "choose between. To ask whether one candidate wrote a text, use td.verify with a "
            "background of other writers."
        )
    with_one_work = [known.names[k] for k in np.flatnonzero(known.works_of_authors < 2)]
    can_test = len(known.names) - len(with_one_work) >= 2
    if not can_test:
        warn(
            f"Only one work is known of {listing(with_one_work)} (texts that share a 'source' are "
            "one work). A test needs two candidates with two works each, so the candidates are "
            "ranked, but there is no probability and no accuracy.",
            PowerWarning,
        )
    elif with_one_work:
        warn(
            f"Only one work is known of {listing(with_one_work)}, so it cannot be held out. The "
            "accuracy and the probabilities rest on the other candidates.",
            PowerWarning,
        )
    return can_test


def _as_passages(known: Corpus, questioned: Corpus) -> Corpus:
    """Cut long known texts. Words drawn from a whole book cover all its topics at once."""
    longest = max(_LONG_BAG * training_length(known), _MUCH_LONGER * questioned.lengths.min())
    if np.median(known.lengths) <= longest:
        return known
    if can_be_cut(known):
        with warnings.catch_warnings(action="ignore", category=InputWarning):  # of a column renamed
            return without_vectors(known).passages(_PASSAGE, remainder="keep")
    warn(
        "The known texts are much longer than a questioned one, and have only counts, so their "
        "words were split at random into short pieces. Their running text would give better "
        "verdicts and a fairer test.",
        LengthWarning,
    )
    return known


def _by_length(
    known: Works, questioned: Corpus, measure: Measure | None, can_test: bool, seed: int
) -> Iterator[tuple[Corpus, Trained, Validation | None]]:
    """Yield the questioned texts of each round length, with a scorer and its test there."""
    lengths = round_lengths(questioned.lengths)
    all_can_supply = known.longest_works.min()  # or a candidate would stand out by its short pieces
    served: dict[int, list[int]] = defaultdict(list)
    for length in np.unique(lengths).tolist():
        served[training_length(known.texts, min(length, all_can_supply))].append(length)
    for piece_length, own_lengths in served.items():
        trained = Trained(known, measure, piece_length, seed)
        validations = trained.validate(own_lengths) if can_test else [None] * len(own_lengths)
        for length, validation in zip(own_lengths, validations, strict=True):
            ids = [questioned.ids[row] for row in np.flatnonzero(lengths == length)]
            yield questioned.select(ids), trained, validation


def _telling_words(
    trained: Trained, text: Corpus, best: int, runner_up: int, most: int
) -> tuple[list[str], list[str]]:
    """Return the words that most favour ``best``: those that the text uses much, and little."""
    leads = trained.scorer.lead_by_word(text, best, runner_up)
    words = leads[leads > 0].sort_values(ascending=False, kind="stable").index
    own = frequencies(text, words.tolist()).toarray()[0]
    is_used = own > trained.usage.rates.reindex(words, fill_value=0).to_numpy()
    return words[is_used][:most].tolist(), words[~is_used][:most].tolist()


def _verdicts(
    texts: Corpus, trained: Trained, validation: Validation | None, words: int
) -> pd.DataFrame:
    scores, names = trained.scorer.scores(texts), np.array(trained.pieces.names, object)
    best, runner_up = np.argsort(-scores, axis=1, kind="stable")[:, :2].T
    table = pd.DataFrame({"best": names[best], "runner_up": names[runner_up]}, texts.ids)
    table = table.reindex(columns=list(_COLUMNS))
    if validation:
        rows = np.arange(len(texts))
        probabilities = validation.calibration.probabilities(scores)
        is_unfamiliar = trained.usage.familiarity(texts) < validation.low_familiarity
        table = table.assign(
            probability=probabilities[rows, best],
            runner_up_probability=probabilities[rows, runner_up],
            far=(scores[rows, best] < validation.low_score) | is_unfamiliar,
            accuracy=validation.accuracy,
            raw_accuracy=validation.raw_accuracy,
            tested_length=None if trained.pieces.texts.relative else validation.length,
            tested_works=validation.works,
        )
    if words:
        listed = [
            _telling_words(trained, texts.select([text_id]), first, second, words)
            for text_id, first, second in zip(texts.ids, best, runner_up, strict=True)
        ]
        table[["words_used", "words_avoided"]] = pd.DataFrame(listed, texts.ids)
    return table.astype(_COLUMNS)


def _places(questioned: Corpus) -> dict[str, np.ndarray]:
    """Return where each passage lies in its text, if the questioned texts are passages."""
    if np.isnan(passage_starts(questioned.ids, questioned.metadata)).any():
        return {}
    places = {name: questioned.metadata[name].to_numpy() for name in ("source", "start")}
    if not isinstance(questioned.features, Characters):  # whose lengths are not in tokens
        places["end"] = places["start"] + questioned.lengths
    return places


def attribute(
    known: Corpus,
    questioned: Corpus,
    by: str = "author",
    measure: MeasureLike | None = None,
    *,
    words: int = 0,
    seed: int = 0,
) -> pd.DataFrame:
    """Say which candidate wrote each questioned text, supposing that one of them did.

    For the best verdicts, read both corpora with ``tokenizer="punctuated"``, and the known one with
    ``window=250, remainder="keep"``. A row does not depend on the other questioned texts. To follow
    the hands along one text, read it with ``window=``, and give the result to `plots.attribution`.

    Parameters
    ----------
    known, by
        Texts of known authorship, and the metadata column that names the candidates. Texts that
        share a ``source`` are one work.
    questioned
        The texts in question, read with the same tokeniser and features.
    measure
        By default, root frequencies are whitened by the covariance within authors. With a measure,
        a text goes to the candidate whose passages are nearest to it on average.
    words
        List this many of the words that favour the best candidate over the runner-up.
    seed
        For the words that are drawn from a known text, when it is longer than a questioned one.

    Returns
    -------
    pandas.DataFrame
        A row for each questioned text, with these columns:

        - ``best``, ``runner_up``, and their ``probability`` and ``runner_up_probability``. All
          candidates are taken as equally likely beforehand, however much is known of each.
        - ``far``: the text is less like its best candidate, or has stranger words, than all but
          about 5% of the candidates' own held-out pieces. Its author may be missing.
        - ``raw_accuracy``: how often a piece of a held-out work goes to its author. Authors weigh
          alike. ``accuracy`` allows for the work that the author's profile then lacks.
        - ``tested_length`` and ``tested_works``: the median length of those pieces, and how many
          works they came from.
        - With ``words``: ``words_used`` more than in the known texts, and ``words_avoided``.
        - For passages: their ``source``, ``start`` and ``end``.

        Unless two candidates have two works each, nothing can be tested. Then only the names are
        filled in, with a warning.

    Examples
    --------
    >>> import textdiss as td
    >>> essays = td.datasets.federalist()
    >>> author = essays.metadata["author"]
    >>> known = essays.select(author.index[author.isin(["Hamilton", "Madison", "Jay"])])
    >>> td.attribute(known, essays.select(["No. 51"]))["best"].tolist()
    ['Madison']
    """
    if not isinstance(words, Integral) or words < 0:
        raise ValueError(f"words is how many words to list, such as 10, not {words!r}.")
    chosen = None if measure is None else resolve(measure)
    if chosen is None:  # a measure makes its own checks
        check_comparable(questioned, known)
    check_lengths_are_known(questioned, known, "known")
    reads_counts = chosen is None or chosen.reads == "counts"
    works = known_works(_as_passages(known, questioned) if reads_counts else known, by)
    can_test = _check_candidates(works, by)
    warn_if_known(questioned, works)
    is_foreign = foreign(questioned, works.texts, "known") if reads_counts else []
    # A measure that depends on its corpus learns again in each fold.
    if chosen is not None and not traits(chosen).depends_on_corpus:
        warn_if_seen(chosen, known)

    parts = _by_length(works, questioned, chosen, can_test, seed)
    table = pd.concat(_verdicts(*part, words) for part in parts).loc[questioned.ids]
    table.loc[is_foreign, ["probability", "runner_up_probability"]] = np.nan
    table = table.assign(**_places(questioned)).rename_axis("id")
    return literal(table, [*questioned.ids, *works.names, *(known.vocabulary if words else [])])
