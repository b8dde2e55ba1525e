import textwrap

import pytest

from pairsim import load_corpus
from pairsim.text.sentences import split_sentences


@pytest.fixture(scope="module")
def sentences():
    return list(load_corpus("sample-en").text_a[:60])


def paragraphs(sentences):
    return [" ".join(sentences[i : i + 4]) for i in range(0, len(sentences), 4)]


@pytest.mark.parametrize("between", ["\n", "\n\n", "\r\n"])
@pytest.mark.parametrize("width", [40, 72, 120, 10_000])
def test_running_text_gives_its_sentences_however_it_is_wrapped(sentences, width, between):
    text = between.join(textwrap.fill(p, width) for p in ["Headlines", *paragraphs(sentences)])
    assert split_sentences(text)[0] == ["Headlines", *sentences]


@pytest.mark.parametrize("change", [str, str.lower, lambda sentence: sentence.rstrip(".")])
@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_one_sentence_a_line_is_kept_as_it_is(sentences, change, between):
    lines = [*map(change, sentences), "It was Gen. Roe's idea."]
    assert split_sentences(between.join(lines)) == (lines, "one sentence a line")


@pytest.mark.parametrize(
    ("between", "expected"),
    [
        (" ", ["Dr. Roe paid $3.50 for it.", "Why?", "Nobody knows."]),
        (" ", ["Mme Roux a dit : « Il pleut. »", "M. Roux est sorti."]),
        ("", ["他说：「下雨了。」", "我们回家吧！", "好"]),
        (" ", ["किताब अच्छी है।", "पानी ठंडा है।"]),
    ],
)
def test_short_texts_and_other_scripts(between, expected):
    assert split_sentences(between.join(expected))[0] == expected


def test_wrapping_leaves_no_space_in_chinese():
    expected = ["今天早上下了很大的雨。", "我们只好留在家里看书。", "晚上天晴了。"]
    assert split_sentences(textwrap.fill("".join(expected), 8))[0] == expected


@pytest.mark.parametrize("text", ["", " \n\n", "... \x00 --"])
def test_a_text_without_words_has_no_sentences(text):
    assert split_sentences(text)[0] == []
