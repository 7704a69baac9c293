"""False alarms and detections of `follows_pairs`, as docs/similarities.md quotes them.

python -m tests.files.measure_follows_pairs
"""

from collections import Counter
from contextlib import suppress
from itertools import product

import numpy as np

import mdbench
from mdbench import InputError, Skip
from mdbench.host.registry import Registry
from mdbench.leaks.embeddings import features_follow_pairs, side_follows_pairs
from mdbench.leaks.follows_pairs import follows_pairs
from mdbench.runner.loading import LoadedDataset
from mdbench_plugins.models.ncpmda import Ncpmda
from tests.files import matrices

SIDE = {
    "mirna": ["sequence", "family", "cluster", "targets", "expression", "supplied"],
    "disease": ["semantic", "mesh", {"name": "mesh", "model": 2}, "supplied"],
}
SHAPES = [(9, 7), (14, 25), (24, 50), (35, 18), (70, 25), (70, 250), (250, 35), (350, 250)]


def refusals(dataset):
    """Whether a leak-free recipe refuses each built-in similarity that `dataset` has data for."""
    for axis, entries in SIDE.items():
        for entry in entries:
            recipe = {"label": "it", "mirna": "gip", "disease": ["semantic", "gip"], axis: entry}
            with suppress(Skip):
                try:
                    mdbench.training_view(dataset, Ncpmda(), similarity=recipe)
                    yield None
                except InputError as error:
                    yield str(error)


def alarms(worlds):
    for known, honest, of_partners in worlds:
        yield from (follows_pairs(values, known, [of_partners]) for values in honest)


def false_alarms():
    public = set(Registry().classes("dataset")) - {"file", "merged", "simulated"}
    simulated = [
        {"name": "simulated", "mirnas": rows, "diseases": columns, "seed": seed}
        for (rows, columns), seed in product(SHAPES, range(10, 15))
    ]
    latent = product(SHAPES, (2, 4, 12), (1, 3, 8), (0.06, 0.25))
    families = product(SHAPES, (3, 8, 30), (0.3, 0.6, 0.9))
    groups = {
        "public datasets": (each for name in sorted(public) for each in refusals(name)),
        "simulated": (each for dataset in simulated for each in refusals(dataset)),
        "latent factors": alarms(matrices.latent_world(*w, i) for i, w in enumerate(latent)),
        "families": alarms(matrices.family_world(*w, i) for i, w in enumerate(families)),
    }
    for name, found in groups.items():
        found = list(found)
        print(f"| {name} | {len(found)} | {sum(map(bool, found))} |", *filter(None, found))


def detections():
    recipe = {"label": "it", "mirna": "sequence", "disease": "semantic"}
    hmdd2 = mdbench.training_view("hmdd2", Ncpmda(), similarity=recipe)
    rng = np.random.default_rng(7)
    known = rng.random((60, 20)) < 0.25
    rows, columns = (matrices.smooth(rng.normal(size=(size, 4))) for size in known.shape)
    worlds = {
        "hmdd2, miRNAs": (hmdd2.known, hmdd2.mirna_similarity, hmdd2.disease_similarity),
        "hmdd2, diseases": (hmdd2.known.T, hmdd2.disease_similarity, hmdd2.mirna_similarity),
        "60 x 20, rows": (known, rows, columns),
        "60 x 20, columns": (known.T, columns, rows),
    }
    found = {}
    for world, (profiles, honest, of_partners) in worlds.items():
        for name, measure in matrices.measures_over(of_partners).items():
            for disguise, values in matrices.disguises(measure, profiles, honest).items():
                counts = found.setdefault(disguise, Counter())
                counts[world] += bool(follows_pairs(values, profiles, [of_partners]))
            if name == "best match":
                print(world, "over an unknown matrix:", follows_pairs(measure(profiles), profiles))
    for disguise, counts in found.items():
        print(f"| {disguise} |", *(f"{counts[world]} |" for world in worlds))


def honest_features():
    def public():
        for name in sorted(set(Registry().classes("dataset")) - {"file", "simulated"}):
            loaded = LoadedDataset(Registry().classes("dataset")[name]())
            for side in loaded.visible(["expression", "cohort-expression"]):
                yield side_follows_pairs(loaded.side(side), loaded.axes(side), loaded.data.known)

    def made_up(make, *options):
        for seed, world in enumerate(product(SHAPES, *options)):
            known, features = make(*world, seed)
            yield features_follow_pairs(features, known)

    groups = {
        "expression on public datasets": public(),
        "latent factors": made_up(matrices.latent_features, (2, 4, 12), (1, 3, 8), (0.06, 0.25)),
        "families": made_up(matrices.family_features, (3, 8, 30), (0.3, 0.6, 0.9)),
    }
    for name, found in groups.items():
        found = list(found)
        print(f"| {name} | {len(found)} | {sum(map(bool, found))} |", *filter(None, found))


def leaking_features():
    known, found = mdbench.load("hmdd2").known, {}
    for profiles in (known, known.T, mdbench.load("simulated").known):
        for size in (4, 8, 16, 32, 64):
            for name, features in matrices.embeddings(profiles, size).items():
                counts = found.setdefault(name, Counter())
                counts[profiles.shape] += bool(features_follow_pairs(features, profiles))
    for name, counts in found.items():
        print(f"| {name} |", *(f"{count} |" for count in counts.values()))


if __name__ == "__main__":
    false_alarms()
    detections()
    honest_features()
    leaking_features()
