"""Tables that name their own columns: JSON, JSON Lines and Parquet."""

import json
from collections import Counter
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from textdiss.io import sizes
from textdiss.io.cells import ID_COLUMNS, fold
from textdiss.io.files import File
from textdiss.io.sheets import read_text


def read_records(file: File, encoding: str | None, column: str) -> pd.DataFrame:
    """Read a table. Any bare strings in a JSON file go into ``column``; numbers stay as typed."""
    if file.suffix == ".parquet":
        return _parquet(file)
    text = read_text(file, encoding)
    if file.suffix == ".json":
        try:
            return _json_table(_parsed(text, file.name), column, file)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":  # else it is JSON Lines under another name
                raise ValueError(f"{file.name} is not valid JSON: {error}.") from error
    records = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                records.append({**_parsed(line, file.name)})
            except (json.JSONDecodeError, TypeError) as error:
                raise ValueError(f"Line {number} of {file.name} is not a JSON object.") from error
    return pd.DataFrame(records, dtype=object)


def _parsed(text: str, name: str) -> Any:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        entries = dict(pairs)
        if len(entries) < len(pairs):
            ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
            raise ValueError(f"{name} has the duplicate key {key!r}, and one would hide the other.")
        return entries

    try:
        return json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=unique)
    except RecursionError as error:
        raise ValueError(f"{name} is nested too deeply to be a table.") from error


def _all_are(values: Any, kind: Any) -> bool:
    return all(isinstance(value, kind) for value in values)


def _json_table(value: Any, column: str, file: File) -> pd.DataFrame:
    """Read any of the usual ways to lay a table out in JSON."""
    if isinstance(value, list) and _all_are(value, dict):
        return pd.DataFrame(value, dtype=object)
    if isinstance(value, list) and _all_are(value, str):
        return pd.DataFrame({column: value}, dtype=object)
    if isinstance(value, dict):
        own = next((cell for key, cell in value.items() if fold(key) == fold(column)), None)
        wrapped = [v for v in value.values() if isinstance(v, list) and v and _all_are(v, dict)]
        inner_size = sum(len(str(row.get(column, ""))) for rows in wrapped for row in rows)
        names_ids = not set(ID_COLUMNS).isdisjoint(map(fold, value))
        try:
            if isinstance(own, str) and len(own) >= inner_size:  # one record, not a description
                return pd.DataFrame([value], [file.bare_path.stem], dtype=object)
            if len(wrapped) == 1:  # records under a key such as "data"
                return pd.DataFrame(wrapped[0], dtype=object)
            if value.keys() >= {"columns", "data"}:
                return pd.DataFrame(value["data"], value.get("index"), value["columns"], object)
            if _all_are(value.values(), list | dict) and (own is not None or names_ids):
                return pd.DataFrame(value, dtype=object)  # a list or a mapping for each column
            if _all_are(value.values(), dict):  # a record for each id
                return pd.DataFrame(list(value.values()), list(value), dtype=object)
            if names_ids:  # one record, whose text has another name
                return pd.DataFrame([value], dtype=object)
            if _all_are(value.values(), str | None):  # a text for each id
                return pd.DataFrame({column: value}, dtype=object)
        except (ValueError, TypeError) as error:
            raise ValueError(f"{file.name} is not a table: {error}") from error
    raise ValueError(f'{file.name} is not a table. Give a list like [{{"id": ..., "text": ...}}].')


def _parquet(file: File) -> pd.DataFrame:
    try:
        parquet = pq.ParquetFile(pa.BufferReader(file.read()))
        if b"textdiss" in (parquet.schema_arrow.metadata or {}):
            raise ValueError(f"{file.name} was saved by textdiss. Open it with td.Corpus.load.")
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        size = sum(group.total_byte_size for group in groups)
        sizes.check_file_size(file.name, size)
        sizes.check_expansion(file.name, file.size, size)
        return parquet.read().to_pandas()
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"{file.name} is damaged or is not a Parquet file.") from error
