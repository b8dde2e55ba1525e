"""Which pairs `analyse` trains and scores on, and how it words its verdicts."""

import numpy as np
import pandas as pd
import pytest

from pairsim import DataError
from pairsim.tools.analysis.findings import comparisons, reliability, verdicts
from pairsim.tools.analysis.study import Study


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
def study(tmp_path):
    def study(table, test=None, **options):
        table.to_csv(tmp_path / "mine.csv", index=False)
        if test is not None:
            test.to_csv(test := tmp_path / "test.csv", index=False)
        return Study(None, tmp_path / "mine.csv", test, options=options)

    return study


def kept_together(trial, keys):
    assert sorted(np.concatenate([held for _, held in trial.folds])) == list(range(len(keys)))
    return all(not set(keys.iloc[train]) & set(keys.iloc[held]) for train, held in trial.folds)


def test_folds_keep_shared_sentences_together_and_point_to_the_split(study, pairs):
    trial = study(pairs).trial
    assert kept_together(trial, pairs.text_a) and not kept_together(trial, pairs.topic)
    assert "--split" in trial.method


def test_a_chain_too_long_for_one_fold_is_refused_by_its_sentence(study, pairs):
    pairs = pairs.assign(text_a="the same question")
    with pytest.raises(DataError, match="link 60 of the 60 pairs.*'the same question'.*--group"):
        study(pairs)
    assert kept_together(study(pairs, group="topic").trial, pairs.topic)


def test_groups_stay_together_and_so_do_copies_in_two_groups(study, pairs):
    pairs = pd.concat([pairs, pairs.head(1).assign(topic="t5")])
    trial = study(pairs, group="topic").trial
    assert kept_together(trial, pairs.topic) and kept_together(trial, pairs.text_b)
    with pytest.raises(DataError, match="groups are too few"):
        study(pairs.assign(topic="one"), group="topic")


def test_a_split_column_gives_the_two_sides(study, pairs):
    trial = study(pairs, split="split").trial
    assert (trial.train.line.tolist(), trial.scored.line.tolist()) == (
        [*range(2, 32)],
        [*range(42, 62)],
    )
    assert len(study(pairs.head(40), split="split").trial.scored) == 10
    with pytest.raises(DataError, match="line 2: the split 't0' is not train, dev or test"):
        study(pairs, split="topic")


def test_no_spelling_of_a_test_pair_is_learnt_from(study, pairs):
    copies = pairs.head(9).assign(text_a=pairs.text_b.str.upper(), text_b=pairs.text_a + " ")
    trial = study(pairs, copies).trial
    assert trial.train.line.tolist() == [*range(11, 62)] and len(trial.scored) == 9
    assert "left out of training: 9." in trial.method and "a training pair: 1." in trial.method
    with pytest.raises(DataError, match="all 30 training pairs are test pairs too"):
        study(pairs, pairs, where={"split": "train"})


def test_hidden_test_scores_are_refused_in_a_file_or_a_split(study, pairs):
    pairs = pairs.drop(columns="label").assign(
        score=np.where(pairs.split == "test", 0, pairs.index)
    )
    for arguments in ({"split": "split"}, {"test": pairs.tail(20)}):
        with pytest.raises(DataError, match="every test pair has the score 0.*--predict"):
            study(pairs, **arguments)


def test_the_best_model_and_the_users_own_are_set_against_lex(study, pairs):
    right = pairs.label.where(pairs.split == "test").astype("Int64")
    trial = study(pairs.assign(Lex=right), split="split", compare=["Lex"]).trial
    ours = pd.DataFrame({"Lex": 1, "Kernel": 1 - trial.truth, "Combined": trial.truth})
    compared = comparisons(trial, trial.beside_systems(ours), [])
    assert compared.gain.to_dict() == {
        ("Combined", "Lex"): 50,
        ("Lex (yours)", "Lex"): 50,
        ("Lex (yours)", "Combined"): 0,
    }
    assert verdicts(trial, compared)[0].startswith("**Combined** is clearly better than **Lex**")
    with pytest.raises(DataError, match="line 2: 'ours' has no answer"):
        study(pairs.assign(ours=right), compare=["ours"])


@pytest.mark.parametrize(
    ("low", "high", "items", "words"),
    [
        (1, 1, 2, "no verdict"),
        (0.81, 0.9, 50, "whole interval, it supports reliable"),
        (0.2, 0.6, 50, "whole interval, it supports no conclusions"),
        (0.7, 0.95, 50, "tentative conclusions to reliable conclusions"),
    ],
)
def test_alphas_verdict_follows_its_interval(low, high, items, words):
    assert words in reliability(low, high, items)
