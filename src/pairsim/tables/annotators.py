"""Which columns of numbers are people's scores, when no flag says so."""

import numpy as np
import pandas as pd

from pairsim.tables import names
from pairsim.tables.names import has_word, is_named
from pairsim.tables.options import Options
from pairsim.tables.records import NESTED
from pairsim.tables.table import Table
from pairsim.tables.values import holds_sentences, holds_values, leniently, words_of

ENOUGH_ROWS = 10  # with fewer, a column can look like an id or a summary by chance
_ROWS, _COLUMNS = 1000, 200  # as many as are looked at
_FIX = "Name the annotators' columns with --annotators."


def choose_annotators(
    table: Table, free: list[int], targets: list[int], options: Options
) -> tuple[list[int], int | None, list[str]]:
    """The annotators' columns, the column that holds their mean, and what is in doubt."""
    header, cells = table.header, {n: table.columns[n] for n in free + targets}
    words = words_of(
        options, [c[:_ROWS] for n, c in cells.items() if not names.names_an_id(header[n])]
    )
    numbered = [n for n in free if is_named(header[n], names.ANNOTATOR) and any(cells[n])]
    found = [n for n in cells if n in numbered or holds_values(cells[n], words)]
    found = [
        n for n in found if NESTED not in header[n] and not is_named(header[n], names.DECISION)
    ]
    scores = pd.DataFrame({n: leniently(cells[n][:_ROWS], words) for n in found})
    has_min = any(is_named(name, "min") for name in header)  # without it, Max is somebody's name
    reserved = [
        n
        for n in found
        if n in targets
        or names.names_no_rating(header[n])
        or (has_min and is_named(header[n], "max"))
    ]
    plain = [n for n in found if n in numbered or n not in reserved]
    summaries = _mean_and_vote(scores[plain], numbered) if len(plain) > 2 else []
    sure = numbered if len(numbered) > 1 else [n for n in plain if n not in summaries]
    people, doubts = list(sure), []
    for n in [n for n in found if n not in sure and n not in summaries] if sure else ():
        own, rest, name = scores[n], scores[sure], table.name(n)
        fits = not _off_scale(own, rest)
        strays = ((own < rest.min(axis=1)) | (own > rest.max(axis=1))).any()  # no summary does
        if n in plain:
            is_kept, is_told = fits and n not in _unrelated(scores[[*sure, n]]), True
        elif name.istitle() and has_word(name, names.FORENAME):
            is_kept, is_told = fits and strays and sure != numbered, fits
        else:
            is_kept, is_told = (
                False,
                fits and strays and _correlations(scores[[*sure, n]])[n][sure].mean() > 0.5,
            )
        if is_kept:
            people.append(n)
        if is_told:
            verdict = (
                "was taken for an annotator, but may be none"
                if is_kept
                else "was not used, but may be an annotator"
            )
            doubts.append(f"{name!r} {verdict}. {_FIX}")
    return sorted(people), next(iter(summaries), None), doubts


def check_annotators(
    table: Table, people: list[int], free: list[int], values: np.ndarray
) -> list[str]:
    """Refuse columns that cannot be annotators' scores, and tell of those that may not be."""
    scores = pd.DataFrame(values, columns=people).dropna(how="all").iloc[:_ROWS, :_COLUMNS]
    unsure = [n for n in people[:_COLUMNS] if not is_named(table.header[n], names.ANNOTATOR)]
    texts = [repr(table.name(n)) for n in free if holds_sentences(table.columns[n])]
    odd = [n for n in _unrelated(scores) if n in unsure]
    for n in unsure:
        own, rest = scores[n].dropna(), scores.drop(columns=n).dropna(how="all")
        if not (shared := own.index.intersection(rest.index)).size:
            continue
        low, high, cause = np.nanmin(rest), np.nanmax(rest), ""
        is_far = low < high and abs(own.median() - (low + high) / 2) > 2 * (high - low)
        is_off = len(own) >= ENOUGH_ROWS and _off_scale(own, rest)
        if is_far or (is_off and len(texts) > 1):
            cause = "is on another scale than the other columns"
        elif not table.header[n] and _is_consensus(
            own[shared].to_numpy(), rest.loc[shared].to_numpy()
        ):
            cause = "may be the vote or the rounded mean of the other columns"
        elif is_off and n not in odd:
            odd.append(n)
        if cause:
            raise table.refusal(
                f"{table.name(n)!r} {cause}. {_FIX} For labelled pairs, give --text-a, --text-b "
                "and --label or --score; for one rating a row, --id, --annotator and --score."
            )
    listed = ", ".join(repr(table.name(n)) for n in odd)
    return (
        [f"Taken for an annotator, but does not behave like the others: {listed}. {_FIX}"]
        if odd
        else []
    )


