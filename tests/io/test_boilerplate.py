import pytest

from textdiss.io.documents.boilerplate import strip_boilerplate

BOOK = "Chapter one.\n\nIt was produced by nobody, and ended well."
START, END = (
    "*** START OF THIS PROJECT GUTENBERG EBOOK X ***",
    "*** END OF THIS PROJECT GUTENBERG EBOOK X ***",
)


@pytest.mark.parametrize(
    "text",
    [
        f"Licence\n{START}\n{BOOK}\n{END}\nLicence",
        f"Licence\n{START}\n\nProduced by us\n\n{BOOK}\n\nEnd of Project Gutenberg's X\n{END}",
        f"***START OF THE PROJECT GUTENBERG EBOOK A LONG\nTITLE***\n{BOOK}\n{END}",
        f"Project Gutenberg\n*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*END*\n{BOOK}\n"
        "End of the Project Gutenberg Etext",
        f"Licence\n{START}\n{BOOK}\n{END}".replace("\n", "\r\r\n"),
        f"Licence\n{START}\n{BOOK}",
    ],
)
def test_every_style_of_header_leaves_the_book(text):
    assert strip_boilerplate(text) == BOOK


def test_a_text_about_gutenberg_is_kept_whole():
    text = "Gutenberg printed a Bible.\nProject Gutenberg is named after him."
    assert strip_boilerplate(text) == text


def test_small_print_after_the_book_does_not_take_the_book():
    book = "word " * 3000
    text = (
        f"{book}\n***START**THE SMALL PRINT! Project Gutenberg\nterms\n*END*THE SMALL PRINT!\nmore"
    )
    assert strip_boilerplate(text) == book.strip()


def test_no_shipped_book_kept_its_licence(sample):
    assert sample.counts[:, sample.vocabulary.index("gutenberg")].max() < 30
    assert sample.counts[:, sample.vocabulary.index("refund")].getnnz() < len(sample) / 10


def test_every_book_of_a_file_is_kept_and_no_licence():
    books = [f"Licence\n{START}\nProduced by us\n\n{BOOK} {k}\n{END}\nLicence\n" for k in range(3)]
    assert strip_boilerplate("".join(books)) == "\n\n".join(f"{BOOK} {k}" for k in range(3))


@pytest.mark.parametrize("lead", [0, 950, 965, 2000])
def test_a_marker_is_found_however_far_in_it_is(lead):
    text = "x" * lead + "\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\nCall me."
    assert strip_boilerplate(text) == "Call me."
