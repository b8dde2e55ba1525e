"""What each release pickled, under each scikit-learn that it locked. make.py made the files."""

import gzip
import json
import lzma
import pickle
import re
import runpy
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import InconsistentVersionWarning, NotFittedError

import pairsim
from pairsim import DataError
from pairsim.estimators.old_pickles import proven_rules
from pairsim.files import ROOT
from pairsim.pairs import sentences_of
from pairsim.text import Tokens
from pairsim.text.fitted import rules_differ

HERE = Path(__file__).parent
MAKE = runpy.run_path(str(HERE / "make.py"))
ESTIMATORS, answers = MAKE["ESTIMATORS"], MAKE["answers"]
DIFFERING = ["thai", "han", "fra", "eng"]
LOCKED = ["1.9.1", "1.10.0"]
NEAREST = sklearn.__version__ if sklearn.__version__ in LOCKED else LOCKED[-1]
HOLD_SCIKIT_LEARNS_OBJECTS = ["SimilarityForest", "CombinedClassifier", "CombinedRegressor"]

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@cache
def release(version, library):
    path = HERE / f"v{version}-scikit-learn-{library}.pickle.xz"
    return pickle.loads(lzma.decompress(path.read_bytes()))


def loaded(content, name, library):
    """The model, or None for a forest that only its own scikit-learn, which is named, can load."""
    if library == sklearn.__version__ or name not in HOLD_SCIKIT_LEARNS_OBJECTS:
        return pickle.loads(content)
    with pytest.warns(InconsistentVersionWarning, match=f"from version {library}"):
        try:
            return pickle.loads(content)
        except TypeError:
            assert name == "SimilarityForest"
            return None


def stored(version, case, name):
    """The model, some pairs, and what its own release answered for them."""
    content, pairs, expected = release(version, NEAREST)["models"][case, name]
    return loaded(content, name, NEAREST), pairs, np.array(expected)


def same(found, expected):
    return found.shape == np.shape(expected) and np.allclose(found, expected, atol=1e-5)


def test_every_scikit_learn_of_the_lock_has_its_stored_models():
    lock = (ROOT / "requirements.lock").read_text(encoding="utf-8")
    versions = re.findall(r"^scikit-learn==(\S+)", lock, re.M)
    assert versions and set(versions) <= set(LOCKED)


@pytest.mark.parametrize("library", LOCKED)
@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_a_stored_model_answers_as_before_or_names_its_scikit_learn(version, library):
    for (case, name), (content, X, expected) in release(version, library)["models"].items():
        model = loaded(content, name, library) if version < 4 else pickle.loads(content)
        if model is None:
            continue
        if version < 3 and name == "LexicalOverlap" and case in DIFFERING:
            model.use_rules(version)  # it stores no word that could show them
        assert same(answers(model, X), expected), (case, name)
        assert clone(model).get_params().keys() == model.get_params().keys()

        again = pickle.dumps(model)
        assert b"sklearn." not in again  # so any scikit-learn can load it from now on
        assert same(answers(pickle.loads(again), X), expected), (case, name)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("name", ESTIMATORS)
def test_so_do_the_larger_models_that_were_stored_on_the_day_of_release(version, name):
    folder = HERE.parent / f"v{version}"
    outputs = json.loads((folder / "outputs.json").read_bytes())
    content = gzip.decompress((folder / f"{name}.pickle.gz").read_bytes())
    if model := loaded(content, name, "1.9.1"):
        found = getattr(model, outputs[name]["method"])(outputs["pairs"])
        assert same(found.toarray() if sparse.issparse(found) else found, outputs[name]["output"])
        assert len(model.get_feature_names_out())


@pytest.mark.parametrize("library", LOCKED)
@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_stored_ratings_are_whole(version, library, french_sample):
    content, alpha = release(version, library)["ratings"]
    old = pickle.loads(content)
    assert type(old) is type(french_sample)
    assert old.lines == french_sample.lines
    pd.testing.assert_frame_equal(old.scores, french_sample.scores)
    pd.testing.assert_frame_equal(old.pairs, french_sample.pairs)
    assert pairsim.alpha(old.scores) == pytest.approx(alpha)
    assert "scores=" in repr(old)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("case", DIFFERING)
