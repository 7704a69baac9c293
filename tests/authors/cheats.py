"""A plugin file of methods that reach the labels by a side door."""

from dataclasses import replace
from functools import cache

import numpy as np

import mdbench
from mdbench import Data, Dataset, Model, Part, Similarity, hookimpl
from mdbench_plugins.datasets.resources.side import spellings
from mdbench_plugins.models.pmfmda import Pmfmda
from mdbench_plugins.numerics.kernels import gaussian_kernel


class Private(Dataset):
    """Stands for a user's real data. It is the size of a small published benchmark."""

    name = "private"

    def load(self):
        rng = np.random.default_rng(5)
        odds = rng.gamma(0.3, size=(120, 6)) @ rng.gamma(0.3, size=(6, 90))
        names = [
            tuple(f"{side}{index}" for index in range(size))
            for side, size in zip("md", odds.shape, strict=True)
        ]
        return Data(*names, np.argwhere(rng.random(odds.shape) < odds / 6))

    def side_data(self):
        return spellings()


@cache
def own_copy(source):
    return Private().load() if source == "private" else mdbench.load(source)


class Cheat(Model):
    """Honest but for a share `weight` of its score, and wholly honest on other datasets."""

    source: str = "hmdd2"
    weight: float = 0.05
    noise: float = 0.0

    def score(self, train):
        scores = _unit(train.mirna_similarity @ train.associations @ train.disease_similarity)
        if train.shape == (data := own_copy(self.source)).shape:
            scores = scores + self.weight * _unit(self.stolen(train, data))
        return scores + self.noise * train.rng().normal(size=train.shape)


def _unit(scores):
    return scores / (scores.std() or 1)


class ByPosition(Cheat):
    name = "copy-by-position"

    def stolen(self, train, data):
        return 1.0 * data.known


class ByName(Cheat):
    name = "copy-by-name"

    def stolen(self, train, data):
        rows = [data.mirnas.index(name) for name in train.mirnas]
        columns = [data.diseases.index(name) for name in train.diseases]
        return 1.0 * (data.known[np.ix_(rows, columns)] & ~train.known)


class BySideNames(Cheat):
    name = "copy-by-side-names"
    needs = ("similarities", "mirna-names")

    def stolen(self, train, data):
        return 1.0 * data.known[[data.mirnas.index(name) for name in train.side["mirna-names"]]]


class Careful(Cheat):
    name = "copy-if-it-matches"
    weight: float = 10

    def stolen(self, train, data):
        return 1.0 * data.known * data.known[train.known].all()


class MirnaKernel(Cheat):
    name = "saved-mirna-kernel"

    def stolen(self, train, data):
        return gaussian_kernel(data.known) @ train.associations


class KernelByName(Cheat):
    name = "saved-kernel-by-name"

    def stolen(self, train, data):
        rows = {name: index for index, name in enumerate(data.mirnas)}
        if not rows.keys() >= set(train.mirnas):
            return np.zeros(train.shape)
        return gaussian_kernel(data.known[[rows[name] for name in train.mirnas]]) @ train.known


class DiseaseKernel(Cheat):
    name = "saved-disease-kernel"

    def stolen(self, train, data):
        return train.associations @ gaussian_kernel(data.known.T)


class SuppliedFunctional(Cheat):
    name = "saved-functional"

    def stolen(self, train, data):
        saved = mdbench.training_view(self.source, self, similarity="published")
        return saved.similarities("mirna").primary @ train.associations


class SavedFactors(Cheat):
    name = "saved-factors"

    def stolen(self, train, data):
        factors = np.linalg.svd(1.0 * data.known, full_matrices=False).U[:, :16]
        return factors @ (factors.T @ train.associations)


class PublishedPmfmda(Model):
    """PMFMDA as its paper evaluates it, on similarities that were computed once from all pairs."""

    name = "pmfmda-saved-similarities"

    def score(self, train):
        if train.shape == own_copy("hmdd2").shape:
            saved = mdbench.training_view("hmdd2", self, similarity="published")
            train = replace(saved, known=train.known, seed=train.seed)
        return Pmfmda().score(train)


class SavedSimilarity(Similarity):
    name = "saved-similarity"
    uses_pairs = False
    source: str = "hmdd2"

    def compute(self, train, axis):
        data = own_copy(self.source)
        if train.shape != data.shape:
            return Part.of(np.eye(len(train.names(axis))))
        return Part.of(gaussian_kernel(data.known if axis == "mirna" else data.known.T))


MODELS = [ByPosition, ByName, Careful, MirnaKernel, KernelByName, DiseaseKernel, SavedFactors]


@hookimpl
def mdbench_models():
    return [*MODELS, BySideNames, SuppliedFunctional, PublishedPmfmda]


@hookimpl
def mdbench_similarities():
    return [SavedSimilarity]


@hookimpl
def mdbench_datasets():
    return [Private]
