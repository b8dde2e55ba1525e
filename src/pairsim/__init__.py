"""Sentence similarity: dissimilarity kernels, annotator agreement and similarity regression."""

from importlib import import_module
from typing import Any

# Names are imported on first use, since scikit-learn and pandas take seconds to load.
_HOMES = {
    "CombinedClassifier": "combined.models",
    "CombinedRegressor": "combined.models",
    "DataError": "errors",
    "DissimilaritySVC": "paraphrase.svm",
    "DissimilarityVectorizer": "paraphrase.vectors",
    "LexicalOverlap": "paraphrase.vectors",
    "LinearSVM": "paraphrase.svm",
    "SimilarityFeatures": "similarity.features",
    "SimilarityForest": "similarity.regression",
    "agreement": "similarity.agreement",
    "align": "alignment.align",
    "alpha": "similarity.agreement",
    "compare": "evaluation.comparison",
    "compare_to_annotators": "similarity.judges",
    "contrast_pairs": "combined.contrast",
    "evaluate": "evaluation.experiment",
    "load_corpus": "corpora.named",
    "mine": "alignment.mining",
    "protocol_splits": "evaluation.protocols",
    "read_pairs": "tools.reading.readers",
    "read_ratings": "tools.reading.readers",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pairsim' has no attribute {name!r}")
    return getattr(import_module(f"pairsim.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
