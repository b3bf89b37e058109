import pandas as pd
import pytest

import textdiss as td

pytestmark = pytest.mark.filterwarnings("ignore::textdiss.InputWarning")


@pytest.fixture
def authors(save, tmp_path):
    """Read the files 1.txt to 4.txt with some metadata, and return their authors."""
    for number in range(1, 5):
        save(f"texts/{number}.txt", "Some words.")

    def read(sheet):
        sheet = save("m.csv", sheet) if isinstance(sheet, str) else sheet
        return td.read_corpus(tmp_path / "texts", sheet).metadata["author"].dropna().tolist()

    return read


@pytest.mark.parametrize(
    ("header", "ending"),
    [
        ("no,file", ".txt"),
        ("id,File", ""),
        ("id,document", ".txt"),
        ("row,id", ".0"),
        ("no,scan", ".doc"),
        (",name", ""),
    ],
)
def test_serial_numbers_lose_to_the_column_that_names_the_texts(authors, header, ending):
    rows = f"1,3{ending},Cy\n2,1{ending},Al\n3,2{ending},Bo\n4,9{ending},Di\n"
    assert authors(f"{header},author\n{rows}") == ["Al", "Bo", "Cy"]


def test_nor_does_a_leftover_index_win(authors):
    table = pd.DataFrame({"file": ["3", "1", "2"], "author": ["Cy", "Al", "Bo"]}, [1, 2, 3])
    assert authors(table) == ["Al", "Bo", "Cy"]


def test_two_columns_with_an_equal_claim_are_ambiguous(authors):
    with pytest.raises(ValueError, match="which column .*'no' and 'essay'"):
        authors("no,essay,author\n1,2,Bo\n2,1,Al\n")
    assert authors("no,essay,author\n1,1,Al\n2,2,Bo\n") == ["Al", "Bo"]


def test_numbers_beside_the_names_of_other_files_get_a_warning(authors):
    with pytest.warns(UserWarning, match="'file' .* names none of the files"):
        authors("no,file,author\n1,x.txt,Al\n2,y.txt,Bo\n")


def test_a_date_is_no_path(authors):
    assert authors("essay,day,author\n1,2020/1/2,Al\n2,2020/1/1,Bo\n") == ["Al", "Bo"]


def test_a_row_of_data_is_never_the_header(authors):
    assert authors(",author,year\n9,Di,1872\n1,Al,1815\n") == ["Al"]
    assert authors(",author,kind\n1.txt,Al,file\n2.txt,Bo,scan\n") == ["Al", "Bo"]
    with pytest.raises(ValueError, match="which row of .*m.csv is the header"):
        authors("9.txt,Di\n1.txt,Al\n")


def test_a_text_may_be_called_what_a_column_is(save):
    texts = [save(f"{name}.txt", "Some words.") for name in ("name", "author")]
    corpus = td.read_corpus(texts, save("m.csv", "name,author\nname,Al\nauthor,Bo\n"))
    assert corpus.metadata["author"].to_dict() == {"name": "Al", "author": "Bo"}


def test_metadata_may_be_json_or_parquet(authors, save):
    table = pd.DataFrame({"file": ["2.txt", "1.txt"], "author": ["Bo", "Al"]})
    assert authors(save("m.json", table.to_json(orient="records"))) == ["Al", "Bo"]
    assert authors(save("m.json", table.set_index("file").to_json())) == ["Al", "Bo"]
    assert authors(save("m.parquet", table.to_parquet())) == ["Al", "Bo"]


def workbook(path, **sheets):
    with pd.ExcelWriter(path) as book:
        for title, columns in sheets.items():
            pd.DataFrame(columns).to_excel(book, sheet_name=title, index=False)
    return path


def test_each_sheet_may_add_rows_or_columns(authors, tmp_path):
    early, late = {"id": [1, 2], "author": ["Al", "Bo"]}, {"File": ["3.txt"], "Author": ["Cy"]}
    years, key = {"id": [2, 1], "year": [1852, 1851]}, {"code": [1, 2], "author": ["man", "woman"]}
    path = workbook(tmp_path / "m.xlsx", early=early, late=late, years=years, key=key)
    with pytest.warns(td.LeftOutWarning, match="as a sheet .*: 'key'"):
        table = td.read_corpus(tmp_path / "texts", path).metadata.fillna("")
    assert table.to_dict("list") == {
        "author": ["Al", "Bo", "Cy", ""],
        "year": ["1851", "1852", "", ""],
    }
    with pytest.raises(ValueError, match="'early' .* 'draft' .* disagree on the 'author' of '2'"):
        authors(workbook(path, early=early, draft={"id": [1, 2], "author": ["al", "Di"]}))


@pytest.mark.parametrize("pattern", ["{author}_{title}", "{author}_{title}.txt"])
def test_names_give_metadata(save, tmp_path, pattern):
    for name in ("Austen_Emma", "Eliot_Silas_Marner", "stray"):
        save(f"{name}.txt", "Some words.")
    with pytest.warns(UserWarning, match="do not fit name_pattern .*: 'stray'"):
        table = td.read_corpus(tmp_path, name_pattern=pattern).metadata
    assert table.to_dict("list") == {
        "author": ["Austen", "Eliot", None],
        "title": ["Emma", "Silas_Marner", None],
    }


def test_a_pattern_may_reach_into_folders_and_a_sheet_outranks_it(save, tmp_path):
    save("Austen/1815 Emma.txt", "Some words.")
    sheet = pd.DataFrame({"file": ["1815 Emma"], "Year": [1816]})
    corpus = td.read_corpus(tmp_path, sheet, name_pattern="{author}/{year} {}")
    assert corpus.metadata.to_dict("records") == [{"Year": 1816, "author": "Austen"}]


@pytest.mark.parametrize("pattern", ["author_title", "{author", "{a}{b}", "{year:d}", "{a}-{b}"])
def test_a_pattern_that_gives_nothing_is_refused(save, pattern):
    with pytest.raises(ValueError, match="name_pattern"):
        td.read_corpus(save("Austen_Emma.txt", "Some words."), name_pattern=pattern)
