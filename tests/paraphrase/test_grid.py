import numpy as np
import pytest

from pairsim import DissimilaritySVC
from pairsim.paraphrase.grid import VARIANTS, Variant, run_grid


@pytest.mark.parametrize("language", ["en", "sr"])
def test_each_split_scores_as_an_estimator_that_saw_only_its_training_part(
    english_sample, language
):
    pairs, rows = english_sample.copy(), np.arange(len(english_sample))
    pairs.loc[120:, "text_a"] += " " + " ".join(f"filler{n}" for n in range(30))
    splits = [(rows[:120], rows[120:]), (rows[120:], rows[:120])]
    variant = Variant(1, keep_punctuation=False, keep_stopwords=False, stem=True)
    grid = run_grid(pairs, pairs.label, splits, [variant], ["DissLex"], language=language)
    for fold, (train, test) in enumerate(splits):
        model = DissimilaritySVC(keep_stopwords=False, language=language)
        model.fit(pairs.iloc[train], pairs.label[train])
        expected = [100 * model.score(pairs.iloc[i], pairs.label[i]) for i in (train, test)]
        assert grid.accuracy[grid.fold == fold].tolist() == pytest.approx(expected)


@pytest.mark.parametrize(("C", "one_class"), [(1e-6, True), (10, False)])
def test_the_grid_marks_a_classifier_that_predicts_only_one_class(C, one_class):
    pairs = [("a b", "a b")] * 6 + [("a b", "c d")] * 2
    split = (np.arange(8), np.arange(8))
    grid = run_grid(pairs, [1] * 6 + [0] * 2, [split], VARIANTS[:1], ["Lex", "Diss"], C=C)
    assert grid.one_class.tolist() == [one_class] * 4
