"""Which of a plan's fits are done, and the cells that they add up to."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from mdbench.errors import InputError, MdbenchError
from mdbench.runner.plan import Fit, Pairing, Plan
from mdbench.runner.record import Cell, Record
from mdbench.runner.store import Store
from mdbench.runner.tasks import Outcome


class Ledger:
    def __init__(self, plan: Plan, store: Store) -> None:
        self.plan, self._store = plan, store
        fits = plan.fits()
        self.records = {key: record for key in fits if (record := store.load(key))}
        self.pending = [fit for key, fit in fits.items() if key not in self.records]
        self.advance: Callable[[], None] = lambda: None
        """Called for each pending fit when it is done or given up."""
        self._errors: dict[str, MdbenchError] = {}
        self._lost: set[int] = set()
        self._pairings_of: dict[str, set[int]] = defaultdict(set)
        for index, pairing in enumerate(plan.pairings):
            for fit in pairing.fits.values():
                self._pairings_of[fit.key].add(index)

    def still_wanted(self, fit: Fit) -> bool:
        """False once all its cells have failed, so that a hang costs one time limit, not fifty."""
        if given_up := self._pairings_of[fit.key] <= self._lost:
            self.advance()
        return not given_up

    def enter(self, fit: Fit, outcome: Outcome) -> None:
        if isinstance(outcome, InputError):
            raise outcome
        if isinstance(outcome, Record):
            self._store.save(fit.key, outcome)
            self.records[fit.key] = replace(outcome, scores=None)
        else:
            self._errors[fit.key] = outcome
            self._lost |= self._pairings_of[fit.key]
        self.advance()

    def cells(self) -> list[Cell]:
        return [self._cell(pairing) for pairing in self.plan.pairings]

    def _cell(self, pairing: Pairing) -> Cell:
        for fit in pairing.fits.values():
            if error := self._errors.get(fit.key):
                return pairing.cell.ended_by(error)
        protocol = self.plan.suite.protocols[pairing.cell.protocol]
        records = {}
        for name, fit in pairing.fits.items():
            record = self.records[fit.key]
            ranks = replace(record.ranks, local=protocol.local, pair_level=protocol.pair_level)
            records[name] = replace(record, ranks=ranks)
        return replace(pairing.cell, records=records)
