"""``textdiss attribute``."""

import warnings
from argparse import ArgumentParser, Namespace

import pandas as pd

import textdiss as td
from textdiss.cli import options
from textdiss.cli.options import check_outputs, may_print, save_plot
from textdiss.corpus.labels import optional_column
from textdiss.io.export import save_table
from textdiss.measures.names import resolve
from textdiss.messages import AssumptionWarning, listing, warn

_KNOWN_WINDOW = 250
_WORD_COLUMNS = ["words_used", "words_avoided"]
_PRINTED = ["best", "probability", "runner_up", "far", "accuracy", "tested_length", *_WORD_COLUMNS]


def describe_attribute(command: ArgumentParser) -> None:
    """Add the options of ``textdiss attribute``."""
    add, path = command.add_argument, options.user_path
    add(
        "known",
        type=path,
        metavar="KNOWN",
        help="the candidates' texts: a folder, archive or table",
    )
    add("questioned", nargs="+", type=path, metavar="QUESTIONED", help="the texts in question")
    add(
        "--by", metavar="COLUMN",
        help="the column of candidates; default: author, or else the known texts' subfolders",
    )  # fmt: skip
    add(
        "--measure", metavar="NAME", help="such as cosine_delta; default: whitened root frequencies"
    )
    add("--explain", type=int, default=0, metavar="N", help="list N words behind each verdict")
    add("--window", type=int, metavar="N", help="roll along each questioned text, N tokens at once")
    add("--step", type=int, metavar="N", help="in steps of N tokens; default: end to end")
    add(
        "--known-window", type=int, default=_KNOWN_WINDOW, metavar="N",
        help="read the known texts in passages of N tokens, or whole if 0; default: %(default)s",
    )  # fmt: skip
    add("--seed", type=int, default=0, help="default: 0")
    add("--out", metavar="FILE", help="write every column to a .csv, .tsv or .xlsx file")
    add("--plot", metavar="FILE", help="draw the verdicts, as .png, .svg or .pdf")
    options.add_reading_options(command, tokenizer="punctuated, or unicode for a table of counts")
    options.add_word_options(command.add_argument_group("choosing words, in this order"))
    command.set_defaults(run=_attribute)
    command.epilog = (
        "--metadata and --name-pattern describe the known texts. "
        "--counts and --relative describe both sets."
    )


def _changed(args: Namespace, **values: object) -> Namespace:
    return Namespace(**vars(args) | values)


def _read(args: Namespace, needs_vectors: bool) -> tuple[td.Corpus, td.Corpus]:
    """Read both corpora alike, and lose no token. Words are chosen on the whole known texts."""
    choices = options.word_choices(args)
    is_table = options.holds_counts(_changed(args, path=[args.known]))
    args = _changed(args, tokenizer=args.tokenizer or ("unicode" if is_table else "punctuated"))
    window = None if is_table else args.known_window or None
    of_known = _changed(args, path=[args.known], window=window, step=None)
    of_questioned = _changed(args, path=args.questioned, metadata=None, name_pattern=None)
    known, questioned = (
        options.count(own, needs_vectors, "keep") for own in (of_known, of_questioned)
    )
    if not (known.selection or any(choice is not None for choice in choices.values())):
        return known, questioned
    words = (known.pool("source") if window else known).keep(**choices).vocabulary
    # The questioned texts may lack some of these words, and the list is not the user's own.
    with warnings.catch_warnings(action="ignore", category=td.InputWarning):
        return known.keep(words=words), questioned.keep(words=words)


def _column_of_candidates(known: td.Corpus, args: Namespace) -> str:
    if optional_column(known.metadata.columns, "author"):
        return "author"
    if optional_column(known.metadata.columns, "folder"):
        if any(path.is_dir() for path in args.known.glob("[!.]*/[!.]*")):
            warn(
                f"{args.known} has folders within folders, and the innermost are taken as the "
                f"candidates: {listing(td.labels(known, 'folder').unique().tolist())}. If that is "
                "wrong, name the authors with --metadata or --name-pattern.",
                AssumptionWarning,
            )
        return "folder"
    raise ValueError(
        f"Nothing says who wrote the texts in {args.known}. Put each author's in a subfolder, or "
        "give --name-pattern '{author}_{title}', or --metadata with a column called author, or "
        "name another column with --by."
    )


def _print(table: pd.DataFrame) -> None:
    shown = table.filter(_PRINTED).dropna(axis="columns", how="all").reset_index()
    print(shown.to_string(index=False, float_format="{:.3f}".format))


def _attribute(args: Namespace) -> None:
    measure = None if args.measure is None else resolve(args.measure)
    for paths in ([args.known], args.questioned):
        check_outputs(_changed(args, path=paths))
    known, questioned = _read(args, measure is not None and measure.reads == "vectors")
    by = args.by or _column_of_candidates(known, args)
    table = td.attribute(known, questioned, by, measure, words=args.explain, seed=args.seed)
    if args.explain:
        separator = " " if known.features == "words" else "|"  # an n-gram may hold a space
        table[_WORD_COLUMNS] = table[_WORD_COLUMNS].map(separator.join)
    if args.out:
        save_table(table, args.out)
    if may_print(args):
        _print(table)
    if args.plot:
        td.plots.attribution(table)
        save_plot(args.plot)
