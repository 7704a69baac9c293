"""What the public databases say of a dataset's pairs, and how much of it is independent."""

from collections import defaultdict
from itertools import chain

import numpy as np

from mdbench import Data, Dataset, Evidence, EvidenceSource, InputError, Mask, load
from mdbench_plugins.names.align import align_axes, place_pairs
from mdbench_plugins.names.mirna import is_human_mirna

LATER_HMDD = ("hmdd3.2", "hmdd4-subset")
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

    def look_up(self, dataset: Dataset, data: Data) -> Evidence | None:
        if dataset.simulated or not any(map(is_human_mirna, data.mirnas)):
            return None
        try:
            # Published names tell arms apart. Only dbDEMC needs its extracts joined first.
            source = load({"name": self.name, "normalise": self.name == "dbdemc"})
        except InputError as error:
            mirnas, diseases = (np.zeros(count, dtype=bool) for count in data.shape)
            return Evidence(self.name, {}, mirnas, diseases, problem=str(error))
        went_in = self.name in (dataset.name, *MADE_FROM.get(dataset.name, ()))
        return evidence_of(self.name, source, data, went_in)


class Dbdemc(PublicDatabase):
    """miRNAs that are differentially expressed in a cancer."""

    name = "dbdemc"


class Mircancer(PublicDatabase):
    """Reports on miRNAs in cancer, mined from the literature."""

    name = "mircancer"


class Mir2disease(PublicDatabase):
    """Reports curated from the early literature."""

    name = "mir2disease"


class Hmdd32(PublicDatabase):
    """The reports of HMDD v3.2."""

    name = "hmdd3.2"


class Hmdd4(PublicDatabase):
    """An extract of HMDD v4.0."""

    name = "hmdd4-subset"


SOURCES = (Dbdemc, Mircancer, Mir2disease, Hmdd32, Hmdd4)


def evidence_of(name: str, source: Data, data: Data, went_in: bool = False) -> Evidence:
    origins, cells = place_pairs(source, data, everywhere=True)
    known = data.known[cells[:, 0], cells[:, 1]]
    shared = set(origins[known].tolist())
    papers, own_papers = _papers(source), _papers(data)
    cited = {(int(data.pairs[pair, 0]), pmid) for pair, own in own_papers.items() for pmid in own}
    reports: dict[Pair, list[int]] = defaultdict(list)
    repeats: set[Pair] = set()
    for origin, (mirna, disease), is_known in zip(
        origins.tolist(), cells.tolist(), known.tolist(), strict=True
    ):
        pmids = papers.get(origin, set())
        fresh = [pmid for pmid in pmids if (mirna, pmid) not in cited]
        if is_known and name in LATER_HMDD:
            # A release carries its earlier rows, so only a paper that is plainly new counts.
            independent = bool(fresh and cited)
        else:
            # A pair that the dataset has under a synonym, or from the same paper, is not news.
            independent = (is_known or origin not in shared) and bool(fresh or not pmids)
        if independent:
            reports[mirna, disease] += fresh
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


def _papers(data: Data) -> dict[int, set[int]]:
    """The PMIDs of each pair that has any, by its index."""
    papers = defaultdict(set)
    if "pmid" in data.evidence:
        pairs, pmids = data.evidence["pair"].tolist(), data.evidence["pmid"].tolist()
        for pair, pmid in zip(pairs, pmids, strict=True):
            if pmid:
                papers[pair].add(pmid)
    return papers


def _reached(matches: list[list[int]], count: int) -> Mask:
    return np.isin(np.arange(count), list(chain(*matches)))
