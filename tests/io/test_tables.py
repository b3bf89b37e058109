import gzip
import json
import lzma

import pandas as pd
import pytest

import textdiss as td

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
TABLE = pd.DataFrame({
    "id": ["007", "b", "c"],
    "text": ['The sea, "grey"\nand long.', "A tax; on bread.", "Calm | calm."],
    "author": ["Al", "Bo", "Al"],
})  # fmt: skip


def assert_is_the_table(corpus):
    clean = td.read_corpus(TABLE)
    assert (corpus.ids, corpus.vocabulary) == (clean.ids, clean.vocabulary)
    assert (corpus.counts != clean.counts).nnz == 0
    assert corpus.metadata["author"].tolist() == ["Al", "Bo", "Al"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", TABLE.to_csv()),
        ("t.csv", "text\n\n" + TABLE.to_csv(index=False, sep=";")),
        ("t.csv", "Essays,2024,draft\n" + TABLE.to_csv(index=False)),
        ("t.csv", TABLE.to_csv(index=False).replace('",', '" ,')),
        ("t.csv", TABLE.rename(columns={"id": "doc_id"}).to_csv(index=False)),
        ("t.txt", TABLE.to_csv(index=False, sep="\t").encode("utf-16")),
        ("t.tab", TABLE.set_axis([1, 2, 3]).to_csv(sep="\t", index_label=False)),
        ("t.CSV.GZ", gzip.compress(TABLE.to_csv(index=False).encode())),
        ("t.jsonl.xz", lzma.compress(TABLE.to_json(orient="records", lines=True).encode())),
        ("t.parquet", TABLE.to_parquet()),
        ("t.parquet", TABLE.set_index("id").to_parquet()),
        ("t.json", TABLE.to_json(orient="records", lines=True)),
        ("t.json", TABLE.set_index("id").to_json(orient="index")),
        ("t.json", json.dumps(TABLE.to_dict("list"))),
        *(("t.json", TABLE.to_json(orient=o)) for o in ("records", "columns")),
    ],
    ids=lambda value: str(value)[:12],
)
def test_any_way_to_save_a_table_gives_the_same_corpus(save, name, content):
    assert_is_the_table(td.read_corpus(save(name, content)))


def test_json_may_map_ids_to_texts_but_not_one_id_twice(save):
    assert td.read_corpus(save("t.json", '{"a": "One.", "b": "Two."}')).ids == ["a", "b"]
    with pytest.raises(ValueError, match="t.json has the duplicate key 'a'"):
        td.read_corpus(save("t.json", '{"a": "One.", "a": "Two."}'))


@pytest.mark.parametrize(
    "rows",
    [
        'a,"He said no\nb,Second\nc,Third\n',
        'a,"He said no\nb,Second\nc,"Third, quoted"\nd,Fourth\n',
        'a,"Cut off, in the mid',
    ],
)
def test_an_open_quote_is_refused_with_its_line(save, rows):
    with pytest.raises(ValueError, match="quote on line 2 of .*t.csv"):
        td.read_corpus(save("t.csv", "id,text\n" + rows))


@pytest.mark.parametrize("header", ["id,text", "text\tparty"])
def test_two_stray_quotes_that_pair_up_get_a_warning(save, header):
    rows = {
        "id,text": 'a,"He said\nMr B,Second, too\nc,It is 5"\nd,Fourth\n',
        "text\tparty": '"We shall\tx\nOn the beaches\ty\nnever"\tx\nLast\ty\n',
    }
    with pytest.warns(UserWarning, match="line 2 .*stray quote"):
        td.read_corpus(save("t.csv", f"{header}\n{rows[header]}"))


def test_tabs_need_no_quoting(save):
    corpus = td.read_corpus(save("t.tsv", 'id\ttext\na\t"He said no\nb\t"Well," he said\nc\tEnd\n'))
    assert corpus.lengths.tolist() == [3, 3, 1]


@pytest.mark.parametrize("name", ["t.csv", "t.tsv"])
def test_one_column_is_not_split(save, name):
    corpus = td.read_corpus(save(name, 'Text\nWell, yes; so\ntext\n"Two\nlines"\nAny, text, too\n'))
    assert corpus.lengths.tolist() == [3, 1, 2, 3]


@pytest.mark.parametrize("separator", ",;\t")
def test_a_sound_table_without_the_column_is_not_blamed_for_its_quotes(save, separator):
    table = TABLE.rename(columns={"text": "body"}).to_csv(index=False, sep=separator)
    with pytest.raises(
        ValueError, match="no column 'text', and starts with 'id', 'body', 'author'"
    ):
        td.read_corpus(save("t.csv", table))


