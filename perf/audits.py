"""How often the tests for leaks raise a false alarm, and which leaks they catch."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np

import mdbench
from mdbench import InputError, Skip
from mdbench.leaks.embeddings import features_follow_pairs, side_follows_pairs
from mdbench.leaks.follows_pairs import follows_pairs
from mdbench.runner.loading import LoadedDataset
from mdbench.verification.shuffle import resemblance
from mdbench.verification.verifier import TRIALS
from perf.components import REGISTRY, build, offered
from perf.timing import Row
from tests.authors import cheats
from tests.files import matrices

FIXED_SIMILARITIES = {
    "mirna": ["sequence", "family", "cluster", "targets", "expression", "supplied"],
    "disease": ["semantic", "mesh", {"name": "mesh", "model": 2}, "supplied"],
}
SHAPES = [(9, 7), (14, 25), (24, 50), (35, 18), (70, 25), (70, 250), (250, 35), (350, 250)]
LATENT = list(product(SHAPES, (2, 4, 12), (1, 3, 8), (0.06, 0.25)))
FAMILIES = list(product(SHAPES, (3, 8, 30), (0.3, 0.6, 0.9)))
PUBLIC = sorted(set(offered("dataset")) - {"simulated", "all-sources"})
SHUFFLES = 10


def honest_inputs(_: Sequence[str]) -> Iterator[Row]:
    """Honest matrices and features that are refused"""
    simulated = [
        {"name": "simulated", "mirnas": rows, "diseases": columns, "seed": seed}
        for (rows, columns), seed in product(SHAPES, range(10, 15))
    ]
    groups = {
        "built-in fixed similarities, on the public datasets": refusals(PUBLIC),
        "the same on `simulated`, from 9 x 7 to 350 x 250": refusals(simulated),
        "similarities of the latent factors that made the pairs": _made_up("latent", LATENT),
        "similarities of the families that made the pairs": _made_up("family", FAMILIES),
        "expression, on the public datasets": _expression(),
        "those latent factors, as features": _made_up_features("latent", LATENT),
        "those families, as features": _made_up_features("family", FAMILIES),
    }
    yield "honest input", "tested", "refused"
    for name, verdicts in groups.items():
        refused = list(map(bool, verdicts))
        yield name, len(refused), sum(refused)


def refusals(datasets: Iterable[Any]) -> Iterator[bool]:
    for dataset, (axis, entries) in product(datasets, FIXED_SIMILARITIES.items()):
        for entry in entries:
            recipe = {"label": "it", "mirna": "gip", "disease": ["semantic", "gip"], axis: entry}
            with suppress(Skip):
                try:
                    mdbench.training_view(dataset, "ncpmda", similarity=recipe)
                    yield False
                except InputError:
                    yield True


def _made_up(kind: str, worlds: Sequence[tuple[Any, ...]]) -> Iterator[object]:
    for seed, world in enumerate(worlds):
        known, honest, of_partners = getattr(matrices, f"{kind}_world")(*world, seed)
        yield from (follows_pairs(values, known, [of_partners]) for values in honest)


def _made_up_features(kind: str, worlds: Sequence[tuple[Any, ...]]) -> Iterator[object]:
    for seed, world in enumerate(worlds):
        known, features = getattr(matrices, f"{kind}_features")(*world, seed)
        yield features_follow_pairs(features, known)


def _expression() -> Iterator[object]:
    for name in PUBLIC:
        loaded = LoadedDataset(build("dataset", name))
        for side in loaded.visible(["expression", "cohort-expression"]):
            yield side_follows_pairs(loaded.side(side), loaded.axes(side), loaded.data.known)


def leaking_matrices(_: Sequence[str]) -> Iterator[Row]:
    """Of nine measures of the pairs, how many are refused under each disguise"""
    recipe = {"label": "it", "mirna": "sequence", "disease": "semantic"}
    hmdd2 = mdbench.training_view("hmdd2", "ncpmda", similarity=recipe)
    rng = np.random.default_rng(7)
    known = rng.random((60, 20)) < 0.25
    rows, columns = (matrices.smooth(rng.normal(size=(size, 4))) for size in known.shape)
    worlds = {
        "`hmdd2` miRNAs": (hmdd2.known, hmdd2.mirna_similarity, hmdd2.disease_similarity),
        "`hmdd2` diseases": (hmdd2.known.T, hmdd2.disease_similarity, hmdd2.mirna_similarity),
        "random 60 x 20, rows": (known, rows, columns),
        "its columns": (known.T, columns, rows),
    }
    refused: dict[str, Counter[str]] = defaultdict(Counter)
    for world, (profiles, honest, of_partners) in worlds.items():
        for measure in matrices.measures_over(of_partners).values():
            for disguise, values in matrices.disguises(measure, profiles, honest).items():
                refused[disguise][world] += bool(follows_pairs(values, profiles, [of_partners]))
    yield "disguise", *worlds
    yield from ((disguise, *counts.values()) for disguise, counts in refused.items())


def leaking_features(_: Sequence[str]) -> Iterator[Row]:
    """Of five embeddings of all the pairs, with 4 to 64 columns, how many are refused"""
    known, simulated = mdbench.load("hmdd2").known, mdbench.load("simulated").known
    worlds = {"`hmdd2` miRNAs": known, "`hmdd2` diseases": known.T, "`simulated` miRNAs": simulated}
    refused: dict[str, Counter[str]] = defaultdict(Counter)
    for (world, profiles), size in product(worlds.items(), (4, 8, 16, 32, 64)):
        for name, features in matrices.embeddings(profiles, size).items():
            refused[name][world] += bool(features_follow_pairs(features, profiles))
    yield "embedding", *worlds
    yield from ((name, *counts.values()) for name, counts in refused.items())


def honest_shuffles(_: Sequence[str]) -> Iterator[Row]:
    """The shuffle of `verify`, on the built-in components that need no PyTorch"""
    yield "components", "audits", "false alarms", "highest z"
    for kind in ("model", "similarity"):
        found: list[float] = []
        for name in offered(kind):
            with suppress(InputError, Skip):  # It has a required parameter, or lacks its data.
                if not REGISTRY.classes(kind)[name].libraries:
                    found += _shuffled(build(kind, name), SHUFFLES)
        yield kind, len(found), sum(z >= 6 for z in found), f"{max(found):.1f}"


def cheating_shuffles(_: Sequence[str]) -> Iterator[Row]:
    """The shuffle's z when a stolen term is added to an honest score. Bold is a miss"""
    amounts = (0.001, 0), (1, 0.1), (0.1, 0.1), (0.01, 0.1)
    yield "stolen", *(f"weight {weight}, noise {noise}" for weight, noise in amounts)
    for cheat in (*cheats.MODELS, cheats.SuppliedFunctional):
        # In any other order than the file's, a copy that goes by position would steal nothing.
        models = (cheat(weight=w, noise=noise, entity_order="file") for w, noise in amounts)
        found = (_shuffled(model, 1)[0] for model in models)
        yield cheat.name, *(f"{z:.0f}" if z >= 6 else f"**{z:.1f}**" for z in found)


def _shuffled(component: Any, shuffles: int) -> list[float]:
    """z for each shuffle on hmdd2, or 0 where the output is shuffled exactly with the input."""
    trial = TRIALS[component.kind](component)
    view = trial.view(build("dataset", "hmdd2"))
    traces = (resemblance(trial.matrices, trial.layout(), view, seed) for seed in range(shuffles))
    return [trace.z if trace else 0 for trace in traces]
