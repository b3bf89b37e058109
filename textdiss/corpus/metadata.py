"""Tables of metadata: match one to the texts that it names, and put several together."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from textdiss.corpus.labels import FILE_COLUMNS, ID_COLUMNS, Column, fold, label_key
from textdiss.messages import AssumptionWarning, InputWarning, listing, warn

Matcher = Callable[[object], str | None]
# A sheet may name a text's file as it is, or as it was before it was converted.
_FILE_ENDINGS = (
    ".txt", ".text", ".md", ".xml", ".tei", ".html", ".htm", ".xhtml", ".epub", ".pdf", ".docx",
    ".doc", ".odt", ".rtf", ".conllu", ".vrt", ".vert",
)  # fmt: skip


def match_metadata(
    tables: Mapping[str, pd.DataFrame], names: Mapping[str, Sequence[str]]
) -> pd.DataFrame:
    """Return a row for each id in ``names``, which also lists the names of a text's file.

    Each of the ``tables``, which are known by what a message calls them, may add rows or columns.
    Rows that match no text, texts with no row and repeated rows get a warning; two different
    rows for one text are an error.
    """
    table, *others = (_by_id(table, names, where) for where, table in tables.items())
    where = " and ".join(tables)
    if others:
        ids = [text_id for part in (table, *others) for text_id in part.index]
        rows = one_under_another([table, *others]).groupby(np.array(ids, object))
        for column, values in rows.agg(lambda cells: cells.dropna().map(fold).nunique()).items():
            if values.max() > 1:
                raise ValueError(f"{where} disagree on the {column!r} of {values.idxmax()!r}.")
        table = rows.first()
    if absent := [text_id for text_id in names if text_id not in table.index]:
        warn(f"Texts with no row in {where}: {listing(absent, 20)}.", InputWarning)
    return table.reindex(list(names))


def _by_id(table: pd.DataFrame, names: Mapping[str, Sequence[str]], where: str) -> pd.DataFrame:
    match = matcher(names)
    has_id_index = not pd.api.types.is_integer_dtype(table.index) or bool(table.index.name)
    table = table.reset_index(drop=isinstance(table.index, pd.RangeIndex), allow_duplicates=True)
    keys = [table.iloc[:, k].astype(object).map(match) for k in range(table.shape[1])]
    best = _key_column(table, keys, has_id_index, any(names.values()), where)

    ids, cells = keys[best], table.iloc[:, best]
    table = table.iloc[:, [k for k in range(len(keys)) if k != best]].set_axis(ids.tolist())
    table = table[ids.notna().to_numpy()]
    repeated = table.index[table.index.duplicated()].unique().tolist()
    for text_id in repeated:
        if len(table.loc[[text_id]].map(fold).drop_duplicates()) > 1:
            raise ValueError(f"{where} has duplicate rows for {text_id!r} that differ. Keep one.")
    for problem, which in (
        ("Duplicate rows", repeated),
        ("Rows that match no text", cells[ids.isna()].tolist()),
    ):
        if which:
            warn(f"{problem} in {where}: {listing(which, 20)}.", InputWarning)
    return table[~table.index.duplicated()]


def matcher(names: Mapping[str, Sequence[str]]) -> Matcher:
    """Return a function from a cell to the id that it names, if it names just one."""
    owners: dict[str, set[str]] = {}
    for text_id, aliases in names.items():
        for alias in (text_id, f"{text_id}.txt", *aliases):
            owners.setdefault(fold(alias), set()).add(text_id)

    def match(cell: object) -> str | None:
        if cell is None or str(cell) in names:
            return None if cell is None else str(cell)
        spellings = _spellings(label_key(cell).replace("\\", "/"))
        ids = next(filter(None, map(owners.get, spellings)), set())
        return next(iter(ids)) if len(ids) == 1 else None

    return match


def _spellings(name: str) -> Iterator[str]:
    """Yield a cell as it is, without its folders, and without the ending of a converted file."""
    yield name
    last = name.rpartition("/")[2]
    if not name.replace("/", "").isdigit():  # a date is no path
        yield last
    if is_file_name(last):
        yield last.rpartition(".")[0]


def is_file_name(cell: object) -> bool:
    return str(cell).strip().lower().endswith(_FILE_ENDINGS)


def _key_column(
    table: pd.DataFrame, keys: list[pd.Series], has_id_index: bool, are_files: bool, where: str
) -> int:
    """Choose the column that names the texts, given the id that each cell matches.

    Serial numbers match files that are called 1, 2, 3 as well as the right column does, or better.
    So what a column is called, or holds, counts for more than how many texts it matches.
    """
    matched = [key.nunique() for key in keys]
    if not any(matched):
        raise ValueError(f"No row of {where} names one of the texts. It needs their ids.")
    headings = [fold(heading) for heading in table.columns]

    def claim(k: int) -> int:
        """Rank a column of file names over one of ids, and that over any other."""
        if are_files and (headings[k] in FILE_COLUMNS or all(map(is_file_name, cells(k)))):
            return 3
        if headings[k] in ("id", "doc_id") or (k == 0 and has_id_index):
            return 2
        return int(headings[k] in ID_COLUMNS)

    def cells(k: int) -> pd.Series:
        return table.iloc[:, k][keys[k].notna()]

    def disagree(a: int, b: int) -> bool:
        return bool((keys[a].notna() & keys[b].notna() & (keys[a] != keys[b])).any())

    matching = [k for k in range(len(keys)) if matched[k]]
    fullest = max(matching, key=lambda k: (matched[k], claim(k)))
    rivals = [
        k
        for k in matching
        if disagree(k, fullest) and (claim(k) == 3 or 2 * matched[k] >= matched[fullest])
    ]
    best = max([fullest, *rivals], key=claim)
    if tied := [k for k in [fullest, *rivals] if claim(k) == claim(best) and disagree(k, best)]:
        raise ValueError(
            f"It is ambiguous which column of {where} names the texts: {table.columns[best]!r} and "
            f"{table.columns[tied[0]]!r} both do, and disagree. Call the right one "
            f"{'file' if are_files else 'id'!r}, and rename the other."
        )
    unused = [k for k, heading in enumerate(headings) if heading in FILE_COLUMNS and not matched[k]]
    if are_files and unused and all(str(cell).isdigit() for cell in cells(best)):
        warn(
            f"The column {table.columns[unused[0]]!r} of {where} names none of the files, so they "
            f"were matched to the numbers in {table.columns[best]!r}. Check that this is right.",
            AssumptionWarning,
        )
    return best


def overlay(*tables: pd.DataFrame) -> pd.DataFrame:
    """Put tables with the same rows side by side. Of two columns of one name, the first stays."""
    parts = []
    taken: set[str] = set()
    for table in tables:
        is_new = [fold(name) not in taken for name in table.columns]
        parts.append(table.loc[:, is_new].reset_index(drop=True))
        taken.update(map(fold, table.columns))
    return pd.concat(parts, axis=1)


def one_under_another(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Join the rows of some tables. "Author" in one of them is "author" in another."""
    spellings: dict[str, object] = {}
    alike = [t.rename(columns=lambda name: spellings.setdefault(fold(name), name)) for t in tables]
    return pd.concat(alike, ignore_index=True)


def shared_columns(metadata: pd.DataFrame, groups: Sequence[np.ndarray]) -> list[object]:
    """Return the columns on which the rows of every group agree."""

    def is_shared(cells: pd.Series) -> bool:
        keys = Column(cells).keys
        return all(keys[row] == keys[rows[0]] for rows in groups for row in rows)

    return [name for name, cells in metadata.items() if is_shared(cells)]
