"""The three databases of the IMIPMF paper in one matrix."""

from collections.abc import Sequence

import numpy as np

from mdbench import Data, Source
from mdbench_plugins.datasets.dbdemc import Dbdemc
from mdbench_plugins.datasets.hmdd2 import Hmdd2
from mdbench_plugins.datasets.mir2disease import Mir2disease
from mdbench_plugins.datasets.resources.normalise import normalise
from mdbench_plugins.datasets.resources.side import HumanNames
from mdbench_plugins.names.rename import from_reports, with_notes


class Merged(HumanNames):
    """HMDD v2.0, dbDEMC and miR2Disease, joined under miRBase names and MeSH headings.

    It follows the IMIPMF paper but is not its matrix: only extracts of dbDEMC are at hand, some
    later than the paper, and the paper gives no name mapping. Names with no match are kept.
    """

    name = "merged"
    title = "HMDD v2.0 with dbDEMC and miR2Disease"
    citation = "\n\n".join(part.citation for part in (Hmdd2, Dbdemc, Mir2disease))

    def files(self) -> Sequence[Source]:
        parts = (Hmdd2(), Dbdemc(), Mir2disease())
        return tuple(dict.fromkeys(file for part in parts for file in part.files()))

    def load(self) -> Data:
        parts = (Hmdd2().load(), Dbdemc().read(), Mir2disease().read())
        reports = (
            (part.mirnas[mirna], part.diseases[disease])
            for part in parts
            for mirna, disease in part.pairs[part.evidence["pair"]].tolist()
        )
        pmids = [part.evidence.get("pmid", np.zeros_like(part.evidence["pair"])) for part in parts]
        dropped = (note for part in parts for note in part.notes if note.action == "dropped")
        data = with_notes(from_reports(reports, pmid=np.concatenate(pmids)), dropped)
        return normalise(data)
