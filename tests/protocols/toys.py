from dataclasses import replace

import numpy as np

from mdbench import Data, Dataset


def toy(mirnas=60, diseases=40, seed=0):
    """Pairs in no order, with skewed degrees and a PMID each."""
    rng = np.random.default_rng(seed)
    chance = np.outer(rng.uniform(0.1, 0.8, mirnas), rng.uniform(0.05, 0.7, diseases))
    pairs = rng.permutation(np.argwhere(rng.random(chance.shape) < chance))
    evidence = {"pair": np.arange(len(pairs)), "pmid": rng.integers(1, 1000, len(pairs))}
    mirna_names = tuple(f"hsa-mir-{index + 1}" for index in range(mirnas))
    return Data(mirna_names, tuple(f"illness{index}" for index in range(diseases)), pairs, evidence)


class Toy(Dataset):
    name = "toy"
    draw: int = 0

    def load(self):
        return toy(seed=self.draw)


class Twinned(Toy):
    """Its first 20 miRNAs are two loci each of 10, and its first 8 diseases are 4."""

    def load(self):
        data = super().load()
        loci = (f"hsa-mir-{index // 2 + 1}-{index % 2 + 1}" for index in range(20))
        synonyms = ("Colon Neoplasms", "Colonic Neoplasms", "Glioma", "Glioma ")
        synonyms += ("breast cancer", "Neoplasms, Breast", "HCV", "Hepatitis C")
        return replace(
            data, mirnas=(*loci, *data.mirnas[20:]), diseases=(*synonyms, *data.diseases[8:])
        )


def meanings(pairs):
    """What pairs of `Twinned` are, whatever their names."""
    return {(i // 2 if i < 20 else i, j // 2 if j < 8 else j) for i, j in cells(pairs)}


def cells(pairs):
    return set(map(tuple, np.asarray(pairs).tolist()))


def candidates(split):
    return cells(np.argwhere(split.candidates))
