"""The tables and sentences in which a report compares models and judges agreement."""

from functools import cache, partial

import pandas as pd

from pairsim.evaluation import compare
from pairsim.reporting import as_text, p_text, with_interval
from pairsim.tools.analysis.scoring_plan import ScoringPlan

LEX = "Lex"
FEWEST_ITEMS = 20  # below this, a bootstrap interval is far too narrow to judge by


def intervals(truth: pd.Series, predictions: pd.DataFrame, measures: list[str]) -> pd.DataFrame:
    """Return each model's value of each measure, with the ends of its 95% confidence interval."""
    table = pd.DataFrame()
    for name in measures:
        table[[name, f"{name}_low", f"{name}_high"]] = compare(truth, predictions, scoring=name)
    return table.rename_axis("model")


def correlations(truth: pd.Series, predictions: pd.DataFrame) -> pd.DataFrame:
    """Return each model's two correlations, its mean absolute error and its bias."""
    errors = predictions.sub(truth, axis=0)
    table = intervals(truth, predictions, ["pearson", "spearman"])
    return table.assign(mean_error=errors.abs().mean(), bias=errors.mean())


def comparisons(
    plan: ScoringPlan, predictions: pd.DataFrame, wanted: list[tuple[str, str]]
) -> pd.DataFrame:
    """Return a paired test for each pair of a model and its baseline.

    The pairs are: the best model and Lex; each of the user's systems and Lex; each of those and the
    best of our models; and the `wanted` ones.
    """
    against = cache(partial(compare, plan.truth, predictions, scoring=plan.scoring))
    ranked = against(LEX)["score"].sort_values(ascending=False, kind="stable").index
    users_systems = predictions.columns[predictions.shape[1] - plan.systems.shape[1] :]
    pairs = [(ranked.drop(LEX)[0], LEX)]
    for name in users_systems:
        pairs += [(name, LEX), (name, ranked.drop(users_systems)[0])]
    rows = {(name, base): against(base).loc[name, "gain":] for name, base in pairs + wanted}
    return pd.DataFrame(rows).T.rename_axis(index=["model", "against"], columns=None)


def verdicts(plan: ScoringPlan, compared: pd.DataFrame) -> list[str]:
    """Return a sentence for each row of `comparisons`, and one on the shared sentences."""
    if len(plan.test) < FEWEST_ITEMS:
        too_few = f"{len(plan.test)} test pairs are too few to rank the models."
        return [too_few, plan.shared_sentences()]
    measure = plan.scoring.replace("_", " ") if plan.target == "label" else "correlation"
    unit, digits = (" points", 1) if plan.target == "label" else ("", 2)
    lines = []
    for names, row in compared.iterrows():
        name, baseline = (f"**{as_text(name)}**" for name in names)
        if pd.isna(row["gain"]):
            lines.append(f"{name} and {baseline} cannot be compared: the {measure} is undefined.")
            continue
        verdict = significance(row["gain"], is_significant=row["p"] < 0.05)
        gain = with_interval(row["gain"], row["gain_low"], row["gain_high"], digits, sign=True)
        lines.append(
            f"The {measure} of {name} is {verdict} that of {baseline}: {gain}{unit}, "
            f"{p_text(row['p'])}."
        )
    return [*lines, plan.shared_sentences()]


def significance(gain: float, is_significant: bool) -> str:
    """Return the words that compare a result with a baseline's."""
    if not is_significant:
        return "not significantly different from"
    return "significantly higher than" if gain > 0 else "significantly lower than"


def reliability(low: float, high: float, n_items: int) -> str:
    """Return what a confidence interval of alpha supports, by Krippendorff's rule of thumb."""
    if n_items < FEWEST_ITEMS:
        return (
            f"There is no verdict: it needs {FEWEST_ITEMS} items with at least two scores each, "
            f"and there are {n_items}."
        )
    worst, best = _reliability_of(low), _reliability_of(high)
    if worst == best:
        return f"Over the whole interval, the agreement is {worst}."
    return (
        f"At the interval's low end the agreement is {worst}, and at its high end {best}. More "
        "items would narrow the interval."
    )


def _reliability_of(value: float) -> str:
    if value >= 0.8:
        return "enough for reliable conclusions"
    return "enough for tentative conclusions" if value >= 0.667 else "too low for conclusions"


def on_agreement(coefficients: pd.DataFrame, n_items: int, is_in_doubt: bool) -> list[str]:
    """Return sentences on the first row of `agreement`'s table. `n_items` have several scores."""
    value, low, high = coefficients.iloc[0]
    result = (
        f"Krippendorff's {coefficients.index[0]}, which is 1 for perfect agreement and 0 for "
        f"chance, is **{value:z.3f}** (95% confidence interval {low:.3f} to {high:.3f}). "
        + reliability(low, high, n_items)
    )
    if is_in_doubt:
        return [result, "Before you report this value, check the scores that are named next."]
    advice = "Report this value: it suits your scale, and allows for missing scores."
    if "ICC(2,k)" in coefficients.index:
        pooled = coefficients.at["ICC(2,k)", "value"]
        advice += f" For the reliability of the mean scores, add ICC(2,k), which is {pooled:z.3f}."
    return [result, advice]