def test_a_row_of_data_is_never_the_header(save):
    rows = "0,Some words,photo\n1,More words,text\n2,Last words,link\n"
    assert len(td.read_corpus(save("t.csv", ",text,kind\n" + rows))) == 3
    with pytest.raises(ValueError, match="t.csv has no column 'text'.*text_column="):
        td.read_corpus(save("t.csv", "no,body,kind\n" + rows))
    with pytest.raises(ValueError, match="has no column 'text'"):
        td.read_corpus(save("t.csv", "id,type,body\n1,text,a\n2,text,b\n"))


@pytest.mark.parametrize(
    "content",
    [
        '{"id": "a", "body": "b"}',
        '{"text": "One record", "author": "Al"}',
        '["One", "Two"]',
        json.dumps({"text": "About this set", "items": TABLE.to_dict("records")}),
        *(TABLE.to_json(orient=orient) for orient in ("split", "table")),
    ],
)
def test_json_in_another_layout_is_refused_and_not_misread(save, content):
    with pytest.raises(ValueError, match="t.json is not a table. Give a list"):
        td.read_corpus(save("t.json", content))


def workbook(path, **sheets):
    with pd.ExcelWriter(path) as book:
        for title, table in sheets.items():
            table.to_excel(book, sheet_name=title, index=False)
            book.sheets[title].sheet_state = "hidden" if title == "hidden" else "visible"
    return path


def test_every_sheet_is_read_or_named(tmp_path):
    later = TABLE[2:].rename(columns=str.title)
    notes = pd.DataFrame({"body": ["Not a column of texts."]})
    codebook = pd.DataFrame({"Codebook": ["text", "author"], "": ["the speech", "who gave it"]})
    sheets = {"early": TABLE[:2], "late": later, "notes": notes, "key": codebook, "hidden": TABLE}
    path = workbook(tmp_path / "t.xlsx", **sheets)
    with pytest.warns(UserWarning, match="Skipped, as a sheet .*: 'notes', 'key', 'hidden'"):
        corpus = td.read_corpus(path)
    assert_is_the_table(corpus)
    assert corpus.metadata["table"].tolist() == ["early", "early", "late"]


def test_what_excel_does_to_a_cell_is_undone_or_named(tmp_path):
    table = pd.DataFrame({"text": ["a " * 16_383 + "b"], "note": ["One_x000D_\nTwo"]})
    with pytest.warns(UserWarning, match="32,767 characters"):
        corpus = td.read_corpus(workbook(tmp_path / "t.xlsx", only=table))
    assert corpus.metadata["note"].tolist() == ["One\r\nTwo"]


def test_several_tables_are_one_corpus(save, tmp_path):
    first, second = save("x.csv", TABLE[:2].to_csv()), save("y.parquet", TABLE[2:].to_parquet())
    assert_is_the_table(td.read_corpus([first, second]))
    assert_is_the_table(td.read_corpus(tmp_path))
    with pytest.raises(ValueError, match="duplicate ids in .*x.csv and .*z.csv: '007'"):
        td.read_corpus([first, save("z.csv", TABLE[:1].to_csv())])
    unnamed = [save(f"{year}.csv", "text\nSome words\n") for year in (2019, 2020)]
    assert td.read_corpus(unnamed).ids == ["2019/0", "2020/0"]


def test_empty_texts_can_be_skipped_and_the_rest_keep_their_metadata(save):
    path = save("t.csv", "id,text,n\na,🙂🙂,1\nb,Words,2\nc,,3\nd,More,4\n")
    with pytest.raises(ValueError, match="t.csv: 'a', 'c' has no words.*empty='skip'"):
        td.read_corpus(path)
    with pytest.warns(UserWarning, match="no words: 'a', 'c'"):
        assert td.read_corpus(path, empty="skip").metadata["n"].to_dict() == {"b": "2", "d": "4"}


@pytest.mark.parametrize("name", ["t.json", "t.jsonl", "t.parquet", "t.xlsx", "t.csv.gz"])
def test_a_damaged_table_is_named(save, name):
    with pytest.raises(ValueError, match=name):
        td.read_corpus(save(name, '[{"text": "Cut'))


def test_a_saved_corpus_is_not_taken_for_a_table(tmp_path):
    td.read_corpus(TABLE).save(tmp_path / "c.parquet")
    with pytest.raises(ValueError, match="Corpus.load"):
        td.read_corpus(tmp_path / "c.parquet")


@pytest.mark.parametrize("dtype", [object, "string[python]", "string[pyarrow]", "category"])
def test_strings_are_read_alike_however_pandas_holds_them(dtype):
    table = pd.DataFrame({"id": ["007", "é", "c"], "text": ["One.", None, "你好"]}, dtype=dtype)
    with pytest.warns(UserWarning, match="as empty, with no words: 'é'"):
        corpus = td.read_corpus(table, empty="skip")
    assert (corpus.ids, corpus.vocabulary) == (["007", "c"], ["one", "你", "好"])
