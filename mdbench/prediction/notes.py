"""What a reader must know to judge a list of candidates."""

from collections.abc import Iterator, Sequence

import numpy as np

from mdbench.core.analysis import Evidence
from mdbench.core.arrays import Floats
from mdbench.core.component import description_of
from mdbench.core.dataset import Dataset
from mdbench.core.parts import AXES
from mdbench.names.rules import lost_arm
from mdbench.prediction.fitter import Fitter
from mdbench.prediction.labels import Labels
from mdbench.prediction.ranked_list import best_first

ALL_SOURCES = "all-sources"


def dataset_notes(dataset: Dataset, labels: Labels, fitter: Fitter) -> Iterator[str]:
    recipe, ranker = fitter.recipe, " and ".join(fitter.models)
    yield (
        f"Ranked by {'the consensus of ' * (len(fitter.models) > 1)}{ranker}, trained on "
        f"{len(labels.training_pairs):,} pairs of {labels.place}, with the {recipe.label} recipe "
        f"and seed {fitter.seed}. A rank is no probability that the pair is true."
    )
    if dataset.simulated:
        yield "The data are simulated, so these candidates mean nothing in biology."
    if hidden := [name for axis in AXES for name in labels.hidden_names(axis)]:
        yield f"Hidden before training: all pairs of {'; '.join(hidden)}."
    if recipe.leaks:
        yield (
            f"The {recipe.label} recipe leaks: its similarities come from all known pairs, hidden "
            "ones included, and from any associations behind a supplied matrix."
        )


def new_disease_notes(labels: Labels, count: int, semantic: Floats | None) -> Iterator[str]:
    """On the last `count` diseases, which were added to the dataset."""
    names = labels.data.diseases
    known = [each for each in labels.distinct("disease") if each < len(names) - count]
    for index in range(len(names) - count, len(names)):
        likeness = np.nan_to_num(semantic[index, known]) if semantic is not None else np.zeros(0)
        nearest = [known[each] for each in best_first(likeness)[:3] if likeness[each] > 0]
        if nearest:
            listed = "; ".join(labels.name("disease", each) for each in nearest)
            yield f"{names[index]} is new. The nearest diseases in the data are: {listed}."
        else:
            yield f"{names[index]} is new" + labels.data.nouns.worded(
                " and has no place among the dataset's diseases, so its list shows only which "
                "miRNAs are common. If it has a MeSH heading, give that."
            )


def name_warnings(labels: Labels, mirnas: Sequence[str]) -> Iterator[str]:
    for typed in mirnas:
        name = labels.name("mirna", *labels.find([typed], "mirna"))
        if lost_arm(typed, name, labels.data.nouns.mirna):
            yield f"{typed} was taken as {name}, since the data does not tell its two arms apart."


def scope(dataset: Dataset, year: int | None, include_known: bool, unreported: bool) -> str:
    """Which pairs a list is drawn from, and how recent the data is."""
    until = f" (reports up to {year})" if year else ""
    data, of_none = description_of(dataset)["title"] + until, "none of our sources reports for it"
    if include_known:
        return f"whether or not {data} reports them already"
    if dataset.name == ALL_SOURCES:
        return f"among those that {of_none}{until}"
    if unreported:
        return f"among those that {of_none}; the model learnt from {data}"
    return f"among those that {data} does not report for it"


def unread_warnings(evidence: Sequence[Evidence]) -> Iterator[str]:
    if unread := [each for each in evidence if each.problem]:
        yield f"Left out, since they could not be read: {_named(unread)}. {unread[0].problem}"


def evidence_notes(
    evidence: Sequence[Evidence], labels: Labels, diseases: Sequence[int], unreported: bool
) -> Iterator[str]:
    read = [each for each in evidence if not each.problem]
    if unreported and read:
        yield f"A pair is left out if any of these has it: {_named(read)}."
        return
    if trained := [each for each in read if each.trained_on]:
        yield f"Part of the dataset, and so never counted as confirmation: {_named(trained)}."
    if independent := [each for each in read if not each.trained_on]:
        yield f"Checked against {_named(independent)}."
    for index in diseases:
        if lacking := [each for each in independent if not each.diseases[index]]:
            yield f"{labels.name('disease', index)} is not covered by {_named(lacking)}."


def _named(evidence: Sequence[Evidence]) -> str:
    return ", ".join(each.title for each in evidence)
