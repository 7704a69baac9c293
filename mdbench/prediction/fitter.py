"""The fits behind a prediction: on the dataset as it is and, to back-test, as it was."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from mdbench.core.arrays import Floats, Mask
from mdbench.core.component import Guard, nested
from mdbench.core.dataset import Dataset
from mdbench.core.fitted import Fitted
from mdbench.core.model import Model
from mdbench.core.parts import Axis
from mdbench.core.recipe import Recipe
from mdbench.core.settings import Settings
from mdbench.errors import MdbenchError, Skip
from mdbench.host.calling import fit_model
from mdbench.prediction.back_test import FLOORS, BackTest, Scores
from mdbench.prediction.labels import Labels
from mdbench.runner.loading import LoadedDataset
from mdbench.runner.untested_fits import Request, fit_all
from mdbench.runner.views import view_of
from mdbench.suite.components import Builder


@dataclass(frozen=True)
class Fitter:
    builder: Builder
    models: Mapping[str, Model]
    recipe: Recipe
    seed: int
    settings: Settings

    def fit(
        self, loaded: LoadedDataset, labels: Labels, tests: Sequence[BackTest]
    ) -> tuple[Scores, list[str]]:
        """Today's scores, and notes on the back-tests, which are fitted beside them."""
        trained = [
            (loaded, labels.known),
            *((each.loaded, each.loaded.data.known) for each in tests),
        ]
        requests = [
            Request(on, model, known) for on, known in trained for model in self.models.values()
        ]
        fits, notes = iter(fit_all(requests, self.recipe, self.seed, self.settings)), []
        today: Scores = {}
        for test in (None, *tests):
            own = dict(zip(self.models, fits, strict=False))
            error = next((each for each in own.values() if isinstance(each, MdbenchError)), None)
            scores = {label: each.matrix for label, each in own.items() if isinstance(each, Fitted)}
            if error and not test:
                raise error
            if error:
                notes.append(
                    f"There is no back-test: the earlier papers could not be fitted. {error}"
                )
            elif test:
                floors = {
                    name: self.floor(name, test.loaded, test.loaded.data.known) for name in FLOORS
                }
                test.scores = scores, floors
                notes += self._how(test)
            else:
                today = scores
        return today, list(dict.fromkeys(notes))

    def floor(self, name: str, loaded: LoadedDataset, known: Mask) -> Floats:
        # A floor is ours and takes no time, so it needs no worker. It reads no order.
        model = self.builder.build("model", {"name": name})
        return fit_model(model, view_of(loaded, model, self.recipe, known, file_order=True)).matrix

    def back_tests(
        self, dataset: Dataset, labels: Labels, queries: Sequence[tuple[Axis, int]], guard: Guard
    ) -> tuple[list[BackTest], list[str]]:
        """One for the names with pairs and one for new ones, as far as needed, or else why not."""
        tests, notes = [], []
        for new in dict.fromkeys(None if labels.degree(*each) else each[0] for each in queries):
            try:
                self._refuse_hindsight()
                tests.append(BackTest(dataset, labels, guard, new))
            except Skip as reason:
                whose = f" for a new {labels.data.nouns.of(new)}" if new else ""
                notes.append(f"There is no back-test{whose}: {reason}")
        return tests, notes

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

    def _how(self, test: BackTest) -> Iterator[str]:
        dataset = test.dataset
        yield (
            f"The back-test was trained on the first {test.early_papers:,} of {test.papers:,} "
            f"papers, up to PMID {test.last_pmid}, and looks for its candidates in the rest. It "
            "is set beside the better of degree and paper-count, which only count earlier reports."
        )
        if test.undated:
            yield (
                f"It ignores the {test.undated:,} pairs that have no PMID. Some of its hits were "
                "known that way, and would not be listed today, so its rate may flatter by much."
            )
        parts = self._parts()
        for label in dict.fromkeys(label for label, model in parts if model.needs_file_order()):
            yield f"{label} saw the dataset's own order, which can betray the later pairs."
        designed = (label for label, model in self._parts() if dataset.name in model.developed_on)
        for label in dict.fromkeys(designed):
            yield f"{label} was developed on {dataset.name}, so its back-test there may flatter it."