def _off_scale(own: pd.Series, rest: pd.DataFrame) -> bool:
    """Mostly outside the others' range, or yes/no beside grades, or thrice as wide or narrow."""
    if own.isna().all() or rest.isna().all(axis=None):
        return False
    (least, most), (low, high) = (
        np.nanquantile(x, [0.05, 0.95], method="nearest") for x in (own, rest)
    )
    if own.median() < low - (high - low) / 2 or own.median() > high + (high - low) / 2:
        return True
    spans = sorted([most - least, high - low])
    return (set(own.dropna()) == {0, 1} and high > 1) or 0 < 3 * spans[0] < spans[1]


def _correlations(scores: pd.DataFrame) -> pd.DataFrame:
    return scores.corr(min_periods=ENOUGH_ROWS).mask(np.eye(scores.shape[1], dtype=bool))


def _unrelated(scores: pd.DataFrame) -> list[int]:
    """The columns that hardly follow the two which agree best, if those agree beyond chance."""
    r = _correlations(scores.iloc[:, -_COLUMNS:])
    if r.isna().all(axis=None):
        return []
    pair = list(r.stack().idxmax())
    best, shared = r.max(axis=None), len(scores[pair].dropna())
    if best < max(0.4, np.tanh(3.3 / np.sqrt(shared - 3))):  # Fisher's z, at p = 0.001
        return []
    return [n for n, own in r[pair].mean(axis=1).items() if own < 0.4 * best]


def _mean_and_vote(scores: pd.DataFrame, numbered: list[int]) -> list[int]:
    """A column at either end that is the mean of the others, and perhaps their vote beside it."""
    ends = list(dict.fromkeys([*scores.columns[:2], *scores.columns[-2:]]))
    for mean, vote in [(m, v) for m in ends if m not in numbered for v in [m, *ends]]:
        if _is_mean(scores[mean].to_numpy(), scores.drop(columns=[mean, vote]).to_numpy()):
            return [mean, vote]
    return []


def _is_mean(column: np.ndarray, rest: np.ndarray) -> bool:
    """Equal to the mean to as many decimals as it shows, and not by the chance of a few rows."""
    rows = np.isfinite(column) & np.isfinite(rest).any(axis=1)
    column, rest = column[rows], rest[rows]
    decimals = _decimals(column)
    if not decimals or rest.shape[1] < 2:
        return False
    disputed = np.count_nonzero(np.nanstd(rest, axis=1))
    close = np.abs(column - np.nanmean(rest, axis=1)).max() <= 0.5001 * 10.0**-decimals
    return bool(close and (decimals > _decimals(rest) or disputed >= ENOUGH_ROWS))


def _decimals(values: np.ndarray) -> int:
    return next((d for d in range(6) if np.nansum(abs(values - values.round(d))) < 1e-9), 6)


def _is_consensus(own: np.ndarray, rest: np.ndarray) -> bool:
    if rest.shape[1] < 3 or np.count_nonzero(np.nanstd(rest, axis=1)) < ENOUGH_ROWS:
        return False
    if not _decimals(own) and (abs(own - np.nanmean(rest, axis=1)) <= 0.5).all():
        return True
    backers = (rest == own[:, None]).sum(axis=1)
    return all(((rest == other[:, None]).sum(axis=1) <= backers).all() for other in rest.T)
