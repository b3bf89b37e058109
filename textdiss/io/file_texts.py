"""The texts in some files: one in most, several in a collection, and none in a catalogue."""

import os
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from textdiss.corpus.building import Document
from textdiss.io.documents import ParsedText, RawText
from textdiss.io.files import COLLECTION_SUFFIXES, File, printable
from textdiss.io.finding import Found, by_id
from textdiss.messages import LeftOutWarning, Sidecar, Unreadable, listing, warn


class FileText(NamedTuple):
    """A text's file and, if that has been parsed already, the text itself."""

    file: File
    parsed: ParsedText | None = None
    is_one_of_several: bool = False

    @property
    def size(self) -> int:
        return len(self.parsed.document.text) if self.parsed else self.file.size


def file_texts(found: Found, opened: Callable[[File], RawText]) -> dict[str, FileText]:
    """Return each text by its id. One of several has its own, or else its file's and a number."""
    parsed = _parse_early(found, opened)
    files = by_id([file for file in found.texts if parsed.get(file.name) != []])
    uses = Counter([*files, *(own.id for documents in parsed.values() for own in documents)])
    texts = {}
    for file_id, file in files.items():
        documents = parsed.get(file.name, [])
        if len(documents) < 2:
            only = ParsedText(file.name, documents[0]) if documents else None
            texts[file_id] = FileText(file, only)
            continue
        for number, own in enumerate(documents, 1):
            text_id = own.id if own.id and uses[own.id] == 1 else f"{file_id}/{number}"
            if text_id in texts or text_id in files:
                raise ValueError(f"A text in {file.name} has the id of another, {text_id!r}.")
            texts[text_id] = FileText(file, ParsedText(f"{text_id} in {file.name}", own), True)
    return texts


def _parse_early(found: Found, opened: Callable[[File], RawText]) -> dict[str, list[Document]]:
    """Return the texts of each file that may hold several, or none."""
    parsed: dict[str, list[Document]] = {}
    sidecars: list[object] = []
    for file in (file for file in found.texts if file.suffix in COLLECTION_SUFFIXES):
        try:
            if not (raw := opened(file)).is_one_tei:
                parsed[file.name] = raw.documents()
        except Sidecar as error:
            if file.name in found.named or len(sidecars) + 1 == len(found.texts):
                raise ValueError(str(error)) from error
            parsed[file.name] = []
            sidecars.append(file.path)
        except Unreadable:
            continue  # it is skipped or refused in its turn
    if sidecars:
        warn(f"Skipped, as XML that holds no TEI text: {listing(sidecars)}.", LeftOutWarning)
    return parsed


def places(texts: list[FileText]) -> pd.DataFrame:
    """Return the outermost ``folder`` that differs, and any ``subfolder`` or ``collection``."""
    paths = [text.file.path.parent.parts for text in texts]
    shared = len(os.path.commonprefix(paths))
    table = pd.DataFrame({
        "folder": [printable("".join(path[shared : shared + 1])) or None for path in paths],
        "subfolder": [printable("/".join(path[shared + 1 :])) or None for path in paths],
    })  # fmt: skip
    table = table.dropna(axis="columns", how="all") if table["folder"].nunique() > 1 else table[[]]
    if not any(text.is_one_of_several for text in texts):
        return table
    return table.assign(collection=[printable(text.file.bare_path.stem) for text in texts])
