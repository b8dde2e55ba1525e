import textwrap

import pytest

from pairsim import load_corpus
from pairsim.alignment.sentences import split_sentences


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


FRENCH_ABBREVIATIONS = [
    "Le médecin prescrit env. 20 mg par jour.",
    "Voir p. 12 et fig. 3 du guide.",
    "La dose est fixée par l’art. 5 du décret.",
    "Selon Morel et al. (2019), elle suffit.",
    "Le Pr. Blanc et MM. Petit et Durand le confirment.",
    "La tige mesure 3 m.",
    "Elle est verte.",
]
ENGLISH_ABBREVIATIONS = [
    "Take approx. 20 mg a day.",
    "See p. 12, Fig. S1 and eq. (3) in vol. 2 of the guide.",
    "Roe et al. (2019) cite Art. 5 and No. 7.",
    "Prof. White and Gen. Brown agree, cf. Table 2.",
    "The stem measures 3 m.",
    "Nobody asked why.",
]
FRENCH_QUOTES = ["Le train est parti.", "« Nous arrivons bientôt. »", "Le contrôleur sourit."]


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("fr", FRENCH_ABBREVIATIONS),
        ("en", FRENCH_ABBREVIATIONS),  # --language is easily forgotten
        ("en", ENGLISH_ABBREVIATIONS),
        ("de", ["Am 3. Mai kamen ca. 20 Kinder bzw. Eltern.", "Es gab z.B. Tee.", "Alle sangen."]),
        ("en", ["She studies art.", "He said no.", "It took 20 ms.", "We left.", "20 stayed."]),
        ("fr", ["Il a raté son vol.", "Marie vend du pain, du lait, etc.", "Paul attend."]),
        ("en", ["dr. roe came late.", "nobody minded.", "we ate."]),
        ("fr", FRENCH_QUOTES),
        ("fr", ["« Viens ! » dit-il.", "Elle vient.", "«Déjà?»", "Il rit."]),
        ("en", ["He left.", "“We are late.”", "‘Run!’", "(Nobody ran.)", "It rained."]),
        ("de", ["Er ging.", "„Wir sind spät.“", "»Lauf!«", "Niemand lief."]),
    ],
)
def test_abbreviations_and_quotation_marks(language, expected):
    assert split_sentences(" ".join(expected), language)[0] == expected


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("fr", "Il meurt en 44 av. J.-C. à Rome.|Auguste meurt en 14 apr. J.-C. à Nola."),
        ("fr", "Le mur date de 60 ap. JC et du Ier s. av. Jésus-Christ.|Il est tombé."),
        ("fr", "Né le 3 janv. 1920, il meurt le 5 déc. 1999.|Nul ne le sait."),
        ("fr", "Il part en mai.|Jésus le remplace."),
        ("de", "Er starb 44 v. Chr. in Rom.|Das war am 3. Okt. 1990 bekannt."),
        ("es", "Murió en el 44 a. C. en Roma.|Nadie lo vio."),
        ("en", "The method of Moreau et al. (WO 2014/1234) was tried on mice.|It failed twice."),
        ("en", "We follow Moreau et al. [WO 2014/1234].|It failed."),
        ("en", "It is sold by Verdal Ltd. (London).|Nobody buys it."),
        ("fr", "Il lie Verdal Inc. (« Verdal ») à ses filiales.|Elle vend du pain, etc...|Il rit."),
        ("it", "La ditta Verdal Spa. (Milano) vende mele.|Nessuno le compra."),
        ("fr", "Il hésite…|Elle attend... puis elle part (...) Paris dort."),
        ("en", "He said no.|(Nobody in the whole room had expected anything else.)|We left."),
        ("en", "There are two ways.|(a) we walk."),
    ],
)
def test_dates_brackets_and_ellipses(language, text):
    assert split_sentences(text.replace("|", " "), language)[0] == text.split("|")


@pytest.mark.parametrize("read_as", [None, "lines"])
def test_headlines_are_not_glued_together(read_as):
    lines = [
        "The harbour ferry stops running after dark",
        "A new bakery opens beside the old station",
        "The town clock was repaired on Monday.",
        "Two trams are painted green for the festival",
    ]
    assert split_sentences("\n".join(lines), read_as=read_as) == (lines, "one sentence a line")


def test_the_guess_can_be_overridden_either_way(sentences):
    lines = [f"{sentences[0]} {sentences[1]}", *sentences[2:30]]
    assert split_sentences("\n".join(lines))[0] == lines
    assert split_sentences("\n".join(lines), read_as="running")[0] == sentences[:30]
    wrapped = textwrap.wrap(" ".join(sentences[:12]))
    assert split_sentences("\n".join(wrapped), read_as="lines")[0] == wrapped
    assert split_sentences("\n".join(wrapped), read_as="running")[0] == sentences[:12]


def test_short_paragraphs_are_running_text(sentences):
    lines = [" ".join(sentences[:2]), " ".join(sentences[2:4]), *sentences[4:13]]
    assert split_sentences("\n".join(lines)) == (sentences[:13], "running text")


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("de", ["Es schneit.", "„Kommst du mit?“, rief Ida.", "Er nickte."]),
        ("fr", ["Il neige.", "« Tu viens ? », crie Ida.", "Il hésite."]),
        ("en", ["It snows.", "“Are you coming?”, Ida called.", "He nodded."]),
    ],
)
def test_no_sentence_starts_with_a_comma_or_a_closing_mark(language, expected):
    assert split_sentences(" ".join(expected), language)[0] == expected


def test_colour_codes_are_not_text():
    coloured = "\x1b[1;31mIt rains.\x1b[0m We stay \x1b[4min\x1b(B\x1b[m."
    assert split_sentences(coloured)[0] == ["It rains.", "We stay in."]


@pytest.mark.parametrize("dot", [".", ". ", "…", "?!"])
def test_a_long_row_of_dots_hides_no_sentence(dot):
    found, _ = split_sentences(f"It rains. Contents {dot * 20_000}\nWe stay in. It is late.")
    assert (found[0], *found[-2:]) == ("It rains.", "We stay in.", "It is late.")
