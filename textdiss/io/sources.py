"""Any source, with its metadata, to texts that are ready to be measured."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from textdiss.io.boilerplate import strip_boilerplate
from textdiss.io.documents import RawText
from textdiss.io.files import File, printable
from textdiss.io.finding import Found, by_id, find
from textdiss.io.messages import listing
from textdiss.io.metadata import match_metadata, overlay
from textdiss.io.name_patterns import from_names
from textdiss.io.output import PathLike
from textdiss.io.tables import Rows, Table, has_header, read_tables, rows_of

Source: TypeAlias = PathLike | Sequence[PathLike] | pd.DataFrame


class Texts(NamedTuple):
    """Strings or files, ``size`` bytes in all. ``where`` names the table of the strings."""

    ids: list[str]
    items: Iterable[str | RawText]
    size: int
    metadata: pd.DataFrame
    where: str | None = None


@dataclass(frozen=True)
class Layout:
    """Where the texts and their metadata are: those arguments of `read_corpus`."""

    sheet: Path | pd.DataFrame | None = None
    encoding: str | None = None
    text_column: str = "text"
    id_column: str | None = None
    name_pattern: str | None = None

    @classmethod
    def checked(cls, metadata: PathLike | pd.DataFrame | None, *others: Any) -> "Layout":
        """Check that a sheet exists, before any text is read."""
        if metadata is None or isinstance(metadata, pd.DataFrame):
            return cls(metadata, *others)
        sheet = Path(metadata).expanduser()
        if not sheet.is_file():
            raise FileNotFoundError(f"The metadata file {sheet} does not exist.")
        return cls(sheet, *others)

    def given_metadata(self, ids: list[str], files: dict[str, File]) -> list[pd.DataFrame]:
        """Return what the sheet says of each text, and then what its name does."""
        tables = []
        if self.sheet is not None:
            names = {i: _file_names(files[i]) if i in files else [] for i in ids}
            tables.append(match_metadata(self.sheet, names, self.encoding))
        if self.name_pattern is not None:
            paths = {i: _path(files[i], self.name_pattern) if i in files else i for i in ids}
            tables.append(from_names(self.name_pattern, paths))
        return tables


def _file_names(file: File) -> list[str]:
    return [file.path.name, file.bare_path.name, file.path.as_posix()]


def _path(file: File, pattern: str) -> str:
    """Return a file's path, with its ending only if the pattern has that too."""
    has_ending = pattern.lower().endswith(file.suffix)
    return printable((file.bare_path if has_ending else file.bare_path.with_suffix("")).as_posix())


@contextmanager
def open_texts(source: Source, layout: Layout) -> Iterator[Texts]:
    """Yield the texts of a source. A file is read only when its turn comes."""
    if isinstance(source, pd.DataFrame):
        yield _texts(Found(), [Table(source, "the table", "")], layout)
        return
    with find(source, skip=layout.sheet if isinstance(layout.sheet, Path) else None) as found:
        is_one_file = len(found.texts) == 1 and not found.tables
        if is_one_file and has_header(found.texts[0], layout.text_column, layout.encoding):
            found = Found(tables=found.texts)
        tables = [
            table
            for file in found.tables
            for table in read_tables(file, layout.text_column, layout.encoding)
        ]
        yield _texts(found, tables, layout)


def _texts(found: Found, tables: list[Table], layout: Layout) -> Texts:
    files = by_id(found.texts)
    rows = Rows([], [], pd.DataFrame())
    if tables:
        rows = rows_of(tables, layout.text_column, layout.id_column)
    if both := [text_id for text_id in rows.ids if text_id in files]:
        raise ValueError(f"A file and a row of a table have duplicate ids: {listing(both)}.")
    ids = [*files, *rows.ids]

    folders = [printable(file.path.parent.name) or None for file in files.values()]
    of_files = pd.DataFrame({"folder": folders})
    if of_files["folder"].nunique() < 2:
        of_files = of_files.iloc[:, :0]
    own = pd.concat([part for part in (of_files, rows.metadata) if len(part)], ignore_index=True)
    metadata = overlay(*layout.given_metadata(ids, files), own)

    raw = (
        RawText(file.name, file.read(), layout.encoding, file.suffix, file.name in found.optional)
        for file in files.values()
    )
    size = sum(file.size for file in files.values()) + sum(map(len, rows.texts))
    where = " and ".join(table.name for table in tables) if not files else None
    return Texts(ids, chain(raw, map(strip_boilerplate, rows.texts)), size, metadata, where)
