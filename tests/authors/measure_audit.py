"""The leak audit's false alarms and its reach on HMDD v2.0, as docs/verify.md quotes them.

python -m tests.authors.measure_audit honest|cheats [SHUFFLES [NAME ...]]
"""

import sys
from pathlib import Path

from mdbench import InputError, Skip
from mdbench.host.registry import Registry
from mdbench.suite.components import Builder
from mdbench.verification.shuffle import resemblance
from mdbench.verification.verifier import TRIALS
from tests.authors import cheats

builder = Builder(Registry(), Path.cwd())


def honest():
    for kind in ("similarity", "model"):
        for name in builder.registry.classes(kind):
            try:
                yield name, builder.build(kind, name)
            except InputError:  # It has a required parameter.
                continue


def cheating():
    yield "saved-similarity", cheats.SavedSimilarity()
    yield cheats.PublishedPmfmda.name, cheats.PublishedPmfmda()
    for cheat in (*cheats.MODELS, cheats.SuppliedFunctional):
        for weight, noise in ((0.001, 0), (1, 0.1), (0.1, 0.1), (0.01, 0.1)):
            yield f"{cheat.name} weight={weight} noise={noise}", cheat(weight=weight, noise=noise)


def main(group, shuffles="1", *names):
    dataset = builder.build("dataset", "hmdd2")
    for label, component in honest() if group == "honest" else cheating():
        if names and component.name not in names:
            continue
        trial = TRIALS[component.kind](component)
        try:
            view = trial.view(dataset)
            found = []
            for seed in range(int(shuffles)):
                trace = resemblance(trial.matrices, trial.layout(), view, seed)
                found.append("exact" if trace is None else f"{trace.z:.1f}")
        except Skip as reason:
            found = [str(reason)]
        print(f"{label}:", *found, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
