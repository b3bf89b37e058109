import shutil
import zipfile

import pandas as pd
import pytest

import textdiss as td

pytestmark = pytest.mark.filterwarnings("ignore::textdiss.AssumptionWarning")


def matrix(*args, **options):
    return td.pairwise(td.read_corpus(*args, **options)).sort_index().sort_index(axis=1)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_any_usual_encoding_gives_the_same_matrix(essays, encoding, ending):
    clean = matrix(essays)
    for path in essays.iterdir():
        path.write_bytes(path.read_text("utf-8").replace("\n", ending).encode(encoding))
    assert matrix(essays).equals(clean)


@pytest.mark.parametrize(
    ("texts", "sheet"),
    [("cp1251", "cp1251"), ("Windows-1251", "cp1251"), ("cp1251", "utf-8"), ("cp1251", "utf-16")],
)
def test_metadata_may_be_in_the_named_encoding_or_in_unicode(tmp_path, texts, sheet):
    (tmp_path / "анна.txt").write_bytes("Все счастливые семьи похожи".encode(texts))
    (tmp_path / "m.csv").write_bytes("file;автор\nанна;Лев Толстой\n".encode(sheet))
    corpus = td.read_corpus(tmp_path, tmp_path / "m.csv", encoding=texts)
    assert corpus.metadata["автор"].to_dict() == {"анна": "Лев Толстой"}


def test_an_editors_dangling_lock_link_is_ignored(essays):
    (essays / ".#d.txt").symlink_to("nowhere")
    assert len(td.read_corpus(essays, essays.with_suffix(".csv"))) == 6


def test_every_kind_of_source_gives_the_same_matrix(essays, tmp_path):
    table = pd.DataFrame(
        [(p.stem, p.read_text("utf-8")) for p in essays.iterdir()], columns=["ID", "Text"]
    )
    table.to_csv(tmp_path / "t.csv", index=False, sep=";")
    table.to_json(tmp_path / "t.jsonl", orient="records", lines=True)
    table.to_excel(tmp_path / "t.xlsx", index=False)
    zipped = shutil.make_archive(tmp_path / "zipped", "zip", tmp_path, "essays")
    for source in (table, zipped, list(essays.iterdir()), *tmp_path.glob("t.*")):
        pd.testing.assert_frame_equal(matrix(source), matrix(essays))


def test_subfolders_become_metadata_and_keep_namesakes_apart(tmp_path):
    for name in (
        "ann/1.txt",
        "bo/1.txt",
        "bo/2.TXT",
        ".git/x.txt",
        "__MACOSX/y.txt",
        "bo/Thumbs.db",
        "bo/cv.png",
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("some words")
    with pytest.warns(UserWarning, match="not plain text: 'bo/cv.png'. "):
        corpus = td.read_corpus(tmp_path)
    assert corpus.metadata["folder"].to_dict() == {"ann/1": "ann", "bo/1": "bo", "2": "bo"}


def test_the_folder_is_the_outermost_in_which_the_files_differ(save, tmp_path):
    for name in ("ann/letters/1", "ann/novels/emma/2", "bo/letters/3", "bo/4"):
        save(f"shelf/all/{name}.txt", "some words")
    metadata = td.read_corpus(tmp_path / "shelf").metadata.fillna("").sort_index()
    assert metadata["folder"].tolist() == ["ann", "ann", "bo", "bo"]
    assert metadata["subfolder"].tolist() == ["letters", "novels/emma", "letters", ""]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"%PDF-1.7 words", "is a PDF"),
        (b"PK\x03\x04 words", "is a Word file"),
        (b" \n", "has no words"),
    ],
)
def test_a_file_that_is_no_text_is_named(essays, data, message):
    (essays / "odd.txt").write_bytes(data)
    with pytest.raises(ValueError, match=f"odd.* {message}"):
        td.read_corpus(essays)


@pytest.mark.parametrize(
    "mess",
    [
        lambda s: s.replace(",", ";"),
        lambda s: s.replace(",", "\t"),
        lambda s: "My essays, 2024\n\n" + s,
        lambda s: s.replace("\n", "\n,\n\n"),
        lambda s: s.replace(",", " ,  "),
        lambda s: s.upper(),
        lambda s: s.replace(".txt", ""),
        lambda s: s.replace("Bo", "bo ", 1),
        lambda s: "sep=;\n" + s.replace(",", ";"),
    ],
)
def test_messy_metadata_gives_the_same_scores(essays, mess):
    sheet = essays.with_suffix(".csv")
    clean = td.evaluate(td.read_corpus(essays, sheet), "author", "jsd", pairs=200)
    sheet.write_bytes(mess(sheet.read_text("utf-8")).encode("utf-8-sig"))
    assert td.evaluate(td.read_corpus(essays, sheet), "author", "jsd", pairs=200).equals(clean)


def test_ids_stay_as_typed_in_a_workbook(essays, tmp_path):
    ids = ["007", "NA", "1e3", "d", "e", "f"]
    pd.DataFrame({"name": ids, "code": ids[::-1]}).to_excel(
        tmp_path / "m.xlsx", index=False, startrow=2
    )
    assert td.read_corpus(essays, tmp_path / "m.xlsx").metadata["code"].to_dict() == dict(
        zip(ids, ids[::-1], strict=True)
    )


def test_unmatched_and_duplicate_rows_are_named(essays):
    sheet = essays.with_suffix(".csv")
    sheet.write_text(sheet.read_text("utf-8").replace("d.txt", "dd.txt") + "e,Bo\n", "utf-8")
    with pytest.warns(UserWarning) as caught:
        td.read_corpus(essays, sheet)
    assert [str(w.message).rpartition(": ")[2] for w in caught] == ["'e'.", "'dd.txt'.", "'d'."]
    sheet.write_text(sheet.read_text("utf-8") + "f,Cy\n", "utf-8")
    with pytest.raises(ValueError, match="duplicate rows for 'f'"):
        td.read_corpus(essays, sheet)


def test_a_users_tokeniser_is_used_and_recorded(essays):
    corpus = td.read_corpus(essays, tokenizer=str.split)
    assert "grey," in corpus.vocabulary
    with pytest.raises(ValueError, match="tokenised differently"):
        td.pairwise(corpus, other=td.read_corpus(essays))


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_ARCHIVE_BYTES"])
def test_a_limit_is_named_before_anything_is_unpacked(tmp_path, monkeypatch, limit):
    with zipfile.ZipFile(tmp_path / "big.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", "word " * 1000)
    monkeypatch.setattr(td.limits, limit, 100)
    monkeypatch.delattr(zipfile.ZipFile, "open")
    with pytest.raises(ValueError, match=f"big.zip.*limit of 100.*{limit}"):
        td.read_corpus(tmp_path / "big.zip")
