import sys
from contextlib import closing

import fpdf
import pypdfium2 as pdfium
import pytest
from document_writers import WRITERS, as_epub, as_pdf, tei

import textdiss as td
from textdiss.text.hyphens import join_broken_words

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.mark.parametrize(("suffix", "write"), WRITERS.items())
def test_a_novel_has_the_same_counts_in_every_format(source, save, bag, suffix, write):
    text = source("spgc/pg105.txt").read_text("utf-8")[2000:150_000]
    paragraphs = [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]
    plain, found = bag(text), bag(td.read_corpus(save(f"novel.{suffix}", write(paragraphs))))
    most = 0.005 if suffix == "pdf" else 0
    assert ((plain - found) + (found - plain)).total() <= most * plain.total()


def test_entities_are_expanded_but_never_fetched(save, bag):
    doctype = '<!DOCTYPE TEI SYSTEM "absent.dtd" [<!ENTITY s "sea"><!ENTITY x SYSTEM "{}">]>'
    doctype = doctype.format(save("other.txt", "outside").as_uri())
    path = save("a.xml", tei("<p>caf&eacute; &s;</p>", doctype=doctype))
    assert bag(td.read_corpus(path)) == bag("café sea")
    with pytest.raises(ValueError, match="a.xml .*entity"):
        td.read_corpus(save("a.xml", tei("<p>Some &x;</p>", doctype=doctype)))


def test_a_dtd_that_a_parameter_entity_names_is_not_needed(save, bag):
    outside = save("mine.ent", '<!ENTITY eacute "outside">').as_uri()
    doctype = f'<!DOCTYPE TEI [<!ENTITY % mine SYSTEM "{outside}"> %mine; <!ENTITY s "sea">]>'
    path = save("a.xml", tei("<p>caf&eacute; &s;</p>", doctype=doctype))
    assert bag(td.read_corpus(path)) == bag("café sea")


@pytest.mark.parametrize(("levels", "uses"), [(9, 1), (4, 20_000)])
def test_an_entity_bomb_is_refused(save, levels, uses):
    entities = "".join(f'<!ENTITY e{k + 1} "{f"&e{k};" * 10}">' for k in range(levels))
    doctype = f'<!DOCTYPE TEI [<!ENTITY e0 "{"ha " * 20}">{entities}]>'
    with pytest.raises(ValueError, match="a.xml .*limit"):
        td.read_corpus(save("a.xml", tei(f"&e{levels};" * uses, doctype=doctype)))


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ("<title>No</title><script>if (a<b) no()</script><td>Fish&amp;<td>chips", "fish chips"),
        ("<nav><a>Home</a></nav><p hidden>No<p><b>Y</b>es<br>sir", "yes sir"),
        ('<p>Sea<sup><a href="#n">1</a></sup> <span class="pagenum">[Pg 2]</span>air', "sea air"),
        ('<p role="note" class="index">Kept<aside role="doc-footnote">No</aside>', "kept"),
        ("<div><nav>Left open</div><p>Kept", "kept"),
        (
            '<title/><script src="a.js"/><meta charset="cp1251"><p>Café</br>au</p></p>lait',
            "café au lait",
        ),
        ("<embed hidden>Still<wbr>here</body></html> too", "stillhere too"),
        pytest.param("<font>deep " * 3000 + "end", "deep " * 3000 + "end", id="unclosed tags"),
        ('<ul><li hidden><p>No<li>One</ul><p class="pagenum">3<div><del>Old</del>Two', "one two"),
    ],
)
def test_html_gives_what_a_reader_reads(save, bag, page, words):
    assert bag(td.read_corpus(save("a.htm", page))) == bag(words)


def test_markup_is_known_under_any_name(save, bag):
    for content in (tei("<p>Sea</p>"), "<!-- saved -->\n<!DOCTYPE html><p>Sea"):
        assert bag(td.read_corpus(save("a.txt", content))) == bag("sea")
    with pytest.raises(ValueError, match="a.txt is JSON"):
        td.read_corpus(save("a.txt", '[{"text": "Sea"}]'))


@pytest.mark.parametrize("table", ["id\ttext\na\tSea\n", '"A" "B"\n"the" 5.5 6\n'])
def test_a_table_among_texts_is_not_counted_as_prose(save, table):
    prose = [save("a.txt", "Text, and more\nof it"), save("b.txt", "\tText\nas a title")]
    assert len(td.read_corpus(prose)) == 2
    with pytest.raises(ValueError, match="t.txt is a table"):
        td.read_corpus([*prose, save("t.txt", table)])


