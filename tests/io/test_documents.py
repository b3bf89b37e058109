import sys

import pytest
from document_writers import WRITERS, as_docx, as_epub, as_pdf, tei

import textdiss as td
from textdiss.text.hyphens import join_broken_words

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


@pytest.mark.parametrize(("suffix", "write"), WRITERS.items())
def test_a_novel_has_the_same_counts_in_every_format(source, save, bag, suffix, write):
    text = source("spgc/pg105.txt").read_text("utf-8")[2000:150_000]
    paragraphs = [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]
    plain, found = bag(text), bag(td.read_corpus(save(f"novel.{suffix}", write(paragraphs))))
    most = 0.005 if suffix == "pdf" else 0
    assert ((plain - found) + (found - plain)).total() <= most * plain.total()


def test_eltec_novels_have_their_authors_and_no_markup(source):
    corpus = td.read_corpus(source("eltec"))
    assert [name.split(",")[0] for name in corpus.metadata["author"]] == ["Lyall", "Jerome"]
    assert corpus.metadata["date"].tolist() == ["1887", "1901"]
    assert {"div", "pb", "rend", "eltec", "zenodo", "arrowsmith"}.isdisjoint(corpus.vocabulary)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("<l>Grey</l><l>sea</l><p><hi>L</hi>ong<lb/>land</p>", "grey sea long land"),
        ('<p>inter-\n<lb break="no"/>\nnational</p>', "international"),
        ("<p>Sea<note>An editor's</note> <fw>Head</fw><del>old</del><add>new</add></p>", "sea new"),
        ("<p><choice><sic>teh</sic> <corr>the</corr></choice></p>", "the"),
        ("<p><app><rdg>gray</rdg><lem>grey</lem></app></p>", "grey"),
        ('<p>Results<hi rend="superscript">1</hi> M<hi rend="sup">me</hi></p>', "results mme"),
        ("<s><w>Two</w><w>words</w></s><!-- aside -->", "two words"),
        (
            "<p>inter-\n<lb/>national Ge¬<pb/><fw>2</fw><lb/>schichte</p>",
            "international geschichte",
        ),
        ("<w><form>dogs</form><ana>NNS</ana></w> <date>Monday</date>’s", "dogs monday's"),
        ('<p><subst> <del>c</del> <add>b</add> </subst>at<ref target="#n">a</ref></p>', "bat"),
        ('<p>inter-<pb break="no"/><fw>2</fw>\n<lb/>national</p>', "international"),
        ("<floatingText><body><p>Once</p></body></floatingText>", "once"),
    ],
)
def test_tei_gives_the_authors_words(save, bag, body, words):
    assert bag(td.read_corpus(save("a.xml", tei(body)))) == bag(words)


def test_a_teis_author_is_not_its_editor_nor_its_date_the_files(save):
    header = """<fileDesc><titleStmt><title>Emma</title><editor>Ed</editor><author><persName>
        <forename>Jane</forename><surname>Austen</surname></persName><idno>Q36322</idno>
        </author></titleStmt>
        <publicationStmt><date>2021</date></publicationStmt>
        <sourceDesc><bibl><author>Austen, <date>1775-1817</date></author><date when="1815"/></bibl>
        </sourceDesc></fileDesc>"""
    corpus = td.read_corpus(save("a.xml", tei("<p>Words</p>", header)))
    assert corpus.metadata.iloc[0].tolist() == ["Jane Austen", "Emma", "1815"]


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


def test_docx_has_its_tables_and_accepts_tracked_changes(save, bag):
    changes = f"""<w:p {W}><w:r><w:t>Gr</w:t></w:r><w:ins><w:r><w:t>ey</w:t></w:r></w:ins>
        <w:del><w:r><w:delText>een</w:delText></w:r></w:del><w:r><w:tab/><w:t>sea</w:t></w:r>
        <w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>1</w:t></w:r></w:p>"""
    cell = "<w:tc><w:p><w:r><w:t>cell</w:t></w:r></w:p></w:tc>"
    path = save(
        "a.docx", as_docx(["Two\nlines"], changes, f"<w:tbl {W}><w:tr>{cell * 2}</w:tr></w:tbl>")
    )
    assert bag(td.read_corpus(path)) == bag("two lines grey sea cell cell")


def test_an_epub_is_read_in_its_own_order_with_its_author(save):
    corpus = td.read_corpus(save("a.epub", as_epub(["First", "Second"])), window=1)
    assert [corpus.vocabulary[k] for k in corpus.counts.indices] == ["first", "second"]
    assert corpus.metadata["author"].tolist() == ["Austen"] * 2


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


def test_only_docx_and_pdf_need_the_extra(save, monkeypatch):
    light = [save("a.xml", tei("<p>A</p>")), save("b.html", "B"), save("c.epub", as_epub(["C"]))]
    heavy = [save("d.docx", as_docx(["D"])), save("e.pdf", as_pdf(["E"]))]
    for library in ("docx", "pypdfium2"):
        monkeypatch.setitem(sys.modules, library, None)
    assert len(td.read_corpus(light)) == 3
    for path in heavy:
        with pytest.raises(ValueError, match=f"{path.name} needs the documents extra"):
            td.read_corpus(path)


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
