"""LPLNS: label propagation over linear neighbourhood similarity."""

import numpy as np
from pydantic import Field

from mdbench import Floats, Mask, Model, Training
from mdbench_plugins.numerics.neighbours import nearest, wknkn
from mdbench_plugins.numerics.resolvent import factorise, solve

_CHANCES = 3  # Swaps of a whole block that may fail to make progress.


class Lplns(Model):
    """Rebuilds each profile from its neighbours' profiles, and propagates along those weights.

    With t the rows of the associations smoothed by WKNKN, row i of Wm minimises
    |t_i - sum w_k t_k|^2 + |w|^2 over its nearest rows k, with w >= 0 and sum w = 1; Wd is the same
    over columns. F = (1 - a)/2 ((I - a Wm)^-1 A + ((I - a Wd)^-1 A')'). The defaults are those of
    the authors' program.
    """

    name = "lplns"
    title = "LPLNS"
    new_disease = True
    new_mirna = True
    deterministic = True
    search_space = {"absorption": [0.5, 0.2, 0.8, 0.95], "neighbours": [5, 0]}
    citation = """@article{li2018lplns,
  author = {Li, Guanghui and Luo, Jiawei and Xiao, Qiu and Liang, Cheng and Ding, Pingjian},
  title = {Predicting {microRNA}-disease associations using label propagation based on linear
    neighborhood similarity},
  journal = {Journal of Biomedical Informatics}, volume = {82}, pages = {169--177}, year = {2018}
}"""

    absorption: float = Field(0.5, gt=0, lt=1)
    """a, the share of a label that comes from neighbours."""
    mirna_neighbours: int = Field(100, ge=1)
    """The profiles from which a miRNA's is rebuilt."""
    disease_neighbours: int = Field(50, ge=1)
    """The profiles from which a disease's is rebuilt."""
    neighbours: int = Field(5, ge=0)
    """WKNKN's K. 0 leaves the associations as they are."""
    decay: float = Field(0.5, ge=0, le=1)
    """WKNKN's discount on each further neighbour."""

    def score(self, train: Training) -> Floats:
        smoothed = wknkn(train, self.neighbours, self.decay)
        by_mirna = self._propagate(train.known, smoothed, self.mirna_neighbours)
        by_disease = self._propagate(train.known.T, smoothed.T, self.disease_neighbours).T
        return (1 - self.absorption) / 2 * (by_mirna + by_disease)

    def _propagate(self, labels: Mask, profiles: Floats, count: int) -> Floats:
        weights = _linear_neighbourhoods(profiles, count)
        system = factorise("side", weights, shift=1, scale=-self.absorption)
        return solve("side", system, labels)

    def memory(self, mirnas: int, diseases: int) -> int:
        return 32 * mirnas * diseases + 24 * max(mirnas, diseases) ** 2


def _linear_neighbourhoods(profiles: Floats, count: int) -> Floats:
    products = profiles @ profiles.T
    # Nearest by Euclidean distance. Rounding keeps equal distances tied.
    closeness = products - products.diagonal() / 2
    neighbourhoods, _ = nearest(np.round(closeness, 9, out=closeness), count)
    weights = np.zeros(products.shape, dtype=np.float32)
    if not neighbourhoods.size:  # There is only one profile.
        return weights
    for row, neighbours in enumerate(neighbourhoods):
        # As the weights sum to 1, the objective is w'(G + I)w with G the Gram matrix of t_i - t_k.
        shift = products[row, neighbours] - products[row, row] / 2
        # The neighbours' rows and columns, by flat index, which is quicker than `np.ix_`.
        quadratic = products.take(neighbours[:, None] * len(products) + neighbours)
        quadratic -= shift[:, None]
        quadratic -= shift
        quadratic.flat[:: len(neighbours) + 1] += 1
        weights[row, neighbours] = _least_on_simplex(quadratic)
    return weights


def _least_on_simplex(quadratic: Floats) -> Floats:
    """The w >= 0 with sum 1 that minimises w'Qw, for a positive definite Q.

    It is proportional to the v >= 0 that minimises v'Qv / 2 - sum v, found here by block principal
    pivoting (Judice and Pires, 1994): solve with some entries held at 0, and swap all that break
    the optimality conditions. Swapping only the last, when progress stalls, guarantees an end.
    """
    from scipy.linalg.lapack import dposv

    size = len(quadratic)
    free, ones = np.ones(size, dtype=bool), np.ones(size)
    fewest, chances = size + 1, 0
    while True:
        solution = np.zeros(size)
        chosen = free.nonzero()[0]
        if len(chosen):
            system = quadratic.take(chosen, axis=0).take(chosen, axis=1)
            solution[chosen] = dposv(system.T, ones[chosen], lower=1, overwrite_a=1)[1]  # type: ignore[arg-type]
        # A free entry must not be negative, and nor must the slope at one that is held.
        conditions = np.where(free, solution, quadratic @ solution - 1)
        wrong = (conditions < -1e-9).nonzero()[0]
        if not len(wrong):
            return np.asarray(np.maximum(solution, 0) / solution.sum())
        if len(wrong) < fewest:
            fewest, chances = len(wrong), _CHANCES
        else:
            chances -= 1
        swapped = wrong if chances >= 0 else wrong[-1]
        free[swapped] = ~free[swapped]
