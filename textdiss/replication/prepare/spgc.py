"""The Standardized Project Gutenberg Corpus of 2018 to counts and vectors."""

import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import pandas as pd

from textdiss import parallel
from textdiss.corpus.corpus import Corpus
from textdiss.io.files import read_member
from textdiss.io.sources import fetching
from textdiss.locations import cache_folder
from textdiss.replication.prepare import books
from textdiss.text.embeddings import Embedder

RELEASE = "https://zenodo.org/records/2422561/files"
# These checksums come from third-party loaders; they have not been checked against the files.
FILES = {
    "metadata": ("SPGC-metadata-2018-07-18.csv", "md5:a2d5f325f13846cbec2fd21d982b4ef4"),
    "counts": ("SPGC-counts-2018-07-18.zip", "md5:bccfbdf00caa906d84344cf335cc96ee"),
    "tokens": ("SPGC-tokens-2018-07-18.zip", "md5:13e16ae2c8350a0b7407a8f7a51e8a7e"),
}


def paper_filter(catalogue: pd.DataFrame) -> pd.DataFrame:
    """Keep what Appendix A keeps: English, 20 downloads, dated, with a subject, after 1800.

    The paper dates a book within its author's adult life, so that one can be "published after
    1800" if its author died after 1800.
    """
    return catalogue[
        catalogue["language"].map(lambda languages: languages == ["en"])
        & (catalogue["downloads"] >= 20)
        & catalogue["birth"].notna()
        & (catalogue["death"] > 1800)
        & catalogue["subjects"].map(bool)
    ]


def _parse_counts(item: tuple[str, bytes]) -> tuple[str, dict[str, int]]:
    book, data = item
    try:
        cells = data.decode().split()
        return book, dict(zip(cells[::2], map(int, cells[1::2]), strict=True))
    except ValueError as error:
        raise ValueError(f"{book}_counts.txt is not lines of a word, a tab and a count.") from error


def prepare_spgc(
    out: Path,
    folder: Path | None = None,
    release: str = RELEASE,
    embedder: Embedder | None = None,
    scheduler: str | None = None,
    checksums: bool = True,
) -> Corpus:
    """Take the release's files from ``folder``, downloading any that it lacks, and measure."""

    def get(part: str) -> Path:
        name, checksum = FILES[part]
        path = folder / name if folder else fetching.local(f"spgc/{name}")
        path = path or cache_folder() / "sources" / "spgc" / name
        url = f"{release.rstrip('/')}/{name}?download=1"
        return fetching.download(url, path, checksum if checksums else None)

    def opened(part: str) -> tuple[zipfile.ZipFile, dict[str, str]]:
        try:
            archive = stack.enter_context(zipfile.ZipFile(path := get(part)))
        except zipfile.BadZipFile as error:
            raise ValueError(f"{path} is damaged or is not a zip file.") from error
        return archive, {Path(n).name.removesuffix(f"_{part}.txt"): n for n in archive.namelist()}

    with ExitStack() as stack:
        catalogue = paper_filter(books.read_catalogue(get("metadata")))
        counts, members = opened("counts")
        found = [book for book in catalogue.index if book in members]
        if embedder:
            tokens, token_members = opened("tokens")
            found = [book for book in found if book in token_members]
        if not found:
            raise ValueError(f"No book in {counts.filename} passes the paper's filters.")

        def files() -> Iterator[tuple[str, bytes]]:
            for book in parallel.progress(found, "Counting"):
                yield book, read_member(counts, members[book])

        def tokens_of(book: str) -> list[str]:
            words = read_member(tokens, token_members[book]).decode().split()
            if not words:
                raise ValueError(f"{book} has counts, but no tokens in {tokens.filename}.")
            return words

        corpus = books.save_counts(
            parallel.run(_parse_counts, files(), scheduler=scheduler),
            catalogue,
            out,
            name="spgc",
            source=FILES["counts"][0],
            missing=sorted(set(catalogue.index) - set(found)),
        )
        if embedder:
            books.save_vectors(corpus, tokens_of, embedder, out, scheduler)
        return corpus
