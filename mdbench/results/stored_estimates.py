"""Estimates as a board stores them, with their influences rounded to save room."""

from collections.abc import Mapping

import numpy as np

from mdbench.core.arrays import digest
from mdbench.core.board import (
    Board,
    FigureKey,
    Numbers,
    StoredEstimate,
    StoredInfluences,
    StoredShares,
)
from mdbench.results.influence import Influences, Shares
from mdbench.results.uncertainty import Estimate

_STEPS = 256
"""To the root mean square of the pairs' influences."""
_WHOLE = 2**30
"""The number that stands for a share of 1, and the most steps that any influence may have."""


def board_of(estimates: Mapping[FigureKey, Estimate]) -> Board:
    stored, every_shares = [], dict[str, StoredShares]()
    for key, estimate in estimates.items():
        influences = None
        if estimate.influences and (shares := estimate.shares):
            sides = [np.ceil(side * _WHOLE) for side in (shares.by_mirna, shares.by_disease)]
            name = digest(*sides, shares.pairs_digest)[:16]
            if name not in every_shares:
                by_mirna, by_disease = map(Numbers.of, sides)
                every_shares[name] = StoredShares(
                    by_mirna=by_mirna, by_disease=by_disease, pairs_digest=shares.pairs_digest
                )
            numbers, step = _rounded(estimate.influences)
            influences = StoredInfluences(
                numbers=numbers, step=step, shares=name, bounds=estimate.bounds
            )
        stored.append(
            StoredEstimate(
                key=key,
                values={str(split): value for split, value in estimate.values.items()},
                by_seed=estimate.by_seed.tolist(),
                untested=estimate.untested,
                influences=influences,
            )
        )
    return Board(estimates=stored, shares=every_shares)


def _rounded(influences: Influences) -> tuple[Numbers, float]:
    every = np.concatenate(influences)
    usual = np.sqrt(np.square(influences.pairs).mean()) / _STEPS
    step = float(max(usual, np.abs(every).max() / _WHOLE)) or 1.0
    return Numbers.of(np.rint(every / step)), step


def estimates_in(board: Board) -> dict[FigureKey, Estimate]:
    """Raises `ValueError` or `KeyError` where the board's parts do not fit each other."""
    every_shares = {
        name: Shares(
            each.by_mirna.read() / _WHOLE, each.by_disease.read() / _WHOLE, each.pairs_digest
        )
        for name, each in board.shares.items()
    }
    return {each.key: _estimate(each, every_shares) for each in board.estimates}


def _estimate(stored: StoredEstimate, every_shares: Mapping[str, Shares]) -> Estimate:
    by_seed = np.array(stored.by_seed).reshape(len(stored.by_seed), len(stored.values))
    if not (own := stored.influences):
        return Estimate(stored.values, by_seed, stored.untested)
    shares, every = every_shares[own.shares], own.numbers.read() * own.step
    sides = [len(shares.by_mirna), len(shares.by_disease)] * 2
    if len(every) <= sum(sides):
        raise ValueError(f"{stored.key.model} has too few influences")
    ends = np.cumsum([len(every) - sum(sides), *sides])
    influences = Influences._make(np.split(every, ends[:-1]))
    return Estimate(stored.values, by_seed, "", influences, shares, own.bounds)
