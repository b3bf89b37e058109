"""Every chapter's notebook, in order, from an empty cache of results."""

from functools import partial
from pathlib import Path

import nbformat
from nbclient import execute
from timing import seconds
from versions import beside_baseline, both_versions, compile_kernels


def run_chapters(folder):
    times = {}
    for path in sorted(Path(folder).glob("*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        times[path.stem] = seconds(partial(execute, notebook, cwd=folder, timeout=None))
    return times


def measure():
    with both_versions() as versions:
        for version in versions:
            version.call(compile_kernels)
        now, then = (v.call(run_chapters, str(v.root / "notebooks"))[1] for v in versions)
    for name in now:
        print(f"  {name:30}{now[name]:8.1f} s, and before {then.get(name, float('nan')):6.1f} s")
    in_both = [name for name in now if name in then]
    totals = (sum(times[name] for name in in_both) for times in (now, then))
    yield from beside_baseline(f"running {len(in_both)} chapters", *totals)
