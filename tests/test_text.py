import unicodedata
from collections import Counter

import pytest
from babel import Locale
from nltk.stem import SnowballStemmer
from nltk.tokenize import NLTKWordTokenizer

from pairsim import DataError
from pairsim.pairs import sentences_of
from pairsim.text import Tokens, can_stem, language_code, ngrams, preprocess, stemmer, tokenise
from pairsim.text.languages import listed_stop_words


@pytest.mark.parametrize(
    "sentence",
    [
        "They didn't sell the firm's 1,200 well-known shares at $3.50, or 4% less.",
        "She says we'll meet in the U.S. at 10:30; I can't.",
        "It rose (slowly) -- then fell... Why?",
    ],
)
def test_english_tokens_are_those_of_nltks_treebank_tokeniser(sentence):
    assert tokenise(sentence) == NLTKWordTokenizer().tokenize(sentence)


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("apostrophe", "'’ʼ")
def test_french_apostrophes_and_accents_have_one_spelling(form, apostrophe):
    sentence = unicodedata.normalize(form, "L'arrêt jusqu'à aujourd'hui".replace("'", apostrophe))
    assert tokenise(sentence, "fr") == ["L'", "arrêt", "jusqu'", "à", "aujourd'hui"]


@pytest.mark.parametrize(
    ("language", "sentence", "tokens"),
    [
        ("hi", "किताब अच्छी है।", ["किताब", "अच्छी", "है", "।"]),
        ("zh", "我爱Python。", ["我", "爱", "Python", "。"]),
        ("sr", "Čaša je 19-godišnja.", ["Čaša", "je", "19-godišnja", "."]),
        ("en", "one\x12two\x00three", ["one", "two", "three"]),
    ],
)
def test_other_scripts_and_control_characters(language, sentence, tokens):
    assert tokenise(sentence, language) == tokens


@pytest.mark.parametrize("language", ["en", "fr", "th", "zh"])
@pytest.mark.parametrize(
    "tokens",
    [
        "新 冠 COVID-19 疫 情 。",
        "コ ー ヒ ー が 2 杯",
        "แม ว กิ น น้ำ ๒๕ ค รั้ ง",
        "ແມ ວ ກິ ນ ປາ",
        "ឆ្មា ស៊ី ត្រី",
        "ကြော င် က မ္ဘာ",
        "བོད ་ སྐད །",
    ],
)
def test_scripts_without_spaces_are_split_whatever_the_language(language, tokens):
    assert tokenise(tokens.replace(" ", ""), language) == tokens.split()


def test_three_letter_codes_mean_their_two_letter_ones():
    codes = ["eng", "fra", "FRE", "deu-CH", "ger", "haw"]
    assert [language_code(code) for code in codes] == ["en", "fr", "fr", "de", "de", "haw"]
    assert all(map(can_stem, ["ara", "dut", "nld", "nno", "rum", "ron", "spa", "swe"]))
    assert preprocess("L'eau coulait", keep_stopwords=False, language="fra") == ["eau", "coul"]


def test_stemming_keeps_case_and_never_empties_a_word():
    assert preprocess("Running s") == ["Run", "s"]
    assert preprocess("Chantaient chantaient", language="fr-CA") == ["Chant", "chant"]


def test_every_language_that_nltk_stems_is_stemmed():
    codes = {name.lower(): code for code, name in Locale("en").languages.items()}
    for name in set(SnowballStemmer.languages) - {"english", "porter"}:
        assert can_stem(codes[name])
        assert stemmer(codes[name])("informationen") == SnowballStemmer(name).stem("informationen")
    assert not can_stem("sr")
    assert stemmer("sr")("kućama") == "kućama"


def test_a_language_name_is_not_a_code():
    with pytest.raises(DataError, match="ISO code"):
        tokenise("mot", "french")


def test_languages_without_a_list_use_their_30_commonest_words():
    sentences = [f"W{i} ." for i in range(40) for _ in range(i + 1)]
    assert Tokens.of(sentences, "sr").stop_words() == {f"w{i}" for i in range(10, 40)}


@pytest.mark.parametrize("n", [1, 2, 3, 20])
def test_counts_equal_a_counter_for_each_sentence(random_pairs, n):
    counts = Tokens.of(sentences_of(random_pairs)).pair_counts(n)
    names = counts.names()
    for row, pair in enumerate(random_pairs):
        for side, sentence in zip((counts.a, counts.b), pair, strict=True):
            found = dict(zip([names[i] for i in side[row].indices], side[row].data, strict=True))
            assert found == Counter(ngrams(tokenise(sentence), n))


@pytest.mark.parametrize("language", ["en", "fr", "th"])
@pytest.mark.parametrize("on", [True, False])
def test_one_sentence_is_preprocessed_as_it_is_among_many(language, on, english_sample):
    sentences = [
        *english_sample.text_a[:30],
        "L’eau\u00a0n'a pas coulé… U.S.\x1c1,5",
        "แมว กิน北京",
        "",
    ]
    tokens = Tokens.of(sentences, language)
    stop_words = listed_stop_words(language) if on else ()
    together = tokens.preprocessed(on, stop_words, stem=on, lowercase=not on).lists()
    assert [preprocess(s, on, not on, on, not on, language) for s in sentences] == together
