"""Write paragraphs in each format of document, for the tests and the benchmarks."""

import html
import io
import textwrap
import zipfile

import docx
import fpdf
from PIL import Image


def tei(body, header="", doctype=""):
    return (
        f'{doctype}<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>{header}</teiHeader><text>'
        f"<front><p>Preface</p></front><body>{body}</body><back><p>Index</p></back></text></TEI>"
    )


def tagged(paragraphs):
    return "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in paragraphs)


def as_docx(paragraphs, *raw_xml):
    document, data = docx.Document(), io.BytesIO()
    document.sections[0].header.paragraphs[0].text = "Running head"
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.element.body.extend(map(docx.oxml.parse_xml, raw_xml))
    document.save(data)
    return data.getvalue()


def as_epub(paragraphs, **more_files):
    half, data = len(paragraphs) // 2, io.BytesIO()
    files = {
        "META-INF/container.xml": '<container><rootfile full-path="b/p.opf"/></container>',
        "b/p.opf": """<package><metadata><title>Emma</title><creator>Austen</creator></metadata>
            <manifest><item id="n" href="nav.html" properties="nav"/><item id="2" href="a.html"/>
            <item id="1" href="z%201.html"/></manifest>
            <spine><itemref idref="n"/><itemref idref="1"/><itemref idref="2"/></spine>
            </package>""",
        "b/nav.html": "<p>Contents</p>",
        "b/a.html": tagged(paragraphs[half:]),
        "b/z 1.html": "<html><head><title/></head>" + tagged(paragraphs[:half]),
    }
    with zipfile.ZipFile(data, "w") as book:
        for name, content in (files | more_files).items():
            book.writestr(name, content)
    return data.getvalue()


def as_pdf(paragraphs, scans=0, **encryption):
    """Set the text on short pages with a running head, and hyphenate long words at line ends."""
    lines = [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, 60)]
    for k in range(len(lines) - 1):
        word = lines[k + 1].split()[0]
        if len(word) > 7 and word.isalpha() and word.islower():
            lines[k], lines[k + 1] = f"{lines[k]} {word[:4]}-", lines[k + 1][4:]
    pdf = fpdf.FPDF()
    pdf.core_fonts_encoding = "cp1252"
    pdf.set_font("times")
    for number, start in enumerate(range(0, len(lines), 20), 1):
        pdf.add_page()
        for k, line in enumerate([f"The Title of the Book {number}", *lines[start : start + 20]]):
            pdf.text(20, 20 + 8 * k, line.encode("cp1252", "ignore").decode("cp1252"))
    for _ in range(scans):
        pdf.add_page()
        pdf.image(Image.new("L", (21, 29), 200), 0, 0, 210)
        pdf.text(20, 290, "Digitised by a library")
    if encryption:
        pdf.set_encryption(**encryption)
    return bytes(pdf.output())


WRITERS = {
    "xml": lambda paragraphs: tei(tagged(paragraphs)).encode(),
    "html": lambda paragraphs: tagged(paragraphs).encode(),
    "docx": as_docx,
    "epub": as_epub,
    "pdf": as_pdf,
}
