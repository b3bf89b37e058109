import pytest
from document_writers import tei

import textdiss as td
from textdiss.cli import main
from textdiss.corpus.dates import read_times

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
PLAY = """<div><head>Act one</head><castList><castItem>Miller</castItem></castList>
    <div><head>Dumb show</head><stage>A mill</stage></div>
    <sp><speaker>Miller</speaker><l>Who <stage>aside</stage> knocks?</l>
    <lg><head>Song</head><l>Come in</l></lg></sp><trailer>Curtain</trailer></div>"""


def header(titles="", source="", profile=""):
    return f"""<fileDesc><titleStmt><title>Emma</title>{titles}</titleStmt>
        <publicationStmt><date>2021</date></publicationStmt><sourceDesc>{source}</sourceDesc>
        </fileDesc><profileDesc>{profile}</profileDesc>"""


@pytest.fixture
def facts(save):
    def read(events="", fields=(), **parts):
        beside = f"<standOff><listEvent>{events}</listEvent></standOff><text>"
        path = save("a.xml", tei("<p>Words</p>", header(**parts)).replace("<text>", beside))
        return td.read_corpus(path, fields=fields).metadata.iloc[0].to_dict()

    return read


def test_eltec_novels_have_their_metadata_and_no_markup(source):
    corpus = td.read_corpus(source("eltec"), fields=["authorGender"])
    assert [name.split(",")[0] for name in corpus.metadata["author"]] == ["Lyall", "Jerome"]
    assert corpus.metadata["date"].tolist() == ["1887", "1901"]
    assert corpus.metadata["authorGender"].tolist() == ["F", "M"]
    assert {"div", "pb", "rend", "eltec", "zenodo", "arrowsmith"}.isdisjoint(corpus.vocabulary)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (
            "<head>One</head><l>Grey</l><l>sea</l><p><hi>L</hi>ong<lb/>day</p>",
            "one grey sea long day",
        ),
        ("<p>Sea<note>An editor's</note> <fw>Head</fw><del>old</del><add>new</add></p>", "sea new"),
        ("<p><choice><sic>teh</sic> <corr>the</corr></choice></p>", "the"),
        ('<p>Results<hi rend="superscript">1</hi> M<hi rend="sup">me</hi></p>', "results mme"),
        ("<s><w>Two</w><w>words</w></s><!-- aside -->", "two words"),
        ("<w><form>dogs</form><ana>NNS</ana></w> <date>Monday</date>’s", "dogs monday's"),
        ('<p><subst> <del>c</del> <add>b</add> </subst>at<ref target="#n">a</ref></p>', "bat"),
        ("<floatingText><body><p>Once</p></body></floatingText>", "once"),
        ("<said><label>Socrates</label> Why?</said><label>Item</label>", "why item"),
        ("<app><rdg>gray</rdg><lem>grey</lem></app>", "grey"),
        ("<app><rdg>gray</rdg><rdgGrp><rdg>green</rdg><lem>grey</lem></rdgGrp></app>", "grey"),
        ("<app><note>Late</note><wit>A</wit><rdg>grey</rdg><rdg>green</rdg></app>", "grey"),
        ("<app><rdg><app><lem>no</lem></app></rdg><lem>grey</lem></app>", "grey"),
        ("sea <app><lem/><rdg>added</rdg></app>", "sea"),
        (
            'sea <app from="#a"><lem>sea</lem></app><listApp><app><lem>sea</lem></app></listApp>',
            "sea",
        ),
        ('My fat<gap extent="1 letter"><desc>•</desc></gap>er came', "my came"),
        ('A <gap unit="character" quantity="2"/>ther, mo<gap/>er', "a"),
        ('A fa-<lb/>t<gap extent="2 letters"/>r <gap extent="1 letter"/> came', "a came"),
        ('Grey<gap extent="2 words"/>sea<gap reason="lost"/> air', "grey sea air"),
        ('天下<gap unit="character"/>势', "天下势"),
    ],
)
def test_the_words_are_the_authors(save, bag, body, words):
    assert bag(td.read_corpus(save("a.xml", tei(body)))) == bag(words)


