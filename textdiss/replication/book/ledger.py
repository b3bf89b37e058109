"""The replication ledger: each claim of the papers, with a verdict that a rule computes."""

from dataclasses import dataclass, field

import pandas as pd

from textdiss.analysis.estimate import Estimate
from textdiss.io.cache import build_folder

VERDICTS = ("reproduced", "differs", "corrected", "not testable here")
COLUMNS = ["chapter", "where", "claim", "published", "ours", "interval", "verdict"]
REPRODUCED, DIFFERS, CORRECTED, NOT_TESTABLE = VERDICTS


@dataclass
class Ledger:
    """The claims that one chapter examines. ``where`` is always the place in the paper."""

    chapter: str
    rows: list[tuple[str, ...]] = field(default_factory=list)

    def _add(self, where: str, claim: str, *cells: str) -> None:
        # Running a cell again replaces its rows.
        self.rows = [row for row in self.rows if row[1:3] != (where, claim)]
        self.rows.append((self.chapter, where, claim, *cells))

    def within_interval(
        self, where: str, claim: str, published: str | float, ours: Estimate, spec: str = ".3f"
    ) -> None:
        """A number is reproduced if our 95% interval holds it, and otherwise differs."""
        verdict = REPRODUCED if ours.low <= float(published) <= ours.high else DIFFERS
        shown = published if isinstance(published, str) else format(published, spec)
        interval = f"[{ours.low:{spec}}, {ours.high:{spec}}]"
        self._add(where, claim, shown, format(ours.value, spec), interval, verdict)

    def within_tolerance(
        self,
        where: str,
        claim: str,
        published: str | float,
        ours: float,
        tolerance: float,
        spec: str = ".3f",
    ) -> None:
        """A number with no interval is reproduced if it is within a stated tolerance."""
        verdict = REPRODUCED if abs(float(published) - ours) <= tolerance else DIFFERS
        shown = published if isinstance(published, str) else format(published, spec)
        self._add(where, claim, shown, format(ours, spec), f"tolerance {tolerance:,g}", verdict)

    def positive_difference(
        self, where: str, claim: str, difference: Estimate, published: float | None = None
    ) -> None:
        """A difference is claimed to be positive. If our interval spans zero, we cannot tell."""
        if difference.low > 0:
            verdict = REPRODUCED
        elif difference.high < 0:
            verdict = DIFFERS
        else:
            verdict = NOT_TESTABLE
        shown = "> 0" if published is None else f"{published:+.3f}"
        interval = f"[{difference.low:+.3f}, {difference.high:+.3f}]"
        self._add(where, claim, shown, f"{difference.value:+.3f}", interval, verdict)

    def rederived(self, where: str, claim: str, published: str, ours: str, holds: bool) -> None:
        """Mathematics or arithmetic that we redid is reproduced if it holds, else corrected."""
        self._add(where, claim, published, ours, "exact", REPRODUCED if holds else CORRECTED)

    def pattern(self, where: str, claim: str, published: str, ours: str, holds: bool) -> None:
        """A pattern with no interval is reproduced if we see it too, and otherwise differs."""
        self._add(where, claim, published, ours, "", REPRODUCED if holds else DIFFERS)

    def untestable(self, where: str, claim: str, published: str, reason: str) -> None:
        """The data to test this claim are not to be had."""
        self._add(where, claim, published, reason, "", NOT_TESTABLE)

    def summary(self) -> pd.DataFrame:
        """Return the rows and, when the book is being built, keep them for the ledger page."""
        table = pd.DataFrame(self.rows, columns=COLUMNS)
        if folder := build_folder():
            folder.mkdir(parents=True, exist_ok=True)
            table.to_parquet(folder / f"ledger-{self.chapter}.parquet")
        return table.drop(columns="chapter")


def whole_ledger() -> pd.DataFrame:
    """Return the rows that the chapters have kept in this build."""
    folder = build_folder()
    if not folder or not (files := sorted(folder.glob("ledger-*.parquet"))):
        raise FileNotFoundError("The chapters write the ledger as they run: use make book.")
    return pd.concat(map(pd.read_parquet, files), ignore_index=True)
