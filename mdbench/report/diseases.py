"""The figures of every disease, packed small for the page's search."""

import base64
from typing import Any

import numpy as np
import pandas as pd

from mdbench.core.nouns import DISEASE
from mdbench.drawing.table import marked
from mdbench.names.disease import search_words
from mdbench.report.comparison import KEY, Comparison
from mdbench.results.from_manifest import nouns_of
from mdbench.results.results import Results

_METRICS = ("auc", "ap")
_UNITS = 10_000
_ABSENT = 65_535


def disease_search(results: Results, comparisons: list[Comparison]) -> dict[str, Any]:
    """What diseases.js reads, or nothing if no disease has a figure."""
    measured: dict[Any, pd.DataFrame] = dict(iter(results.diseases.groupby(KEY, sort=False)))
    names = pd.Index(results.diseases["disease"].unique())
    tables = [
        _packed(each, measured[each.key], names) for each in comparisons if each.key in measured
    ]
    if not tables:
        return {}
    nouns = nouns_of(results.manifest)
    return {
        "names": list(names),
        "aliases": [search_words(name) if nouns.disease == DISEASE else "" for name in names],
        "noun": nouns.disease,
        "tables": tables,
        "counted": held_out_heading(results.measured_in),
    }


def held_out_heading(measured_in: int) -> str:
    return "held out, summed over splits" if measured_in == 1 else "held out"


def _packed(comparison: Comparison, rows: pd.DataFrame, names: pd.Index[str]) -> dict[str, Any]:
    """Each metric is a matrix of diseases by models, in ten-thousandths."""
    ordered = rows.sort_values(["pairs", "disease"], ascending=[False, True])
    pairs = ordered.drop_duplicates("disease")
    diseases, present = pd.Index(pairs["disease"]), set(rows["model"])
    models = [model for model in comparison.models if model in present]
    shown = rows[rows["model"].isin(models)]
    cells = (
        diseases.get_indexer(pd.Index(shown["disease"])),
        pd.Index(models).get_indexer(pd.Index(shown["model"])),
    )
    packed = {
        "title": marked(comparison.title, comparison.marks.shared),
        "models": [comparison.marks.label(model) for model in models],
        "diseases": names.get_indexer(diseases).tolist(),
        "pairs": pairs["pairs"].tolist(),
    }
    for metric in _METRICS:
        matrix = np.full((len(diseases), len(models)), _ABSENT, dtype="<u2")
        matrix[cells] = (shown[metric] * _UNITS).round().fillna(_ABSENT)
        packed[metric] = base64.b64encode(matrix.tobytes()).decode()
    return packed
