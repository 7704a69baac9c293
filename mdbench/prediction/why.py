"""Facts from the training data that bear on each candidate. They are not the model's reasoning."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from mdbench.core.arrays import Ints
from mdbench.core.nouns import plural
from mdbench.core.parts import AXES, Axis, other_axis
from mdbench.prediction.background import Background
from mdbench.prediction.closeness import Closeness
from mdbench.prediction.labels import Labels
from mdbench.prediction.ranked_list import PAIR_COLUMNS

MOST_RELATED = 2
RELATED_COLUMNS = [*PAIR_COLUMNS, "kind", "related", "relation", "pmids", "remark"]
LEAD_INS: dict[Axis, str] = {
    "mirna": "Related miRNAs known in this disease",
    "disease": "Related diseases known for this miRNA",
}
_ENTITIES_AT_ONCE = 64


def explain(
    background: Background, labels: Labels, candidates: pd.DataFrame, pairs: Ints
) -> tuple[list[str], pd.DataFrame]:
    """A few sentences for each candidate, and the same facts in `RELATED_COLUMNS`.

    `pairs` has the (miRNA, disease) of each row of `candidates`.
    """
    if not len(pairs):
        return [], pd.DataFrame(columns=RELATED_COLUMNS)
    tables = (
        _facts(_KnownPartners(labels, axis), background.closeness(axis), pairs) for axis in AXES
    )
    related = pd.concat(tables).sort_index(kind="stable")
    remarks = background.remarks(related[["row", "column"]].to_numpy(int))
    related = related.assign(remark=remarks).join(candidates[PAIR_COLUMNS])
    sentences = [[f"Rank {rank} by popularity alone."] for rank in candidates["popularity rank"]]
    for axis in AXES:
        lead_in = labels.data.nouns.worded(LEAD_INS[axis])
        for row, listed in _phrases(related[related["kind"] == axis]).items():
            sentences[row].append(f"{lead_in}: {', '.join(listed)}.")
    why = [" ".join(own if own[1:] else [*own, "No related pair is known."]) for own in sentences]
    return why, related[RELATED_COLUMNS].reset_index(drop=True)


class _KnownPartners:
    """The entities of one side that are known for each partner, and the papers that say so."""

    def __init__(self, labels: Labels, axis: Axis) -> None:
        self.axis, self.labels = axis, labels
        self.groups, self._partner_groups = map(labels.data.groups, (axis, other_axis(axis)))
        entities, partners = self.ends(labels.training_pairs)
        # One locus stands for its miRNA, and one synonym for its disease.
        shown = np.unique(np.column_stack([partners, labels.listed_as[axis][entities]]), axis=0)
        grouped = np.column_stack([shown[:, 0], self.groups[shown[:, 1]]])
        shown = shown[np.unique(grouped, axis=0, return_index=True)[1]]
        shape = len(self._partner_groups), len(self.groups)
        self.by_partner = csr_array((np.ones(len(shown), dtype=bool), tuple(shown.T)), shape=shape)

    def ends(self, pairs: Ints) -> tuple[Ints, Ints]:
        """Each pair's entity of this side, and the group of its partner."""
        side = AXES.index(self.axis)
        return pairs[:, side], self._partner_groups[pairs[:, 1 - side]]

    def pmids(self) -> dict[tuple[int, int], str]:
        """The papers of each (entity, partner), those with the fewest pairs first."""
        reports = self.labels.training_reports
        _, paper, sizes = np.unique(reports[:, 0], return_inverse=True, return_counts=True)
        reports = reports[np.argsort(sizes[paper], kind="stable")]
        entities, partners = self.ends(reports[:, 1:])
        shown = self.labels.listed_as[self.axis][entities]
        papers = defaultdict(list)
        for pmid, entity, partner in np.column_stack([reports[:, 0], shown, partners]).tolist():
            papers[entity, partner].append(str(pmid))
        return {pair: " ".join(dict.fromkeys(own)) for pair, own in papers.items()}


def _facts(ties: _KnownPartners, closeness: Closeness, pairs: Ints) -> pd.DataFrame:
    """The closest entities that are known for each pair's partner. The index is the pair's row."""
    entities, partners = ties.ends(pairs)
    names = np.array([name.strip() for name in ties.labels.data.names(ties.axis)], dtype=object)
    name_order = names.argsort(kind="stable").argsort()
    pmids, tables = ties.pmids(), []
    partners_noun = plural(ties.labels.data.nouns.of(other_axis(ties.axis)))
    for batch in _batches(entities):
        places, others = ties.by_partner[partners[batch]].nonzero()
        rows = batch[places]
        relations = closeness.between(entities[rows], others)
        strength = relations.strength()
        kept = np.flatnonzero((strength > 0) & (ties.groups[others] != ties.groups[entities[rows]]))
        kept = kept[np.lexsort((name_order[others[kept]], -strength[kept], rows[kept]))]
        place_in_row = np.arange(len(kept)) - np.searchsorted(rows[kept], rows[kept])
        kept = kept[place_in_row < MOST_RELATED]
        known = zip(others[kept].tolist(), partners[rows[kept]].tolist(), strict=True)
        cells = others[kept], pairs[rows[kept], 1 - AXES.index(ties.axis)]
        facts = {
            **dict(
                zip(("row", "column"), cells[:: 1 if ties.axis == "mirna" else -1], strict=True)
            ),
            "related": names[others[kept]],
            "relation": relations.among(kept).in_words(partners_noun),
            "pmids": [pmids.get(pair, "") for pair in known],
        }
        tables.append(pd.DataFrame(facts, index=rows[kept], dtype=object))
    return pd.concat(tables).assign(kind=ties.axis)


def _batches(entities: Ints) -> Iterator[Ints]:
    """The rows of a few entities at a time, which bounds the memory."""
    batch_of = np.unique(entities, return_inverse=True)[1] // _ENTITIES_AT_ONCE
    for batch in range(batch_of.max() + 1):
        yield np.flatnonzero(batch_of == batch)


def _phrases(facts: pd.DataFrame) -> dict[int, list[str]]:
    phrases = defaultdict(list)
    listed = facts[["related", "relation", "remark", "pmids"]]
    for row, name, relation, remark, pmids in listed.itertuples():
        first, *others = pmids.split() or [""]
        papers = first and f"PMID {first}" + f" +{len(others)}" * bool(others)
        phrases[row].append(f"{name} ({'; '.join(filter(None, (relation, remark, papers)))})")
    return phrases
