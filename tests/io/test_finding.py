import gzip
import io
import os
import shutil
import tarfile
import unicodedata
import zipfile

import pytest

import textdiss as td

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture
def shelf(save, tmp_path):
    for name in ("b.txt", "a.txt", "more/c.txt", ".hidden.txt"):
        save(f"shelf/{name}", f"Words of {name}")
    return tmp_path / "shelf"


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "bztar", "xztar"])
def test_an_archive_reads_as_its_folder(shelf, tmp_path, kind):
    corpus = td.read_corpus(shutil.make_archive(tmp_path / "packed", kind, shelf))
    unpacked = td.read_corpus(shelf)
    assert corpus.ids == unpacked.ids == ["a", "b", "c"]
    assert (corpus.counts != unpacked.counts).nnz == 0


@pytest.mark.parametrize(
    ("pattern", "ids"), [("*.txt", "ab"), ("**/*.txt", "abc"), ("**", "abc"), ("[b-z]*", "bc")]
)
def test_a_pattern_names_files(shelf, pattern, ids):
    assert td.read_corpus(shelf / pattern).ids == list(ids)


def test_a_name_with_brackets_is_no_pattern_and_a_pattern_must_match(save, tmp_path):
    assert td.read_corpus(save("a [1].txt", "Words.")).ids == ["a [1]"]
    with pytest.raises(FileNotFoundError, match=r"No file matches .*\*.pdf"):
        td.read_corpus(tmp_path / "*.pdf")


def test_a_pattern_may_name_any_ending(save, shelf, tmp_path):
    save("old [1]/a.tok", "Words.")
    assert td.read_corpus(tmp_path / "old [1]/*.tok").ids == ["a"]
    shutil.make_archive(tmp_path / "packed", "zip", shelf)
    assert td.read_corpus(tmp_path / "*.zip").ids == ["a", "b", "c"]


def test_what_is_doubtful_in_a_folder_is_named(shelf, save):
    for name in ("README.md", "page.html", "page_files/advert.html"):
        save(f"shelf/{name}", "Words.")
    (shelf / "latest.log").symlink_to("nowhere")
    with pytest.warns(UserWarning) as said:
        assert td.read_corpus(shelf).ids == ["a", "b", "c", "page"]
    for warning, name in zip(said, ("latest.log", "README.md", "advert.html"), strict=True):
        assert name in str(warning.message)


@pytest.mark.parametrize("name", ["README.txt", "read me.txt", "Licence.txt", "LICENSE-MIT.txt"])
@pytest.mark.parametrize("pattern", ["", "*.txt"])
def test_what_only_tells_of_a_folder_is_no_text(save, tmp_path, name, pattern):
    note, _ = save(name, "About this."), save("Licence to kill.txt", "A novel.")
    with pytest.warns(td.LeftOutWarning, match=f"{name}.*apparatus=True"):
        assert td.read_corpus(tmp_path / pattern).ids == ["Licence to kill"]
    assert len(td.read_corpus(tmp_path / pattern, apparatus=True)) == 2
    assert td.read_corpus(note).ids == [note.stem]


def test_a_readme_hides_no_table_and_readmes_alone_are_a_corpus(save, tmp_path):
    save("a/README.md", "About this."), save("a/t.csv", "id,text\nx,Words\n")
    with pytest.warns(td.LeftOutWarning, match="README.md"):
        assert td.read_corpus(tmp_path / "a").ids == ["x"]
    save("b/README.md", "About that.")
    assert td.read_corpus(tmp_path / "*/README.md").ids == ["a/README", "b/README"]


@pytest.mark.parametrize("text", ["The sea.", "Who knocks?", "Word " * 2000, "~me and/or you", ""])
def test_sentences_are_sent_to_from_texts(text):
    with pytest.raises(FileNotFoundError, match="Corpus.from_texts") as error:
        td.read_corpus([text])
    assert len(str(error.value)) < 300


