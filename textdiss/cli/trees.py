"""``textdiss tree``."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

import textdiss as td
from textdiss.cli import options
from textdiss.cli.options import check_not_an_input, check_outputs, may_print, save_plot
from textdiss.corpus.labels import find_column
from textdiss.io.export import save_table
from textdiss.measures.engine import check_matrix_size
from textdiss.measures.names import DEFAULT, resolve
from textdiss.stats.geometry import LINKAGES
from textdiss.storage import atomic, check_output
from textdiss.studies.trees import check_settings

_NOT_NEWICK = (".csv", ".tsv", ".xlsx", ".png", ".svg", ".pdf")


def describe_tree(command: ArgumentParser) -> None:
    """Add the options of ``textdiss tree``."""
    options.add_one_measure(command)
    add = command.add_argument
    add("--linkage", choices=LINKAGES, default="average", help="default: %(default)s")
    add("--draws", type=int, default=100, metavar="N", help="of half the words; default: 100")
    add("--seed", type=int, default=0, help="default: 0")
    add("--edges", metavar="FILE", help="write the network for Gephi, as .csv, .tsv or .xlsx")
    add("--plot", metavar="FILE", help="draw the tree, as .png, .svg or .pdf")
    add("--by", metavar="COLUMN", help="colour the plot by this metadata column")
    options.add_shared_options(command, out="write the tree to a file, such as tree.nwk")
    command.set_defaults(run=_tree)


def _check_outputs(args: Namespace) -> None:
    check_outputs(args, table="edges")
    check_not_an_input(args, "out")
    if args.out is not None and Path(args.out).suffix.lower() in _NOT_NEWICK:
        raise ValueError(
            f"--out writes Newick, so call it tree.nwk and not {args.out}. For a table use "
            "--edges, and for a picture --plot."
        )
    named = [os.path.realpath(check_output(p)) for p in (args.out, args.edges, args.plot) if p]
    if len(set(named)) < len(named):
        raise ValueError("--out, --edges and --plot each need a file of their own.")


def _tree(args: Namespace) -> None:
    measure = options.one_measure(args) or resolve(DEFAULT)
    check_settings(args.linkage, args.draws, args.seed)
    _check_outputs(args)
    texts = options.least_texts(args)
    check_matrix_size(texts, texts)  # reading can take minutes
    corpus = options.read_for(args, [measure])
    if args.by:
        find_column(corpus.metadata.columns, args.by)
    tree = td.tree(corpus, measure, linkage=args.linkage, draws=args.draws, seed=args.seed)
    if args.plot:  # first, as it may refuse the column
        td.plots.tree(tree, corpus, args.by)
        save_plot(args.plot)
    if args.edges:
        save_table(tree.edges().set_index("Source"), args.edges)
    if args.out:
        with atomic(args.out) as scratch:
            scratch.write_text(tree.newick() + "\n", "utf-8", newline="")
    elif may_print(args, table="edges"):
        print(tree.newick())
