import csv
import io
import json
import os
import random
import re
import warnings
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from pairsim import DataError, read_pairs
from pairsim.tools.reading.options import LIMITS

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*was guessed")
ROWS = [
    ["Le café coûte 3 €.", "Un café, c’est trois euros.", 1],
    ["None", "NA", 0],
    ["Il a dit : non; merci.", "=1+1", 0],
]
CLEAN = "text_a\ttext_b\tlabel\n" + "".join("\t".join(map(str, row)) + "\n" for row in ROWS)


@pytest.fixture
def read(tmp_path):
    def read(content, name="pairs.txt", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_pairs(path, **options).to_numpy().tolist()

    return read


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(read, encoding, line_end):
    assert read(CLEAN.replace("\n", line_end).encode(encoding)) == ROWS


@pytest.mark.parametrize("encoding", ["cp1251", "gbk", "cp1252"])
def test_another_encoding_is_guessed_and_named_or_else_given(read, encoding):
    words = {"cp1251": "Мост закроют в мае", "gbk": "这座桥将在五月关闭"}.get(
        encoding, "Le pont a été fermé"
    )
    content = f"text_a,text_b\n{words},b\n".encode(encoding)
    with pytest.warns(UserWarning, match="was guessed.*--encoding"):
        assert read(content) == [[words, "b"]]
    assert read(content, encoding=encoding) == [[words, "b"]]


@pytest.mark.parametrize(
    "header",
    [
        "sentence1\tsentence2\tlabel",
        "QUESTION1\tQUESTION2\tIS_DUPLICATE",
        "Phrase 1\tPhrase 2\tÉtiquette",
        "source\tcible\tparaphrase",
        "#1 String\t#2 String\tQuality",
        "",
    ],
)
def test_usual_headers_or_none(read, header):
    assert read(CLEAN.replace("text_a\ttext_b\tlabel", header)) == ROWS


@pytest.mark.parametrize("words", ["Yes No", "TRUE false", "oui NON", "1.0 0.0", "1,0 0,0"])
def test_label_words(read, words):
    yes, no = words.split()
    assert read(f"a b;c d;{yes}\ne f;g h;{no}\n") == [["a b", "c d", 1], ["e f", "g h", 0]]


def test_other_labels_need_the_positive_one_named(read):
    text = "text_a,text_b,label\na,b,same\nc,d,Other\ne,f,Same\n"
    with pytest.raises(DataError, match="line 2.*'same'.*--positive"):
        read(text)
    assert [row[2] for row in read(text, positive="same")] == [1, 0, 1]
    with pytest.raises(DataError, match="line 6.*'unsure'"):
        read(text + "g,h,other\ni,j,unsure\n", positive="same")


def test_empty_rows_and_columns_are_passed_over(read):
    assert read("\n" + CLEAN.replace("\t", "\t\t").replace("\n", "\t\n\t\t\n\n")) == ROWS


@pytest.mark.parametrize("table", [CLEAN, CLEAN.partition("\n")[2]])
def test_a_title_and_a_total_are_passed_over(read, table):
    assert read("Study of May, second round\n\n" + table + "Total\t\t1\n") == ROWS


@pytest.mark.parametrize(
    "sentences",
    [
        ['"It opens here', "and goes on", 'until it closes"'],
        ['"Stop," she said.', "plain", "plain too"],
        ['"All of it is quoted."', "plain", "plain too"],
    ],
)
def test_quotes_in_tsv_can_be_plain_text(read, sentences):
    text = "text_a\ttext_b\tlabel\n" + "".join(f"{sentence}\tb\t1\n" for sentence in sentences)
    assert [row[0] for row in read(text)] == sentences


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        ("text_a,text_b,label\n", "no rows"),
        ("text_a,text_b,label\na,b,1\nc,d\n", "line 3: 2 cells where 3"),
        ("text_a,text_b,label\na,b,1\nc,d,e,0\n", "line 3: 4 cells where 3"),
        ('text_a,text_b,label\n"a\nb",c,1\nd,e,maybe\n', "line 4.*'maybe' is an unknown label"),
        ("text_a,text_b,label\na,b,1\nc,d,\n", "line 3: 'label' is empty"),
        ("text_a,text_b,label\na,b,3.5\n", "line 2.*--score"),
        ("text_a,text_b,score\na,b,1\nc,d,high\n", "line 3.*'high' is not a number"),
        ("text_a,text_b,score\na,b,1e999\n", "line 2.*not a number"),
        ("text_a;text_b;score\na;b;900\nc;d;1,200\n", "line 3.*decimals or thousands"),
        ('text_a,text_b,label\n"a,b,1\nc,d,0\n', "line 2.*quotation mark"),
        ("left,right,match\na b,c d,1\n", "--text-a and --text-b.*1 'left', 2 'right'"),
        ("question1,sentence1,text_b\na,b,c\n", "several columns.*--text-a"),
        ("a b c d e,f g h i j,oops\nk l,m n,2.5\no p,q r,1\n", "line 1.*'oops'.*--header 1"),
        ("a b,c d,1\ne f,g h,0\n" * 9 + "i j,k l,11\n", "line 19.*unknown label"),
        ("text_a,text_b\na\0,b\n", "line 2: a NUL"),
        ('{"text_a": "a", "text_b": "b"}\n{"text_a": \n', "line 2: JSON Lines"),
        ('{"text_a": "a", "text_a": "c", "text_b": "b"}', "line 1.*twice"),
        ('{"text_a": "\\ud800", "text_b": "b"}', "line 1: JSON Lines"),
        (b"PK\x03\x04 cut short", "not a readable workbook"),
        (b"\xd0\xcf\x11\xe0", "Save it as xlsx"),
    ],
)
def test_a_wrong_file_gets_its_name_line_and_cause(read, text, message):
    with pytest.raises(DataError, match=rf"pairs\.txt.*{message}"):
        read(text)


