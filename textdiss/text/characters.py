"""Character n-grams as features."""

from collections import Counter
from dataclasses import dataclass
from numbers import Integral

from textdiss.text.spelling import normalised, without_stand_ins
from textdiss.text.tokens import plain_punctuation


@dataclass(frozen=True)
class Characters:
    """Every run of ``n`` characters, for ``features=``.

    Spaces and punctuation count. Letters are lower-cased, quotes are straightened, and any run of
    white space is one space. A text's length is its number of n-grams.

    Examples
    --------
    >>> import textdiss as td
    >>> dict(td.Characters(3).count("No,  no"))
    {'no,': 1, 'o, ': 1, ', n': 1, ' no': 1}
    """

    n: int = 3

    def __post_init__(self) -> None:
        if not isinstance(self.n, Integral) or self.n < 1:
            raise ValueError(f"n must be a whole number of at least 1, not {self.n!r}.")
        object.__setattr__(self, "n", int(self.n))

    def count(self, text: str) -> Counter[str]:
        """Count every n-gram of one text."""
        plain = " ".join(plain_punctuation(normalised(without_stand_ins(text))).split())
        return Counter(plain[k : k + self.n] for k in range(len(plain) - self.n + 1))
