"""The training view: all that a model or a similarity is allowed to see."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import MappingProxyType
from typing import Any, Literal, Protocol, overload

import numpy as np

from mdbench.core.arrays import Array, Floats, Ints, Mask, derive_seed, mask_of, read_only
from mdbench.core.component import Consumer
from mdbench.core.dataset import axes_by_shape
from mdbench.core.literature import Literature
from mdbench.core.parts import Axis, Part
from mdbench.core.ranking import rank_pairs
from mdbench.core.ranks import Ranks
from mdbench.core.validation import Cut, Cutter, OwnValidation
from mdbench.errors import MdbenchError

FixedParts = Mapping[tuple[Axis, str], Part]
DeviceName = Literal["cpu", "cuda"]


class Similarities(ABC):
    """One side's similarities under the recipe, each computed when first asked for."""

    fused: dict[str, Floats]
    """Those of `integrated` and `primary` that are at hand, by name."""

    @property
    @abstractmethod
    def integrated(self) -> Floats:
        """The parts, fused."""

    @property
    @abstractmethod
    def primary(self) -> Floats:
        """The fusion before any gap is filled, 0 where it is undefined."""

    @property
    @abstractmethod
    def parts(self) -> dict[str, Part]:
        """Every part, by label, in the recipe's order."""


class SimilarityMaker(Protocol):
    """What a view needs of a recipe."""

    def similarities(self, train: Training, axis: Axis, fixed: FixedParts) -> Similarities: ...

    def rebuilt(self, fixed: FixedParts) -> list[Consumer]: ...


