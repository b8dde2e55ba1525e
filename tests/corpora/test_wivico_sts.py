import tarfile

import krippendorff
import pytest

from pairsim import load_corpus
from pairsim.corpora import wivico_sts
from pairsim.corpora.named import TITLES, choose_corpus, corpus_files


def test_the_sentences_are_those_on_the_lines_that_the_scores_name(real_corpus):
    real_corpus("wivico")
    ratings = load_corpus("wivico-sts")
    archive, scores = corpus_files("wivico-sts")
    with tarfile.open(archive) as packed:
        (member,) = (member for member in packed if member.isfile())
        lines = packed.extractfile(member).read().decode().split("\n")  # line 0 is the header
    rows = [line.split(",") for line in scores.read_text().splitlines()[1:]]
    assert ratings.pairs[["id", "text_a", "text_b"]].to_numpy().tolist() == [
        [id, lines[int(a)].split("\t")[0].strip(), lines[int(b)].split("\t")[1].strip()]
        for id, a, b, *_ in rows
    ]
    assert list(ratings.scores) == ["M1", "M2", "M3", "M4", "M5"] and len(rows) == 1010
    assert krippendorff.alpha(ratings.scores.T) == pytest.approx(0.982, abs=5e-4)


def test_the_control_lines_up_with_the_serbian_corpus(real_corpus):
    runs = wivico_sts.serbian_control()
    people = real_corpus("sts-news-sr").scores.loc[runs.index]
    assert runs.shape == (200, 5)
    assert runs.mean(axis=1).corr(people.mean(axis=1)) > 0.9


def test_each_run_described_every_score_that_it_gave(real_corpus):
    real_corpus("wivico")
    criteria = wivico_sts.criteria()
    for run, scores in load_corpus("wivico-sts").scores.items():
        assert set(scores) == set(criteria[run].dropna().index)


def test_without_the_download_the_sample_stands_in(tmp_path, monkeypatch):
    monkeypatch.setenv("PAIRSIM_DATA", str(tmp_path))
    assert choose_corpus("wivico-sts", download=False) == "sample-fr"
    assert "model-labelled" in TITLES["wivico-sts"]
