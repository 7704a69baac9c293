"""The parameters that analyses share, and the candidates that those stand for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from pydantic import Field, model_validator

import mdbench
from mdbench import Analysis, DatasetEntry, ModelEntry, RecipeEntry
from mdbench_plugins.datasets.hmdd2 import Hmdd2
from mdbench_plugins.models.mdstack import MdStack

if TYPE_CHECKING:
    from mdbench import Prediction


class ModelStudy(Analysis):
    """An analysis of one model, fitted to a whole dataset."""

    dataset: DatasetEntry = Field(default_factory=Hmdd2)
    """The data to train on: a label of the suite's, or an entry. The default is hmdd2."""
    model: ModelEntry = Field(default_factory=MdStack)
    """A label of the suite's, or an entry as in `models`. The default is mdstack."""
    similarity: RecipeEntry = "leak-free"
    """A recipe of the suite's, or a built-in one."""


class CandidateStudy(ModelStudy):
    """An analysis of the top candidates for some diseases."""

    diseases: tuple[str, ...] = ()
    """The diseases to rank miRNAs for. Case and word order do not matter."""
    top: int = Field(20, ge=1)
    """How many candidates to take for each disease."""
    include_known: bool = False
    """Rank known pairs too."""
    hide_diseases: tuple[str, ...] = ()
    """Diseases whose pairs are taken out before training."""
    hide_mirnas: tuple[str, ...] = ()
    """miRNAs whose pairs are taken out before training."""

    @model_validator(mode="after")
    def _has_subject(self) -> Self:
        if not (self.diseases or getattr(self, "mirnas", ())):
            raise ValueError("give `diseases`, as in `diseases: [Breast Neoplasms]`")
        return self

    def check(self) -> None:
        if self.diseases:
            self.ranked(0, getattr(self, "sources", ()), dry_run=True)

    def ranked(
        self,
        seed: int,
        sources: Sequence[str] | None = (),
        *,
        top: int | None = None,
        back_test: bool = False,
        dry_run: bool = False,
    ) -> Prediction:
        return mdbench.rank_candidates(
            self.dataset,
            self.model,
            self.diseases,
            top=top or self.top,
            include_known=self.include_known,
            hide_disease=self.hide_diseases,
            hide_mirna=self.hide_mirnas,
            sources=sources,
            back_test=back_test,
            similarity=self.similarity,
            seed=seed,
            dry_run=dry_run,
        )
