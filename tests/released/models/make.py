"""Store what a release makes, under the scikit-learn at hand. Never run it with later code.

PYTHONPATH=<checkout of the release>/src python make.py FORMAT
"""

import lzma
import pickle
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np
import sklearn
from gensim.models import KeyedVectors
from scipy import sparse

import pairsim
from pairsim.paraphrase.svm import LinearSVM

ESTIMATORS = [
    "DissimilarityVectorizer",
    "LexicalOverlap",
    "DissimilaritySVC",
    "SimilarityFeatures",
    "SimilarityForest",
    "CombinedClassifier",
    "CombinedRegressor",
]
THAI = "แมว สุนัข กิน ข้าว น้ำ บ้าน โรงเรียน ครู หนังสือ อ่าน เขียน ตลาด"
HAN = "北京 上海 大学 学生 老师 图书馆 电脑 手机 ありがとう テレビ the of"


def random_pairs(words):
    """Simulated sentences: these words at random, with spaces between them."""
    random = np.random.default_rng(0)
    return [tuple(" ".join(random.choice(words.split(), 4)) for _ in "ab") for _ in range(16)]


def first_pairs(table):
    return list(zip(table.text_a[:16], table.text_b[:16], strict=True))


def answers(model, X):
    for method in ("predict_proba", "decision_function", "predict", "transform"):
        if hasattr(model, method):
            found = getattr(model, method)(X)
            return found.toarray() if sparse.issparse(found) else found
    raise TypeError(model)


def labels(pairs):
    """Made-up labels that every model can learn: 1 for the half that shares the most words."""
    words = [(set(a.split()), set(b.split())) for a, b in pairs]
    overlaps = [len(a & b) / len(a | b) for a, b in words]
    ranks = np.argsort(np.argsort(overlaps, kind="stable"))
    return (ranks >= len(pairs) / 2).astype(int)


def fitted(name, pairs, **options):
    return getattr(pairsim, name)(**options).fit(pairs[:12], labels(pairs[:12]))


def models(version):
    """Each case's name, its fitted model and its input."""
    english = first_pairs(pairsim.load_corpus("sample-en"))
    french = first_pairs(pairsim.load_corpus("sample-fr").pairs)
    texts = {
        "thai": ("th", random_pairs(THAI)),
        "han": ("en", random_pairs(HAN)),
        "fra": ("fra", french),
        "eng": ("eng", english),
        "en": ("en", english),
    }
    for case, (language, pairs) in texts.items():
        for name in ESTIMATORS:
            yield case, fitted(name, pairs, language=language), pairs

    table = np.random.default_rng(0).normal(size=(16, 3))
    yield "table", LinearSVM().fit(table, labels(english)), table

    unknown = "us" if version < 4 else "und"  # format 4 refuses a code that is no language's
    options = {"ngram": 2, "keep_stopwords": False, "lowercase": True, "language": unknown}
    for name in ESTIMATORS[:3]:
        yield "options", fitted(name, english, **options), english

    words = sorted({word for pair in english for word in " ".join(pair).lower().split()})
    vectors = KeyedVectors(3)
    vectors.add_vectors(words, np.random.default_rng(0).normal(size=(len(words), 3)))
    yield "vectors", fitted("CombinedRegressor", english, vectors=vectors), english
    with patch("pairsim.combined.learner.EXACT_UP_TO", 5):
        yield "approximate", fitted("CombinedClassifier", english), english

    if version >= 3:
        yield "analyzer", fitted("DissimilaritySVC", english, analyzer=str.split), english
        thai = random_pairs(THAI)
        for name in ESTIMATORS:
            yield "use_rules", fitted(name, thai, language="th").use_rules(1), thai
            yield (
                "set_params",
                fitted(name, french, language="fr").set_params(language="de"),
                french,
            )


if __name__ == "__main__":
    version = int(sys.argv[1])
    ratings = pairsim.load_corpus("sample-fr")
    stored = {
        "models": {
            (case, type(model).__name__): (
                pickle.dumps(model),
                np.asarray(X).tolist(),
                answers(model, X).tolist(),
            )
            for case, model, X in models(version)
        },
        "ratings": (pickle.dumps(ratings), pairsim.alpha(ratings.scores)),
    }
    path = Path(__file__).parent / f"v{version}-scikit-learn-{sklearn.__version__}.pickle.xz"
    path.write_bytes(lzma.compress(pickle.dumps(stored)))