def test_a_list_may_mix_any_sources(shelf, save, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    packed, table = save("d.txt.gz", gzip.compress(b"Packed.")), save("t.csv", "id,text\ne,A row\n")
    assert td.read_corpus(["~/shelf", packed, table]).ids == list("abcde")


def test_a_linked_folder_is_read_once(shelf, save):
    (shelf / "linked").symlink_to(save("elsewhere/d.txt", "Kept elsewhere.").parent)
    assert td.read_corpus(shelf).metadata.loc["d", "folder"] == "linked"
    for name, target in (("again", "more"), ("more/loop", ".."), ("up", "..")):
        (shelf / name).symlink_to(target)
    with pytest.warns(UserWarning, match="links to a folder .*again.*up.*loop"):
        assert sorted(td.read_corpus(shelf).ids) == list("abcd")


def test_a_link_in_an_archive_is_named_and_not_followed(shelf, tmp_path):
    (shelf / "d.txt").symlink_to(shelf / "a.txt")
    with pytest.warns(UserWarning, match="links inside .*d.txt"):
        assert len(td.read_corpus(shutil.make_archive(tmp_path / "packed", "tar", shelf))) == 3


@pytest.mark.parametrize(
    "name",
    ["café".encode(), unicodedata.normalize("NFD", "café").encode(), "café".encode("cp437")],
)
def test_a_zip_need_not_flag_its_names(save, name):
    data, stand_in = io.BytesIO(), "x" * len(name)
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(f"{stand_in}.txt", "Some text.")
    path = save("t.zip", data.getvalue().replace(stand_in.encode(), name))
    assert td.read_corpus(path).ids == ["café"]


def test_a_file_name_that_is_not_utf8_can_be_read_and_saved(save, tmp_path):
    odd = os.fsdecode(b"caf\xe9")
    save(f"texts/{odd}/{odd}.txt", "One text."), save("texts/b.txt", "Another.")
    with pytest.warns(UserWarning, match="file name is not UTF-8"):
        td.read_corpus(tmp_path / "texts").save(tmp_path / f"{odd}.parquet")
    assert td.Corpus.load(tmp_path / f"{odd}.parquet").ids == ["b", r"caf\xe9"]


def test_plain_text_is_preferred_to_the_document_that_it_came_from(shelf, save):
    page = save("shelf/a.html", "<p>Other words")
    with pytest.warns(UserWarning, match="plain text file has the same name: 'a.html'"):
        assert td.read_corpus(shelf).ids == ["a", "b", "c"]
    assert td.read_corpus([shelf / "a.txt", page]).ids == [str(shelf / "a.txt"), str(page)]


def test_an_unreadable_document_stops_the_reading_unless_it_lies_beside_plain_text(shelf, save):
    stray = save("shelf/settings.xml", "<settings>")
    with pytest.warns(UserWarning, match="Skipped.*settings.xml is not well-formed"):
        assert len(td.read_corpus(shelf)) == 3
    with pytest.raises(ValueError, match="settings.xml is not well-formed"):
        td.read_corpus([shelf / "a.txt", stray])


@pytest.fixture(scope="module")
def bombs():
    """Small files that unpack to 60 MB."""
    filling, zipped, tarred = b" " * (60 * 10**6), io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", filling)
    with tarfile.open(fileobj=tarred, mode="w:gz") as archive:
        member = tarfile.TarInfo("a.txt")
        member.size = len(filling)
        archive.addfile(member, io.BytesIO(filling))
    packages = dict.fromkeys(["zip", "docx", "epub", "xlsx"], zipped.getvalue())
    return packages | {
        "tar.gz": tarred.getvalue(),
        **dict.fromkeys(["csv.gz", "conllu.gz", "xml.gz"], gzip.compress(filling)),
    }


@pytest.mark.parametrize(
    "suffix", ["zip", "docx", "epub", "xlsx", "tar.gz", "csv.gz", "conllu.gz", "xml.gz"]
)
def test_a_bomb_is_refused_unopened(bombs, save, monkeypatch, suffix):
    monkeypatch.delattr(zipfile.ZipFile, "open")
    monkeypatch.delattr(tarfile.TarFile, "extractfile")
    with pytest.raises(ValueError, match=f"bomb.{suffix} unpacks .*MAX_EXPANSION"):
        td.read_corpus(save(f"bomb.{suffix}", bombs[suffix]))


def test_a_cut_off_archive_is_named(shelf, save, tmp_path):
    whole = (tmp_path / shutil.make_archive(tmp_path / "whole", "gztar", shelf)).read_bytes()
    with pytest.raises(ValueError, match="half.tar.gz is damaged"):
        td.read_corpus(save("half.tar.gz", whole[: len(whole) // 2]))
