"""What the public databases say of a dataset's pairs, and how much of it is independent."""

from collections import defaultdict
from dataclasses import replace
from itertools import chain
from typing import ClassVar

import numpy as np

from mdbench import (
    Data,
    Dataset,
    Evidence,
    EvidenceSource,
    InputError,
    Mask,
    Nouns,
    Support,
    joined,
    load,
)
from mdbench.names import is_human_mirna
from mdbench_plugins.analyses.followup.weights import weighed_reports
from mdbench_plugins.datasets.all_sources import AllSources
from mdbench_plugins.names.align import align_axes, place_pairs

LATER_HMDD = ("hmdd3.2", "hmdd4-subset", "hmdd4-recent")
MADE_FROM = {
    "merged": ("dbdemc", "mir2disease"),
    "hmdd3.2-788x374": ("hmdd3.2",),
    "hmdd3.2-853x591": ("hmdd3.2",),
    "hmdd4-subset": ("hmdd3.2",),
    "hmdd4-recent": ("mircancer", *LATER_HMDD),
    "huang2019": ("hmdd3.2",),
    "huang2019-causal": ("hmdd3.2",),
    "huang2019-dbdemc": ("dbdemc",),
    # MNDR gathers other databases, and the extract does not say which.
    "mndr-subset": ("dbdemc", "mircancer", "mir2disease", "hmdd3.2"),
    # So does RNADisease, its successor.
    "timely": ("dbdemc", "mircancer", "mir2disease", *LATER_HMDD),
}
COPY_SHARE, COPY_PAIRS = 0.9, 50
"""A dataset that has this share of a source's pairs, and this many, was made from the source."""

Pair = tuple[int, int]


class PublicDatabase(EvidenceSource):
    """A source that is also the dataset of the same name."""

    title: ClassVar[str]
    about: ClassVar[str]
    only_expression: ClassVar[bool] = False
    """Whether all that it records of a report is that the miRNA went up or down."""

    def look_up(self, dataset: Dataset, data: Data) -> Evidence | None:
        if not _has_more_to_learn(dataset, data):
            return None
        return replace(self._evidence(dataset, data), title=self.title, about=self.about)

    def _evidence(self, dataset: Dataset, data: Data) -> Evidence:
        try:
            # Published names tell arms apart. Only dbDEMC needs its extracts joined first.
            source = load({"name": self.name, "normalise": self.name == "dbdemc"})
        except InputError as error:
            mirnas, diseases = (np.zeros(count, dtype=bool) for count in data.shape)
            return Evidence(self.name, {}, mirnas, diseases, problem=str(error))
        went_in = self.name in (dataset.name, *MADE_FROM.get(dataset.name, ()))
        went_in |= isinstance(dataset, AllSources) and self.name not in dataset.without
        return evidence_of(
            self.name, source, data, went_in=went_in, only_expression=self.only_expression
        )


class Dbdemc(PublicDatabase):
    """miRNAs that are differentially expressed in a cancer."""

    name = "dbdemc"
    title = "dbDEMC"
    about = "miRNAs that are differentially expressed in cancers, mostly from screens"
    only_expression = True


class Mircancer(PublicDatabase):
    """Reports on miRNAs in cancer, mined from the literature."""

    name = "mircancer"
    title = "miRCancer"
    about = "miRNAs that are up or down in cancers, mined from papers to June 2020"
    only_expression = True


class Mir2disease(PublicDatabase):
    """Reports curated from the early literature."""

    name = "mir2disease"
    title = "miR2Disease"
    about = "miRNAs that are up or down in diseases, curated from early papers"
    only_expression = True


class Hmdd32(PublicDatabase):
    """The reports of HMDD v3.2."""

    name = "hmdd3.2"
    title = "HMDD v3.2"
    about = "curated reports, of which the causal ones are marked"


class Hmdd4(PublicDatabase):
    """An extract of HMDD v4.0."""

    name = "hmdd4-subset"
    title = "HMDD v4.0"
    about = "an extract of its curated pairs, without their papers"


class Hmdd4Recent(PublicDatabase):
    """The reports of HMDD v4 and miRCancer, with their PMIDs."""

    name = "hmdd4-recent"
    title = "HMDD v4 with miRCancer"
    about = "papers to 2025, without what kind of study each was"


class EverySource(EvidenceSource):
    """The pairs of `all-sources`. Some of its tables cannot say where a pair came from."""

    name = AllSources.name
    confirms = False

    def look_up(self, dataset: Dataset, data: Data) -> Evidence | None:
        if not _has_more_to_learn(dataset, data):
            return None
        everything = AllSources().obtainable()
        mirnas, diseases = (np.ones(count, dtype=bool) for count in data.shape)
        cells = place_pairs(load(everything), data, everywhere=True)[1]
        repeats = {(mirna, disease) for mirna, disease in cells.tolist()}
        title = f"the tables of {self.name}"
        if everything.without:
            title += f" (but not {joined(everything.without)}, which could not be had)"
        return Evidence(self.name, {}, mirnas, diseases, repeats, title=title)


SOURCES = (Dbdemc, Mircancer, Mir2disease, Hmdd32, Hmdd4, Hmdd4Recent, EverySource)


def is_of_human_mirnas(dataset: Dataset, data: Data) -> bool:
    has_mirnas = data.nouns == Nouns() and any(map(is_human_mirna, data.mirnas))
    return has_mirnas and not dataset.simulated


def _has_more_to_learn(dataset: Dataset, data: Data) -> bool:
    is_everything = isinstance(dataset, AllSources) and not dataset.without
    return is_of_human_mirnas(dataset, data) and not is_everything


def evidence_of(
    name: str, source: Data, data: Data, *, went_in: bool = False, only_expression: bool = False
) -> Evidence:
    origins, cells = place_pairs(source, data, everywhere=True)
    known = data.known[cells[:, 0], cells[:, 1]]
    shared = set(origins[known].tolist())
    supports = weighed_reports(source, only_expression=only_expression)
    cited = {(mirna, pmid) for pmid, mirna, _ in data.reports.tolist()}
    reports: dict[Pair, list[Support]] = defaultdict(list)
    repeats: set[Pair] = set()
    for origin, (mirna, disease), is_known in zip(
        origins.tolist(), cells.tolist(), known.tolist(), strict=True
    ):
        with_pmid = [each for each in supports[origin] if each.pmid]
        fresh = [each for each in with_pmid if (mirna, each.pmid) not in cited]
        if is_known and name in LATER_HMDD:
            # A release carries its earlier rows, so only a paper that is plainly new counts.
            independent = bool(fresh and cited)
        else:
            # A pair that the dataset has under a synonym, or from the same paper, is not news.
            independent = (is_known or origin not in shared) and bool(fresh or not with_pmid)
        if independent:
            reports[mirna, disease] += fresh or supports[origin]
        else:
            repeats.add((mirna, disease))
    rows, columns = align_axes(source, data)
    copied = len(shared) >= max(COPY_PAIRS, COPY_SHARE * len(np.unique(origins)))
    return Evidence(
        name,
        dict(reports),
        _reached(rows, len(data.mirnas)),
        _reached(columns, len(data.diseases)),
        repeats,
        trained_on=went_in or copied,
    )


def _reached(matches: list[list[int]], count: int) -> Mask:
    return np.isin(np.arange(count), list(chain(*matches)))
