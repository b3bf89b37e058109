"""``textdiss compare`` and ``textdiss evaluate``."""

import sys
from argparse import ArgumentParser, Namespace

import pandas as pd

import textdiss as td
from textdiss.cli import options
from textdiss.cli.options import check_outputs, may_print, save_plot
from textdiss.corpus.labels import find_column
from textdiss.io.export import check_table_path, save_table, write_csv
from textdiss.measures.engine import check_matrix_size


def describe_compare(compare: ArgumentParser) -> None:
    """Add the options of ``textdiss compare``."""
    options.add_one_measure(compare)
    compare.add_argument("--plot", metavar="FILE", help="draw it, as .png, .svg or .pdf")
    compare.add_argument(
        "--kind", choices=["dendrogram", "heatmap", "map"], default="dendrogram",
        help="what --plot draws; default: dendrogram",
    )  # fmt: skip
    compare.add_argument("--by", metavar="COLUMN", help="colour the plot by this metadata column")
    compare.set_defaults(run=_compare)
    options.add_shared_options(compare)


def describe_evaluate(evaluate: ArgumentParser) -> None:
    """Add the options of ``textdiss evaluate``."""
    evaluate.add_argument("--by", required=True, metavar="COLUMN", help="the column of groups")
    evaluate.add_argument(
        "--measure", action="append", metavar="NAME",
        help="may be repeated; default: jaccard, jsd at 0.65 and 1, cosine_delta",
    )  # fmt: skip
    evaluate.add_argument(
        "--alpha", action="append", type=float, metavar="A", help="an order of JSD; may be repeated"
    )
    options.add_unit(evaluate)
    evaluate.add_argument("--seed", type=int, default=0, help="default: 0")
    evaluate.set_defaults(run=_evaluate)
    options.add_shared_options(evaluate)


def _check_size(texts: int, args: Namespace) -> None:
    check_matrix_size(texts, texts)
    if args.out:
        check_table_path(args.out, texts)


def _compare(args: Namespace) -> None:
    measure = options.one_measure(args)
    check_outputs(args)
    _check_size(options.least_texts(args), args)  # reading can take minutes
    corpus = options.read_for(args, [measure])
    _check_size(len(corpus), args)
    if args.by:
        find_column(corpus.metadata.columns, args.by)
    table = td.pairwise(corpus, measure)
    if args.plot:
        _plot(args, table, corpus)
    if args.out:
        save_table(table, args.out)
    else:
        write_csv(table, sys.stdout)


def _plot(args: Namespace, table: pd.DataFrame, corpus: td.Corpus) -> None:
    from textdiss import plots

    if args.kind == "heatmap":
        plots.heatmap(table)
    elif args.kind == "map":
        plots.text_map(table, corpus, args.by)
    else:
        plots.dendrogram(table, corpus, args.by)
    save_plot(args.plot)


def _evaluate(args: Namespace) -> None:
    measures = options.measures(args.measure or [], args.alpha or [], args.m)
    check_outputs(args)
    corpus = options.read_for(args, measures)
    table = td.evaluate(corpus, args.by, measures or None, args.seed, unit=args.unit)
    if args.out:
        save_table(table.set_index("measure"), args.out)
    if may_print(args):
        print(table.to_string(index=False, float_format="{:.3f}".format))
        print(table.attrs["method"])
