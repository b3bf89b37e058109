import io
import zipfile

import pytest
from document_writers import as_docx

import textdiss as td

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
MHT = b"""MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n
--b\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n
<p>Caf=C3=A9 es=\nsay</p>\n--b--\n"""


def rewritten(data, replacements, **more_parts):
    new = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(new, "w") as package:
        for name in old.namelist():
            part = old.read(name)
            for before, after in replacements.items():
                part = part.replace(before.encode(), after.encode())
            package.writestr(name, part)
        for name, part in more_parts.items():
            package.writestr(name, part)
    return new.getvalue()


def with_chunk(name, content, times=1):
    chunks = [f'<w:altChunk {W} xmlns:r="urn:r" r:id="chunk"/>'] * times
    link = f'<Relationship Id="chunk" Target="/{name}"/></Relationships>'
    return rewritten(as_docx(["Cover"], *chunks), {"</Relationships>": link}, **{name: content})


def test_it_has_its_tables_and_accepts_tracked_changes(save, bag):
    changes = f"""<w:p {W}><w:r><w:t>Gr</w:t></w:r><w:ins><w:r><w:t>ey</w:t></w:r></w:ins>
        <w:del><w:r><w:delText>een</w:delText></w:r></w:del><w:r><w:tab/><w:t>sea</w:t></w:r>
        <w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>1</w:t></w:r></w:p>"""
    cell = "<w:tc><w:p><w:r><w:t>cell</w:t></w:r></w:p></w:tc>"
    path = save(
        "a.docx", as_docx(["Two\nlines"], changes, f"<w:tbl {W}><w:tr>{cell * 2}</w:tr></w:tbl>")
    )
    assert bag(td.read_corpus(path)) == bag("two lines grey sea cell cell")


def test_strict_open_xml_is_read(save, bag):
    strict = {
        f"schemas.openxmlformats.org/{kind}/2006": f"purl.oclc.org/ooxml/{kind}"
        for kind in ("officeDocument", "wordprocessingml")
    }
    assert bag(td.read_corpus(save("a.docx", rewritten(as_docx(["Sea"]), strict)))) == bag("sea")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.htm", "<title>No</title><p>Café<p>essay"),
        ("word/c.txt", "Café essay".encode("utf-16")),
        ("c.mht", MHT),
        ("c.dat", as_docx(["Café essay"])),
    ],
    ids=["html", "text", "mht", "docx"],
)
def test_an_embedded_chunk_is_read(save, bag, name, content):
    assert bag(td.read_corpus(save("a.docx", with_chunk(name, content)))) == bag("cover café essay")


def test_a_chunk_that_cannot_be_read_is_named(save):
    with pytest.raises(ValueError, match="embedded chunk c.rtf in .*a.docx is not read"):
        td.read_corpus(save("a.docx", with_chunk("c.rtf", r"{\rtf1 Words}")))


def test_a_chunk_counts_towards_the_limit_each_time_that_it_is_used(save, monkeypatch):
    monkeypatch.setattr(td.limits, "MAX_FILE_BYTES", 2 * 10**6)
    assert len(td.read_corpus(save("a.docx", with_chunk("c.txt", "word " * 50_000)))) == 1
    with pytest.raises(ValueError, match="a.docx holds .*MAX_FILE_BYTES"):
        td.read_corpus(save("a.docx", with_chunk("c.txt", "word " * 50_000, times=10)))
