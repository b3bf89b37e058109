"""Write a file so that it is either whole or as it was."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PathLike = str | os.PathLike[str]
_OPEN_STREAMS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")


def is_stream(path: PathLike) -> bool:
    """Whether a path is a pipe or a device, which can be written to but not replaced."""
    path = Path(path).expanduser()
    is_special = path.exists() and not (path.is_file() or path.is_dir())
    return is_special or path.as_posix().startswith(_OPEN_STREAMS)


def check_folder(folder: PathLike) -> Path:
    """Return a folder's path, if it is there or can be made, and files can be written in it."""
    folder = Path(folder).expanduser()
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise NotADirectoryError(f"Cannot write in {folder}: {nearest} is a file, not a folder.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise PermissionError(f"Cannot write in {folder}: you have no permission.")
    return folder


def check_output(path: PathLike) -> Path:
    """Return the file that writing to ``path`` would replace, or say why it cannot be written."""
    if os.fspath(path).endswith(("/", os.sep)):
        raise IsADirectoryError(f"Cannot write {path}: it is a folder. Name a file.")
    path = Path(path).expanduser()
    if is_stream(path):
        return path
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise IsADirectoryError(f"Cannot write {path}: it is a folder. Name a file.")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(f"Cannot write {path}: it is read-only.")
    check_folder(target.parent)
    return target


@contextmanager
def atomic(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path, whose contents go to ``path`` only if the block succeeds.

    A link stays a link, and a file that is replaced keeps its permissions.
    """
    target = check_output(path)
    streaming = is_stream(target)
    folder = Path(tempfile.gettempdir()) if streaming else target.parent
    scratch = folder / f".{uuid.uuid4().hex[:12]}{Path(path).suffix}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        scratch.touch(0o600 if target.exists() else 0o666, exist_ok=False)
        yield scratch
        if streaming:
            with scratch.open("rb") as whole, target.open("ab") as stream:
                shutil.copyfileobj(whole, stream)
        else:
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OSError(f"Cannot write {path}: {error.strerror or error}") from error
    finally:
        if scratch.exists():
            scratch.unlink()
