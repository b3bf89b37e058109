"""Check where a command is to write, and write its plot."""

from argparse import Namespace
from pathlib import Path

from textdiss.cli import options
from textdiss.io.export import check_table_path
from textdiss.storage import atomic, check_output, is_stream


def check_outputs(args: Namespace, table: str = "out") -> None:
    """Refuse a bad path before the work, and not after it. ``table`` is the table's option."""
    out, plot = getattr(args, table), getattr(args, "plot", None)
    if plot is not None and Path(plot).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ValueError(f"--plot {plot} must end in .png, .svg or .pdf.")
    check_not_an_input(args, table)
    check_not_an_input(args, "plot")
    if out:
        check_table_path(out)


def check_not_an_input(args: Namespace, option: str) -> None:
    """Refuse the path of an option, if one was given, where writing would destroy an input."""
    path = getattr(args, option, None)
    if path is not None and options.is_input(check_output(path), args):
        raise ValueError(f"--{option} {path} would overwrite an input. Choose another name.")


def may_print(args: Namespace, table: str = "out") -> bool:
    """Whether anything else can be printed. It cannot if the table may go to standard output."""
    path = getattr(args, table)
    return not (path and is_stream(path))


def save_plot(path: str) -> None:
    """Save the current figure, and close it."""
    from matplotlib import pyplot

    with atomic(path) as scratch:
        pyplot.savefig(scratch, dpi=150)
    pyplot.close()
