"""Datasets: known pairs, names and side data."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from mdbench.core.additions import Additions
from mdbench.core.arrays import Array, Ints, Mask, mask_of, read_only
from mdbench.core.component import Component
from mdbench.core.nouns import Nouns
from mdbench.core.parts import AXES, Axis
from mdbench.core.sources import Source
from mdbench.errors import InputError

MAX_SIDE = 20_000
MAX_CELLS = 100_000_000


def check_size(mirnas: int, diseases: int) -> None:
    """Refuse a matrix past the stated limits. Call it before allocating one."""
    if max(mirnas, diseases) > MAX_SIDE or mirnas * diseases > MAX_CELLS:
        raise InputError(
            f"A matrix of {mirnas:,} x {diseases:,} is past the limit of {MAX_SIDE:,} a side "
            f"and {MAX_CELLS:,} cells. Use a subset."
        )


class NameNote(NamedTuple):
    """One thing that loading did to a name."""

    axis: Literal["mirna", "disease", "pair"]
    action: Literal["merged", "renamed", "grouped", "dropped", "unmatched"]
    name: str
    detail: str = ""


class HeldOut(NamedTuple):
    """Known pairs that a dataset's authors held out, as (miRNA index, disease index) rows."""

    pairs: Ints
    negatives: Ints
    """What they are ranked against. If it is empty, that is every unknown pair."""
    last_training_pmid: int = 0
    """For a split by time. Side data loses the papers after it."""


class OwnSplit(NamedTuple):
    """The split that comes with a dataset. The protocol `official` trains on all but `test`."""

    test: HeldOut
    validation: HeldOut | None = None
    """Some of the training pairs, which `train.validation()` then holds out."""


def _no_groups() -> Ints:
    return np.empty(0, dtype=np.int64)


def _numbered_groups(groups: Ints, size: int) -> Ints:
    """Each group under the index of its first member."""
    # No groups were given, or `replace` has carried them over from other names.
    if len(groups) != size:
        return read_only(np.arange(size, dtype=np.int64))
    _, first, which = np.unique(groups, return_index=True, return_inverse=True)
    return read_only(first[which].astype(np.int64))


@dataclass(frozen=True, eq=False)
class Data:
    """The known associations of a dataset."""

    mirnas: tuple[str, ...]
    diseases: tuple[str, ...]
    pairs: Ints
    """Distinct (miRNA index, disease index) rows."""
    evidence: Mapping[str, Array] = field(default_factory=dict)
    """Columns of a table with a row per report. "pair" indexes `pairs`; "pmid" is 0 if unknown."""
    notes: tuple[NameNote, ...] = ()
    mirna_groups: Ints = field(default_factory=_no_groups)
    """A number for each miRNA, equal for names of the same one. Loading adds what the name rules
    say, so a dataset gives only what they cannot know."""
    disease_groups: Ints = field(default_factory=_no_groups)
    """The same for diseases."""
    own_split: OwnSplit | None = None
    nouns: Nouns = field(default_factory=Nouns)
    """What print calls a row and a column. Loading sets it from the dataset's `entities`."""

    def __post_init__(self) -> None:
        check_size(*self.shape)
        pairs = np.asarray(self.pairs)
        if not pairs.size:
            raise InputError("The dataset has no known pair.")
        if pairs.ndim != 2 or pairs.shape[1] != 2 or pairs.dtype.kind not in "iu":
            raise InputError("`pairs` must be whole numbers, a row for each (miRNA, disease).")
        if pairs.min() < 0 or (pairs.max(axis=0) >= self.shape).any():
            raise InputError("`pairs` must be 0-based indices into `mirnas` and `diseases`.")
        object.__setattr__(self, "pairs", read_only(pairs.astype(np.int64)))
        if np.count_nonzero(self.known) != len(pairs):
            raise InputError("`pairs` lists a pair twice, so it could be trained and tested on.")
        for name, size in zip(("mirna_groups", "disease_groups"), self.shape, strict=True):
            object.__setattr__(self, name, _numbered_groups(getattr(self, name), size))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.mirnas), len(self.diseases)

    @cached_property
    def known(self) -> Mask:
        return read_only(mask_of(self.pairs, self.shape))

    @cached_property
    def reports(self) -> Ints:
        """Each distinct (PMID, miRNA, disease) of `evidence`, sorted. Empty without PMIDs."""
        if "pmid" not in self.evidence:
            return np.empty((0, 3), dtype=np.int64)
        pmid, pair = (self.evidence[name].astype(np.int64) for name in ("pmid", "pair"))
        cells = np.ravel_multi_index(tuple(self.pairs[pair].T), self.shape)
        pmid, cells = np.divmod(
            np.unique((pmid * self.known.size + cells)[pmid > 0]), self.known.size
        )
        return read_only(np.column_stack([pmid, *np.divmod(cells, self.shape[1])]))

    @cached_property
    def pmids(self) -> Ints:
        """The papers that it cites, in order."""
        return np.unique(self.reports[:, 0])

    def names(self, axis: Axis) -> tuple[str, ...]:
        return self.mirnas if axis == "mirna" else self.diseases

    def groups(self, axis: Axis) -> Ints:
        return self.mirna_groups if axis == "mirna" else self.disease_groups

    def degrees(self, axis: Axis) -> Ints:
        """How many known pairs each entity has."""
        ends = self.pairs[:, AXES.index(axis)]
        return np.bincount(ends, minlength=len(self.names(axis)))

    def former_names(self, axis: Axis) -> dict[str, int]:
        """The names that loading replaced, each with the entity that it became."""
        current = {name: index for index, name in enumerate(self.names(axis))}
        former: dict[str, int] = {}
        for note in reversed(self.notes):  # A name may have been replaced twice.
            if note.axis == axis and note.action in ("merged", "renamed"):
                index = former.get(note.detail, current.get(note.detail))
                if index is not None and note.name not in current:
                    former[note.name] = index
        return former


