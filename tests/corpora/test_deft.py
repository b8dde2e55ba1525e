from xml.etree import ElementTree

import pytest

from pairsim import DataError, load_corpus, read_pairs, read_ratings
from pairsim.files import SAMPLE
from pairsim.similarity.gold import with_avg_and_vote

pytestmark = pytest.mark.filterwarnings("error")
ANNOTATORS = ["A1", "A2", "A3", "A4", "A5"]


def pair(attributes='id="1" scores="4,3.5,3,4,4"', source="L'été"):
    return f"<paire {attributes}><source>{source}</source><cible>b</cible></paire>\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Load `deft2020` from a training file with one ordinary pair, and these test pairs."""
    monkeypatch.setenv("PAIRSIM_DATA", str(tmp_path))
    (folder := tmp_path / "deft2020").mkdir()

    def load(*pairs, prologue="", encoding="utf-8"):
        for name, body in (("t1-train.xml", pair()), ("t1-test.xml", "".join(pairs))):
            (folder / name).write_bytes(f"{prologue}<doc>\n{body}</doc>".encode(encoding))
        return load_corpus("deft2020")

    return load


@pytest.fixture
def read(tmp_path):
    def read(*pairs, prologue="", encoding="utf-8"):
        text = f"{prologue}<doc>\n{''.join(pairs)}</doc>"
        (path := tmp_path / "t1.xml").write_bytes(text.encode(encoding))
        return read_ratings(path)

    return read


def test_the_sample_is_what_elementtree_finds():
    path = SAMPLE / "sample-fr" / "t1-train.xml"
    ratings, elements = read_ratings(path), ElementTree.parse(path).findall("paire")
    assert list(ratings.scores) == ANNOTATORS
    assert ratings.scores.to_numpy().tolist() == [
        [float(score) for score in element.get("scores").split(",")] for element in elements
    ]
    assert ratings.pairs[["text_a", "text_b", "id", "vote", "mean"]].to_numpy().tolist() == [
        [e[0].text, e[1].text, e.get("id"), float(e.get("vote")), float(e.get("moy"))]
        for e in elements
    ]
    assert read_pairs(path)["score"].equals(ratings.pairs["mean"])


@pytest.mark.parametrize(
    "scores", ["[4, 3.5, 3, 4, 4]", " 4 3.5 3 4 4 ", "4;3,5;3;4;4", "['4','3.5','3','4','4']"]
)
def test_spellings_of_the_scores(read, load, scores):
    assert load(pair(f'scores="{scores}"')).scores.iloc[1].tolist() == [4, 3.5, 3, 4, 4]
    assert read(pair(f'scores="{scores}"')).scores.to_numpy().tolist() == [[4, 3.5, 3, 4, 4]]


@pytest.mark.parametrize("encoding", ["ISO-8859-15", "UTF-16", "windows-1252", "macintosh"])
def test_a_declared_encoding(read, load, encoding):
    prologue = f'<?xml version="1.0" encoding="{encoding}"?>'
    ratings = read(pair(source="Œuf &amp; <i>été</i>"), prologue=prologue, encoding=encoding)
    assert ratings.pairs["text_a"].tolist() == ["Œuf & été"]
    ratings = load(pair(source="Œuf"), prologue=prologue, encoding=encoding)
    assert ratings.pairs["text_a"].tolist() == ["L'été", "Œuf"]


def test_a_wrapped_sentence_is_one_line(read):
    assert read(pair(source="\n  Il fait\n  beau.\n")).pairs["text_a"].tolist() == ["Il fait beau."]


def test_pairs_without_scores_are_kept(read):
    assert read(pair('id="1"'), pair()).scores.count(axis=1).tolist() == [0, 5]
    assert read(pair('id="1"')).scores.count().to_dict() == dict.fromkeys(ANNOTATORS, 0)


def test_a_negative_id_is_left_out(read):
    assert read(pair(), pair('id="-1" scores="junk"')).pairs["id"].tolist() == ["1"]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (pair('scores="1,2,3"'), "3 scores"),
        (pair('scores="1,2,x,4,5"'), "in 'A3', 'x'"),
        ("<paire><source>a</source></paire>", "needs one <source> and one <cible>"),
        ("<source>a</source>", "without a <paire>"),
        (pair(source="a & b"), "broken XML"),
        ("<a>" * 1000, "50 levels of nesting"),
        (pair(source=pair()), "a <paire> inside another"),
    ],
    ids=range(7),
)
def test_a_wrong_pair_gets_its_line_and_cause(read, second, message):
    with pytest.raises(DataError, match=rf"t1\.xml, line 3: .*{message}"):
        read(pair(), second)


@pytest.mark.parametrize("prologue", ["\n\n", '\n\n<?xml version="1.0"?>'])
def test_blank_lines_at_the_top_count_in_a_line_number(read, prologue):
    with pytest.raises(DataError, match="line 5: 3 scores"):
        read(pair(), pair('scores="1,2,3"'), prologue=prologue)


@pytest.mark.parametrize(
    "doctype", ['[<!ENTITY x "text">]', '[<!ENTITY x SYSTEM "other.txt">]', 'SYSTEM "other.dtd"']
)
def test_entities_are_refused(read, doctype):
    with pytest.raises(DataError, match="entity that is not allowed.*('x'|&x;)"):
        read(pair(source="&x;"), prologue=f"<!DOCTYPE doc {doctype}>")


def test_the_sample_is_read_like_a_users_files():
    sample = load_corpus("sample-fr")
    train = read_ratings(SAMPLE / "sample-fr" / "t1-train.xml")
    assert sample.scores[sample.pairs.split == "train"].equals(train.scores)
    assert sample.pairs.text_a[:90].tolist() == train.pairs.text_a.tolist()


def test_a_test_pair_with_only_a_mean_and_a_vote_counts_for_avg_and_vote(load):
    ratings = load(pair('moy="2,5" vote="1"'), pair('id="3"'), pair('moy="0.4" vote="0"'))
    assert ratings.scores.count(axis=1).tolist() == [5, 0, 0]
    targets = with_avg_and_vote(ratings.scores, ratings.pairs)
    assert targets[["Avg", "Vote"]].to_numpy().tolist() == [[4, 4], [3, 1], [0, 0]]


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ('scores="1,2,3"', "five scores"),
        ('scores="1,2,3,4,5,5"', "five scores"),
        ('scores="1,2,x,4,5"', "'x' is not a score"),
        ('moy="44"', "'44' is not a score"),
        ('vote="-1"', "'-1' is not a score"),
    ],
)
def test_a_wrong_score_in_the_corpus_gets_its_line(load, attributes, message):
    with pytest.raises(DataError, match=rf"t1-test\.xml, line 2: .*{message}"):
        load(pair(attributes))
