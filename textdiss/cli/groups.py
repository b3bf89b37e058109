"""``textdiss groups`` and ``textdiss keywords``."""

from argparse import ArgumentParser, Namespace

import textdiss as td
from textdiss.cli import options
from textdiss.cli.options import check_outputs, may_print, save_plot
from textdiss.io.export import save_table
from textdiss.measures.names import DEFAULT, resolve
from textdiss.stats.permutation import LEVEL, check_draws

_OF_THE_TEST = [
    "effect", "chance_effect", "pseudo_f", "p_value", "least_p_value", "spread_p_value",
    "measure", "unit", "length",
]  # fmt: skip
_FORMATS = {
    "effect": "{:+.2f}", "low": "{:+.2f}", "high": "{:+.2f}", "q_value": "{:.2g}",
    "log_likelihood": "{:.0f}", "spread": "{:.0%}", "other_spread": "{:.0%}",
}  # fmt: skip


def _add_columns(command: ArgumentParser) -> None:
    command.add_argument("--by", required=True, metavar="COLUMN", help="the column of groups")
    options.add_unit(command)


def describe_groups(command: ArgumentParser) -> None:
    """Add the options of ``textdiss groups``."""
    _add_columns(command)
    options.add_one_measure(command)
    add = command.add_argument
    add("--draws", type=int, default=999, metavar="N", help="permutations; default: %(default)s")
    add("--seed", type=int, default=0, help="default: 0")
    options.add_shared_options(command)
    command.set_defaults(run=_groups)


def describe_keywords(command: ArgumentParser) -> None:
    """Add the options of ``textdiss keywords``."""
    _add_columns(command)
    add = command.add_argument
    add("--group", metavar="LABEL", help="set this group against all the others")
    add("--min-units", type=int, metavar="N", help="test the words that N units use; default: 5")
    add("--top", type=int, default=24, metavar="N", help="print and draw N words; default: 24")
    add("--out", metavar="FILE", help="write every word and column to a .csv, .tsv or .xlsx file")
    add("--plot", metavar="FILE", help="draw the words, as .png, .svg or .pdf")
    options.add_options(command)
    command.set_defaults(run=_keywords)


def _groups(args: Namespace) -> None:
    measure = options.one_measure(args) or resolve(DEFAULT)
    check_draws(args.draws)
    check_outputs(args)
    corpus = options.read_for(args, [measure])
    result = td.compare_groups(
        corpus, args.by, args.unit, measure, draws=args.draws, seed=args.seed
    )
    if args.out:
        of_the_test = {name: getattr(result, name) for name in _OF_THE_TEST}
        save_table(result.groups.astype(object).assign(**of_the_test), args.out)
    if may_print(args):
        print(result)


def _keywords(args: Namespace) -> None:
    if args.top < 1:
        raise ValueError(f"--top must be at least 1, not {args.top}.")
    check_outputs(args)
    corpus = options.read(args, needs_vectors=False)
    table = td.keywords(corpus, args.by, args.unit, group=args.group, min_units=args.min_units)
    if args.out:
        save_table(table, args.out)
    if may_print(args):
        found, groups = (table["q_value"] <= LEVEL).sum(), table["group"].unique()
        print(f"{found:,} of {len(table):,} words have a q-value of at most {LEVEL}.")
        print(table.attrs["method"])
        whose = repr(groups[0]) if len(groups) == 1 else "the word's group"
        print(f"An effect of +1 means twice as frequent in {whose}, and -1 half as frequent.")
        names = ["marks"] if len(groups) == 1 else ["group", "marks"]
        shown = table.head(args.top)[[*names, *_FORMATS]]
        formatters = {column: spec.format for column, spec in _FORMATS.items()}
        print(shown.reset_index().to_string(index=False, formatters=formatters))
    if args.plot:
        td.plots.keywords(table, args.top)
        save_plot(args.plot)
