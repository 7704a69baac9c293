"""What a reader must know to judge a list of candidates."""

from collections.abc import Iterator, Sequence

from mdbench.core.analysis import Evidence
from mdbench.core.dataset import Dataset
from mdbench.core.parts import AXES
from mdbench.core.recipe import Recipe
from mdbench.prediction.labels import Labels
from mdbench.prediction.new_diseases import WithNewDiseases
from mdbench.runner.loading import LoadedDataset


def dataset_notes(dataset: Dataset, labels: Labels, recipe: Recipe, seed: int) -> Iterator[str]:
    yield (
        f"Trained on {len(labels.training_pairs):,} pairs, with the {recipe.label} recipe and seed "
        f"{seed}. The model orders candidates, and gives no probability that one is true."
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


def new_disease_notes(loaded: LoadedDataset) -> Iterator[str]:
    dataset = loaded.dataset
    if not isinstance(dataset, WithNewDiseases):
        return
    count = len(dataset.diseases)
    places = loaded.side("mesh")[-count:] if "mesh" in dataset.by_name else [""] * count
    for name, place in zip(dataset.diseases, places, strict=True):
        if place:
            yield f"{name} is new. It is likened to others by its place in MeSH: {place}."
        else:
            yield f"{name} is new" + loaded.data.nouns.worded(
                " and has no place among the dataset's diseases, so its list shows only which "
                "miRNAs are common. If it has a MeSH heading, give that."
            )


def evidence_notes(
    evidence: Sequence[Evidence], labels: Labels, diseases: Sequence[int]
) -> Iterator[str]:
    if unread := [each for each in evidence if each.problem]:
        yield f"Left out, since they could not be read: {_named(unread)}. {unread[0].problem}"
    read = [each for each in evidence if not each.problem]
    if trained := [each for each in read if each.trained_on]:
        yield f"Part of the dataset, and so never counted as confirmation: {_named(trained)}."
    if independent := [each for each in read if not each.trained_on]:
        yield f"Checked against {_named(independent)}."
    for index in diseases:
        if lacking := [each for each in independent if not each.diseases[index]]:
            yield f"{labels.name('disease', index)} is not covered by {_named(lacking)}."


def _named(evidence: Sequence[Evidence]) -> str:
    return ", ".join(each.title for each in evidence)
