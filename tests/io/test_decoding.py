import pytest

import textdiss as td

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
POLISH = "Litwo! Ojczyzno moja! ty jesteś jak zdrowie. Ile cię trzeba cenić, ten tylko się dowie."
RUSSIAN = "Все счастливые семьи похожи друг на друга, каждая несчастлива по-своему."
FRENCH = "Longtemps, je me suis couché de bonne heure. À peine ma bougie éteinte, j’étais déjà là."
MARKUP = {
    "a.xml": '<?xml version="1.0" encoding="{}"?><TEI><text><body><p>{}</p></body></text></TEI>',
    "a.html": '<html><head><meta charset="{}"></head><body><p>{}</p></body></html>',
    "a.htm": '<META http-equiv="Content-Type" content="text/html; charset={}"><p>{}',
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-16", "utf-32"])
@pytest.mark.parametrize("text", ["The café sold it for €3million last year.", POLISH, RUSSIAN])
def test_unicode_needs_no_mark_and_gets_no_warning(save, bag, text, encoding):
    assert bag(td.read_corpus(save("a.txt", text, encoding))) == bag(text)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (POLISH, "cp1250"),
        (POLISH, "iso8859-2"),
        (RUSSIAN, "cp1251"),
        (RUSSIAN, "koi8-r"),
        (FRENCH, "mac-roman"),
        ("Bugün hava çok güzel, çocuklar dışarıda oynuyor ve öğretmen şarkı söylüyor.", "cp1254"),
        ("天下大势，分久必合，合久必分。周末七国分争，并入于秦。", "gb18030"),
    ],
)
def test_a_code_page_is_guessed_aloud_or_named(save, bag, text, encoding):
    path = save("a.txt", text, encoding)
    with pytest.warns(UserWarning, match="guessed: .* for '.*a.txt'"):
        assert bag(td.read_corpus(path)) == bag(text)
    assert bag(td.read_corpus(path, encoding=encoding)) == bag(text)


def test_one_warning_names_each_file_and_its_code_page(save, tmp_path):
    save("a.txt", POLISH, "cp1250"), save("b.txt", RUSSIAN, "cp1251"), save("c.txt", "Plain.")
    with pytest.warns(UserWarning) as said:
        td.read_corpus(tmp_path)
    (warning,) = said
    assert f"cp1250 for '{tmp_path}/a.txt'; cp1251 for '{tmp_path}/b.txt'." in str(warning.message)
    assert warning.filename == __file__


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_outranks_a_named_code_page(save, bag, encoding):
    assert bag(td.read_corpus(save("a.txt", RUSSIAN, encoding), encoding="cp1251")) == bag(RUSSIAN)


@pytest.mark.parametrize("name", MARKUP)
@pytest.mark.parametrize(
    ("text", "declared", "saved_as"),
    [
        ("Ça été où", "ISO-8859-1", "iso8859-1"),
        ("Dağ ışık şeker", "iso-8859-9", "iso8859-9"),
        ("Ābols ķirsis ņemt", "iso-8859-4", "iso8859-4"),
        ("Příliš žluťoučký kůň", "iso-8859-2", "iso8859-2"),
        ("Ça été où", "IBM850", "cp850"),
        ("朱镕基说", "gb2312", "gbk"),
        ("L’œuvre où", "ISO-8859-1", "cp1252"),  # as Windows writes it, and browsers read it
        ("Ça été où", "ISO-8859-1", "utf-8"),
        ("Да нет", "koi8-r", "utf-8"),
        ("Ça été où", "ISO-8859-1", "utf-16"),
    ],
)
def test_markup_is_in_unicode_or_as_it_declares(save, bag, name, text, declared, saved_as):
    path = save(name, MARKUP[name].format(declared, text), saved_as)
    assert bag(td.read_corpus(path)) == bag(text)


@pytest.mark.parametrize("name", MARKUP)
def test_a_false_declaration_gives_way_to_a_guess_or_a_named_code_page(save, bag, name):
    path = save(name, MARKUP[name].format("utf-8", FRENCH * 5), "cp1252")
    with pytest.warns(td.AssumptionWarning, match="guessed"):
        assert bag(td.read_corpus(path)) == bag(FRENCH * 5)
    path = save(name, MARKUP[name].format("iso-8859-1", RUSSIAN), "cp1251")
    assert bag(td.read_corpus(path, encoding="cp1251")) == bag(RUSSIAN)


def test_a_declaration_may_come_late(save, bag):
    page = (
        f'<html><head><script>{"a < b;" * 200}{" " * 9000}</script><meta charset="iso-8859-4">Ābols'
    )
    assert bag(td.read_corpus(save("a.html", page, "iso8859-4"))) == bag("Ābols")


@pytest.mark.parametrize(("name", "encoding"), [("Molière", "cp1252"), ("Němcová", "cp1250")])
def test_a_toss_up_is_refused_until_the_encoding_is_named(save, name, encoding):
    text, sheet = save(f"{name}.txt", "Words"), save("m.csv", f"file,by\n{name},{name}\n", encoding)
    counts = save("c.csv", f"id,the,{name}\na,1,2\n", encoding)
    with pytest.raises(ValueError, match="m.csv .*too few words.*encoding="):
        td.read_corpus(text, sheet)
    with pytest.raises(ValueError, match="c.csv .*too few words.*encoding="):
        td.Corpus.from_counts(counts)
    assert td.read_corpus(text, sheet, encoding=encoding).metadata["by"].tolist() == [name]
    assert td.Corpus.from_counts(counts, encoding=encoding).vocabulary == [name, "the"]


def test_the_whole_file_is_looked_at(save):
    path = save("a.txt", "plain words " * 50_000 + FRENCH, "cp1252")
    with pytest.warns(UserWarning, match="guessed"):
        assert "couché" in td.read_corpus(path).vocabulary


@pytest.mark.parametrize(
    ("data", "encoding", "cause"),
    [
        (bytes(range(256)) * 9, None, "does not look like text"),
        (FRENCH.encode("cp1252"), "utf-8", "as utf-8"),
        (b"words", "klingon", "klingon"),
    ],
)
def test_bytes_that_are_not_that_text_are_refused(save, data, encoding, cause):
    with pytest.raises(ValueError, match=f"a.txt.*{cause}"):
        td.read_corpus(save("a.txt", data), encoding=encoding)
