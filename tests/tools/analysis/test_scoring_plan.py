"""Which pairs `analyse` trains and scores on, and how it words its verdicts."""

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier

from pairsim import DataError
from pairsim.tools.analysis.findings import comparisons, reliability, verdicts
from pairsim.tools.analysis.inputs import Inputs


@pytest.fixture
def pairs():
    """Each first sentence stands in two pairs."""
    n = np.arange(60)
    return pd.DataFrame(
        {
            "text_a": [f"first {i // 2}" for i in n],
            "text_b": [f"second {i}" for i in n],
            "label": n % 2,
            "topic": [f"t{i // 10}" for i in n],
            "split": np.repeat(["Train", "dev", "test"], [30, 10, 20]),
        }
    )


@pytest.fixture
def inputs(tmp_path):
    def inputs(table, test=None, **options):
        table.to_csv(tmp_path / "mine.csv", index=False)
        if test is not None:
            test.to_csv(test := tmp_path / "test.csv", index=False)
        return Inputs(None, tmp_path / "mine.csv", test, options=options)

    return inputs


def kept_together(plan, keys):
    assert sorted(np.concatenate([test for _, test in plan.folds])) == list(range(len(keys)))
    return all(not set(keys.iloc[train]) & set(keys.iloc[test]) for train, test in plan.folds)


def test_folds_keep_shared_sentences_together_and_point_to_the_split(inputs, pairs):
    plan = inputs(pairs).plan
    assert kept_together(plan, pairs.text_a) and not kept_together(plan, pairs.topic)
    assert "--split" in plan.method


def test_a_chain_too_long_for_one_fold_is_refused_by_its_sentence(inputs, pairs):
    pairs = pairs.assign(text_a="the same question")
    with pytest.raises(DataError, match="link 60 of the 60 pairs.*'the same question'.*--group"):
        inputs(pairs)
    assert kept_together(inputs(pairs, group="topic").plan, pairs.topic)


def test_groups_stay_together_and_so_do_copies_in_two_groups(inputs, pairs):
    pairs = pd.concat([pairs, pairs.head(1).assign(topic="t5")])
    plan = inputs(pairs, group="topic").plan
    assert kept_together(plan, pairs.topic) and kept_together(plan, pairs.text_b)
    with pytest.raises(DataError, match="groups are too few"):
        inputs(pairs.assign(topic="one"), group="topic")


def test_a_split_column_gives_the_two_sides(inputs, pairs):
    plan = inputs(pairs, split="split").plan
    assert (plan.train.line.tolist(), plan.test.line.tolist()) == (
        [*range(2, 32)],
        [*range(42, 62)],
    )
    assert len(inputs(pairs.head(40), split="split").plan.test) == 10
    with pytest.raises(DataError, match="line 2: the split 't0' is not train, dev or test"):
        inputs(pairs, split="topic")


def test_no_spelling_of_a_test_pair_is_learnt_from(inputs, pairs):
    copies = pairs.head(9).assign(text_a=pairs.text_b.str.upper(), text_b=pairs.text_a + " ")
    plan = inputs(pairs, copies).plan
    assert plan.train.line.tolist() == [*range(11, 62)] and len(plan.test) == 9
    assert "left out of training: 9." in plan.method
    assert "a training pair: 1 of 9." in plan.shared_sentences()
    with pytest.raises(DataError, match="all 30 training pairs are test pairs too"):
        inputs(pairs, pairs, where={"split": "train"})


@pytest.mark.parametrize("options", [{}, {"split": "split"}])
def test_a_model_is_given_the_sentences_alone(inputs, pairs, options):
    seen = set()

    class Spy(DummyClassifier):
        def fit(self, X, y):
            seen.update(X)
            return super().fit(X, y)

        def predict(self, X):
            seen.update(X)
            return super().predict(X)

    inputs(pairs, **options).plan.predictions(Spy())
    assert seen == {"text_a", "text_b"}


@pytest.mark.parametrize(("n_yes", "scoring"), [(17, "balanced_accuracy"), (18, "accuracy")])
def test_a_class_under_30_percent_is_rare(inputs, pairs, n_yes, scoring):
    for is_yes in (pairs.index < n_yes, pairs.index >= n_yes):
        assert inputs(pairs.assign(label=is_yes.astype(int))).plan.scoring == scoring


def test_sentences_shared_between_groups_are_counted(inputs, pairs):
    pairs.loc[0, "text_b"] = pairs.text_b[59]
    plan = inputs(pairs.assign(topic=pairs.index // 12), group="topic").plan
    assert "a training pair: 2 of 60." in plan.shared_sentences()


def test_hidden_test_scores_are_refused_in_a_file_or_a_split(inputs, pairs):
    pairs = pairs.drop(columns="label").assign(
        score=np.where(pairs.split == "test", 0, pairs.index)
    )
    for arguments in ({"split": "split"}, {"test": pairs.tail(20)}):
        with pytest.raises(DataError, match="every test pair has the score 0.*--predict"):
            inputs(pairs, **arguments)


def test_the_best_model_and_the_users_own_are_set_against_lex(inputs, pairs):
    right = pairs.label.where(pairs.split == "test").astype("Int64")
    plan = inputs(pairs.assign(Lex=right), split="split", compare=["Lex"]).plan
    ours = pd.DataFrame({"Lex": 1, "Kernel": 1 - plan.truth, "Combined": plan.truth})
    compared = comparisons(plan, plan.with_systems(ours), [])
    assert compared.gain.to_dict() == {
        ("Combined", "Lex"): 50,
        ("Lex (yours)", "Lex"): 50,
        ("Lex (yours)", "Combined"): 0,
    }
    assert verdicts(plan, compared)[0].startswith(
        "The accuracy of **Combined** is significantly higher"
    )
    with pytest.raises(DataError, match="line 2: 'ours' has no prediction"):
        inputs(pairs.assign(ours=right), compare=["ours"])


@pytest.mark.parametrize(
    ("low", "high", "items", "words"),
    [
        (1, 1, 2, "no verdict"),
        (0.81, 0.9, 50, "whole interval, the agreement is enough for reliable"),
        (0.2, 0.6, 50, "whole interval, the agreement is too low"),
        (
            0.7,
            0.95,
            50,
            "tentative conclusions, and at its high end enough for reliable conclusions",
        ),
    ],
)
def test_alphas_verdict_follows_its_interval(low, high, items, words):
    assert words in reliability(low, high, items)