def test_a_path_that_is_no_file(tmp_path):
    with pytest.raises(DataError, match="absent.csv"):
        read_pairs(tmp_path / "absent.csv")
    with pytest.raises(DataError, match="a folder"):
        read_pairs(tmp_path)


def test_columns_by_name_or_number(read):
    text = "match,left,right\n1,a b,c d\n"
    assert read(text, text_a="Left", text_b=3, label="1") == [["a b", "c d", 1]]
    with pytest.raises(DataError, match="--label 'gold' names no column"):
        read(text, label="gold")


def test_a_source_column_gives_way_to_numbered_sentences(read):
    assert read("source,sentence1,sentence2,target\nnews,a,b,1\n") == [["a", "b", 1]]


def test_sheets(read):
    table = [["text_a", "text_b", "label"], *ROWS]
    assert read(workbook(Help=[["Label each pair."]], Data=table)) == ROWS
    two = workbook(First=table[:2], Second=table)
    with pytest.raises(DataError, match="--sheet: 'First', 'Second'"):
        read(two)
    assert read(two, sheet="second") == ROWS


def test_a_tab_of_formulas_without_results_still_counts_as_a_table(read):
    formulas = [["a", "=1+2"], ["=2+2", "b"]]
    with pytest.raises(DataError, match="several sheets hold a table"):
        read(workbook(S=[["text_a", "text_b", "score"], ["a", "b", 3]], T=formulas))


def test_a_formula_gives_its_stored_result(read):
    source = zipfile.ZipFile(
        io.BytesIO(workbook(S=[["text_a", "text_b", "score"], ["a", "b", "=1+2"]]))
    )
    with zipfile.ZipFile(content := io.BytesIO(), "w") as target:
        for name in source.namelist():
            target.writestr(name, re.sub(rb"<v ?/>|<v></v>", b"<v>3</v>", source.read(name)))
    assert read(content.getvalue()) == [["a", "b", 3.0]]


