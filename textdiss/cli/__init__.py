"""The ``textdiss`` command: a thin layer over the same calls."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Any

from textdiss import __version__
from textdiss.cli import own_texts, study


def parser() -> argparse.ArgumentParser:
    """Describe every command."""
    top = argparse.ArgumentParser(
        prog="textdiss", description="Measure the dissimilarity of texts."
    )
    top.add_argument("--version", action="version", version=f"textdiss {__version__}")
    commands = top.add_subparsers(title="commands", required=True, metavar="COMMAND")
    own_texts.add_commands(commands)
    study.add_commands(commands)
    return top


def _say(kind: str, message: object) -> None:
    print(f"textdiss: {kind}: {' '.join(str(message).split())}", file=sys.stderr)


def _spell_any_id() -> None:
    """A file or a pipe gets UTF-8. A console gets escapes for the letters that it lacks."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. A failure is one line on standard error, and the status 1."""

    def show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
        _say("warning", message)

    _spell_any_id()
    args = parser().parse_args(argv)
    with warnings.catch_warnings():
        warnings.showwarning = show_warning
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the plots say it once, with advice
        try:
            args.run(args)
            sys.stdout.flush()
        except BrokenPipeError:  # as in `textdiss compare texts | head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except (ValueError, OSError, LookupError, ImportError, MemoryError) as error:
            _say("error", error.args[0] if isinstance(error, KeyError) else error)
            return 1
        except KeyboardInterrupt:
            _say("error", "Interrupted.")
            return 130
    return 0
