"""Find a source file, or download it and check it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

import pooch

from textdiss.locations import cache_folder

_GITHUB = "https://raw.githubusercontent.com/"
_PINNED = {
    "ssharoff/genre-keras/7b80fcf478661f9c3970c1bb526b243ab2d0d1d8": {
        "sharoff/en.ol.xz": "fa2aadbab1d02cd33245303c03129931b6d586310104ec4eff331cfd6cfa3c31",
        "sharoff/en.csv": "ce331a0cc08582ed47785f2ad66edcbeeff71ed0aeea4a71feaa8ab71d6e2192",
        "sharoff/ru.csv": "735bd9866d29505384c590de4864cab51c1105a21b6b38f41b155953047b74e2",
    },
    "ssharoff/ssharoff.github.io/daeb5b89efec915b62399a90487d9b9f235ac37c/webgenres": {
        "sharoff/ru.ol.xz": "6988505a09cb51cc1c7eda176f8643c28b36284c525fb86944d22046a6c1e32b",
    },
    "ssharoff/ssharoff.github.io/daeb5b89efec915b62399a90487d9b9f235ac37c/modl5007": {
        "sharoff/5g-zh.zip": "502c5ef0556595ab459162114fab6ae31987b2d78baa362c597e4fa9add6c72b",
    },
    "ssharoff/biberpy/577d02f69672c43bfe752b208f76c0cf1a3d7d80": {
        "sharoff/brown.ol.xz": "a71f455527b90037ab05f76a71b71242428fb6ab6483166a91ed69c3345e5758",
        "sharoff/lob.ol.xz": "442d9851eda4e47def5a191f655823720eccdc2b0b7ce9bfcbcc10e40d394983",
        "sharoff/brown-annot.dat": (
            "e2e7cb6141abeb1dd502230aa24f0dd773be796d5d357ac9ab910becc0fd6af3"
        ),
        "sharoff/lob-annot.dat": (
            "a0450adbefb0f99c30c7bf356912755f1c6d4a455667d0012efdba97e4e95373"
        ),
    },
    "MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf": {
        "ntrex/DOCUMENT_IDS.tsv": (
            "88a8b0ff1eae47e83f60dcde01075b8c87d75ced59ca09e0af1eb539958e05d5"
        ),
    },
    "MicrosoftTranslator/NTREX/8561f6a622db9edad1217683e5c83daefd8bb2bf/NTREX-128": {
        "ntrex/newstest2019-src.eng.txt": (
            "389e8f5796c66db4f646dfad33e1ec622d74767af5ef112b42a1f2cd814df3cc"
        ),
        "ntrex/newstest2019-ref.deu.txt": (
            "259d7406a07b63e6b5b9c4a22fb76b85e2578a3fa0a4e541a50f4f7348e5c1b2"
        ),
        "ntrex/newstest2019-ref.fra.txt": (
            "1dd80d337f6a75c6ed579a95f09ca9b85d87d6e488d0a428c5f89cca99553136"
        ),
        "ntrex/newstest2019-ref.rus.txt": (
            "a7e3601298b0368659a5c006c52809cf6792e02eb94bde9b9693333278d85732"
        ),
        "ntrex/newstest2019-ref.zho-CN.txt": (
            "8bcd6f0868d33f26c8da12f55a82f66088a7b60a5f7b0b1a99dcec51daa8054a"
        ),
    },
    "GITenberg/The-Federalist-Papers_18/fc8172eca561443699d3b0fd6c0387e89f0d9f00": {
        "federalist/18.txt": "ee0484c2e0f03f1b64743db6eb16f66588262d902c119145033e1bc4d24c9ce5",
    },
    "benjaminshade/quantifying-dissimilarity/290182137ca00be94ea98ff31cfaf48d38b53eed/"
    "gutenberg-analysis/output_files": {
        "published/author_corpora_new.pickle": (
            "0868ee6c0c5eb67ba51f798a5cbae231ba1df89d4a66c35547f6d38151c8686c"
        ),
        "published/author_corpora_new_controlled.pickle": (
            "55ae4bffb4630e7261142b360b4a73c66a95c6c35613ec252c4e6aa0dd158e76"
        ),
        "published/subject_corpora_new.pickle": (
            "22f9b29f9e3772fcbc08bc08f3b5f00e17fbcfefcdf5f71d1fee9d950594d0c9"
        ),
        "published/subject_corpora_new_controlled.pickle": (
            "78458f34fabe7f23f97d916176641b4883e9abeaf3a530147ad01770c5ba64fa"
        ),
        "published/time_corpora_new.pickle": (
            "fe051b7daae8c62355c2cbe8e8e34d93cf8f00a73744b1ef820a1aaeb521dc56"
        ),
        "published/time_corpora_new_controlled.pickle": (
            "b50e39e7eedafa6d0d10d019482a1cf05231ccc38c23fbd5efb156037f362491"
        ),
    },
}
SOURCES = {
    file: (f"{_GITHUB}{folder}/{Path(file).name}", f"sha256:{digest}")
    for folder, files in _PINNED.items()
    for file, digest in files.items()
}
_ATTEMPTS = 3


def local(file: str) -> Path | None:
    """Return a file or folder under ``TEXTDISS_DATA``, if that is set and has it."""
    root = os.environ.get("TEXTDISS_DATA")
    return Path(root, file) if root and Path(root, file).exists() else None


def verify(path: Path, checksum: str) -> Path:
    """Return ``path`` if it has the checksum, given like ``md5:0123``."""
    algorithm, _, expected = checksum.partition(":")
    if (found := pooch.file_hash(str(path), algorithm)) != expected:
        raise ValueError(
            f"{path} has the wrong checksum ({algorithm} {found}, not {expected}). "
            "It is damaged or another version: move it away and run this again."
        )
    return path


@contextmanager
def _quiet_retries() -> Iterator[None]:
    """Keep pooch from logging each attempt, so that a failure is one line."""
    logger = pooch.get_logger()
    usual_level = logger.level
    logger.setLevel("WARNING")
    try:
        yield
    finally:
        logger.setLevel(usual_level)


def download(url: str, path: Path, checksum: str | None = None, progress: bool = True) -> Path:
    """Download to ``path`` unless it is there. A failure leaves no file."""
    if path.exists():
        return verify(path, checksum) if checksum else path
    headers = {"User-Agent": f"textdiss/{version('textdiss')}"}  # Zenodo asks who is calling
    downloader = pooch.HTTPDownloader(progress, chunk_size=2**16, timeout=60, headers=headers)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with _quiet_retries():
            retries = _ATTEMPTS - 1
            pooch.core.stream_download(url, path, checksum, downloader, retry_if_failed=retries)
    except ValueError as error:
        raise ValueError(f"{url} arrived with the wrong checksum, and was discarded.") from error
    except OSError as error:
        raise OSError(
            f"Cannot download {url} to {path}: {error.strerror or error}. "
            "Run this again, or put the file there yourself."
        ) from error
    return path


def fetch(file: str) -> Path:
    """Return a source from ``TEXTDISS_DATA``, else from the cache, else from its home."""
    url, checksum = SOURCES[file]
    return download(url, local(file) or cache_folder() / "sources" / file, checksum)
