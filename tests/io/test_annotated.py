import gzip

import pandas as pd
import pytest
from document_writers import tei

import textdiss as td

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
TOKENS = [("Gulls", "gull", "NNS"), ("do", "do", "VBP"), ("n't", "not", "RB"), ("!", "!", ".")]


def row(number, word, lemma="_", tag="_", misc="_"):
    return "\t".join([number, word, lemma, "_", tag, "_", "0", "root", "_", misc]) + "\n"


CONLLU = "".join([
    "# text = Gulls don't!\n", row("1", *TOKENS[0]), row("1.1", "elided"),
    row("2-3", "don't", misc="SpaceAfter=No"),
    *(row(str(k + 1), *TOKENS[k]) for k in (1, 2, 3)), "\n",
])  # fmt: skip


def vertical(*order):
    lines = ["\t".join(token[k] for k in order) for token in TOKENS]
    return "<s>\n{}\n{}\n<g/>\n{}\n<g/>\n{}\n</s>\n".format(*lines)


FILES = [
    ("a.conllu", CONLLU),
    ("a.conllu", CONLLU.replace("\n", "\r\n").encode("utf-16")),
    ("a.conllu.gz", gzip.compress(CONLLU.encode())),
    ("a.txt", CONLLU),
    ("a.vrt", vertical(0, 1, 2)),
    ("a.vert", f'<doc id="only">\n{vertical(0, 2, 1)}</doc>\n'),
    ("a.txt", vertical(0, 2, 1)),
    ("a.vrt", "<!-- #vrt positional-attributes: pos word lemma/ -->\n" + vertical(2, 0, 1)),
]


@pytest.mark.parametrize(("name", "content"), FILES, ids=range(len(FILES)))
@pytest.mark.parametrize(
    ("tokenizer", "tokens"),
    [
        ("unicode", "gulls don't"),
        ("punctuated", "gulls don't !"),
        ("segmented", "gulls do n't"),
        ("lemmas", "gull do not"),
        ("tags", "nns vbp rb ."),
    ],
)
def test_annotated_text_is_its_words_or_their_annotations(save, name, content, tokenizer, tokens):
    corpus = td.read_corpus(save(name, content), tokenizer=tokenizer)
    assert corpus.ids == ["a"] and corpus.lengths.tolist() == [len(tokens.split())]
    passages = corpus.passages(1)
    assert [passages.vocabulary[k] for k in passages.counts.indices] == tokens.split()


def test_tei_may_have_lemmas_and_tags(save):
    words = "".join('<w lemma="{1}" pos="{2}">{0}</w>'.format(*token) for token in TOKENS)
    path = save("a.xml", tei(f'<speaker><w lemma="no" pos="no">No</w></speaker><p>{words}</p>'))
    assert td.read_corpus(path, tokenizer="lemmas").vocabulary == ["do", "gull", "not"]
    assert td.read_corpus(path, tokenizer="tags").vocabulary == [".", "nns", "rb", "vbp"]


def test_each_document_is_a_text(save, tmp_path):
    save("tree.conllu", f"# newdoc id = x\n{CONLLU}# newdoc\n{CONLLU}{CONLLU}")
    documents = (f'<doc id="{k}" author="A &amp; B">\n{vertical(0)}</doc>\n' for k in "xy")
    save("web.vrt", f"<corpus>\n{''.join(documents)}</corpus>\n")
    corpus = td.read_corpus(tmp_path)
    assert corpus.ids == ["tree/1", "tree/2", "web/1", "y"]
    assert corpus.lengths.tolist() == [2, 4, 2, 2]
    assert corpus.metadata.loc["y"].to_dict() == {"collection": "web", "author": "A & B"}


def test_a_tagger_may_not_know_a_lemma(save):
    path = save("a.vrt", "Gulls\tNNS\tgull\nskreak\tVVP\t<unknown>\n<\tSYM\t<\n")
    assert td.read_corpus(path, tokenizer="lemmas").vocabulary == ["gull", "skreak"]


def test_lemmas_are_never_made_up_nor_compared_with_words(save):
    bare = [
        save("a.txt", "Gulls"),
        save("b.xml", tei("<w>Gulls</w>")),
        save("c.vrt", vertical(0, 2)),
    ]
    for source in (*bare, pd.DataFrame({"text": ["Gulls"]})):
        with pytest.raises(ValueError, match="has no lemmas"):
            td.read_corpus(source, tokenizer="lemmas")
    with pytest.raises(ValueError, match="has no lemmas"):
        td.Corpus.from_texts({"a": "Gulls"}, tokenizer="lemmas")
    lemmas = td.read_corpus(save("d.conllu", CONLLU), tokenizer="lemmas")
    with pytest.raises(ValueError, match="tokenised differently"):
        td.concat([lemmas, td.read_corpus(bare[0])])


def test_prose_with_tabs_is_prose_and_broken_conllu_is_named(save, bag):
    for prose in (
        "1\tIn the beginning\n2\tAnd the earth\n3\tLight\n",
        "A\tgull\tcried\nIt\tflew\n",
    ):
        assert bag(td.read_corpus(save("a.txt", prose))) == bag(prose)
    with pytest.raises(ValueError, match="a.conllu is not CoNLL-U: '1 Gulls gull"):
        td.read_corpus(save("a.conllu", CONLLU.replace("\t", " ")))
