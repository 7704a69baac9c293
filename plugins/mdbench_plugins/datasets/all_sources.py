"""Every public table of human miRNAs and diseases in one matrix."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import field_validator

from mdbench import Array, Data, Dataset, Description, InputError, Source, joined, suggest
from mdbench.names import given_names, is_human_mirna, mirna_stem
from mdbench_plugins.datasets.dbdemc import Dbdemc
from mdbench_plugins.datasets.hmdd2 import Hmdd2
from mdbench_plugins.datasets.hmdd4 import Hmdd4Recent, Hmdd4Subset
from mdbench_plugins.datasets.hmdd32 import Hmdd32, Hmdd32Benchmark, Hmdd32Mmgcn
from mdbench_plugins.datasets.huang2019 import Huang2019, Huang2019Dbdemc
from mdbench_plugins.datasets.human import HumanDataset
from mdbench_plugins.datasets.mir2disease import Mir2disease
from mdbench_plugins.datasets.mircancer import Mircancer
from mdbench_plugins.datasets.mndr import MndrSubset
from mdbench_plugins.datasets.resources import mirbase
from mdbench_plugins.datasets.resources.normalise import NAME_FILES, normalise
from mdbench_plugins.datasets.resources.side import HumanNames
from mdbench_plugins.datasets.timely import Timely
from mdbench_plugins.names.rename import folded, from_reports, rename, tidy

PARTS: dict[str, type[Dataset]] = {
    part.name: part
    for part in (
        *(Hmdd4Recent, Hmdd32, Hmdd2, Dbdemc, Mircancer, Mir2disease, Hmdd4Subset, Timely),
        *(MndrSubset, Huang2019, Huang2019Dbdemc, Hmdd32Benchmark, Hmdd32Mmgcn),
    )
}
_SYNONYMS = Path(__file__).with_name("resources") / "more-synonyms.tsv"
"""Names that only this dataset merges. The others must stay as they were benchmarked."""


class AllSources(HumanNames):
    """Every table of human miRNAs and diseases that mdbench has, under standard names.

    Each report keeps its PMID and whether the miRNA was up or down, where its source has them.
    Arms and loci are merged, and names that miRBase does not have are dropped. Many pairs come from
    sources without PMIDs, so it is made for `predict` and not for comparing methods.
    """

    name = "all-sources"
    title = "the union of our sources"
    citation = "\n\n".join(dict.fromkeys(part.citation for part in PARTS.values()))

    without: tuple[str, ...] = ()
    """Sources to leave out, by their names as datasets."""

    @field_validator("without")
    @classmethod
    def _are_parts(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        for name in set(names) - PARTS.keys():
            raise ValueError(f"there is no source '{name}'. {suggest(name, PARTS).rstrip('.')}")
        if PARTS.keys() <= set(names):
            raise ValueError("no source is left")
        return names

    def parts(self) -> list[Dataset]:
        return [part() for name, part in PARTS.items() if name not in self.without]

    def files(self) -> Sequence[Source]:
        own = (file for part in self.parts() for file in part.files() if isinstance(file, Source))
        return tuple(dict.fromkeys([*own, *NAME_FILES]))

    def obtainable(self) -> Self:
        missing = [part.name for part in self.parts() if not _can_be_had(part)]
        if len(missing) == len(self.parts()):
            return self  # Loading it says what is wrong.
        return self.model_copy(update={"without": (*self.without, *missing)})

    def describe(self) -> Description:
        titles = [part.title for part in self.parts()]
        years = [part.describe().reports_until for part in self.parts()]
        left_out = joined([PARTS[name].title for name in self.without])
        caveat = f"These sources are left out, and may report some of the pairs: {left_out}."
        return Description(
            [f"The sources are {joined(titles)}."],
            reports_until=max(filter(None, years), default=None),
            caveats=[caveat] if self.without else [],
        )

    def load(self) -> Data:
        parts = [
            each.read() if isinstance(each, HumanDataset) else each.load() for each in self.parts()
        ]
        rows = [part.evidence.get("pair", np.arange(len(part.pairs))) for part in parts]

        def column(name: str, blank: object) -> Array:
            own = (
                part.evidence.get(name, np.full(len(at), blank))
                for part, at in zip(parts, rows, strict=True)
            )
            return np.concatenate(list(own))

        reports = (
            (part.mirnas[mirna], part.diseases[disease])
            for part, at in zip(parts, rows, strict=True)
            for mirna, disease in part.pairs[at].tolist()
        )
        data = tidy(
            from_reports(reports, pmid=column("pmid", 0), direction=column("direction", ""))
        )
        data = normalise(rename(data, data.mirnas, _under_given_headings(data, parts)))
        is_real = np.array(list(map(_is_in_mirbase, data.mirnas)))
        has_pair = data.known[is_real].any(axis=0)
        return rename(
            data,
            np.where(is_real, data.mirnas, "").tolist(),
            np.where(has_pair, data.diseases, "").tolist(),
        )


def _can_be_had(part: Dataset) -> bool:
    try:
        for file in part.files():
            if isinstance(file, Source):
                file.fetch()
    except InputError:
        return False
    return True


def _under_given_headings(data: Data, parts: Sequence[Data]) -> list[str]:
    """A MeSH heading that one source gives to a name holds for that name in all of them."""
    given = {
        folded(name): heading
        for part in reversed(parts)
        for name, heading in zip(part.diseases, given_names(part, "mesh"), strict=True)
        if heading
    }
    rows = (line.split("\t") for line in _SYNONYMS.read_text("utf-8").splitlines()[1:])
    ours = {folded(name): heading for heading, names in rows for name in names.split(";")}
    given = ours | given
    return [given.get(folded(name), name) for name in data.diseases]


def _is_in_mirbase(name: str) -> bool:
    """The others are mostly whole families, such as mir-200, which nobody can order."""
    return is_human_mirna(name) and mirna_stem(name) in mirbase.current_stems()
