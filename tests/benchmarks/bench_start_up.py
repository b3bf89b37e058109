"""How long a user waits before anything happens."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from timing import seconds, speeches

COMMANDS = {
    "Python alone": ["-c", "pass"],
    "import textdiss": ["-c", "import textdiss"],
    "textdiss --help": ["-m", "textdiss", "--help"],
    "import pandas and scipy.sparse": ["-c", "import pandas, scipy.sparse"],
    "import textdiss, and compare two sentences": [
        "-c",
        "import textdiss; textdiss.distance('some words', 'other words')",
    ],
}


def python(*arguments):
    """Run Python with no compiled code on disk."""
    with tempfile.TemporaryDirectory() as empty:
        environment = os.environ | {"NUMBA_CACHE_DIR": empty}
        subprocess.run(
            [sys.executable, *arguments], env=environment, check=True, capture_output=True
        )


def measure():
    for what, arguments in COMMANDS.items():
        yield what, seconds(partial(python, *arguments), 5), "s"
    with tempfile.TemporaryDirectory() as folder:
        for name, text in zip("abc", speeches()[-3:], strict=True):
            Path(folder, f"{name}.txt").write_text(text, "utf-8")
        compare = partial(python, "-m", "textdiss", "compare", folder)
        yield "the first textdiss compare of three speeches", seconds(compare, 3), "s"
