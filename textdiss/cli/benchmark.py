"""``textdiss benchmark``."""

from argparse import ArgumentParser, Namespace

import pandas as pd

import textdiss as td
from textdiss.cli.options import may_print, user_path
from textdiss.io.export import check_table_path, save_table

_MEASURES_ABREAST = 3  # on a line of about 90 characters


def describe_benchmark(command: ArgumentParser) -> None:
    """Add the options of ``textdiss benchmark``."""
    add = command.add_argument
    add("--measure", action="append", metavar="NAME", help="may be repeated; default: all rivals")
    add("--task", action="append", metavar="NAME", help="may be repeated; default: all")
    add("--model", action="append", metavar="NAME", help="a name or a folder; may be repeated")
    add(
        "--sources", type=user_path, metavar="DIR",
        help="the corpora's text, which a new model needs; default: TEXTDISS_DATA",
    )  # fmt: skip
    add("--seed", type=int, default=0, help="default: 0")
    add(
        "--out", type=user_path, metavar="FILE",
        help="write every score with its interval, as .csv, .tsv or .xlsx",
    )  # fmt: skip
    command.set_defaults(run=_benchmark)


def _one_row_a_score(table: pd.DataFrame) -> pd.DataFrame:
    rows = [
        (measure, task, float(score), getattr(score, "low", None), getattr(score, "high", None))
        for measure, scores in table.iterrows()
        for task, score in scores.items()
    ]
    columns = ["measure", "task", "score", "low", "high"]
    return pd.DataFrame(rows, columns=columns).set_index("measure")


def _benchmark(args: Namespace) -> None:
    if args.out:
        check_table_path(args.out)
    models = {name: name for name in args.model} if args.model else None
    measures = args.measure or ([] if models else None)
    table = td.benchmark(measures, args.task, embed=models, sources=args.sources, seed=args.seed)
    if args.out:
        save_table(_one_row_a_score(table), args.out)
    if may_print(args):
        shown = table.map(lambda score: "skipped" if pd.isna(score) else f"{score:.3f}")
        for start in range(0, len(shown), _MEASURES_ABREAST):
            print(shown[start : start + _MEASURES_ABREAST].T.to_string(), end="\n\n")
        print(table.attrs["method"])
