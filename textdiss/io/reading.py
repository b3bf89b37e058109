"""`read_corpus`: any source of texts, with its metadata, to a `Corpus`."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from textdiss.corpus.building import Features, Recipe, Texts, measure
from textdiss.corpus.corpus import Corpus, from_count_table, from_matrix
from textdiss.corpus.labels import optional_column
from textdiss.corpus.metadata import overlay
from textdiss.io.documents import RawText
from textdiss.io.documents.boilerplate import strip_boilerplate
from textdiss.io.documents.document import Choices, as_xpaths
from textdiss.io.file_texts import file_texts, places
from textdiss.io.files import File, on_disk, printable
from textdiss.io.finding import Found, find
from textdiss.io.frequencies import is_stylo_table, read_counts
from textdiss.io.metadata import from_names, sheet_metadata
from textdiss.io.text_tables import Rows, Table, has_header, read_tables, rows_of
from textdiss.messages import listing
from textdiss.storage import PathLike
from textdiss.text.embeddings import Embed
from textdiss.text.tokenizer_names import tokenizer_name
from textdiss.text.tokens import ANNOTATIONS, Tokenizer, unannotated

Source: TypeAlias = PathLike | Sequence[PathLike] | pd.DataFrame


@dataclass(frozen=True)
class Layout:
    """Where the texts and their metadata are: those arguments of `read_corpus`."""

    sheet: Path | pd.DataFrame | None = None
    encoding: str | None = None
    text_column: str = "text"
    id_column: str | None = None
    name_pattern: str | None = None
    choices: Choices = field(default_factory=Choices)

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
            tables.append(sheet_metadata(self.sheet, names, self.encoding))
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
    sheet = layout.sheet if isinstance(layout.sheet, Path) else None
    with find(source, sheet, layout.choices.apparatus) as found:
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
    def opened(file: File) -> RawText:
        settings = layout.encoding, file.suffix, file.name in found.optional, layout.choices
        return RawText(file.name, file.read(), *settings)

    texts = file_texts(found, opened)
    rows = Rows([], [], pd.DataFrame())
    if tables:
        if layout.choices.tokenizer in ANNOTATIONS:
            raise ValueError(unannotated(tables[0].name, layout.choices.tokenizer))
        rows = rows_of(tables, layout.text_column, layout.id_column)
    if both := [text_id for text_id in rows.ids if text_id in texts]:
        raise ValueError(f"A file and a row of a table have duplicate ids: {listing(both)}.")
    ids = [*texts, *rows.ids]

    of_files = places(list(texts.values()))
    own = pd.concat([part for part in (of_files, rows.metadata) if len(part)], ignore_index=True)
    whole_files = {i: text.file for i, text in texts.items() if not text.is_one_of_several}
    metadata = overlay(*layout.given_metadata(ids, whole_files), own)

    unread = (text.parsed or opened(text.file) for text in texts.values())
    size = sum(text.size for text in texts.values()) + sum(map(len, rows.texts))
    where = " and ".join(table.name for table in tables) if not texts else None
    return Texts(ids, chain(unread, map(strip_boilerplate, rows.texts)), size, metadata, where)


def read_corpus(
    source: Source,
    metadata: PathLike | pd.DataFrame | None = None,
    *,
    tokenizer: str | Tokenizer = "unicode",
    features: Features = "words",
    embed: Embed = None,
    encoding: str | None = None,
    text_column: str = "text",
    id_column: str | None = None,
    name_pattern: str | None = None,
    window: int | None = None,
    step: int | None = None,
    empty: str = "error",
    dehyphenate: bool = False,
    remainder: str = "drop",
    keep_text: bool = True,
    apparatus: bool = False,
    fields: Sequence[str] | Mapping[str, str] = (),
) -> Corpus:
    """Read your own texts.

    Only the work is read: no markup, marked apparatus or Project Gutenberg's boilerplate. Hidden
    and system files are ignored. Any other file that is skipped is named in a warning.

    Parameters
    ----------
    source
        A folder (nested too), a zip or tar archive, a pattern such as ``"novels/*.txt"``, a file,
        or a list of any of these. A file in plain text, TEI, HTML, docx, EPUB or PDF is one text,
        whose id is the stem of its name. A TEI corpus, a CoNLL-U file or a vertical file may hold
        several. A CSV, TSV, xlsx, JSON, JSON Lines or Parquet file, or a DataFrame, has a text in
        each row, and its other columns become metadata. stylo's ``table_with_frequencies.txt`` is
        read as `Corpus.from_counts` reads it.
    metadata
        A table in any of those formats. One column must name the texts, with or without their
        extension. A spreadsheet's cells stay strings, as typed.
    tokenizer, features, embed, window, step, remainder, empty, dehyphenate, keep_text
        As for `Corpus.from_texts`.
    encoding
        The encoding of any file that is not in UTF-8 and has no byte-order mark. Without it, a code
        page is guessed, with a warning, and a file with too few words to tell is refused.
    text_column, id_column
        For a table. Without ``id_column`` the ids come from a column called id, file, doc_id or
        name, else from the index or the row number.
    name_pattern
        Take metadata from the file names or ids, as in ``"{author}_{title}"``.
    apparatus
        Also read a play's speakers, directions and headings, what a TEI gap leaves of a word, an
        EPUB's notes and its front and back matter, what a PDF has outside its crop box, and a
        folder's README and licence.
    fields
        Further metadata from a TEI or EPUB header: a list of elements, as in ``["authorGender"]``,
        or an XPath without prefixes for each column, as in ``{"sex": "person/@sex"}``.

    Examples
    --------
    >>> import pandas as pd
    >>> import textdiss as td
    >>> table = pd.DataFrame({"id": ["007", "NA"], "text": ["One text.", "Two."], "by": "me"})
    >>> td.read_corpus(table).metadata["by"].to_dict()
    {'007': 'me', 'NA': 'me'}
    """
    recipe = Recipe.of(
        tokenizer, features, embed, window, step, remainder, empty, dehyphenate, keep_text
    )
    choices = Choices(apparatus, tokenizer_name(recipe.tokenizer), as_xpaths(fields))
    layout = Layout.checked(metadata, encoding, text_column, id_column, name_pattern, choices)
    if table := stylo_table(source):
        return read_count_table(table, layout, recipe)
    with open_texts(source, layout) as texts:
        corpus = from_matrix(**measure(texts, recipe))
    if absent := [name for name in choices.fields if not optional_column(corpus.metadata, name)]:
        raise ValueError(f"No header has the field {listing(absent)}. Letter case matters in it.")
    return corpus


def stylo_table(source: Source) -> Path | None:
    """Return the path of the source, if that is one of stylo's tables of frequencies."""
    if isinstance(source, list | tuple) and len(source) == 1:
        source = source[0]
    if not isinstance(source, str | os.PathLike):
        return None
    path = Path(os.path.expanduser(source))
    return path if os.path.isfile(path) and is_stylo_table(on_disk(path)) else None


def read_count_table(
    path: Path, layout: Layout, recipe: Recipe, relative: bool | int = False
) -> Corpus:
    """Read a file of frequencies, with its metadata."""
    if recipe.features != "words" or recipe.embedder or recipe.window:
        raise ValueError(
            f"{path} holds frequencies, and passages, n-grams and vectors need running text."
        )
    table = read_counts(path, relative, layout.encoding)
    no_columns = pd.DataFrame(index=table.ids)
    metadata = overlay(no_columns, *layout.given_metadata(table.ids, {}))
    return from_count_table(table, metadata, recipe.tokenizer)