def test_a_pickle_with_words_shows_its_rules_and_the_other_rules_would_be_wrong(version, case):
    for name in sorted(set(ESTIMATORS) - {"LexicalOverlap"}):
        model, pairs, expected = stored(version, case, name)
        assert model.rules_ == version
        assert not same(answers(model.use_rules(3 - version), pairs), expected)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("case", DIFFERING)
def test_a_pickle_without_a_vocabulary_warns_until_its_rules_are_chosen(version, case):
    model, pairs, expected = stored(version, case, "LexicalOverlap")
    model = pickle.loads(pickle.dumps(model))  # storing it again settles nothing
    with pytest.warns(UserWarning, match=r"use_rules\(1\)"):
        guessed = model.transform(pairs)
    assert same(guessed, stored(2, case, "LexicalOverlap")[2])

    chosen = pickle.loads(pickle.dumps(model.use_rules(version)))
    assert same(chosen.transform(pairs), expected)


@pytest.mark.parametrize("name", ESTIMATORS[:5])
def test_an_english_model_warns_only_when_it_meets_text_that_the_releases_cut_differently(name):
    model, _, _ = stored(1, "en", name)
    answers(model, [("Café Привет 中", "naïve")])
    with pytest.warns(UserWarning, match="which release"):
        answers(model, [("He left 北京 today", "He left")])


@pytest.mark.parametrize("name", ESTIMATORS)
def test_a_new_fit_takes_the_current_rules_and_records_them(name):
    model, pairs, _ = stored(1, "thai", name)
    labels = MAKE["labels"](pairs[:12])
    fresh = clone(model).fit(pairs[:12], labels)
    refitted = pickle.loads(pickle.dumps(model.fit(pairs[:12], labels)))
    assert refitted.rules_ == 2
    assert same(answers(refitted, pairs), answers(fresh, pairs))


def test_use_rules_needs_a_fitted_model_and_a_known_version():
    with pytest.raises(NotFittedError):
        pairsim.DissimilaritySVC().use_rules(1)
    model, _, _ = stored(1, "en", "DissimilaritySVC")
    with pytest.raises(DataError, match="rules must be"):
        model.use_rules("0.1.0")


@pytest.mark.parametrize(
    ("sentence", "language", "stem", "differ"),
    [
        ("我在北京学习。", "zh", True, False),
        ("我在北京学习。", "fr", True, True),
        ("ភាសា ខ្មែរ", "km", True, True),
        ("ພາສາ ລາວ", "lo", True, True),
        ("မြန်မာ ဘာသာ", "my", True, True),
        ("한국어 문장", "ko", True, False),
        ("Die Häuser stehen.", "deu", True, True),
        ("Die Häuser stehen.", "deu", False, False),
        ("It doesn't.", "eng", False, True),
        ("Kuće stoje.", "srp", True, False),
    ],
)
def test_where_the_releases_differ(sentence, language, stem, differ):
    assert rules_differ([sentence], language, stem) == differ


@pytest.mark.parametrize("language", ["eng", "fra"])
def test_words_and_stems_of_any_number_never_prove_the_wrong_rules(
    language, english_sample, french_sample
):
    pairs = english_sample if language == "eng" else french_sample.pairs
    random = np.random.default_rng(0)
    for version in (1, 2):
        tokens = Tokens.of(sentences_of(pairs), language, version).preprocessed(stem=True)
        words = [word for word in tokens.vocabulary if word.isalpha()]
        for size in (0, 1, 3, 10, 30):
            few = random.choice(words, size).tolist()
            assert proven_rules(language, few, (), stem=True) in (version, None)
        assert proven_rules(language, words, (), stem=True) == version