@pytest.mark.parametrize(
    ("unit", "content"),
    [
        ("bytes", CLEAN),
        ("rows", CLEAN),
        ("cells", CLEAN),
        ("columns", CLEAN),
        ("characters in a cell", CLEAN),
        ("bytes when unpacked", workbook(S=ROWS)),
        ("cells", workbook(S=ROWS)),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_limits(read, monkeypatch, unit, content):
    monkeypatch.setitem(LIMITS, unit, 2)
    with pytest.raises(DataError, match=f"limit of 2 {unit}"):
        read(content)


def test_very_long_or_deep_input(read):
    with pytest.raises(DataError, match="line 2: over the limit of 32,767 characters"):
        read("text_a,text_b\n" + "x" * 200_000 + ",b\n")
    with pytest.raises(DataError, match="line 1: JSON"):
        read('{"text_a": ' + "[" * 200_000)


PIECES = ["été", "None", "a,b", "c;d", '"', 'say "x"', "l’eau", "\n", "\t", "=1", "12", "€", "\\"]


@pytest.mark.parametrize("seed", range(60))
def test_what_other_libraries_write_is_read(read, seed):
    draw = random.Random(seed)

    def sentence():
        return " ".join([draw.choice(['"So', "The"]), *draw.choices(PIECES, k=3), "end"])

    graded = draw.random() < 0.5
    rows = [
        [sentence(), sentence(), round(draw.uniform(1.1, 5), 3) if graded else draw.randint(0, 1)]
        for _ in range(draw.randint(1, 12))
    ]
    header = ["Sentence 1", "Sentence 2", "score" if graded else "label"]
    form = draw.choice([",", ";", "\t", ",", ";", "\t", "xlsx", "jsonl"])
    if form == "xlsx":
        content = workbook(S=[header] * draw.randint(0, 1) + rows)
    elif form == "jsonl":
        content = "\n".join(json.dumps(dict(zip(header, row, strict=True))) for row in rows)
    else:
        content = (
            pd.DataFrame(rows, columns=header)
            .to_csv(
                sep=form,
                index=False,
                header=draw.random() < 0.6,
                decimal=draw.choice(".,"),
                quoting=draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
                lineterminator=draw.choice(["\n", "\r\n"]),
            )
            .encode(draw.choice(["utf-8", "utf-8-sig", "utf-16"]))
        )
    assert read(content) == rows


def test_a_damaged_file_is_read_or_refused_but_never_crashes(read):
    warnings.simplefilter("ignore", UserWarning)
    draw, outcomes = random.Random(0), set()
    for _ in range(400):
        content = bytearray(CLEAN.replace("\t", draw.choice("\t;")).encode())
        for _ in range(draw.randint(1, 4)):
            at = draw.randrange(len(content) + 1)
            content[at : at + draw.randint(0, 12)] = bytes(draw.choices(b'\t\n",;1 \xe9', k=2))
        try:
            outcomes.add(type(read(bytes(content))))
        except DataError:
            outcomes.add(DataError)
    assert outcomes == {list, DataError}


@pytest.mark.parametrize(
    ("file", "pairs", "positive"),
    [
        ("msrp/msr_paraphrase_train.txt", 4076, 2753),
        ("msrp/msr_paraphrase_test.txt", 1725, 1147),
        ("msrp-tokenised/msr_paraphrase_train.txt", 4076, 2753),
        ("paws/dev.tsv", 8000, None),
        ("stsb-fr/stsb-fr-train.csv", 5749, None),
        ("stsb-fr/stsb-fr-test.csv", 1379, None),
        ("sts-news-sr/STS.news.sr.txt", 1192, None),
    ],
)
def test_real_corpora_have_their_published_sizes(file, pairs, positive):
    path = Path(os.environ.get("PAIRSIM_DATA", "absent")) / file
    if not path.is_file():
        pytest.skip("needs the real corpus in $PAIRSIM_DATA")
    table = read_pairs(path)
    assert len(table) == pairs
    assert ("label" in table) != ("score" in table)
    assert positive is None or table["label"].sum() == positive
