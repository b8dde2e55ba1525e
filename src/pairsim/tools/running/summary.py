"""What `pairsim run` prints at its end: how its results compare with the committed ones."""

from pathlib import Path

from pairsim.corpora.named import is_sample
from pairsim.reporting.results import GET_REAL_DATA, prefixes_among, read_provenance
from pairsim.tools.running.result_checks import Outcome, check_results

_SHOWN_DIFFERENCES = 20
_NEVER_COMMITTED = {"deft2020"}  # it is released only under a signed agreement


def summarise(results: Path, written: list[Path], committed: Path) -> str | None:
    """Say how the run compares with the committed results, and return why --check would fail."""
    records = {prefix: read_provenance(results, prefix) or {} for prefix in prefixes_among(written)}
    changed = [prefix for prefix in records if "changed" in records[prefix]]
    unchanged = [prefix for prefix in records if prefix not in changed]
    outcome = check_results(results, unchanged, committed)

    _print_matches(outcome)
    if changed:
        print(
            f"Settings were changed in {', '.join(changed)}: nothing there counts as reproduced "
            "if it depends on them, and those results were not compared."
        )
    for corpus, files in sorted(outcome.not_compared.items()):
        if not is_sample(corpus):
            print(f"Not compared, since none are committed for {corpus}: {', '.join(files)}")
    corpora = {corpus for record in records.values() for corpus in record.get("corpora", ())}
    if samples := sorted(filter(is_sample, corpora)):
        print(f"SAMPLE DATA ({', '.join(samples)}) was used, not real corpora. {GET_REAL_DATA}")
        print("No published number was checked on sample data.")
    return _reason_to_fail(outcome)


def _print_matches(outcome: Outcome) -> None:
    for difference in outcome.differences[:_SHOWN_DIFFERENCES]:
        print(f"  {difference}")
    if len(outcome.differences) > _SHOWN_DIFFERENCES:
        print(f"  and {len(outcome.differences) - _SHOWN_DIFFERENCES:,} more differences")
    if outcome.compared:
        print(
            f"{outcome.matched:,} of {outcome.compared:,} numbers match the committed results, "
            "each within the tolerance of its unit (see docs/running.md)."
        )
    else:
        print("No number was compared with the committed results.")


def _reason_to_fail(outcome: Outcome) -> str | None:
    if outcome.differences:
        return "the results differ from the committed ones."
    if others := outcome.not_compared.keys() - _NEVER_COMMITTED:
        return (
            f"the results on {', '.join(sorted(others))} were not compared. `pairsim fetch` gets "
            "the corpora that the committed results use."
        )
    if not outcome.compared and not outcome.not_compared:
        return "no number was compared."
    return None
