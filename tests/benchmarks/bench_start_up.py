"""How long a user waits before anything happens."""

import tempfile

from timing import speeches
from versions import beside_baseline, both_versions

COMMANDS = {
    "import textdiss": ["-c", "import textdiss"],
    "textdiss --help": ["-m", "textdiss", "--help"],
    "import textdiss, and compare two sentences": [
        "-c",
        "import textdiss; textdiss.distance('some words', 'other words')",
    ],
}


def first_comparison(version, essays):
    with tempfile.TemporaryDirectory() as nothing_compiled:
        taken, _ = version.run(
            "-m", "textdiss", "compare", *essays, NUMBA_CACHE_DIR=nothing_compiled
        )
    return taken


def measure():
    with both_versions() as versions:
        for what, arguments in COMMANDS.items():
            times = [min(version.run(*arguments)[0] for _ in range(5)) for version in versions]
            yield from beside_baseline(what, *times)

        essays = [versions[0].scratch / f"{name}.txt" for name in "abc"]
        for path, text in zip(essays, speeches()[-3:], strict=True):
            path.write_text(text, "utf-8")
        times = [min(first_comparison(version, essays) for _ in range(3)) for version in versions]
        yield from beside_baseline("the first textdiss compare of three speeches", *times)