def test_a_locked_or_scanned_file_says_so(save):
    lock = {"META-INF/encryption.xml": '<e><CipherReference URI="b/a.html"/></e>'}
    for name, data, cause in [
        ("a.epub", as_epub(["First", "Second"], **lock), "is locked"),
        ("a.pdf", as_pdf(["Words"], owner_password="x", user_password="y"), "is locked"),
        ("a.pdf", as_pdf(["A cover"], scans=3), "has no text layer.*scanned"),
    ]:
        with pytest.raises(ValueError, match=f"{name} {cause}"):
            td.read_corpus(save(name, data))
    with pytest.warns(UserWarning, match="a.pdf' has pages that are only pictures"):
        td.read_corpus(save("a.pdf", as_pdf(["Words"] * 60, scans=1, owner_password="x")))


@pytest.mark.parametrize("suffix", ["docx", "epub", "pdf", "xml"])
def test_a_damaged_document_is_named(save, suffix):
    with pytest.raises(ValueError, match=f"a.{suffix} is (damaged|not well-formed)"):
        td.read_corpus(save(f"a.{suffix}", WRITERS[suffix](["Words"])[:100]))


def test_only_pdf_needs_the_extra(save, monkeypatch):
    paths = {kind: save(f"{kind}.{kind}", write(["Words"])) for kind, write in WRITERS.items()}
    for library in ("docx", "pypdfium2"):
        monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(ValueError, match="pdf.pdf needs the documents extra"):
        td.read_corpus(paths.pop("pdf"))
    assert len(td.read_corpus(list(paths.values()))) == 4


def placed(*pieces):
    """Return a PDF of pieces on one line, each with its size and how far it is raised."""
    pdf, x = fpdf.FPDF(), 10
    pdf.add_page()
    for text, size, height in pieces:
        pdf.set_font("times", size=size)
        pdf.text(x, 20 - height, text)
        x += pdf.get_string_width(text)
    return bytes(pdf.output())


@pytest.mark.parametrize(
    ("pieces", "words"),
    [
        ([("The quay", 12, 0), ("12", 7, 1.5), (" had B12.", 12, 0)], "the quay had b12"),
        ([("3", 7, 1.5), ("See the 4th", 12, 0)], "see the 4th"),
        ([("Sea", 12, 0), ("1,2", 7, 1.5), (" air", 12, 0)], "sea air"),
        ([("Some CO", 12, 0), ("2", 7, -1)], "some co2"),
    ],
)
def test_a_footnotes_number_is_not_part_of_its_word(save, bag, pieces, words):
    assert bag(td.read_corpus(save("a.pdf", placed(*pieces)))) == bag(words)


@pytest.mark.parametrize("box", ["cropbox", "mediabox"])
@pytest.mark.parametrize("rotation", [0, 90])
def test_what_a_pdf_has_outside_its_page_is_not_read(tmp_path, bag, box, rotation):
    with closing(pdfium.PdfDocument(placed((f"Left leaf{' ' * 120}Right side", 12, 0)))) as pdf:
        getattr(pdf[0], f"set_{box}")(0, 0, 297, 842)
        pdf[0].set_rotation(rotation)
        pdf.save(path := tmp_path / "a.pdf")
    assert bag(td.read_corpus(path)) == bag("left leaf")
    assert bag(td.read_corpus(path, apparatus=True)) == bag("left leaf right side")


@pytest.mark.parametrize(
    ("text", "joined"),
    [
        ("inter-\nnational", "international"),
        ("IN-\n\n TER, in\u00ad\n ter", "IN-\n\n TER, inter"),
        ("some-\nthing, some thing, something", "something, some thing, something"),
        ("well-\nknown, well, known", "well-\nknown, well, known"),
        ("Anglo-\nSaxon, 1914-\n18", "Anglo-\nSaxon, 1914-\n18"),
        ("pre-\nand post-war Ver⸗\ngnügen", "pre-\nand post-war Vergnügen"),
        ("Do-\nnau-\ndampfer", "Donaudampfer"),
    ],
)
def test_a_hyphen_goes_unless_it_is_the_words_own(text, joined):
    assert join_broken_words(text) == joined


def test_plain_text_is_joined_only_on_request(save):
    path = save("a.txt", "inter-\r\nnational")
    assert td.read_corpus(path).vocabulary == ["inter", "national"]
    assert td.read_corpus(path, dehyphenate=True).vocabulary == ["international"]
