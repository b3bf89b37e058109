import warnings

from timing import compile_kernels, seconds

import textdiss as td
from textdiss.measures.engine import matrix

MEASURES = {
    **td.as_measures(["length", "jaccard", "overlap", "jsd"]),
    "best_jsd": td.JSD(0.65),
    **td.as_measures(["ness", "pair_ness", "truncated_jsd"]),
    **td.as_measures(["euclidean", "manhattan", "angular"]),
    **td.as_measures({"multilingual": "angular"}),
    "fr+itet": td.Profile("itet", "fr", shortlist=True),
    "wt+irho": td.Profile("irho", "wt", shortlist=True),
    "bi+icor": td.Profile("icor", "bi", shortlist=True),
    **td.as_measures(["burrows_delta", "cosine_delta", "anchored_cosine_delta"]),
    **td.as_measures(["style", "topic", "period"]),
}


def measure():
    warnings.simplefilter("ignore", td.AssumptionWarning)
    sample = td.datasets.gutenberg()
    compile_kernels()
    for name, chosen in MEASURES.items():
        matrix(sample.select(sample.ids[:10]), chosen)
        yield name, seconds(lambda m=chosen: matrix(sample.select(sample.ids[::3]), m)), "s"
