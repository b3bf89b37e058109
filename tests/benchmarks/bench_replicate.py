"""``textdiss replicate`` on the shipped sample."""

from timing import peak_gigabytes
from versions import beside_baseline, both_versions, compile_kernels


def replicate(corpus):
    from textdiss.cli import main

    if main(["replicate", "--corpus", corpus]):
        raise RuntimeError("textdiss replicate failed.")
    return peak_gigabytes()


def time_and_memory(versions, corpus):
    """Yield the rows for both versions' runs on one corpus."""
    for version in versions:
        version.call(compile_kernels)
    times, memories = zip(*(version.call(replicate, corpus) for version in versions), strict=True)
    yield from beside_baseline("textdiss replicate", *times)
    yield from beside_baseline("peak memory", *memories, "GB")


def measure():
    with both_versions() as versions:
        yield from time_and_memory(versions, "gutenberg")
