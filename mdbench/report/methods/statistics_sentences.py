"""What the methods text says of intervals and tests, today's or those of stored results."""

from collections.abc import Iterator

from mdbench.report.methods.citations import Piece, cited
from mdbench.results.results import Results
from mdbench.results.uncertainty import METHOD

_SOURCES = {
    "citation": """@article{cameron2011multiway,
  author = {Cameron, A. Colin and Gelbach, Jonah B. and Miller, Douglas L.},
  title = {Robust inference with multiway clustering},
  journal = {Journal of Business and Economic Statistics}, volume = {29}, pages = {238--249},
  year = {2011}
}
@article{carter2017effective,
  author = {Carter, Andrew V. and Schnepel, Kevin T. and Steigerwald, Douglas G.},
  title = {Asymptotic behavior of a t-test robust to cluster heterogeneity},
  journal = {Review of Economics and Statistics}, volume = {99}, pages = {698--709}, year = {2017}
}"""
}
_EARLIER_INTERVALS = {
    "clustered-t": "Student's t, with mdbench's earlier approximation to a variance that is "
    "clustered by miRNA and by disease (clustered-t)",
    "corrected-t": "Student's t with the variance correction of Nadeau and Bengio for splits "
    "whose training sets overlap",
    "bootstrap": "a bootstrap over diseases where there is one figure only",
}
_FORMAT_1 = (
    "An earlier mdbench measured these results. Its intervals can be too narrow, and its p-values "
    "too small: Friedman's is a chi-squared approximation, and tests against the best do not allow "
    "for its selection. It did not look for held-out pairs that training has under another name. "
    "Its top-k figures and ap-all mean nothing where negatives were sampled. Run the suite again."
)
_FORMATS_2_AND_3 = (
    "An earlier mdbench measured these results, with a test that it no longer uses (clustered-t). "
    "That test misses many real gaps, and its p-values depend on the order of the dataset's file. "
    "They can be too small under rolling cuts, and for a single fit of a model that uses its seed. "
    "Its matched-auc means nothing where all tested miRNAs are new. Run the suite again."
)


def age_warning(results: Results) -> str:
    """What a reader must know of results that an earlier release measured, or ""."""
    return {1: _FORMAT_1, 2: _FORMATS_2_AND_3, 3: _FORMATS_2_AND_3}.get(results.measured_in, "")


def statistics_sources(results: Results) -> list[dict[str, str]]:
    return [_SOURCES] if (results.table["interval"] == METHOD).any() else []


def statistics_sentences(results: Results) -> Iterator[str | list[Piece]]:
    yield from _intervals(results)
    is_format_1 = results.measured_in == 1
    if not results.tests.empty:
        focus = f"against {results.manifest['focus']}, " if results.manifest.get("focus") else ""
        selection = "" if is_format_1 else "; tests against the best also allow for its selection"
        yield (
            f"Each method was tested {focus}against each baseline and against the best, with "
            f"Holm's correction within each comparison, metric and reference{selection}."
        )
    for reason in filter(None, results.table["untested"].unique()):
        yield f"A figure has no interval and no test where {reason}."
    if not results.ranks.empty:
        how = "" if is_format_1 else ", by permutation of the ranks"
        yield f"Ranks across datasets were compared by the Friedman and Nemenyi tests at 5%{how}."
    if warning := age_warning(results):
        yield warning


def _intervals(results: Results) -> Iterator[str | list[Piece]]:
    table = results.table
    has_seeds = (table["seeds"] > 1).any()
    if earlier := [
        text for way, text in _EARLIER_INTERVALS.items() if way in set(table["interval"])
    ]:
        seeds = " The variance between seeds is added to it." if has_seeds else ""
        yield f"Intervals (95%) and paired tests use {', and '.join(earlier)}.{seeds}"
    tested = table[table["interval"] == METHOD]
    if tested.empty:
        return
    method = (
        "Intervals (95%) and paired tests use Student's t on the logit scale, with a variance that "
        "is clustered by miRNA and by disease, and the effective number of clusters as its degrees "
        "of freedom"
    )
    yield [*cited(method, _SOURCES), "."]
    if (tested["n"] > 1).any():
        yield (
            "Where there are several splits, a t-test between them was made too, and the larger "
            "p-value and the wider interval are given."
        )
    if has_seeds and (tested["n"] == 1).any():
        yield (
            "Where there is one split, the variance between seeds was added, and a gap also had to "
            "pass a t-test between seeds."
        )
