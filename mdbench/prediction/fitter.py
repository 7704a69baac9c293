"""The fits behind a prediction: on the dataset as it is and, to back-test, as it was."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from mdbench.core.arrays import Floats, Mask
from mdbench.core.component import Guard, nested
from mdbench.core.dataset import Dataset
from mdbench.core.model import Model
from mdbench.core.recipe import Recipe
from mdbench.core.settings import Settings
from mdbench.errors import MdbenchError, Skip
from mdbench.host.calling import fit_model
from mdbench.prediction.back_test import FLOORS, BackTest, Scores
from mdbench.prediction.labels import Labels
from mdbench.prediction.ranked_list import Ranking
from mdbench.runner.loading import LoadedDataset
from mdbench.runner.scheduler import fit_one
from mdbench.runner.views import view_of
from mdbench.suite.components import Builder


@dataclass(frozen=True)
class Fitter:
    builder: Builder
    models: Mapping[str, Model]
    recipe: Recipe
    seed: int
    settings: Settings

    def scores(self, loaded: LoadedDataset, known: Mask) -> Scores:
        return {
            label: fit_one(
                loaded, model, self.recipe, known, self.seed, self.settings, whole_papers=True
            ).matrix
            for label, model in self.models.items()
        }

    def floor(self, name: str, loaded: LoadedDataset, known: Mask) -> Floats:
        # A floor is ours and takes no time, so it needs no worker. It reads no order.
        model = self.builder.build("model", {"name": name})
        return fit_model(model, view_of(loaded, model, self.recipe, known, file_order=True)).matrix

    def back_test(
        self, dataset: Dataset, labels: Labels, rankings: Sequence[Ranking], guard: Guard
    ) -> tuple[dict[Ranking, pd.DataFrame], list[str]]:
        """The counts of each list that can be back-tested, and notes on how, or on why not."""
        warm = [each for each in rankings if labels.degree(each.axis, each.index)]
        notes = [
            f"There is no back-test for {each.query}: it has no pair to train on, and the "
            "back-test is of names that had some."
            for each in rankings
            if each not in warm
        ]
        if not warm:
            return {}, notes
        try:
            self._refuse_hindsight()
            test = BackTest(dataset, labels, guard, self._fit_earlier)
        except Skip as reason:
            return {}, [f"There is no back-test: {reason}"]
        except MdbenchError as error:
            return {}, [f"There is no back-test: the earlier papers could not be fitted. {error}"]
        return {each: test.counts(each) for each in warm}, [*self._how(test, dataset), *notes]

    def _parts(self) -> Iterator[tuple[str, Model]]:
        """Each model and those within it, such as a tuned one, under the outer label."""
        for label, model in self.models.items():
            yield from ((label, each) for each in nested(model) if isinstance(each, Model))

    def _refuse_hindsight(self) -> None:
        if self.recipe.leaks:
            raise Skip(f"the {self.recipe.label} recipe leaks, so it could bring in later pairs.")
        for label, model in self._parts():
            if model.external:
                raise Skip(f"the scores of {label} were made elsewhere, so it cannot be refitted.")

    def _fit_earlier(self, loaded: LoadedDataset) -> tuple[Scores, Scores]:
        known = loaded.data.known
        return self.scores(loaded, known), {
            name: self.floor(name, loaded, known) for name in FLOORS
        }

    def _how(self, test: BackTest, dataset: Dataset) -> Iterator[str]:
        yield (
            f"The back-test was trained on the first {test.early_papers:,} of {test.papers:,} "
            f"papers, up to PMID {test.last_pmid}, and looks for its candidates in the rest. Its "
            "floor is the better of degree and paper-count, which only count earlier reports."
        )
        if test.undated:
            yield f"Pairs that it leaves out, since a report has no PMID: {test.undated:,}."
        parts = self._parts()
        for label in dict.fromkeys(label for label, model in parts if model.needs_file_order()):
            yield f"{label} saw the dataset's own order, which can betray the later pairs."
        designed = (label for label, model in self._parts() if dataset.name in model.developed_on)
        for label in dict.fromkeys(designed):
            yield f"{label} was developed on {dataset.name}, so its back-test there may flatter it."
