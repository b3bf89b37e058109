"""Give Sphinx the chapters as they were run, so that it need start no kernel for them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from myst_nb.core.variables import VariableOutput, render_variable_outputs
from myst_nb.ext.eval import EvalRoleAny
from myst_nb.sphinx_ import NbMetadataCollector
from sphinx.errors import SphinxError
from textdiss_runs import ChapterError, Run, run_chapters, with_outputs

from textdiss.replication.book.build import pages_folder

_runs: dict[str, Run] = {}  # by page


def is_chapter(page: str) -> bool:
    return page.startswith("notebooks/")


def _run_chapters(app: Any, env: Any, docnames: list[str]) -> None:
    """Run the chapters before any page that sums them up is read."""
    if not (folder := pages_folder()):
        raise SphinxError("TEXTDISS_RESULTS is not set. Use make book, or see book/install.md.")
    pages = {Path(env.doc2path(page)): page for page in filter(is_chapter, env.found_docs)}
    try:
        runs = run_chapters(list(pages), folder)
    except ChapterError as error:
        raise SphinxError(str(error)) from None
    _runs.update({page: runs[path] for path, page in pages.items()})


def _insert_outputs(app: Any, page: str, source: list[str]) -> None:
    if not is_chapter(page):
        return
    run = _runs[page]
    notebook = with_outputs(source[0], run)
    notebook.metadata.setdefault("mystnb", {})["execution_mode"] = "off"
    source[0] = nbformat.writes(notebook)
    app.env.temp_data["values_left"] = iter(run["values"])
    for_colophon = {"mtime": run["finished"], "runtime": run["seconds"], "succeeded": True}
    NbMetadataCollector.set_exec_data(app.env, page, for_colophon | {"method": "parallel"})


class _Eval(EvalRoleAny):
    """The role ``eval``. In a chapter it takes the run's next value, and notes how that reads."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        env = self.document.settings.env
        if not is_chapter(env.docname):
            return super().run()
        values: Iterator[dict[str, Any]] = env.temp_data["values_left"]
        renderer = self.document["nb_renderer"]
        value = VariableOutput(next(values), {"strip_text_quotes": True}, renderer, "eval")
        made = render_variable_outputs([value], self.document, self.line, self.source, inline=True)
        as_read = "".join(node.astext() for node in made)
        env.metadata[env.docname].setdefault("eval_values", []).append(as_read)
        return made, []


def setup(app: Any) -> None:
    app.connect("env-before-read-docs", _run_chapters)
    app.connect("source-read", _insert_outputs)
    app.add_role("eval", _Eval(), override=True)