@pytest.mark.parametrize(
    "line_end",
    [
        "-\n<lb/>",
        '-\n<lb break="no"/>\n',
        '-<pb break="no"/><fw>2</fw>\n<lb/>',
        "¬<pb/><fw>2</fw><lb/>",
        "⸗<lb/>",
        "⸗\n  ",
        '⸗<lb break="no"/>',
        '<g ref="char:EOLhyphen"/><pb/>',
        '<g ref="char:EOLunhyphen"/>',
        '<pc force="weak">=</pc>\n<lb/>',
        "<pc>-</pc><lb/>",
    ],
)
def test_a_word_is_joined_however_its_break_is_marked(save, line_end):
    corpus = td.read_corpus(save("a.xml", tei(f"<p>inter{line_end}national</p>")))
    assert corpus.vocabulary == ["international"]


def test_a_play_is_what_is_spoken(save, bag):
    path = save("a.xml", tei(PLAY))
    assert bag(td.read_corpus(path)) == bag("who knocks come in")
    unspoken = bag(td.read_corpus(path, apparatus=True)) - bag(td.read_corpus(path))
    assert unspoken == bag("act one miller dumb show a mill miller aside song curtain")


def test_what_is_left_of_a_damaged_word_can_be_had(save, bag):
    path = save("a.xml", tei('My fat<gap extent="1 letter"/>er'))
    assert bag(td.read_corpus(path, apparatus=True)) == bag("my fat er")


def test_a_mime_is_not_called_empty(save):
    with pytest.raises(ValueError, match="a.xml has only apparatus.*apparatus=True"):
        td.read_corpus(save("a.xml", tei("<stage>He falls</stage>")))


REPRINT = "<bibl><date>1971</date></bibl>"
LIFETIME = '<creation><date notBefore="1729" notAfter="1781"/></creation>'
SITTING = '<settingDesc><setting><date when="1600-03-09">March</date></setting></settingDesc>'


@pytest.mark.parametrize(
    ("parts", "date"),
    [
        ({"events": '<event type="print" when="1772"/>', "source": REPRINT}, "1772"),
        ({"events": '<event type="print" when="1887"/><event type="written" when="1775"/>'},
         "1775"),
        ({"events": '<event type="premiere" when="1772"/><event type="war" when="1756"/>'}, "1772"),
        ({"events": '<event type="print" when="1772"/>', "profile": LIFETIME}, "1772"),
        ({"events": '<event type="print" when="1772"/>', "profile": SITTING}, "1772"),
        ({"events": '<event type="print" when="1781"/>', "profile": LIFETIME}, "1781"),
        ({"profile": SITTING}, "1600-03-09"),
        ({"profile": LIFETIME}, "1729 to 1781"),
        ({"profile": '<creation><date when="1790">about 1800</date></creation>'}, "1790"),
        ({"profile": '<creation><date notAfter="1790"/></creation>'}, "1790"),
        ({"source": '<bibl><date>1971</date><date type="firstPublication">1772</date></bibl>'},
         "1772"),
        ({"source": '<bibl><date type="written"/><date type="print" when="1772"/></bibl>'}, "1772"),
        ({"source": f'{REPRINT}<bibl type="firstEdition"><date>1901</date></bibl>'}, "1901"),
        ({"source": '<msDesc><origDate from="-0442" to="-0441"/></msDesc>'}, "-442 to -441"),
        ({"source": "<bibl><author>Al, <date>1775-1817</date></author><date>1815.</date></bibl>"},
         "1815"),
        ({"source": "<biblFull><date>[1626]</date></biblFull>"}, "[1626]"),
        ({"source": "<bibl><date>1687</date></bibl>", "titles": "<author>Al, d. 1400</author>"},
         None),
        ({"source": "<biblStruct><editor>Ed</editor><date>1888</date></biblStruct>"}, None),
        ({"source": '<bibl type="printSource"><date>1888</date></bibl>'}, None),
        ({"source": REPRINT}, None),
        ({}, None),
    ],
)  # fmt: skip
def test_the_date_is_the_works_or_is_blank(facts, parts, date):
    assert facts(**parts).get("date") == date
    assert not read_times({"a": date}).unreadable


