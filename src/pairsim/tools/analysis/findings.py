"""The tables and sentences with which a report judges models and agreement."""

from functools import cache, partial

import pandas as pd

from pairsim.errors import DataError
from pairsim.evaluation import compare
from pairsim.reporting import as_text, p_text, with_interval
from pairsim.similarity.agreement import against_the_rest, alpha
from pairsim.tools.analysis.trial import Trial
from pairsim.tools.reading.cells import comma_list

LEX = "Lex"
FEWEST_ITEMS = 20  # below this, a bootstrap interval is far too narrow to judge by
_MOST_IN_A_PANEL = 12  # annotators; in a crowd, no one person moves alpha far
_LARGE_PULL = 0.25  # of one annotator on alpha


def correlations(truth: pd.Series, predicted: pd.DataFrame) -> pd.DataFrame:
    """Each model's Pearson and Spearman correlations with their intervals, and its mean error."""
    table = pd.DataFrame()
    for name in ("pearson", "spearman"):
        table[[name, f"{name}_low", f"{name}_high"]] = compare(truth, predicted, scoring=name)
    table["mean_error"] = predicted.sub(truth, axis=0).abs().mean()
    return table.rename_axis("model")


def comparisons(
    trial: Trial, predicted: pd.DataFrame, wanted: list[tuple[str, str]]
) -> pd.DataFrame:
    """Paired tests: the best model against Lex, each of the user's systems against Lex and the
    best of ours, then the `wanted` pairs of a model and its rival."""
    against = cache(partial(compare, trial.truth, predicted, graded=trial.target == "score"))
    ranked = against(LEX)["score"].sort_values(ascending=False, kind="stable").index
    users_systems = predicted.columns[predicted.shape[1] - trial.systems.shape[1] :]
    pairs = [(ranked.drop(LEX)[0], LEX)]
    for name in users_systems:
        pairs += [(name, LEX), (name, ranked.drop(users_systems)[0])]
    rows = {(name, rival): against(rival).loc[name, "gain":] for name, rival in pairs + wanted}
    return pd.DataFrame(rows).T.rename_axis(["model", "against"])


def verdicts(trial: Trial, compared: pd.DataFrame) -> list[str]:
    """A sentence for each row of `comparisons`."""
    unit, digits = ("points of accuracy", 1) if trial.target == "label" else ("in r", 2)
    lines = []
    if len(trial.scored) < FEWEST_ITEMS:
        return [f"With {len(trial.scored)} scored pairs, too few, no model is ranked."]
    for names, row in compared.iterrows():
        name, rival = (f"**{as_text(name)}**" for name in names)
        if pd.isna(row["gain"]):
            lines.append(f"{name} and {rival} cannot be compared: one of them never varies.")
            continue
        if not row["p"] < 0.05:
            verdict = "not clearly different from"
        elif row["gain"] > 0:
            verdict = "clearly better than"
        else:
            verdict = "clearly worse than"
        gap = with_interval(row["gain"], row["gain_low"], row["gain_high"], digits, sign=True)
        lines.append(f"{name} is {verdict} {rival}: {gap} {unit}, {p_text(row['p'])}.")
    return lines


def reliability(low: float, high: float, n_items: int) -> str:
    """What an interval of alpha supports, by Krippendorff's rule of thumb."""
    if n_items < FEWEST_ITEMS:
        return (
            f"There is no verdict: that takes {FEWEST_ITEMS} items with two scores, not {n_items}."
        )
    worst, best = _supported_by(low), _supported_by(high)
    if worst == best:
        return f"Over its whole interval, it supports {worst}."
    return f"Its interval runs from supporting {worst} to {best}, so more items are needed to say."


def _supported_by(value: float) -> str:
    if value >= 0.8:
        return "reliable conclusions"
    return "tentative conclusions" if value >= 0.667 else "no conclusions"


def on_agreement(coefficients: pd.DataFrame, n_items: int, is_in_doubt: bool) -> list[str]:
    """The figure to quote, from `agreement`'s table. `n_items` have two scores or more."""
    value, low, high = coefficients.iloc[0]
    figure = (
        f"Krippendorff's {coefficients.index[0]}, which is 1 for perfect agreement and 0 for "
        f"chance, is **{value:z.3f}** (95% interval {low:z.3f} to {high:z.3f}). "
        + reliability(low, high, n_items)
    )
    if is_in_doubt:
        return [figure, "Before you report that figure, check the scores that are named next."]
    advice = "Quote that figure: it suits your scale, and allows for missing scores."
    if "ICC(2,k)" in coefficients.index:
        pooled = coefficients.at["ICC(2,k)", "value"]
        advice += f" For the reliability of the mean scores, add ICC(2,k), which is {pooled:z.3f}."
    return [figure, advice]


def odd_ones_out(scores: pd.DataFrame, at_odds: pd.Series, level: str = "interval") -> list[str]:
    """A sentence on those who agree with nobody, with what alpha would be without them.

    Few items cannot prove that of anyone, so one who pulls alpha far down is named as well.
    """
    names = at_odds.index
    if at_odds.empty and 2 < scores.shape[1] <= _MOST_IN_A_PANEL:
        names = against_the_rest(scores)["r"].dropna().nsmallest(1).index
    if names.empty:
        return []
    try:
        with_them, without = alpha(scores, level), alpha(scores.drop(columns=names), level)
    except DataError:
        return []
    if at_odds.empty and without - with_them < _LARGE_PULL:
        return []
    claim = "Agrees least with the others" if at_odds.empty else "Agrees with nobody"
    return [
        f"{claim}: **{as_text(comma_list(list(names)))}**. Without those scores, {level} alpha "
        f"would be {without:z.3f}; they count in every other figure here, and in `gold.csv`. "
        "Were the rows sorted without the scores, or was the scale reversed?"
    ]
