"""A dataset, a model and a database small enough to work through on paper."""

from types import SimpleNamespace
from typing import ClassVar

import numpy as np

from mdbench import Data, Dataset, Model, Side
from mdbench.host.registry import Registry
from mdbench_plugins.names.rename import from_reports

HOSTILE = ("<script>alert(1)</script>", "=1+1", "a_b & 50%", "a|b", "../x", "{=1+1}", "[b]$x$")

#          Lung  Gout  Gout(2nd)  Flu  Rare
KNOWN = [
    [1, 1, 0, 1, 0],  # m0
    [1, 1, 0, 0, 0],  # m1
    [0, 0, 1, 1, 0],  # m2
    [0, 0, 0, 1, 0],  # m3
    [0, 1, 0, 0, 0],  # m4
    [0, 0, 0, 0, 0],  # m5
]


class Tiny(Dataset):
    name = "tiny"

    mirnas: tuple[str, ...] = tuple(f"m{index}" for index in range(6))
    diseases: tuple[str, ...] = ("Neoplasms, Lung", "Gout", "Gout ", "Flu", "Rare")

    def load(self):
        return Data(self.mirnas, self.diseases, np.argwhere(KNOWN))


class Papers(Dataset):
    """Rows of a PMID, a miRNA and a disease. A miRNA's family is its first letter, if that is f."""

    name = "papers"

    rows: tuple[tuple[int, str, str], ...]

    def load(self):
        return from_reports((row[1:] for row in self.rows), pmid=[row[0] for row in self.rows])

    def side_data(self):
        def families(data):
            return np.array(["f" if name[0] == "f" else "" for name in data.mirnas])

        return {"family": Side(families, independent=True, axes=("mirna",))}


def offer(monkeypatch, *databases):
    sources = [
        SimpleNamespace(name=each.source, confirms=True, look_up=lambda *_, each=each: each)
        for each in databases
    ]
    usual = Registry.one_of_each
    monkeypatch.setattr(
        Registry,
        "one_of_each",
        lambda own, kind: sources if kind == "evidence" else usual(own, kind),
    )


class Backwards(Model):
    """Puts the last miRNA first, and keeps what it was shown."""

    name = "backwards"
    new_disease = True
    new_mirna = True
    entity_order: str = "file"
    views: ClassVar[list] = []

    def score(self, train):
        self.views.append(train)
        return np.indices(train.shape)[0].astype(float)


def write_pairs(path, mirnas, diseases):
    """Each miRNA with two diseases in turn, as a user's pair list."""
    rows = [
        f'"{mirna}","{diseases[(index + step) % len(diseases)]}"'
        for index, mirna in enumerate(mirnas)
        for step in (0, 1)
    ]
    path.write_text("\n".join(["miRNA,disease", *rows]))
    return path
