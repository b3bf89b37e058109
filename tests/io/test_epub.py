import io
import zipfile

import pytest
from document_writers import as_epub

import textdiss as td

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
STORY = "<h2>One</h2><p>The tide turned at last</p>"


@pytest.fixture
def book(save):
    def write(*pages, metadata="", **guide):
        names, data = range(len(pages)), io.BytesIO()
        items = "".join(f'<item id="{k}" href="t/{k}"/>' for k in names)
        spine = "".join(f'<itemref idref="{k}"/>' for k in names)
        places = "".join(f'<reference type="{kind}" href="t/{to}"/>' for kind, to in guide.items())
        with zipfile.ZipFile(data, "w") as epub:
            epub.writestr("META-INF/container.xml", '<c><rootfile full-path="b/p.opf"/></c>')
            epub.writestr(
                "b/p.opf",
                f'<package xmlns="urn:o" xmlns:opf="urn:o"><metadata>{metadata}</metadata>'
                f"<manifest>{items}</manifest><spine>{spine}</spine>"
                f"<guide>{places}</guide></package>",
            )
            for k, page in enumerate(pages):
                epub.writestr(f"b/t/{k}", page)
        return save("a.epub", data.getvalue())

    return write


def test_it_is_read_in_its_own_order_with_its_author(save):
    corpus = td.read_corpus(save("a.epub", as_epub(["First", "Second"])), window=1)
    assert [corpus.vocabulary[k] for k in corpus.counts.indices] == ["first", "second"]
    assert corpus.metadata["author"].tolist() == ["Austen"] * 2


@pytest.mark.parametrize(
    ("pages", "guide"),
    [
        (['<body epub:type="frontmatter"><p>Extra</p></body>', STORY], {}),
        ([STORY, '<section epub:type="endnotes z3998:x"><ol><li><p>Extra</ol></section>'], {}),
        ([f'<aside epub:type="footnote">Extra</aside>{STORY}'], {}),
        ([f'<td epub:type="z3998:persona">Extra</td><td epub:type="z3998:persona"/>{STORY}'], {}),
        ([STORY, "<p>Extra"], {"notes": "1"}),
        (["<p>Extra", STORY], {"text": "1"}),
        ([f'<p>Extra</p><a id="go"/>{STORY}'], {"text": "0#go"}),
        (['<body id="toc"><p>Extra', STORY], {"toc": "0#toc"}),
        (['<a name="toc"></a><p>Extra', STORY], {"toc": "0#toc"}),
        ([f'<div id="toc">Extra</div>{STORY}'], {"toc": "0#toc"}),
        ([f'<h2 id="toc"></h2><p>Extra</p>{STORY}'], {"toc": "0#toc"}),
        ([f'{STORY}<h2 id="n"></h2><p>Extra</p>'], {"notes": "0#n"}),
    ],
)
def test_the_apparatus_is_read_only_on_request(book, bag, pages, guide):
    path, story = book(*pages, **guide), "one the tide turned at last"
    assert bag(td.read_corpus(path)) == bag(story)
    assert bag(td.read_corpus(path, apparatus=True)) == bag(f"{story} extra")


@pytest.mark.parametrize("place", ["0", "0#top", "0#absent"])
def test_a_guide_that_points_at_the_work_loses_none_of_it(book, bag, place):
    page, guide = '<a id="top"/><p>The tide turned', {"title-page": place}
    for path in (book(page, **guide), book(page, "<p>", text="0", **guide)):
        assert bag(td.read_corpus(path)) == bag("the tide turned")


@pytest.mark.parametrize(
    "creators",
    [
        '<creator opf:role="trl">Bo</creator><creator opf:role="aut">Ann</creator>',
        '<creator>Ann</creator><creator id="b">Bo</creator>'
        '<meta refines="#b" property="role">ill</meta>',
        '<creator>Ann</creator><creator xml:lang="ru">Анна</creator>',
    ],
)  # fmt: skip
def test_only_an_author_is_an_author(book, creators):
    corpus = td.read_corpus(book(STORY, metadata=creators), fields={"all": "creator"})
    assert corpus.metadata["author"].tolist() == ["Ann"] and ";" in corpus.metadata["all"].item()
