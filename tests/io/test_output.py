import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

import textdiss as td
from textdiss.io.export import save_table
from textdiss.storage import atomic

TABLE = pd.DataFrame({"a": [0.5]}, ["b"])


def test_an_interrupted_write_keeps_the_old_file(save, tmp_path):
    with pytest.raises(KeyboardInterrupt), atomic(save("file", "old")) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    td.Corpus.from_texts({"a": "Words."}).save("~/new/c.parquet")
    assert (tmp_path / "new/c.parquet").exists() and td.Corpus.load("~/new/c.parquet").ids == ["a"]


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_link_and_its_files_permissions_survive(save, tmp_path, mode):
    real, link = save("elsewhere/real", "old"), tmp_path / "link.tsv"
    real.chmod(mode)
    link.symlink_to(real)
    save_table(TABLE, link)
    assert link.is_symlink() and real.read_text() == "id\ta\nb\t0.5\n"
    assert stat.S_IMODE(real.stat().st_mode) == mode


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        received = pool.submit(pipe.read_text)
        save_table(TABLE, pipe)
    assert received.result() == "id,a\nb,0.5\n" and pipe.is_fifo()


@pytest.mark.parametrize(
    ("name", "cause"),
    [("t.json", "as .json"), ("file/t.csv", "is a file, not a folder"), (".", "it is a folder")],
)
def test_a_bad_path_is_named(save, tmp_path, name, cause):
    save("file", "kept")
    with pytest.raises((ValueError, OSError), match=cause):
        save_table(TABLE, tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]


def test_a_read_only_file_is_not_replaced(save, monkeypatch):
    path = save("t.csv", "kept")
    monkeypatch.setattr(os, "access", lambda where, _: where != path)  # root may write anything
    with pytest.raises(PermissionError, match="t.csv: it is read-only"):
        save_table(TABLE, path)


def test_a_table_too_wide_for_excel_is_refused(tmp_path):
    with pytest.raises(ValueError, match="16,385 columns"):
        save_table(pd.DataFrame([range(16_384)]), tmp_path / "t.xlsx")


def test_any_character_may_go_into_a_workbook(tmp_path):
    odd = "a\x0bz\x00\uffff"
    table = pd.DataFrame({"text": ["Words"], odd: [odd]}, [odd])
    save_table(table, tmp_path / "t.xlsx")
    assert td.read_corpus(tmp_path / "t.xlsx").metadata.to_dict() == {odd: {odd: odd}}