@dataclass(frozen=True, eq=False)
class Context:
    """What stays the same from split to split. It holds no pairs."""

    mirnas: tuple[str, ...]
    diseases: tuple[str, ...]
    side: Mapping[str, Array] = field(default_factory=dict)
    """Side data that has no papers. The rest is in each view's literature."""
    recipe: SimilarityMaker | None = None
    fixed: FixedParts = field(default_factory=dict)
    """The recipe's parts that do not follow the training pairs."""
    groups: tuple[Ints, Ints] | None = None
    """Equal for the names of one miRNA, and of one disease."""
    cut: Cut = "pairs"
    """How the protocol cuts, which validation imitates."""
    debug: bool = False
    device: DeviceName = "cpu"
    cores: int = 1
    """Those that this fit has to itself."""
    side_axes: Mapping[str, tuple[Axis | None, ...]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Training:
    """A read-only view of one split's training data. Matrices are miRNAs x diseases."""

    _context: Context
    known: Mask
    """True at the training pairs."""
    seed: int = 0
    """The seed for all of a fit's randomness."""
    _queries: Mask | None = None
    _literature: Literature = field(default_factory=lambda: Literature(None, {}))
    _given: OwnValidation | None = None
    _similarities: dict[Axis, Similarities] = field(default_factory=dict)
    cuts_made: set[Cut] = field(default_factory=set)
    """For the host: what `validation` has held out, so that a report can say if not `cut`."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "known", read_only(self.known))

    @classmethod
    def build(
        cls,
        context: Context,
        known: Mask,
        seed: int,
        literature: Literature,
        queries: Mask | None = None,
        validation: OwnValidation | None = None,
        similarities: dict[Axis, Similarities] | None = None,
    ) -> Training:
        """For the host. Views of the same pairs may share one dict of `similarities`."""
        shared = {} if similarities is None else similarities
        return cls(context, known, seed, queries, literature, validation, shared)

    def with_pairs(self, known: Mask, seed: int) -> Training:
        """For the host: the view with more training pairs, which are then no longer queries."""
        return Training.build(self._context, known, seed, self._literature, self.queries & ~known)

    def computed_similarities(self) -> dict[Axis, Similarities]:
        """For the host: those of the sides that something has asked for."""
        return self._similarities

    @property
    def mirnas(self) -> tuple[str, ...]:
        """The name of each row."""
        return self._context.mirnas

    @property
    def diseases(self) -> tuple[str, ...]:
        """The name of each column."""
        return self._context.diseases

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of miRNAs and diseases."""
        return len(self.mirnas), len(self.diseases)

    @cached_property
    def associations(self) -> Floats:
        """1.0 at the training pairs and 0.0 elsewhere."""
        return read_only(self.known.astype(np.float64))

    @cached_property
    def pairs(self) -> Ints:
        """The training pairs as (miRNA, disease) rows, sorted."""
        return read_only(np.column_stack(np.divmod(np.flatnonzero(self.known), self.shape[1])))

    @cached_property
    def queries(self) -> Mask:
        """The pairs whose scores will be read: held-out ones and candidates, not told apart."""
        return read_only(~self.known if self._queries is None else self._queries)

    @cached_property
    def negatives(self) -> Mask:
        """The pairs that may be drawn as training negatives: all but the training pairs."""
        return read_only(~self.known)

    @property
    def debug(self) -> bool:
        """True under `--debug`, when a model may leave its working files for inspection."""
        return self._context.debug

    @property
    def device(self) -> DeviceName:
        """Where to compute: "cpu", or "cuda" if the model says `uses_gpu` and was given one."""
        return self._context.device

    @cached_property
    def reports(self) -> Ints | None:
        """Which papers report each training pair, as sorted (paper, miRNA, disease) rows.

        Papers are numbered from 0 in time order. It is None if the data has no papers, or if the
        test cuts through them, since a gap in a paper's table would betray a held-out pair.
        """
        if (reports := self._literature.reports) is None:
            return None
        numbers = np.unique(reports[:, 0], return_inverse=True)[1]
        return read_only(np.column_stack([numbers, reports[:, 1:]]))

    @property
    def cut(self) -> Cut:
        """What the test holds out, and so what `validation` aims to."""
        return self._context.cut

    @property
    def side(self) -> Mapping[str, Array]:
        """The side data that the component declared and the dataset has."""
        return MappingProxyType({**self._context.side, **self._reported_side})

    def axes_of(self, name: str) -> tuple[Axis | None, ...]:
        """What each dimension of some side data runs over, with None for anything else."""
        by_shape = axes_by_shape(self.side[name], self.shape) or ()
        return self._context.side_axes.get(name, by_shape)

    def links(self, name: str) -> Any:
        """Side data as a SciPy `csr_array`. Lists of items, such as `targets`, become 0/1 rows."""
        from scipy.sparse import csr_array

        values = self.side[name]
        if values.dtype.kind != "U":
            return csr_array(values)
        listed = [(row, item) for row, own in enumerate(values) for item in own.split(";") if item]
        items, columns = np.unique([item for _, item in listed], return_inverse=True)
        cells = np.array([row for row, _ in listed], dtype=int), columns
        return csr_array((np.ones(len(listed)), cells), (len(values), len(items)))

    @cached_property
    def _reported_side(self) -> dict[str, Array]:
        return self._literature.side()

    @property
    def mirna_similarity(self) -> Floats:
        """The recipe's integrated matrix for miRNAs."""
        return self.similarities("mirna").integrated

    @property
    def disease_similarity(self) -> Floats:
        """The recipe's integrated matrix for diseases."""
        return self.similarities("disease").integrated

    def similarities(self, axis: Axis) -> Similarities:
        """One side's `integrated` matrix, unfilled `primary` part, and all its `parts`."""
        context = self._context
        if context.recipe is None:
            raise MdbenchError('To use similarities, add "similarities" to the model\'s `needs`.')
        if axis not in self._similarities:
            # The similarities get a second view. If they held this one, which holds them, the cycle
            # would keep large arrays alive.
            bare = replace(context, recipe=None, fixed={}, cores=1)
            plain = Training(bare, self.known, self.seed, _literature=self._literature)
            self._similarities[axis] = context.recipe.similarities(plain, axis, context.fixed)
        return self._similarities[axis]

    @property
    def has_similarities(self) -> bool:
        """Whether the component declared "similarities", and so may read them."""
        return self._context.recipe is not None

    def rebuilt(self) -> list[Consumer]:
        """For the host: the recipe's similarities that are computed again for each view."""
        context = self._context
        return context.recipe.rebuilt(context.fixed) if context.recipe else []

    def names(self, axis: Axis) -> tuple[str, ...]:
        """`mirnas` or `diseases`."""
        return self.mirnas if axis == "mirna" else self.diseases

    def profiles(self, axis: Axis) -> Mask:
        """`known`, with a row for each entity of `axis`."""
        return self.known if axis == "mirna" else self.known.T

    def rng(self) -> np.random.Generator:
        """A new generator, started from `seed`."""
        return np.random.default_rng(self.seed)

    def map[Item, Value](self, work: Callable[[Item], Value], items: Iterable[Item]) -> list[Value]:
        """`work` on each item, in threads if there are idle cores. The results keep their order.

        The pieces must share nothing that they change, a random generator included.
        """
        if self._context.cores == 1:
            return [work(item) for item in items]
        with ThreadPoolExecutor(self._context.cores) as threads:
            return list(threads.map(work, items))

    def without(self, pairs: Ints) -> Training:
        """The view with `pairs` held out too and similarities rebuilt. It has no `reports`."""
        known = self.known & ~mask_of(pairs, self.shape)
        literature = replace(self._literature, reports=None)
        return Training(self._context, known, self.seed, _literature=literature)

    @overload
    def validation(self, *, draw: int = 0, cut: Cut | None = None) -> Validation: ...

    @overload
    def validation(
        self, folds: int, draw: int = 0, *, cut: Cut | None = None
    ) -> list[Validation]: ...

    def validation(
        self, folds: int | None = None, draw: int = 0, *, cut: Cut | None = None
    ) -> Validation | list[Validation]:
        """The training pairs, cut as the protocol cut the dataset: a fifth, or a list of folds.

        The list may be shorter than `folds`. Another `draw` deals the folds anew. `cut` asks
        another question than the protocol's, such as "diseases" to learn about new diseases.
        """
        if folds is not None and folds < 2:
            raise MdbenchError("Ask for 2 folds or more, or call `validation()` for one cut.")
        context = self._context
        groups = context.groups or (np.arange(self.shape[0]), np.arange(self.shape[1]))
        rng = np.random.default_rng(derive_seed(self.seed, "inner folds", draw))
        cutter = Cutter(self.known, self._literature, groups, self._given, rng)
        made_cut, splits = cutter.splits(cut or context.cut, folds)
        if cut in (None, context.cut):
            self.cuts_made.add(made_cut)
        made = [
            Validation(
                Training(context, each.known, self.seed, each.queries, each.literature),
                read_only(each.test),
                read_only(each.candidates),
                made_cut,
            )
            for each in splits
        ]
        return made if folds else made[0]

    def shown_to(self, consumer: Consumer) -> Training:
        """For the host: this view as `consumer` may see it. Computed similarities stay shared."""
        needs, wants = consumer.inputs()
        context, declared = self._context, {*needs, *wants}
        if "similarities" in declared:
            declared |= side_names(self.rebuilt())
        elif context.recipe:
            context = replace(context, recipe=None, fixed={})
        mentions = self._literature.mentions
        if context is self._context and declared >= {*context.side, *mentions}:
            return self
        return replace(
            self,
            _context=replace(context, side=_among(context.side, declared)),
            _literature=replace(self._literature, mentions=_among(mentions, declared)),
            _similarities=self._similarities if context.recipe else {},
        )


@dataclass(frozen=True, eq=False)
class Validation:
    """Training pairs that are held out in their turn, for tuning and early stopping."""

    train: Training
    """The view to fit on, with its similarities rebuilt."""
    test: Ints
    """The held-out pairs, as (miRNA, disease) rows."""
    candidates: Mask
    """True at the pairs that they are ranked against."""
    cut: Cut
    """What was held out: "pairs", "mirnas", "diseases", "both", "papers", the "latest" papers, or
    the pairs that were "given" with the dataset."""

    def ranks(self, scores: Floats) -> Ranks:
        """Where the held-out pairs stand under `scores`, for any metric's `measure`."""
        known_pairs = len(self.train.pairs) + len(self.test)
        return rank_pairs(scores, self.test, self.candidates, self.train.known, known_pairs)

    def auc(self, scores: Floats) -> float:
        """The chance that a held-out pair outranks a candidate."""
        return float(self.ranks(scores).overall.share_below().mean())


def _among[Value](by_name: Mapping[str, Value], names: set[str]) -> dict[str, Value]:
    return {name: value for name, value in by_name.items() if name in names}


def side_names(consumers: Iterable[Consumer]) -> set[str]:
    """The side data that any of `consumers` declares."""
    declared = {name for each in consumers for names in each.inputs() for name in names}
    return declared - {"similarities"}
