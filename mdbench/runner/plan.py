"""Every cell of a suite, and the tasks that it comes to."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from mdbench.core.arrays import derive_seed
from mdbench.core.board import BOARD, Folds
from mdbench.core.component import Guard, unguarded
from mdbench.core.dataset import Data, Dataset
from mdbench.core.protocol import Protocol
from mdbench.core.recipe import Recipe
from mdbench.core.stored_results import reading
from mdbench.core.validation import Cut
from mdbench.errors import InputError, MdbenchError, Skip, contained
from mdbench.host.fingerprint import Fingerprints
from mdbench.host.thresholds import extra_rules
from mdbench.runner.cell import Cell
from mdbench.runner.devices import Devices
from mdbench.runner.loading import LoadedDataset
from mdbench.runner.packed_splits import (
    PackedSplit,
    packed_splits,
    repacked,
    share_with_common_paper,
)
from mdbench.runner.stored_folds import FoldNumbers
from mdbench.runner.task import Setup, Task, make_setup
from mdbench.suite.read import Suite

MAX_FITS = 500_000


@dataclass(frozen=True)
class Plan:
    suite: Suite
    fingerprints: Fingerprints
    datasets: dict[str, LoadedDataset]
    """By label. Splits that bring names of their own have a dataset under another label."""
    cells: list[Cell]
    common_papers: dict[str, dict[str, float]]
    """By dataset and protocol, the share of held-out pairs with a paper in common with training."""
    folds: list[Folds]

    def disease_names(self) -> dict[tuple[str, str], Sequence[str]]:
        """By dataset and protocol."""
        return {
            (cell.dataset, cell.protocol): self.datasets[task.setup.dataset].data.diseases
            for cell in self.cells
            for task in cell.all_tasks[:1]
        }


def make_plan(suite: Suite, guard: Guard = unguarded, devices: Devices | None = None) -> Plan:
    planner = _Planner(suite, guard, devices or Devices())
    per_split = len(suite.recipes) * len(suite.models) * suite.seeds
    planner.count(len(suite.datasets) * len(suite.protocols) * per_split)
    pairs = itertools.product(suite.datasets, suite.protocols)
    cells = [cell for dataset, protocol in pairs for cell in planner.cells(dataset, protocol)]
    return Plan(
        suite, planner.fingerprints, planner.datasets, cells, planner.common_papers, planner.folds
    )


def _stopped(cell: Cell, error: BaseException) -> Cell:
    if isinstance(error, InputError):
        raise error
    return cell.ended_by(contained(error))


def _cut_of(protocol: Protocol, splits: Sequence[PackedSplit]) -> Cut:
    if any(split.validation for split in splits):
        return "given"
    if protocol.new_mirna and protocol.new_disease:
        return "both"
    if protocol.new_mirna or protocol.new_disease:
        return "mirnas" if protocol.new_mirna else "diseases"
    if protocol.forecasts:
        return "latest"
    return "papers" if protocol.whole_papers else "pairs"


def _with_counterparts(recipes: Sequence[Recipe]) -> list[tuple[Recipe, str]]:
    """Each recipe to run, with the label of its leak-free counterpart if it leaks.

    To show what leaks add, a leaking recipe needs a counterpart that differs only in being built
    from the training pairs. If the suite has no such pair, a leak-free recipe is also run on all
    pairs.
    """
    honest = [recipe for recipe in recipes if not recipe.leaks]

    def counterpart(recipe: Recipe) -> str:
        alike = (each for each in honest if replace(recipe, label=each.label, leaks=False) == each)
        return next((each.label for each in alike if recipe.leaks), "")

    found = [(recipe, counterpart(recipe)) for recipe in recipes]
    if honest and any(recipe.leaks and not label for recipe, label in found):
        usual = next((recipe for recipe in honest if recipe.label == "leak-free"), honest[0])
        if usual.label not in (label for _, label in found):
            found.append(
                (replace(usual, label=f"{usual.label} from all pairs", leaks=True), usual.label)
            )
    return found


class _Planner:
    def __init__(self, suite: Suite, guard: Guard, devices: Devices) -> None:
        self.suite, self._guard, self._devices = suite, guard, devices
        self.fingerprints = Fingerprints()
        self.datasets: dict[str, LoadedDataset] = {}
        self._recipes = _with_counterparts(list(suite.recipes.values()))
        self.common_papers: dict[str, dict[str, float]] = {}
        self.folds: list[Folds] = []
        self._size = 0

    def count(self, fits: int) -> None:
        self._size += fits
        if self._size > MAX_FITS:
            raise InputError(
                f"Suite '{self.suite.name}' is past the limit of {MAX_FITS:,} fits "
                "(datasets x splits x recipes x models x seeds). Divide it into smaller suites."
            )

    def cells(self, dataset: str, protocol_label: str) -> Iterator[Cell]:
        suite, protocol = self.suite, self.suite.protocols[protocol_label]
        cells = [
            (self._cell(dataset, recipe, honest, model, protocol_label), recipe)
            for (recipe, honest), model in itertools.product(self._recipes, suite.models)
        ]
        try:
            form = self._load(dataset, protocol.dataset_to_split(suite.datasets[dataset]))
            splits = self._splits(dataset, protocol_label, self.datasets[form].data)
        except (Exception, SystemExit) as error:
            yield from [
                _stopped(cell, error) for cell, _ in cells if cell.model not in suite.optional
            ]
            return
        self.count((len(splits) - 1) * len(cells) * suite.seeds)
        data = self.datasets[form].data
        has_papers = len(data.pmids) and any(each.papers.training is not None for each in splits)
        if protocol.pair_level and len(data.pmids):
            share = share_with_common_paper(data, splits)
            self.common_papers.setdefault(dataset, {})[protocol_label] = round(share, 4)
        for cell, recipe in cells:
            if cell.model in suite.optional and not has_papers:
                continue
            try:
                yield self._with_tasks(cell, form, recipe, splits)
            except (Exception, SystemExit) as error:
                yield _stopped(cell, error)

    def _splits(self, dataset: str, label: str, data: Data) -> list[PackedSplit]:
        """Those that the joined results stored, or else the protocol's own."""
        join, protocol, numbers = self.suite.join, self.suite.protocols[label], FoldNumbers(data)
        theirs = join.run.board.folds_of(dataset, label) if join else None
        can_read = theirs and theirs.splits and theirs.digests.get("data") == numbers.data_digest
        if join and theirs and can_read and label in join.stored_protocols:
            with reading(join.run.folder / BOARD, MdbenchError):
                splits = repacked(protocol, numbers.splits(theirs), data)
        else:
            splits = self._guard(protocol, partial(packed_splits, protocol, data, self.suite.seed))
        self.folds.append(numbers.folds(dataset, label, splits))
        return splits

    def _load(self, label: str, dataset: Dataset) -> str:
        if dataset is not self.suite.datasets[label]:
            label = f"{label}, as its splits were exported"
        while label in self.datasets and self.datasets[label].dataset != dataset:
            label += "'"
        if label not in self.datasets:
            loaded = LoadedDataset(dataset, self.fingerprints, self._guard)
            _ = loaded.data  # One that cannot be loaded is not listed.
            for name in loaded.from_user:
                loaded.side(name)
            self.datasets[label] = loaded
        return label

    def _cell(self, dataset: str, recipe: Recipe, honest: str, model: str, protocol: str) -> Cell:
        source, contender = self.suite.datasets[dataset], self.suite.models[model]
        return Cell(
            dataset,
            recipe.label,
            model,
            protocol,
            honest_recipe=honest,
            listed=self.suite.recipes.get(recipe.label) is recipe,
            simulated=source.simulated,
            development=not {source.name, dataset}.isdisjoint(contender.model.developed_on),
            external=contender.model.external,
            deterministic=contender.model.deterministic,
            grid=contender.grid,
            point=contender.point,
        )

    def _with_tasks(self, cell: Cell, form: str, recipe: Recipe, splits: list[PackedSplit]) -> Cell:
        suite, loaded = self.suite, self.datasets[form]
        model, protocol = suite.models[cell.model].model, suite.protocols[cell.protocol]
        if protocol.new_disease and not model.new_disease:
            raise Skip(f"{model.name} cannot score a new disease")
        if protocol.new_mirna and not model.new_mirna:
            raise Skip(f"{model.name} cannot score a new miRNA")
        rules = extra_rules(model, (metric.threshold_rule for metric in suite.metrics.values()))
        setup = replace(
            make_setup(form, loaded, model, recipe).keyed(loaded, self.fingerprints, self._devices),
            seed=suite.seed,
            cut=_cut_of(protocol, splits),
            always_refit=protocol.always_refit,
            keep=suite.keep_scores or suite.keep_fits,
            thresholds=() if splits[0].one_at_a_time else tuple(rules),
        )
        cell = replace(
            cell,
            ranking={"local": protocol.local, "pair_level": protocol.pair_level},
            leaks=setup.recipe is not None and recipe.leaks,
            note=setup.note,
            file_order=setup.file_order,
            supplied=bool(loaded.supplied(setup.side)),
            dropped=sum(split.dropped for split in splits),
            twins=sum(split.twins for split in splits),
        )
        # Scores that were made elsewhere have one seed, however often they are read.
        numbers = range(2, 2 if model.external else suite.seeds + 1)
        others = [_for_seed(cell, setup, splits, number) for number in numbers]
        return replace(_for_seed(cell, setup, splits, 1), other_seeds=others)


def _for_seed(cell: Cell, setup: Setup, splits: list[PackedSplit], number: int) -> Cell:
    suffix = f" · seed {number}" if number > 1 else ""
    if number > 1:
        setup = replace(setup, seed=derive_seed(setup.seed, "seeds", number))

    def tasks(some: Iterable[PackedSplit]) -> dict[str, Task]:
        return {
            each.name: Task(setup, each, f"{cell.title} · {each.name}{suffix}") for each in some
        }

    has_twins = any(split.without_twins for split in splits)
    cleared = [split.without_twins or split for split in splits if has_twins]
    rankable = (each for each in cleared if each.is_tested and each.candidate_bits.any())
    return replace(cell, tasks=tasks(splits), tasks_without_twins=tasks(rankable))
