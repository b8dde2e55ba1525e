"""The regressors that a report trains, from the simplest to the most complex."""

from typing import Any

from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline

from pairsim.combined.models import CombinedRegressor
from pairsim.embeddings import VectorSource
from pairsim.paraphrase.vectors import LexicalOverlap
from pairsim.similarity.regression import SimilarityForest


def regressors(
    language: str, vectors: VectorSource, encoder: str | None, seed: int = 0
) -> dict[str, Any]:
    """Return the models that predict a graded score, by name."""
    models = {
        "Lex": make_pipeline(LexicalOverlap(language=language), LinearRegression()),
        "Forest": SimilarityForest(language, vectors, random_state=seed),
        "Combined": CombinedRegressor(language, vectors, random_state=seed),
    }
    if encoder:
        models["Combined + encoder"] = CombinedRegressor(
            language, vectors, encoder=encoder, random_state=seed
        )
    return models
