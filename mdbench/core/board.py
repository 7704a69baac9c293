"""What a run stores beside its results so that others can join it: its folds and its estimates.

A pair appears only as its place among the dataset's pairs, so the file can be handed out where the
data cannot. It may come from anyone, and is checked as it is read.
"""

import gzip
import zlib
from pathlib import Path
from typing import Literal, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from mdbench.core.arrays import Array, Ints
from mdbench.core.stored_results import STORED, reading, stored_json
from mdbench.errors import InputError

BOARD = "board.json.gz"
FIRST_JOINABLE = 5
"""The first format of results that had a board."""
MAX_NUMBERS = 250_000_000


class _Stored(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        ser_json_bytes="base64",
        val_json_bytes="base64",
        defer_build=True,
    )


class Numbers(_Stored):
    """Whole numbers of up to 31 bits, compressed."""

    count: int = Field(ge=0)
    content: bytes

    @classmethod
    def of(cls, numbers: Array) -> Self:
        # Small numbers of either sign become small positive ones, whose high bytes are all 0. The
        # first bytes of all numbers are stored together, then the second, and so on.
        signed = numbers.astype("<i4").ravel()
        folded = (signed << 1) ^ (signed >> 31)
        packer = zlib.compressobj(strategy=zlib.Z_RLE)
        planes = folded.view(np.uint8).reshape(-1, 4).T
        parts = [packer.compress(each.tobytes()) + packer.flush(zlib.Z_BLOCK) for each in planes]
        return cls(count=len(signed), content=b"".join(parts) + packer.flush())

    def read(self) -> Ints:
        planes = zlib.decompressobj().decompress(self.content, 4 * self.count + 1)
        folded = np.frombuffer(planes, np.uint8).reshape(4, self.count).T.copy().view("<u4").ravel()
        return (folded >> 1).astype(np.int64) ^ -(folded & 1).astype(np.int64)


class StoredSplit(_Stored):
    name: str
    roles: Numbers
    """For each known pair, in the order of the matrix: 1 if trained on, 2 if held out, else 0."""
    papers: Numbers | None
    """For each of the dataset's papers, whether it is trained on. None if papers are cut."""
    last_paper: int
    asked: Numbers
    """For each miRNA and then each disease, whether a model is asked for its pairs."""
    cells: Numbers
    """The candidates, if `is_sample`. Or else the cells in which they differ from the unknown
    pairs that are asked for."""
    is_sample: bool
    false_pairs: Numbers
    made_up_papers: Numbers
    one_at_a_time: bool
    negative_ratio: float
    dropped: int
    twins: int


class Folds(_Stored):
    """The splits that one protocol made of one dataset."""

    dataset: str
    protocol: str
    digests: dict[Literal["data", "splits", "candidates"], str]
    splits: list[StoredSplit]
    """Empty if they have pairs from elsewhere or were fixed elsewhere. A join cuts those anew."""


class StoredShares(_Stored):
    by_mirna: Numbers
    by_disease: Numbers
    pairs_digest: str


class StoredInfluences(_Stored):
    numbers: Numbers
    step: float = Field(gt=0)
    """What the number 1 stands for."""
    shares: str
    """Their name in `Board.shares`."""
    bounds: tuple[float, float] | None


class FigureKey(NamedTuple):
    dataset: str
    similarity: str
    model: str
    protocol: str
    metric: str


class StoredEstimate(_Stored):
    key: FigureKey
    values: dict[str, float] = Field(min_length=1)
    by_seed: list[list[float]] = Field(min_length=1)
    untested: str
    influences: StoredInfluences | None


class Board(_Stored):
    format: Literal[1] = 1
    folds: list[Folds] = []
    estimates: list[StoredEstimate] = []
    shares: dict[str, StoredShares] = {}

    def folds_of(self, dataset: str, protocol: str) -> Folds | None:
        here = (each for each in self.folds if (each.dataset, each.protocol) == (dataset, protocol))
        return next(here, None)

    def content(self) -> bytes:
        return gzip.compress(self.model_dump_json().encode(), compresslevel=1, mtime=0)


def _count_in(value: object) -> int:
    if isinstance(value, Numbers):
        return value.count
    if isinstance(value, BaseModel):
        value = vars(value)
    if isinstance(value, dict):
        value = list(value.values())
    return sum(map(_count_in, value)) if isinstance(value, list) else 0


def board_in(folder: Path, measured_in: int) -> Board:
    """That of the results in `folder`, which were first stored in the format `measured_in`."""
    if measured_in < FIRST_JOINABLE:
        raise InputError(
            f"The results in {folder} cannot be joined. They were measured in format "
            f"{measured_in}, which kept neither the folds nor what a paired test needs. Run their "
            "suite again."
        )
    if not (path := folder / BOARD).is_file():
        raise InputError(
            f"The results in {folder} cannot be joined without {BOARD}, which their run wrote "
            f"beside {STORED}. Copy it too, or run their suite again."
        )
    with reading(path):
        board = Board.model_validate(stored_json(path, newest=1))
    if _count_in(board) > MAX_NUMBERS:
        raise InputError(
            f"{path} is past the limit of {MAX_NUMBERS:,} numbers. Join a smaller run."
        )
    return board