@pytest.mark.parametrize(
    "titles",
    [
        """<editor>Ed</editor><author><persName><forename>Jane</forename><surname>Austen</surname>
           </persName><idno>Q36322</idno></author>""",
        '<author><name type="forename">Jane</name> <name type="surname">Austen</name></author>',
        '<author><persName>Jane Austen</persName><persName xml:lang="ru">Остин</persName></author>',
        '<author><persName>Jane Austen</persName><persName type="pen">A Lady</persName></author>',
        '<author>Jane Austen</author><author xml:lang="ru">Остин</author>',
        '<author role="translator">Bo</author><author>Jane Austen</author>',
        '<author>Jane Austen</author><author><persName role="illustrator">Bo</persName></author>',
    ],
)
def test_an_author_has_one_name(facts, titles):
    assert facts(titles=titles)["author"] == "Jane Austen"


def test_two_authors_stay_two(facts):
    titles = (
        '<author key="1">Al</author><author key="2" xml:lang="fr">Bo</author><author>Cy</author>'
    )
    assert facts(titles=titles)["author"] == "Al; Bo; Cy"


def test_further_fields_can_be_named(facts):
    profile = '<person sex="F"/><term type="genre">Comedy</term><term>Verse</term>'
    fields = {"sex": "person/@sex", "genre": "term[@type='genre']", "date": "sourceDesc//date"}
    found = facts(profile=profile, source=REPRINT, fields=fields)
    assert found == {"title": "Emma", "date": "1971", "sex": "F", "genre": "Comedy"}
    assert facts(profile=profile, fields="term")["term"] == "Comedy; Verse"
    for field, cause in (("Term", "No header has the field 'Term'"), ("a[", "is not a path")):
        with pytest.raises(ValueError, match=cause):
            facts(profile=profile, fields=[field])


def test_the_command_line_takes_fields_and_the_apparatus(save, tmp_path, capsys):
    for k, genre in enumerate(["Comedy", "Farce", "Comedy"]):
        profile = f'<term type="genre">{genre}</term>'
        save(f"plays/{k}.xml", tei(f"<stage>{genre} ends</stage>", header(profile=profile)))
    options = ["--field", "genre=term[@type='genre']", "--pool", "genre", "--measure", "jaccard"]
    main(["compare", str(tmp_path / "plays"), "--apparatus", *options])
    assert "Farce" in capsys.readouterr().out


def collection(*members, titles=""):
    return f"<teiCorpus><teiHeader>{header(titles)}</teiHeader>{''.join(members)}</teiCorpus>"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_tei_corpus_is_many_texts(save, encoding):
    first = tei("<p>One</p>", header("<author>Bo</author>")).replace("<TEI ", '<TEI xml:id="x" ')
    nested = collection(tei("<p>Two words</p>"), tei("<p>Three more words</p>"))
    path = save("all.xml", collection(first, nested, titles="<author>Al</author>"), encoding)
    corpus = td.read_corpus(path, save("m.csv", "id,n\nx,1\nall/2,2\nall/3,3\n"))
    assert corpus.ids == ["x", "all/2", "all/3"] and corpus.lengths.tolist() == [1, 2, 3]
    assert corpus.metadata["author"].tolist() == ["Bo", "Al", "Al"]
    assert corpus.metadata["title"].count() == 1 and corpus.metadata["n"].tolist() == list("123")
    with pytest.raises(ValueError, match="all.txt holds several texts"):
        td.read_corpus(save("all.txt", path.read_bytes()))


@pytest.mark.parametrize("pattern", ["", "**/*.xml"])
def test_a_catalogue_does_not_stop_its_folder(save, tmp_path, pattern):
    save("a/__cts__.xml", "<work/>"), save("b/__cts__.xml", "<work/>")
    save("corpus.xml", collection()), save("a/a.xml", tei("<p>Words</p>"))
    with pytest.warns(td.LeftOutWarning, match="no TEI text: 'a/__cts__.xml'.*'corpus.xml'"):
        assert td.read_corpus(tmp_path / pattern).ids == ["a"]
    with pytest.raises(ValueError, match="__cts__.xml is XML but not TEI"):
        td.read_corpus(tmp_path / "b")
    save("cut.xml", "<TEI><text>")
    with pytest.raises(ValueError, match="cut.xml is not well-formed"), pytest.warns(UserWarning):
        td.read_corpus(tmp_path / pattern)
