"""The baselines: each method written the plain way, one pair at a time."""

import re
from collections import Counter

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors
from nltk.stem import PorterStemmer
from nltk.tokenize import NLTKWordTokenizer
from rapidfuzz.distance import Levenshtein
from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import SVC

from pairsim.paraphrase.grid import Variant
from pairsim.paraphrase.svm import svmlight_c
from pairsim.text import is_word, ngrams, tokenise
from pairsim.text.languages import STOP_WORDS

TOKENISER, STEMMER = NLTKWordTokenizer(), PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM)
ENGLISH, FRENCH = (set(STOP_WORDS[language].split()) for language in ("en", "fr"))


def count(sentence: str, variant: Variant) -> Counter[str]:
    tokens = TOKENISER.tokenize(sentence)
    if not variant.keep_punctuation:
        tokens = [token for token in tokens if re.search(r"\w", token)]
    if not variant.keep_stopwords:
        tokens = [token for token in tokens if token.lower() not in ENGLISH]
    if variant.stem:
        tokens = [STEMMER.stem(token, to_lowercase=False) for token in tokens]
    return Counter(ngrams(tokens, variant.ngram))


def describe(pairs: pd.DataFrame, method: str, variant: Variant) -> list[dict[str, float]]:
    rows = []
    for first, second in zip(pairs.text_a, pairs.text_b, strict=True):
        a, b = count(first, variant), count(second, variant)
        row: dict[str, float] = {}
        if method != "Lex":
            row = {g: a[g] + b[g] if "W" in method else 1 for g in a.keys() ^ b.keys()}
        if method.endswith("Lex"):
            row["<Lex>"] = 2 * len(a.keys() & b.keys()) / max(a.total() + b.total(), 1)
        rows.append(row)
    return rows


def classify(train: pd.DataFrame, test: pd.DataFrame, method: str, variant: Variant) -> np.ndarray:
    """NLTK, `DictVectorizer` and `SVC`, from raw text to predictions."""
    vectorizer = DictVectorizer()
    X = vectorizer.fit_transform(describe(train, method, variant))
    unseen = vectorizer.transform(describe(test, method, variant))
    for matrix in (X, unseen):  # libsvm takes 32-bit indices only
        matrix.indices, matrix.indptr = (
            matrix.indices.astype("int32"),
            matrix.indptr.astype("int32"),
        )
    return SVC(kernel="linear", C=svmlight_c(X)).fit(X, train.label).predict(unseen)


def ten_groups(first: str, second: str, vectors: KeyedVectors) -> list[float]:
    """One pair's features, with the package's tokeniser and the same library for edit distances."""
    a, b = ([t.lower() for t in tokenise(text, "fr") if is_word(t)] for text in (first, second))
    A, B, text_a, text_b = set(a), set(b), " ".join(a), " ".join(b)
    shared = len(A & B)
    return [
        len(A & B - FRENCH),
        shared / len(A),
        shared / len(B),
        len(a) - len(b),
        sum(map(len, a)) / len(a) - sum(map(len, b)) / len(b),
        *(len(runs(text_a, n) & runs(text_b, n)) for n in (2, 3)),
        shared / (len(A) * len(B)) ** 0.5,
        2 * shared / (len(A) + len(B)),
        shared / len(A | B),
        Levenshtein.distance(text_a, text_b),
        Levenshtein.distance(a, b),
        *wavg_and_cwasa(*([w for w in words if w in vectors] for words in (a, b)), vectors),
    ]


def runs(text: str, n: int) -> set[str]:
    return {text[i : i + n] for i in range(len(text) - n + 1)}


def wavg_and_cwasa(a: list[str], b: list[str], vectors: KeyedVectors) -> tuple[float, float]:
    if not (a and b):
        return 0, 0
    mean_a, mean_b = vectors[a].mean(axis=0), vectors[b].mean(axis=0)
    u, v = (np.array([vectors.get_vector(w, norm=True) for w in sorted(set(s))]) for s in (a, b))
    cosines = u @ v.T
    links = set(enumerate(cosines.argmax(axis=1)))
    links |= {(i, j) for j, i in enumerate(cosines.argmax(axis=0))}
    wavg = mean_a @ mean_b / (np.linalg.norm(mean_a) * np.linalg.norm(mean_b))
    return wavg, float(np.mean([cosines[link] for link in links]))
