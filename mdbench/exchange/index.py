"""splits.json, which lists the splits of an exported folder."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict

from mdbench.core.arrays import Ints, Mask, digest

INDEX = "splits.json"
MIRNAS, DISEASES = "mirnas.csv", "diseases.csv"
HEADINGS = ("mirna_index", "disease_index")


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class NotQueried(_Strict):
    """The rows and columns that a model is not asked to score, by index."""

    mirnas: list[int]
    diseases: list[int]


class ListedPapers(_Strict):
    """A split's `Papers`, by PMID."""

    training: list[int] | None = None
    outside: list[int] = []
    last: int = 0


class ListedSplit(_Strict):
    """One split. Its paths start at the folder."""

    name: str
    folder: str
    candidates: str
    training_digest: str
    one_at_a_time: bool
    negative_ratio: float
    dropped: int
    twins: int = 0
    """Held-out pairs that were left out of test.csv as twins. Format 1 left none out."""
    unasked: NotQueried | None = None
    """Format 1 does not say."""
    papers: ListedPapers = ListedPapers()
    validation: ListedSplit | None = None
    """A dataset's own cut of the training pairs."""

    def files(self) -> list[str]:
        inner = self.validation.files() if self.validation else []
        return [self.train, self.test, self.candidates, *inner]

    @property
    def train(self) -> str:
        return f"{self.folder}/train.csv"

    @property
    def test(self) -> str:
        return f"{self.folder}/test.csv"


class Index(_Strict):
    format: Literal[1, 2, 3] = 1
    order: Literal["file", "hash"] = "file"
    """That of the entities: the dataset's own, as before format 3, or that which models see."""
    protocol: dict[str, Any]
    seed: int
    new_disease: bool
    new_mirna: bool
    pair_level: bool
    local: bool
    whole_papers: bool = False
    forecasts: bool = False
    dataset_digest: str
    splits: list[ListedSplit]
    checksums: dict[str, str] = {}
    """The SHA-256 of each other file, as it was written. Format 3 brought them."""

    def files(self) -> list[str]:
        """The files that hold the splits."""
        names = (name for each in self.splits for name in each.files())
        return [INDEX, *dict.fromkeys(names)]


def pairs_digest(mirnas: Sequence[str], diseases: Sequence[str], known: Mask) -> str:
    return digest(mirnas, diseases, np.packbits(known).tobytes())


def pairs_text(pairs: Ints) -> bytes:
    rows = (HEADINGS, *sorted(pairs.tolist()))
    return "".join(f"{mirna},{disease}\n" for mirna, disease in rows).encode()


def mask_text(mask: Mask) -> bytes:
    """Lines such as "0,1,0", built as bytes since a mask may have millions of cells."""
    text = np.full((len(mask), 2 * mask.shape[1]), ord(","), dtype=np.uint8)
    text[:, ::2] = mask.view(np.uint8) + ord("0")
    text[:, -1] = ord("\n")
    return text.tobytes()
