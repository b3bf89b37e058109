"""`read_corpus`: a user's files or table to a `Corpus`."""

import os
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from textdiss.corpus import Corpus, Embed, Features, build
from textdiss.io import sheets
from textdiss.io.boilerplate import strip_boilerplate
from textdiss.io.files import RawText, find_texts, listing
from textdiss.io.storage import PathLike
from textdiss.text.tokens import Tokenizer


def read_corpus(
    source: PathLike | Sequence[PathLike] | pd.DataFrame,
    metadata: PathLike | pd.DataFrame | None = None,
    *,
    tokenizer: str | Tokenizer = "unicode",
    features: Features = "words",
    embed: Embed = None,
    encoding: str | None = None,
    text_column: str = "text",
    id_column: str | None = None,
) -> Corpus:
    """Read your own texts.

    Project Gutenberg's boilerplate is removed, hidden and system files are ignored, and a
    file that is not plain text is named in a warning.

    Parameters
    ----------
    source
        A folder (nested too), a zip or a list of files, whose ids are the file names' stems;
        or a DataFrame, CSV, TSV, xlsx or JSON Lines file with a text in each row. The
        subfolder of a file becomes the metadata column ``folder``, and the other columns of
        a table become metadata.
    metadata
        A CSV, TSV or xlsx file, or a DataFrame. One column must name the texts, with or
        without their extension. A file's cells stay strings, as typed.
    tokenizer, features, embed
        As for `Corpus.from_texts`.
    encoding
        The texts' encoding, if it is not UTF-8, UTF-16 or Windows-1252. A metadata file may
        be in this encoding, or in Unicode.
    text_column, id_column
        For a table. Without ``id_column`` the ids come from a column called id, file or
        name, else from the index or the row number.

    Examples
    --------
    >>> table = pd.DataFrame({"id": ["007", "NA"], "text": ["One text.", "Two."], "by": "me"})
    >>> read_corpus(table).metadata["by"].to_dict()
    {'007': 'me', 'NA': 'me'}
    """
    sheet = Path(metadata).expanduser() if isinstance(metadata, str | os.PathLike) else metadata
    if isinstance(sheet, Path) and not sheet.is_file():
        raise FileNotFoundError(f"The metadata file {sheet} does not exist.")

    def with_metadata(own: pd.DataFrame, names: dict[str, list[str]]) -> pd.DataFrame:
        if sheet is None:
            return own
        given = sheets.match_metadata(sheet, names, encoding).set_axis(own.index)
        return pd.concat([given, own.drop(columns=given.columns, errors="ignore")], axis=1)

    where = "The table"
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        if path.suffix.lower() in sheets.TABLE_SUFFIXES and path.is_file():
            where, source = str(path), sheets.read_with_column(path, text_column, encoding)
    if isinstance(source, pd.DataFrame):
        ids, texts, own = _from_table(source, where, text_column, id_column)
        table = with_metadata(own, {text_id: [] for text_id in ids})
        return build(ids, texts, sum(map(len, texts)), table, tokenizer, features, embed)

    source = source if isinstance(source, str | os.PathLike) else list(source)
    with find_texts(source, skip=sheet if isinstance(sheet, Path) else None) as files:
        own = pd.DataFrame({"folder": [file.path.parent.name or None for file in files.values()]})
        names = {i: [f.path.name, f.path.as_posix()] for i, f in files.items()}
        table = with_metadata(own if own["folder"].nunique() > 1 else own.iloc[:, :0], names)
        raw = (RawText(file.name, file.read(), encoding) for file in files.values())
        size = sum(file.size for file in files.values())
        return build(list(files), raw, size, table, tokenizer, features, embed)


def _from_table(
    table: pd.DataFrame, where: str, text_column: str, id_column: str | None
) -> tuple[list[str], list[str], pd.DataFrame]:
    text = sheets.find_column(table.columns, text_column, where)
    if table.empty:
        raise ValueError(f"{where} is empty: it has a header, but no texts.")
    folded = {sheets.fold(column) for column in table.columns if column != text}
    id_column = id_column or next((name for name in sheets.ID_COLUMNS if name in folded), None)
    key = sheets.find_column(table.columns, id_column, where) if id_column else None
    names = table.index.to_series() if key is None else table[key]
    if names.isna().any():
        raise ValueError(f"{where} has no id in its data row {names.isna().argmax() + 1}.")
    ids = [str(name) for name in names]
    if repeated := sorted(set(pd.Index(ids)[pd.Index(ids).duplicated()])):
        raise ValueError(f"{where} has duplicate ids: {listing(repeated)}. See id_column=.")
    if empty := [i for i, t in zip(ids, table[text], strict=True) if not isinstance(t, str)]:
        raise ValueError(f"{where} has an empty text, or one that is no string: {listing(empty)}.")
    own = table.drop(columns=[text] if key is None else [text, key]).reset_index(drop=True)
    return ids, [strip_boilerplate(t) for t in table[text]], own
