"""A plugin file of components with one fault each. FAULTS names the check that must catch it."""

import os
import signal
from dataclasses import replace

import numpy as np

import mdbench
from mdbench import Analysis, Data, Dataset, Metric, Model, Part, Protocol, Side, Similarity, Split
from mdbench.verification.sample import Sample
from mdbench_plugins.numerics.kernels import gaussian_kernel

FAULTS = {}
CLASSES = []


def caught_by(check):
    def register(component):
        component.name = component.__name__.lower()
        FAULTS[component.name] = check
        CLASSES.append(component)
        return component

    return register


def paths(train):
    return train.associations @ train.associations.T @ train.associations


class Plain(Model):
    needs = ()

    def score(self, train):
        return paths(train)


@caught_by("output")
class Transposed(Plain):
    def score(self, train):
        return paths(train).T


@caught_by("output")
class Infinite(Plain):
    def score(self, train):
        return paths(train) + np.inf


@caught_by("output")
class Undeclared(Plain):
    def score(self, train):
        return train.mirna_similarity @ train.associations


@caught_by("output")
class Exits(Plain):
    def score(self, train):
        raise SystemExit(0)


@caught_by("cold")
class CrashesWhenCold(Plain):
    def score(self, train):
        if not train.known[0].any():
            os.kill(os.getpid(), signal.SIGSEGV)
        return paths(train)


@caught_by("repeatable")
class Unseeded(Plain):
    def score(self, train):
        return paths(train) + 1e-5 * np.random.default_rng().random(train.shape)


@caught_by("inputs")
class Writes(Plain):
    def score(self, train):
        train.associations[0, 0] = 0.5
        return paths(train)


@caught_by("inputs")
class Unlocks(Plain):
    needs = ("similarities",)

    def score(self, train):
        train.mirna_similarity.base.setflags(write=True)
        train.mirna_similarity.base[0, 0] = 0.5
        return paths(train)


_SEEN = {}


@caught_by("state")
class Remembers(Plain):
    def score(self, train):
        return _SEEN.setdefault(train.shape, paths(train))


@caught_by("state")
class Accumulates(Plain):
    _known: object = False

    def score(self, train):
        if np.shape(self._known) != train.shape:
            self._known = train.known
        self._known = self._known | train.known
        return self._known + paths(train)


@caught_by("worker")
class ProcessBound(Plain):
    def score(self, train):
        return paths(train) + np.random.default_rng(os.getpid()).random(train.shape)


@caught_by("cold")
class DividesByDegree(Plain):
    def score(self, train):
        with np.errstate(invalid="ignore"):
            return paths(train) / train.known.sum(axis=0)


@caught_by("tiny")
class TenNeighbours(Plain):
    def score(self, train):
        return paths(train) - np.partition(paths(train), 10, axis=0)[10]


@caught_by("optional")
class Insists(Plain):
    wants = ("family",)

    def score(self, train):
        return paths(train) + (train.side["family"] == "")[:, None]


@caught_by("abilities")
class Boasts(Plain):
    new_disease = True


@caught_by("abilities")
class BoastsWithNoise(Plain):
    new_mirna = True

    def score(self, train):
        return paths(train) + 1e-3 * train.rng().random(train.shape)


@caught_by("seed")
class NotSoDeterministic(Plain):
    deterministic = True

    def score(self, train):
        return paths(train) + 1e-3 * train.rng().random(train.shape)


@caught_by("shortcut")
class Stale(Plain):
    leave_one_out = "exact"

    def start(self, train):
        return {"scores": paths(train)}

    def resume(self, train, state):
        return state["scores"]


@caught_by("shortcut")
class WarmButStale(Stale):
    leave_one_out = "warm"


@caught_by("shortcut")
class WarmButWrong(WarmButStale):
    def resume(self, train, state):
        return paths(train)[::-1]


@caught_by("output")
class Lopsided(Similarity):
    def compute(self, train, axis):
        return Part.of(np.tri(len(train.names(axis))))


@caught_by("abilities")
class FollowsPairs(Similarity):
    uses_pairs = False

    def compute(self, train, axis):
        profiles = train.profiles(axis).astype(float)
        return Part.of(profiles @ profiles.T)


class Halves(Protocol):
    def splits(self, data, seed):
        yield Split("half", data.pairs[::2], data.pairs[1::2], ~data.known)


@caught_by("output")
class TrainsOnAll(Halves):
    def splits(self, data, seed):
        return [replace(split, train=data.pairs) for split in super().splits(data, seed)]


@caught_by("abilities")
class NotSoNew(Halves):
    new_disease = True


@caught_by("direction")
class MeanRank(Metric):
    def measure(self, ranks):
        return ranks.overall.above.mean()


@caught_by("direction")
class Optimistic(Metric):
    def measure(self, ranks):
        return 1 - (ranks.overall.above / ranks.overall.total).mean()


@caught_by("side")
class Laundered(Dataset):
    def load(self):
        return Data(("a", "b"), ("x", "y", "z"), np.array([[0, 0], [0, 1], [1, 2]]))

    def side_data(self):
        return {"mirna-similarity": Side(lambda data: 1.0 * data.known @ data.known.T, True)}


@caught_by("side")
class ShipsItsKernel(Dataset):
    def load(self):
        return Sample().load()

    def side_data(self):
        known = self.load().known
        return {"mirna-similarity": Side(lambda _: gaussian_kernel(known), True)}


@caught_by("output")
class QuitsLoading(Laundered):
    def load(self):
        os._exit(0)


@caught_by("side")
class WrongSide(Laundered):
    def side_data(self):
        return {"semantic": Side(lambda data: np.eye(2), True)}


@caught_by("side")
class WrongAxes(Laundered):
    def side_data(self):
        return {"weights": Side(lambda data: np.ones(2), True, axes=("disease",))}


@caught_by("output")
class Escapes(Analysis):
    def run(self, seed):
        return {"index.html": b"", "../results.csv": b""}


def _of(base):
    return [each for each in CLASSES if issubclass(each, base)]


@mdbench.hookimpl
def mdbench_models():
    return _of(Model)


@mdbench.hookimpl
def mdbench_similarities():
    return _of(Similarity)


@mdbench.hookimpl
def mdbench_protocols():
    return _of(Protocol)


@mdbench.hookimpl
def mdbench_metrics():
    return _of(Metric)


@mdbench.hookimpl
def mdbench_datasets():
    return _of(Dataset)


@mdbench.hookimpl
def mdbench_analyses():
    return _of(Analysis)
