"""NCPMDA's column of the PMFMDA paper's Table 1, under the one reading that gives its figures.

No suite can do this: the area depends on the scores' own scale, and a metric sees only ranks.
"""

import numpy as np
import pandas as pd

import mdbench
from mdbench import Floats, Mask
from mdbench_plugins.datasets.resources.public_files import sources
from mdbench_plugins.models.ncpmda import Ncpmda

FILE = "pmfmda-tables1-2/ncpmda-areas.csv"
CUT_OFFS = 100


def areas(diseases: list[str]) -> pd.DataFrame:
    """The area under the precision-recall curve of each disease, with all its pairs held out."""
    (semantic,) = sources("hmdd2/disease-semantic-1.txt")
    unfilled = {
        "name": "unfilled",
        "all-pairs": True,
        "mirna": {"name": "functional", "supplied": True},
        "disease": {"name": "matrix", "path": str(semantic.fetch()), "in_order": True},
    }
    model = Ncpmda(variant="epsilon")
    whole = mdbench.training_view("hmdd2", model, similarity=unfilled)

    def area(disease: str) -> float:
        column = list(whole.diseases).index(disease)
        scores = model.score(whole.without(whole.pairs[whole.pairs[:, 1] == column]))
        return _by_cut_offs(scores[:, column], whole.known[:, column])

    return pd.DataFrame({"disease": diseases, "area": [round(area(each), 6) for each in diseases]})


def _by_cut_offs(scores: Floats, is_known: Mask) -> float:
    """Trapezoids between cut-offs that are evenly spaced in score, from a precision of 1."""
    called = scores >= np.linspace(scores.max(), scores.min(), CUT_OFFS)[:, None]
    hits = (called & is_known).sum(axis=1)
    precision, recall = hits / called.sum(axis=1), hits / is_known.sum()
    return float(np.trapezoid([1, *precision], [0, *recall]))
