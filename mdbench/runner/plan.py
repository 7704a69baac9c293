"""Every pairing of a suite, and the distinct fits that they come to."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from mdbench.core.arrays import digest
from mdbench.core.component import Guard, unguarded
from mdbench.core.protocol import Protocol
from mdbench.core.recipe import Fusion, Recipe
from mdbench.errors import InputError, Skip
from mdbench.host.fingerprint import Fingerprints
from mdbench.runner.loading import LoadedDataset
from mdbench.runner.record import Cell
from mdbench.runner.splits import PackedSplit, packed_splits
from mdbench.runner.view import Access, grant
from mdbench.suite.contenders import Contender
from mdbench.suite.read import Suite

MAX_FITS = 500_000


@dataclass(frozen=True, eq=False)
class Series:
    """A model on one dataset under one recipe: all that a fit needs but its split."""

    key: str
    dataset: str
    contender: Contender
    access: Access
    recipe_key: str
    held_out: tuple[bool, bool]
    """Whether whole miRNAs, and whole diseases, are held out. Tuning imitates that."""
    always_refit: bool
    seed: int
    keep_scores: bool


@dataclass(frozen=True, eq=False)
class Fit:
    key: str
    series: Series
    split: PackedSplit


@dataclass(frozen=True)
class Pairing:
    """A cell that has no records yet, and the fit behind each of its splits."""

    cell: Cell
    fits: dict[str, Fit] = field(default_factory=dict)


@dataclass(frozen=True)
class Plan:
    suite: Suite
    fingerprints: Fingerprints
    datasets: dict[str, LoadedDataset]
    pairings: list[Pairing]

    def fits(self) -> dict[str, Fit]:
        return {fit.key: fit for pairing in self.pairings for fit in pairing.fits.values()}


def make_plan(suite: Suite, guard: Guard = unguarded) -> Plan:
    planner = _Planner(suite, guard)
    per_split = len(suite.recipes) * len(suite.models)
    planner.count(len(suite.datasets) * len(suite.protocols) * per_split)
    pairings = [pairing for label in suite.datasets for pairing in planner.pairings(label)]
    return Plan(suite, planner.fingerprints, planner.datasets, pairings)


def _outcome(cell: Cell, error: BaseException) -> Pairing:
    if isinstance(error, InputError):
        raise error
    return Pairing(cell.ended_by(error))


class _Planner:
    def __init__(self, suite: Suite, guard: Guard) -> None:
        self.suite, self._guard = suite, guard
        self.fingerprints = Fingerprints()
        self.datasets: dict[str, LoadedDataset] = {}
        self._size = 0

    def count(self, fits: int) -> None:
        self._size += fits
        if self._size > MAX_FITS:
            raise InputError(
                f"Suite '{self.suite.name}' is past the limit of {MAX_FITS:,} fits "
                "(datasets x splits x recipes x models). Divide it into smaller suites."
            )

    def pairings(self, dataset: str) -> Iterator[Pairing]:
        suite = self.suite
        loaded = LoadedDataset(suite.datasets[dataset], self.fingerprints, self._guard)
        for name, protocol in suite.protocols.items():
            labels = itertools.product(suite.recipes, suite.models)
            cells = [self._cell(dataset, recipe, model, name) for recipe, model in labels]
            try:
                data = loaded.data
                self.datasets[dataset] = loaded
                splits = self._guard(protocol, partial(packed_splits, protocol, data, suite.seed))
            except (Exception, SystemExit) as error:
                yield from [_outcome(cell, error) for cell in cells]
                continue
            self.count((len(splits) - 1) * len(cells))
            for cell in cells:
                try:
                    yield self._pairing(cell, protocol, splits)
                except (Exception, SystemExit) as error:
                    yield _outcome(cell, error)

    def _cell(self, dataset: str, recipe: str, model: str, protocol: str) -> Cell:
        source, contender = self.suite.datasets[dataset], self.suite.models[model]
        return Cell(
            dataset,
            recipe,
            model,
            protocol,
            simulated=source.simulated,
            development=source.name in contender.model.developed_on,
            external=contender.model.external,
            grid=contender.grid,
            point=contender.point,
        )

    def _pairing(self, cell: Cell, protocol: Protocol, splits: list[PackedSplit]) -> Pairing:
        contender, loaded = self.suite.models[cell.model], self.datasets[cell.dataset]
        model = contender.model
        if protocol.new_disease and not model.new_disease:
            raise Skip(f"{model.name} cannot score a new disease")
        if protocol.new_mirna and not model.new_mirna:
            raise Skip(f"{model.name} cannot score a new miRNA")
        access = grant(loaded, contender.variants(), self.suite.recipes[cell.similarity])
        series = self._series(cell.dataset, contender, access, protocol)
        fits = {
            split.name: Fit(digest(series.key, split.digest), series, split) for split in splits
        }
        leaks = access.recipe is not None and access.recipe.leaks
        dropped = sum(split.dropped for split in splits)
        return Pairing(replace(cell, leaks=leaks, note=access.note, dropped=dropped), fits)

    def _series(
        self, dataset: str, contender: Contender, access: Access, protocol: Protocol
    ) -> Series:
        suite, loaded, tuning = self.suite, self.datasets[dataset], contender.tuning
        recipe_key = digest(
            access.recipe and self._recipe_key(access.recipe),
            [loaded.side_digest(name) for name in access.recipe_side],
        )
        held_out = (protocol.new_mirna, protocol.new_disease)
        key = digest(
            self.fingerprints.host,
            loaded.digest,
            [loaded.side_digest(name) for name in access.side],
            recipe_key,
            [self.fingerprints.component(model) for model in contender.variants()],
            tuning
            and [
                tuning.search.model_dump_json(exclude={"metric"}),
                self.fingerprints.component(tuning.metric),
                held_out,
            ],
            protocol.always_refit,
            suite.seed,
            suite.keep_scores,
        )
        return Series(
            key,
            dataset,
            contender,
            access,
            recipe_key,
            held_out,
            protocol.always_refit,
            suite.seed,
            suite.keep_scores,
        )

    def _recipe_key(self, recipe: Recipe) -> str:
        def key(fusion: Fusion) -> str:
            parts = [
                key(part)
                if isinstance(part, Fusion)
                else (part.label, self.fingerprints.component(part.similarity))
                for part in fusion.parts
            ]
            return digest(parts, fusion.fusion, fusion.weights)

        return digest(key(recipe.mirna), key(recipe.disease), recipe.leaks)