@dataclass(frozen=True)
class Side:
    """Side data, read only when a component asks for it.

    `read` returns numbers with NaN, or text with "", where nothing is known. Links may be a SciPy
    `csr_array`.
    """

    read: Callable[[Data], Array]
    independent: bool
    """True only if it owes nothing to the associations. Other side data is kept from models."""
    files: Sequence[Path | Source] = ()
    """Every file that `read` opens. If any are given, the result is cached on their content."""
    axes: tuple[Axis | None, ...] | None = None
    """What each dimension runs over, with None for any other thing: `("mirna", None)` is a row of
    features for each miRNA. Without it, that is told from the shape."""
    by_paper: Callable[[Data], Array] | None = None
    """For lists of items that papers found, such as target genes: text rows of an entity's index,
    an item and its PMID. A view then lists only the items of the papers that it may see."""
    from_user: bool = False
    """For the host: it comes from a suite's `features` or `links`, and so is tested and marked."""

    def axes_of(self, name: str, values: Array, data: Data) -> tuple[Axis | None, ...]:
        """`axes`, or else what the shape of `values` tells, or else what `name` usually means."""
        axes = self.axes
        if axes is None and (axes := axes_by_shape(values, data.shape)) is None:
            axes = _USUAL_AXES.get(name)
        if axes is None:
            raise InputError(
                "The dataset has as many miRNAs as diseases, so which of them its side data "
                f"'{name}' describes cannot be told. Give its `Side` `axes`, such as "
                "('disease', 'disease')."
            )
        lengths = [len(data.names(axis)) if axis else None for axis in axes]
        fits = (length in (None, has) for length, has in zip(lengths, values.shape, strict=True))
        if len(axes) != values.ndim or not all(fits):
            raise InputError(
                f"The side data '{name}' has shape {values.shape}, which does not fit the axes "
                f"{axes} of a dataset of {data.shape}."
            )
        return axes


def axes_by_shape(values: Array, shape: tuple[int, int]) -> tuple[Axis | None, ...] | None:
    """What each dimension runs over, to judge by its length. None if both sides have that."""
    if shape[0] == shape[1] and shape[0] in values.shape:
        return None
    return tuple(map(dict(zip(shape, AXES, strict=True)).get, values.shape))


_USUAL_AXES: dict[str, tuple[Axis | None, ...]] = {
    **dict.fromkeys(("mirna-names", "sequence", "targets", "family", "cluster"), ("mirna",)),
    **dict.fromkeys(("disease-names", "mesh", "disease-text"), ("disease",)),
    **dict.fromkeys(("semantic", "disease-similarity"), ("disease", "disease")),
    **dict.fromkeys(("functional", "mirna-similarity"), ("mirna", "mirna")),
    "expression": ("mirna", None),
    "cohort-expression": ("mirna", "disease"),
    "mesh-terms": (None, None),
}


class Description(NamedTuple):
    """What a dataset tells `mdbench inspect` and `predict`."""

    understood: Sequence[str] = ()
    """How its files were read, a sentence at a time."""
    suite: Mapping[str, Any] | None = None
    """If it stands for a whole folder: a suite that runs, whose dataset is the one to inspect."""
    files: Sequence[Mapping[str, Any]] = ()
    """For a folder: each table's `file`, its `role` and what was found of it, as `detail`."""
    questions: Sequence[str] = ()
    """What must be answered before the rest of the folder can join the suite."""
    reports_until: int | None = None
    """The year of its latest reports, which `predict` tells its reader."""
    caveats: Sequence[str] = ()
    """What `predict` says above its lists, such as that a part could not be had."""


class Dataset(Component):
    """A source of known pairs. If it declares `files`, what it loads is cached on their content."""

    kind = "dataset"
    simulated: ClassVar[bool] = False
    """Whether the data is generated. Its figures are then marked."""
    entities: ClassVar[tuple[str, str]]
    """The nouns for a row and a column, if they are not ("miRNA", "disease")."""

    additions: SkipJsonSchema[Additions] = Field(Additions(), exclude=True, repr=False)
    """For the host: its entry's `features`, `links` and `entities`."""

    def parameters(self) -> dict[str, Any]:
        return super().parameters() | self.additions.model_dump(mode="json", exclude_defaults=True)

    def nouns(self) -> Nouns:
        """Its entry's `entities`, or else its class's."""
        own: tuple[str, str] = getattr(type(self), "entities", Nouns())
        return Nouns(*(self.additions.entities or own))

    def describe(self) -> Description:
        """How it was read, for `mdbench inspect`."""
        return Description()

    @abstractmethod
    def load(self) -> Data:
        """Read the names and the known pairs."""

    def side_data(self) -> Mapping[str, Side]:
        """What else is known of the miRNAs and diseases, by name."""
        return {}

    def side_data_by_name(self) -> Mapping[str, Side]:
        """Side data that can be looked up for any disease, for `predict` to place a new one by."""
        return {}

    def placeable_diseases(self) -> Sequence[str]:
        """The names that `side_data_by_name` knows, so that a misspelt one can be caught."""
        return ()

    def obtainable(self) -> Self:
        """For `predict`: this dataset without any of its parts that cannot be downloaded."""
        return self

    def unmerged(self) -> Self:
        """This dataset without the merging of names that it does only by default.

        As an outside test set, it is matched to another dataset in this form.
        """
        return self
